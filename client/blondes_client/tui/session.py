"""What the screens need from the command that runs them. Only `cli` starts nodes, so they know it by its shape."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from blondes.v1 import game_pb2
from blondes_client.sdk.client import Client
from blondes_client.sdk.finder import Finder, Listing
from blondes_client.sdk.seats import Seat


@dataclass(frozen=True)
class TableRequest:
    """A table to open."""

    table: str
    """Empty for one named after its host."""
    settings: game_pb2.Settings
    bots: Sequence[str] = ()
    passphrase: str = ""


class Joiner(Protocol):
    """Enough to find a table and sit at it."""

    @property
    def name(self) -> str: ...

    @property
    def finder(self) -> Finder: ...

    def rename(self, name: str) -> None: ...

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client: ...


class Session(Joiner, Protocol):
    """A player with a home and a node of her own."""

    async def seat_for(self, table: str | None, wait: float) -> Seat | Listing: ...

    async def resume(self, seat: Seat) -> Client: ...

    def unfinished(self) -> list[Seat]: ...

    async def forget(self, seat: Seat) -> None: ...

    async def host(
        self, table_name: str, settings: game_pb2.Settings, bots: Sequence[str] = (), passphrase: str = ""
    ) -> Client: ...

    def invites(self, client: Client) -> list[tuple[str, str]]: ...

    def keeps(self, client: Client) -> bool: ...

    async def continue_here(self, client: Client) -> None: ...

    async def host_rematch(self, client: Client) -> None: ...

    def follow_successor(self, client: Client) -> None: ...

    def on_trouble(self, callback: Callable[[Exception], None]) -> object: ...


class Offer(Protocol):
    def lines(self) -> list[str]: ...


class Opener(Protocol):
    @property
    def interfaces(self) -> Sequence[str]: ...

    def open(self, *, private: bool = False) -> AbstractAsyncContextManager[Session]:
        """A private session listens on loopback only, and advertises nothing."""

    def settings_of(self, seat: Seat) -> game_pb2.Settings | None:
        """Those of that seat's match, if the open session's node keeps it."""

    def share(self, session: Session) -> AbstractAsyncContextManager[Offer]: ...
