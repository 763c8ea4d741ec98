"""Marks: how far each match had got, kept outside the journal file.

SQLite drops the end of a damaged write-ahead log without a word. A journal that is behind its mark has lost something.
"""

import contextlib
import hashlib
import os
import struct
import zlib
from pathlib import Path

from blondes_node.storage.saved import Mark, Position

# Its size never changes, so that it is replaced by one write, which needs no room on a full disk.
_LAYOUT = struct.Struct("<I64sII")


def mark_path(journal: Path, match_id: str) -> Path:
    # The id is another node's text, so it is no file name.
    return journal.with_name("marks") / hashlib.sha256(match_id.encode()).hexdigest()[:16]


def read_mark(journal: Path, match_id: str) -> Mark | None:
    """None if there is none, or if it is itself damaged."""
    try:
        stored = mark_path(journal, match_id).read_bytes()
    except OSError:
        return None
    if stored != _checked(stored[: _LAYOUT.size]):
        return None
    epoch, voted_for, *position = _LAYOUT.unpack_from(stored)
    return Mark(epoch, voted_for.rstrip(b"\0").decode(), Position(*position))


class MarkWriter:
    """A mark is written before anybody hears of its write, but synced later: a second fsync would slow every move."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self.unsynced: set[Path] = set()
        self._met: set[Path] = set()
        """Those that say no more than the journal does."""

    def write(self, match_id: str, mark: Mark) -> None:
        """Raises OSError."""
        path = mark_path(self._journal, match_id)
        if path not in self._met:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            path.touch()
        with path.open("r+b", buffering=0) as file:
            file.write(_checked(_LAYOUT.pack(mark.epoch, mark.voted_for.encode(), *mark.position)))
        self.unsynced.add(path)
        (self._met.discard if mark.forgotten else self._met.add)(path)

    def sync(self) -> None:
        while self.unsynced:
            with contextlib.suppress(OSError), self.unsynced.pop().open("r+b") as file:
                os.fsync(file.fileno())

    def clear(self) -> None:
        """For when the write-ahead log is empty."""
        while self._met:
            with contextlib.suppress(OSError):
                self._met.pop().unlink()


def _checked(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4)
