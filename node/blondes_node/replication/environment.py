"""All that tables and keepers need from outside themselves.

They do no I/O and read no clock of their own, so the same code runs in a node and in the simulator.
No method calls back before it returns.
"""

from collections.abc import Callable
from typing import Protocol

from blondes.v1 import game_pb2, keeper_pb2, table_pb2
from blondes_node.rules import View
from blondes_node.storage.saved import Saved, Write
from blondes_node.strategies.strategy import Choice
from blondes_node.wire.identity import Identity

TICK_SECONDS = 0.1
"""How often the environment calls `TableManager.tick`: the grain of every time-out."""


class Environment(Protocol):
    identity: Identity
    name: str
    """That of the player on this machine; empty for a dedicated host."""

    def now(self) -> float:
        """Seconds on a clock that never goes back."""

    def date(self) -> int:
        """Seconds since 1970. It may be wrong, so it is only ever shown."""

    def call_later(self, seconds: float, callback: Callable[[], None]) -> None: ...

    def random_bytes(self, count: int, /) -> bytes: ...

    def write(self, write: Write, synced: Callable[[], None]) -> None:
        """Writes are synced, and called back, in the order in which they were made."""

    def load(self, match_id: str) -> Saved | None: ...

    def latest(self, table_id: str) -> str | None:
        """The id of the last stored match that started at this table, and is not set aside."""

    def send(self, pin: str, match_id: str, message: keeper_pb2.KeeperMessage) -> None:
        """The message may be lost, late, repeated or overtaken."""

    def round_trip(self, pin: str) -> float:
        """The seconds that an answer from that node takes, as lately measured. 0 if they never were."""

    async def fetch(self, pin: str, match_id: str) -> keeper_pb2.FetchResponse | None:
        """Another keeper's journal. None if it does not answer."""

    async def locate(self, node: game_pb2.Node, table_id: str) -> table_pb2.LocateResponse | None:
        """What another node knows of a table. None if it does not answer."""

    async def has_exited(self, pin: str) -> bool:
        """Whether that node's machine answers, and says that the game no longer runs there."""

    def addresses(self, pin: str) -> list[str]:
        """Where that node may be."""

    def is_here(self, host: str) -> bool:
        """Whether that IP address is this machine's."""

    def doors(self, pin: str) -> list[str]:
        """The origins at which that node's door may be, if it has one open."""

    def invite(self, table_number: int) -> str: ...

    def think(self, strategy: str, view: View, give_back: int, chosen: Callable[[Choice], None]) -> None:
        """Asks a built-in strategy for that many cards to give back or, with 0, for a play.

        A legal answer always comes, even if the strategy fails or is late.
        """

    def report(self, trouble: Exception) -> None:
        """Tells of a failed audit, or of a fault in the program."""
