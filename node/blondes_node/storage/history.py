"""The past matches in a journal file, whose node may be running meanwhile. Only those asked for are read."""

import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.message import DecodeError

from blondes.v1.journal_pb2 import Entry, Member, Opening
from blondes_node.match.match import Match, fold_journal
from blondes_node.match.record import Heading, Record, record_of
from blondes_node.rules import next_seating
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.saved import JournalError, Trouble, is_set_aside
from blondes_node.storage.schema import OPTIONAL_TABLES, open_to_look, open_to_write, trouble_of

# A query for each page, since one left open while somebody reads the list would make a running node's WAL grow.
_PAGE_MATCHES = 16
# A match with only its first entry never started.
_STARTED = "matches JOIN entries AS second ON second.match = key AND second.position = 2"
_OPENINGS = f"SELECT key, id, (SELECT entry FROM entries WHERE match = key AND position = 1) FROM {_STARTED}"


@dataclass(frozen=True)
class PastMatch:
    entries: list[bytes]
    """Those that count."""
    continued: bool
    """Its keeper left it for a successor."""
    set_aside: bool

    def fold(self) -> Match:
        return fold_journal(self.entries)

    def finishes(self) -> list[tuple[str, list[Member]]]:
        """For each round, the id of the match that dealt it, and who had its places as it ended, first out first."""
        first, *rest = map(Entry.FromString, self.entries)
        match = Match(first.opening)
        found: list[tuple[str, list[Member]]] = []

        def catch_up() -> None:
            for result in match.results[len(found) :]:
                order = next_seating(result.player_ids, result.finish)
                found.append((result.match_id, [match.members[each] for each in order]))

        catch_up()
        for position, entry in enumerate(rest, start=2):
            match.fold(position, entry)
            catch_up()
        return found

    @property
    def over(self) -> bool:
        """It will never be resumed. Folding it would take far longer."""
        if self.set_aside:
            return True
        first, *rest = map(Entry.FromString, self.entries)
        kinds, settings = [entry.WhichOneof("kind") for entry in rest], first.opening.settings
        if settings.house_rules.target_score:
            return self.fold().over
        return "abandon" in kinds or len(first.opening.carried) + kinds.count("reveal") >= settings.rounds


class JournalHistory(JournalReader):
    """Every method raises JournalError. It needs no room on the disk."""

    def __init__(self, path: Path) -> None:
        self.path, self._db = path, open_to_look(path)

    def openings(self) -> Iterator[Opening]:
        """The latest first."""
        before = sys.maxsize
        while page := self._rows(f"{_OPENINGS} WHERE key < ? ORDER BY key DESC LIMIT ?", before, _PAGE_MATCHES):
            yield from (_opening(match_id, entry) for _, match_id, entry in page)
            before = page[-1][0]

    def starting_with(self, text: str) -> list[Opening]:
        """Two at most, which is enough to know that the text names no one match."""
        rows = self._rows(f"{_OPENINGS} WHERE id >= ? AND id < ? LIMIT 2", text, text + chr(sys.maxunicode))
        return [_opening(match_id, entry) for _, match_id, entry in rows]

    def stamps(self) -> dict[str, str]:
        """By match, a text that changes as it goes on, is continued or is set aside. No entry is read."""
        length = "(SELECT max(position) FROM entries WHERE match = key)"
        rows = self._rows(f"SELECT id, epoch, final_length, {length}, hex(successor) FROM {_STARTED}")
        return {str(match_id): " ".join(map(str, state)) for match_id, *state in rows}

    def last_at_dedicated_tables(self) -> set[str]:
        names = defaultdict(list)
        for pin, name in self._rows("SELECT DISTINCT dedicated_pin, table_name FROM matches WHERE dedicated_pin != ''"):
            names[pin].append([name])
        return {last for pin, tables in names.items() for last in self.latest_dedicated(pin, tables) if last}

    def past(self, match_id: str) -> PastMatch | None:
        if (saved := self.load(match_id)) is None or len(saved.entries) < 2:
            return None
        try:
            kinds = [Entry.FromString(entry).WhichOneof("kind") for entry in saved.entries]
        except DecodeError as error:
            raise JournalError(Trouble.DAMAGED, self.path, f"match {match_id}") from error
        # A host reveals a secret only once the round's moves are final. So the result stands, even if the host
        # vanished before it could tell this keeper so.
        length = max(1, saved.final_length, *(position for position, kind in enumerate(kinds, 1) if kind == "reveal"))
        successor = saved.hard_state.successor
        return PastMatch(saved.entries[:length], bool(successor), is_set_aside(successor))


def remove_matches(path: Path, match_ids: Sequence[str]) -> None:
    """Deletes each whole or not at all, and gives the room back. The file's node must not run. Raises JournalError."""
    try:
        with closing(open_to_write(path)) as db:
            # Wiping would write every page again, and VACUUM leaves nothing of them anyway.
            db.execute("PRAGMA secure_delete = OFF")
            for start in range(0, len(match_ids), _PAGE_MATCHES):
                db.execute("BEGIN IMMEDIATE")
                for match_id in match_ids[start : start + _PAGE_MATCHES]:
                    _delete(db, match_id)
                db.execute("COMMIT")
                db.execute("PRAGMA wal_checkpoint(RESTART)")  # The WAL stays small, for a disk that is nearly full.
            if db.execute("PRAGMA freelist_count").fetchone()[0]:
                db.execute("VACUUM")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        raise trouble_of(error, path) from error


def _delete(db: sqlite3.Connection, match_id: str) -> None:
    db.execute("DELETE FROM entries WHERE match = (SELECT key FROM matches WHERE id = ?)", [match_id])
    db.execute("DELETE FROM matches WHERE id = ?", [match_id])
    for (table,) in db.execute(OPTIONAL_TABLES).fetchall():
        db.execute(f"DELETE FROM {table} WHERE match_id = ?", [match_id])


def record_of_match(match: Match, set_aside: bool = False) -> Record:
    opening, members = match.opening, match.members.values()
    heading = Heading(
        match.id,
        opening.table_name,
        opening.started_at,
        opening.settings.rounds,
        match.finished,
        set_aside=set_aside,
        table_number=opening.party.table_number,
    )
    names, bots = {each.id: each.name for each in members}, {each.id: each.house_bot for each in members}
    return record_of(match.results, names, match.rules, heading, bots, needed=match.features)


def _opening(match_id: str, entry: bytes) -> Opening:
    """It keeps its place in the list even if it is damaged, which reading the match then says."""
    try:
        opening = Entry.FromString(entry).opening
    except (DecodeError, TypeError):
        opening = Opening()
    opening.match_id = str(match_id)
    return opening
