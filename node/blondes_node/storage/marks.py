"""Marks: how far each match had got, noted outside the journal file since its last checkpoint.

SQLite drops the end of a damaged write-ahead log without a word. A journal that is behind its marks has lost something.
"""

import contextlib
import errno
import os
import sqlite3
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path

from google.protobuf.message import DecodeError

from blondes.v1.journal_pb2 import Entry
from blondes_node.storage.saved import Mark, Position
from blondes_node.storage.schema import ADD_FORGOTTEN, checkpoint

# A match's id, its mark, and a checksum of both.
_RECORD = struct.Struct("<32sI64sIII")
# A few thousand moves, which a node reads in a moment as it starts.
_MAX_BYTES = 2**19


class Marks:
    """A mark is written before anybody hears of its write, but synced later: a second fsync would slow every move."""

    def __init__(self, journal: Path) -> None:
        """Raises OSError."""
        path = journal.with_suffix(".marks")
        path.touch(mode=0o600)
        self._file = path.open("r+b", buffering=0)
        self._size = path.stat().st_size // _RECORD.size * _RECORD.size
        self._file.seek(self._size)
        self.unsynced = False

    @property
    def are_many(self) -> bool:
        return self._size > _MAX_BYTES

    def read(self) -> dict[str, Mark]:
        """The last of each match. One that is itself damaged is passed over."""
        found = {}
        self._file.seek(0)
        for _ in range(self._size // _RECORD.size):
            record = self._file.read(_RECORD.size)
            match_id, epoch, voted_for, last_epoch, length, checksum = _RECORD.unpack(record)
            if zlib.crc32(record[:-4]) == checksum:
                found[_text(match_id)] = Mark(epoch, _text(voted_for), Position(last_epoch, length))
        return found

    def add(self, marks: Mapping[str, Mark]) -> None:
        """With one system call, since each gives up the interpreter's lock. Raises OSError."""
        data = b"".join(_record(match_id, mark) for match_id, mark in marks.items())
        if (written := self._file.write(data)) != len(data):
            self._file.seek(self._size)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._size += written
        self.unsynced = True

    def sync(self) -> None:
        self.unsynced = False
        with contextlib.suppress(OSError):
            os.fsync(self._file.fileno())

    def clear(self) -> None:
        """For after a checkpoint."""
        self._size = self._file.truncate(0)
        self._file.seek(0)

    def close(self) -> None:
        if self.unsynced:
            self.sync()
        self._file.close()


def note_losses(db: sqlite3.Connection, marks: Marks) -> None:
    """Gives a journal back the votes that it has lost, and notes how far it went. Call it before any other write."""
    changes = db.total_changes
    for match_id, mark in marks.read().items():
        vote = "UPDATE matches SET (epoch, voted_for) = (?, ?) WHERE id = ? AND (epoch, voted_for) < (?, ?)"
        db.execute(vote, [mark.epoch, mark.voted_for, match_id, mark.epoch, mark.voted_for])
        if (end := _end(db, match_id)) and end < mark.position:
            db.execute(ADD_FORGOTTEN)
            db.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", [match_id, *mark.position])
    if db.total_changes > changes:
        checkpoint(db)


def _end(db: sqlite3.Connection, match_id: str) -> Position | None:
    """None if the match is gone, or is damaged in a way that reading it will name."""
    last = "SELECT entry, position FROM entries JOIN matches ON match = key WHERE id = ? ORDER BY position DESC LIMIT 1"
    for entry, length in db.execute(last, [match_id]).fetchall():
        with contextlib.suppress(DecodeError, TypeError):
            return Position(Entry.FromString(entry).epoch, length)
    return None


def _record(match_id: str, mark: Mark) -> bytes:
    fields = _RECORD.pack(match_id.encode(), mark.epoch, mark.voted_for.encode(), *mark.position, 0)[:-4]
    return fields + zlib.crc32(fields).to_bytes(4, "little")


def _text(padded: bytes) -> str:
    return padded.rstrip(b"\0").decode(errors="replace")
