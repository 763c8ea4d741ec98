"""Every match of this home as one list: those that its journals keep, and those that she only played."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from blondes_client.home import slot_folders
from blondes_client.home.records import Records
from blondes_client.locale.faults import word_fault
from blondes_node.match.audit import AuditFault
from blondes_node.match.record import Record, verify
from blondes_node.storage.history import SHORT_ID_CHARACTERS, JournalHistory, PastMatch, record_of_match


@dataclass(frozen=True)
class Outcome:
    record: Record
    abandoned: bool = False
    fault: AuditFault | None = None
    accusation: str = ""
    """The fault, in words."""

    @property
    def finished(self) -> bool:
        return bool(self.record.heading and self.record.heading.finished)


@dataclass(frozen=True)
class Played:
    id: str
    table: str
    started_at: int
    continued: bool
    outcome: Callable[[], Outcome]
    """Reads the whole match. Raises JournalError."""


class History:
    def __init__(self) -> None:
        folders = slot_folders()
        history = JournalHistory(folders)
        self.troubles = history.troubles
        kept = {past.id for past in history.matches}
        records = [record for folder in folders for record in Records(folder).all()]
        continued = {parent for record in records if record.heading for parent in record.heading.continues}
        longest = {
            heading.match_id: Played(
                heading.match_id,
                heading.table,
                heading.started_at,
                heading.match_id in continued,
                partial(_of_record, record),
            )
            for record in sorted(records, key=lambda record: len(record.rounds))
            if (heading := record.heading) and heading.match_id not in kept
        }
        journaled = [
            Played(past.id, past.opening.table_name, past.opening.started_at, past.continued, partial(_of_copy, past))
            for past in history.matches
        ]
        # Matches of one second stay in the order in which they were written.
        written = dict.fromkeys(record.heading.match_id for record in records if record.heading)
        seen = sorted((longest[each] for each in written if each in longest), key=_age, reverse=True)
        self.matches = list(heapq.merge(journaled, seen, key=_age, reverse=True))
        """The latest first."""

    def find(self, text: str) -> list[Played]:
        """Those that `text` may name: by a number in the list, from 1, or by the start of an id."""
        text = text.strip().lstrip("#").lower()
        if text.isdecimal() and len(text) < SHORT_ID_CHARACTERS:
            return self.matches[int(text) - 1 : int(text)] if int(text) else []
        return [played for played in self.matches if text and played.id.lower().startswith(text)]

    def latest(self) -> Played | None:
        """Prefers one with something to show: a rematch in its first round does not hide the match before."""
        return next((each for each in self.matches if each.outcome().record.rounds), next(iter(self.matches), None))


def _age(played: Played) -> int:
    return played.started_at


def _of_copy(past: PastMatch) -> Outcome:
    match = past.fold()
    words = word_fault(match.fault, [match.members[player].name for player in match.seating]) if match.fault else ""
    return Outcome(record_of_match(match), match.abandoned, match.fault, words)


def _of_record(record: Record) -> Outcome:
    try:
        verify(record)
    except AuditFault as fault:
        return Outcome(record, fault=fault, accusation=word_fault(fault))
    return Outcome(record)
