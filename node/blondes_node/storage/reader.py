"""Reads matches back from a journal file."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from blondes.v1.journal_pb2 import Entry
from blondes_node.match import features
from blondes_node.storage.saved import HardState, JournalError, Position, Saved, Trouble, is_set_aside
from blondes_node.storage.schema import OPTIONAL_TABLES, open_to_read, trouble_of
from blondes_node.wire.text import same_key

# A match with only its first entry never started.
_STARTED = "EXISTS (SELECT 1 FROM entries WHERE match = key AND position = 2)"


class JournalReader:
    """Every method raises JournalError. Opening may bring the file up to date, and so wait for the disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = open_to_read(path)

    def close(self) -> None:
        self._db.close()

    def match_ids(self) -> list[str]:
        """Every match that started, oldest first."""
        return [match_id for (match_id,) in self._rows(f"SELECT id FROM matches WHERE {_STARTED} ORDER BY key")]

    def latest(self, table_id: str) -> str | None:
        """The last match that started at this table, and is not set aside."""
        return next((match_id for _, match_id in self._last("table_id = ?", "number", table_id)), None)

    def latest_dedicated(self, pin: str, tables: Iterable[Iterable[str]]) -> list[str | None]:
        """The last match that started at each of this dedicated host's tables, given by the names it may have had."""
        by_name: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for (name,) in self._rows("SELECT DISTINCT table_name FROM matches WHERE dedicated_pin = ?", pin):
            by_name[same_key(name)] += self._last("dedicated_pin = ? AND table_name = ?", "key", pin, name)
        found = ([row for name in names for row in by_name[same_key(name)]] for names in tables)
        return [max(rows)[1] if rows else None for rows in found]

    def load(self, match_id: str) -> Saved | None:
        columns = "key, final_length, secret, epoch, voted_for, hosted_epoch, successor"
        found = self._rows(f"SELECT {columns} FROM matches WHERE id = ?", match_id)
        if not found:
            return None
        key, final_length, secret, *hard_state = found[0]
        rows = self._rows("SELECT position, entry, checksum FROM entries WHERE match = ? ORDER BY position", key)
        # SQLite notices damage to its own structures, but not to the bytes that they hold.
        whole = all(
            position == expected and isinstance(entry, bytes) and zlib.crc32(entry) == checksum
            for expected, (position, entry, checksum) in enumerate(rows, start=1)
        )
        if not whole or len(rows) < max(1, final_length):
            raise JournalError(Trouble.DAMAGED, self.path, f"match {match_id}")
        with suppress(DecodeError):  # Whoever folds the entries names that.
            if unknown := features.lacking(Entry.FromString(rows[0][1]).opening.features, features.KNOWN):
                raise JournalError(Trouble.NEWER, self.path, f"match {match_id} needs {', '.join(unknown)}")
        entries = [entry for _, entry, _ in rows]
        had = max(map(Position._make, self._optional("forgotten", "epoch, length", match_id)), default=None)
        removed = tuple(token_hash for (token_hash,) in self._optional("removals", "token_hash", match_id))
        return Saved(entries, HardState(*hard_state), final_length, secret, had, removed)

    def _last(self, where: str, order: str, *parameters: str) -> list[tuple[int, str]]:
        """The key and id of the last such match that started and is not set aside, if there is one."""
        query = f"SELECT key, id, successor FROM matches WHERE {where} AND {_STARTED} ORDER BY {order} DESC"
        skipped = 0
        while (rows := self._rows(f"{query} LIMIT 1 OFFSET ?", *parameters, skipped)) and is_set_aside(rows[0][2]):
            skipped += 1
        return [row[:2] for row in rows]

    def _optional(self, table: str, columns: str, match_id: str) -> list[Any]:
        exists = (table,) in self._rows(OPTIONAL_TABLES)
        return (
            self._rows(f"SELECT {columns} FROM {table} WHERE match_id = ? ORDER BY rowid", match_id) if exists else []
        )

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        try:
            return self._db.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            raise trouble_of(error, self.path) from error
