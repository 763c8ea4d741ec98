"""What a keeper stores of a match, whatever the disk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from blondes.v1 import journal_pb2


class HardState(NamedTuple):
    """What a keeper has told the others, and must hold to after a crash."""

    epoch: int = 1
    voted_for: str = ""
    hosted_epoch: int = 0
    """The last epoch that this node hosted."""
    successor: bytes = b""
    """The encoded Successor for which it has left this match."""


@dataclass
class Saved:
    """One match, as read back."""

    entries: list[bytes]
    hard_state: HardState = field(default_factory=HardState)
    final_length: int = 0
    """At least this many entries are final. It is stored only when a round or the match ends."""
    secret: bytes = b""
    """That of the last round which this node hosted."""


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
    discard: bool = False
    """Forget a match that never started."""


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
