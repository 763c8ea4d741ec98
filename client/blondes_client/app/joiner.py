"""What a lobby needs of whoever is looking at it: a player's Session, or a guest with no home of her own."""

from typing import Protocol

from blondes_client.sdk.client import Client
from blondes_client.sdk.finder import Finder, Listing


class Joiner(Protocol):
    finder: Finder

    @property
    def name(self) -> str: ...

    def rename(self, name: str) -> None: ...

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client: ...
