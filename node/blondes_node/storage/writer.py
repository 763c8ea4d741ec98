"""Writes to a journal file from a thread, so that one table's trip to the disk holds up no other table."""

import asyncio
import sqlite3
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue

from blondes.v1.journal_pb2 import Entry
from blondes_node.match import features
from blondes_node.storage.marks import Marks, note_losses
from blondes_node.storage.saved import JournalError, Write
from blondes_node.storage.schema import ADD_REMOVALS, SHUT_OLDER_VERSIONS_OUT, checkpoint, open_to_write, trouble_of

# Somebody who frees some space sees play go on at once.
RETRY_SECONDS = 0.5
# Marks are synced in the first lull of this length.
LULL_SECONDS = 0.2
# Stays far below SQLite's limit on a statement's parameters.
_ROWS_A_STATEMENT = 128

_Queued = tuple[Write, Callable[[], None]]
_Row = tuple[str, int, bytes, int]
WriterFiles = tuple[sqlite3.Connection, Marks]


def open_for_writer(path: Path) -> WriterFiles:
    """It waits for the disk, so call it off the loop. Raises JournalError."""
    db = open_to_write(path)
    try:
        note_losses(db, marks := Marks(path))
    except (sqlite3.Error, OSError) as error:
        db.close()
        raise trouble_of(error, path) from error
    return db, marks


class JournalWriter:
    """Writes are stored in order, and all that are waiting share one commit.

    A write that fails is tried again until it is stored, so to its caller a full disk is only a slow one.
    `on_trouble` hears why, and then None once it is stored.
    """

    def __init__(self, files: WriterFiles, path: Path, on_trouble: Callable[[JournalError | None], None]) -> None:
        self._path = path
        self._db, self._marks = files
        self._on_trouble = on_trouble
        self._loop = asyncio.get_running_loop()
        self._waiting: list[_Queued] = []
        self._busy = False
        self._batches: SimpleQueue[list[_Queued] | None] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="journal", daemon=True)
        self._thread.start()

    def write(self, write: Write, synced: Callable[[], None]) -> None:
        self._waiting.append((write, synced))
        if not self._busy:
            self._hand_to_thread()

    async def close(self) -> None:
        """Stores what is waiting, if the disk lets it, and calls nobody back."""
        self._closing.set()
        self._hand_to_thread()
        self._batches.put(None)
        await asyncio.to_thread(self._thread.join)

    def _hand_to_thread(self) -> None:
        self._busy = bool(self._waiting)
        if self._busy:
            self._batches.put(self._waiting)
            self._waiting = []

    def _synced(self, batch: list[_Queued]) -> None:
        if self._closing.is_set():
            return
        self._hand_to_thread()
        for _, synced in batch:
            self._loop.call_soon(synced)

    def _work(self) -> None:
        while (batch := self._next_batch()) and self._store([write for write, _ in batch]):
            self._loop.call_soon_threadsafe(self._synced, batch)
        self._marks.close()
        self._db.close()

    def _next_batch(self) -> list[_Queued] | None:
        if self._marks.unsynced:
            try:
                return self._batches.get(timeout=LULL_SECONDS)
            except Empty:
                self._marks.sync()
        return self._batches.get()

    def _store(self, writes: list[Write]) -> bool:
        told = False
        while True:
            try:
                self._commit(writes)
                self._marks.add({write.match_id: write.mark for write in writes if write.mark})
                if self._marks.are_many or any(write.checkpoint for write in writes):
                    self._checkpoint()
                if told:
                    self._loop.call_soon_threadsafe(self._on_trouble, None)
                return True
            except (sqlite3.Error, OSError) as error:
                if not told:
                    self._loop.call_soon_threadsafe(self._on_trouble, trouble_of(error, self._path))
                    told = True
            if self._closing.wait(RETRY_SECONDS):
                return False

    def _checkpoint(self) -> None:
        if checkpoint(self._db):
            self._marks.clear()

    def _commit(self, writes: list[Write]) -> None:
        # Each statement gives up the interpreter's lock and must win it back, so moves go in as few as possible.
        statements: list[tuple[str, list[object]]] = []
        rows: list[_Row] = []
        for write in writes:
            if write.drop_tail or write.discard:
                statements += _inserts(rows)
                rows = []
            statements += _changes(write)
            rows += [
                (write.match_id, n, entry, zlib.crc32(entry)) for n, entry in enumerate(write.entries, write.after + 1)
            ]
        statements += _inserts(rows)

        db = self._db
        if db.in_transaction:
            db.execute("ROLLBACK")
        if len(statements) == 1:
            db.execute(*statements[0])
            return
        db.execute("BEGIN IMMEDIATE")
        for statement in statements:
            db.execute(*statement)
        db.execute("COMMIT")


_MOVE_BYTES = 32
_KEY = "(SELECT key FROM matches WHERE id = ?)"
# The key is looked up in one place, since SQLite would compile and keep that look-up once for each row.
_INSERT = (
    "INSERT OR REPLACE INTO entries "
    "SELECT (SELECT key FROM matches WHERE id = column1), column2, column3, column4 FROM (VALUES {})"
)


def _inserts(rows: list[_Row]) -> list[tuple[str, list[object]]]:
    chunks = (rows[start : start + _ROWS_A_STATEMENT] for start in range(0, len(rows), _ROWS_A_STATEMENT))
    return [
        (
            _INSERT.format(",".join(["(?, ?, ?, ?)"] * len(chunk))),
            [value for row in chunk for value in row],
        )
        for chunk in chunks
    ]


def _changes(write: Write) -> list[tuple[str, list[object]]]:
    """All of a write but its entries."""
    statements: list[tuple[str, list[object]]] = []
    if opening := write.opening:
        statements.append(
            (
                "INSERT OR IGNORE INTO matches (id, table_id, table_name, number, dedicated_pin) "
                "VALUES (?, ?, ?, ?, ?)",
                [write.match_id, opening.table_id, opening.table_name, opening.match_number, opening.dedicated_pin],
            )
        )
    # Moves are shorter than any entry that can need a feature, and are not worth reading again.
    if any(len(entry) > _MOVE_BYTES and features.needed_from(Entry.FromString(entry)) for entry in write.entries):
        statements.append((SHUT_OLDER_VERSIONS_OUT, []))
    if write.drop_tail or write.discard:
        statements.append((f"DELETE FROM entries WHERE match = {_KEY} AND position > ?", [write.match_id, write.after]))
    if write.discard:
        statements.append(("DELETE FROM matches WHERE id = ?", [write.match_id]))
    if write.removed:
        statements.append((ADD_REMOVALS, []))
        statements += [("INSERT OR IGNORE INTO removals VALUES (?, ?)", [write.match_id, h]) for h in write.removed]
    columns: dict[str, object] = write.hard_state._asdict() if write.hard_state else {}
    if write.final_length is not None:
        columns["final_length"] = write.final_length
    if write.secret is not None:
        columns["secret"] = write.secret
    if columns:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        statements.append((f"UPDATE matches SET {assignments} WHERE id = ?", [*columns.values(), write.match_id]))
    return statements
