"""What a keeper stores of a match, whatever the disk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from blondes.v1 import game_pb2, journal_pb2


class HardState(NamedTuple):
    """What a keeper has told the others, and must hold to after a crash."""

    epoch: int = 1
    voted_for: str = ""
    hosted_epoch: int = 0
    """The last epoch that this node hosted."""
    successor: bytes = b""
    """The encoded Successor for which it has left this match."""


def is_set_aside(successor: bytes) -> bool:
    """Whether a match with that `HardState.successor` has given way to the real one."""
    return bool(successor and game_pb2.Successor.FromString(successor).real_match_number)


class Position(NamedTuple):
    """Where a journal ends. Of two journals, the one with the greater position is the newer."""

    epoch: int
    """That of the last entry."""
    length: int


class Mark(NamedTuple):
    """A keeper's vote and the end of its journal, as one write leaves them."""

    epoch: int
    voted_for: str
    position: Position


@dataclass
class Saved:
    """One match, as read back."""

    entries: list[bytes]
    hard_state: HardState = field(default_factory=HardState)
    final_length: int = 0
    """At least this many entries are final. It is stored only when a round or the match ends."""
    secret: bytes = b""
    """That of the last round which this node hosted."""
    had: Position | None = None
    """How far its journal went, before its disk lost some. It may have caught up since."""
    removed: Sequence[bytes] = ()
    """The hashes of tokens that were killed with no entry to say so."""


@dataclass(slots=True)
class Write:
    """One change to a match, stored whole or not at all. A field left out stays as it is."""

    match_id: str
    entries: Sequence[bytes] = ()
    after: int = 0
    """How many entries come before `entries`."""
    drop_tail: bool = False
    """First drop whatever comes after those."""
    opening: journal_pb2.Opening | None = None
    """Set on a match's first write."""
    hard_state: HardState | None = None
    final_length: int | None = None
    secret: bytes | None = None
    removed: Sequence[bytes] = ()
    """Added to those that there are."""
    discard: bool = False
    """Forget a match that never started."""
    mark: Mark | None = None

    @property
    def checkpoint(self) -> bool:
        """The first two entries go straight to the main file. A node that lost them would not know what it lacked."""
        return bool(self.entries and self.after < 2)


class Trouble(Enum):
    NEWER = auto()
    """The file was written by a newer version."""
    DAMAGED = auto()
    FULL = auto()
    UNUSABLE = auto()
    """It cannot be opened or written: permissions, a lock, or a failing disk."""


class JournalError(Exception):
    """The journal cannot be used. The file is left as it was."""

    def __init__(self, kind: Trouble, path: Path, detail: str = "") -> None:
        super().__init__(kind, path, detail)
        self.kind = kind
        self.path = path
        self.detail = detail
