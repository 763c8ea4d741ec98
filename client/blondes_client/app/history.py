"""Every match of this home as one list: those that its journals keep, and those that she only played."""

import heapq
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from blondes.v1.journal_pb2 import Opening
from blondes_client.home import slot_folders
from blondes_client.home.counted_rounds import CountedRound
from blondes_client.home.records import Records
from blondes_client.locale.faults import word_bad_record, word_fault
from blondes_node.match.audit import AuditFault
from blondes_node.match.record import Heading, Record, verify
from blondes_node.rules import next_seating
from blondes_node.runtime.open_files import allow_many_files
from blondes_node.storage.history import JournalHistory, PastMatch, record_of_match
from blondes_node.storage.saved import JournalError
from blondes_node.storage.schema import FILE_NAME
from blondes_node.wire.text import clean

# How much of an id a list shows. A number in the list is always shorter, so the two cannot be mistaken.
SHORT_ID_CHARACTERS = 8


class Played(NamedTuple):
    """What is known of a match without reading it."""

    id: str
    table: str
    started_at: int
    match_number: int = 0
    table_number: int = 0
    """At a party. Only a keeper knows the next two."""
    evening_id: str = ""
    evening_match: int = 0

    @classmethod
    def of(cls, start: Opening | Heading) -> Self:
        if isinstance(start, Heading):
            return cls(start.match_id, start.table, start.started_at, table_number=start.table_number)
        party = start.party.table_number, start.party.evening_id, start.party.match_number
        return cls(start.match_id, start.table_name, start.started_at, start.match_number, *party)


@dataclass(frozen=True)
class Outcome:
    record: Record
    continued: bool
    abandoned: bool = False
    fault: AuditFault | None = None
    accusation: str = ""
    """The fault, in words."""

    @property
    def finished(self) -> bool:
        return bool(self.record.heading and self.record.heading.finished)

    @property
    def set_aside(self) -> bool:
        return bool(self.record.heading and self.record.heading.set_aside)


class History:
    """Reads no more than it is asked for, so a full home is as quick as a new one. Use it in a `with` block."""

    def __init__(self) -> None:
        self.troubles: list[JournalError] = []
        """What could not be read so far. It hides nothing that could."""
        self.journals: list[JournalHistory] = []
        self._records = {folder: Records(folder) for folder in slot_folders()}
        self.records = {folder: records.headings() for folder, records in self._records.items()}
        """By slot, then by match."""
        self._stack = ExitStack()
        allow_many_files()  # A tournament's home has a journal for each bot.
        for path in (folder / FILE_NAME for folder in self.records):
            with self.noting_trouble():
                if path.exists():
                    self.journals.append(self._stack.enter_context(closing(JournalHistory(path))))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[Played]:
        """The latest first, and each once."""
        shelves = [
            *map(self._listed, self.journals),
            *(map(Played.of, each.values()) for each in self.records.values()),
        ]
        seen = set()
        # Dates come from the hosts' clocks, which may be wrong: a merge never changes one journal's own order.
        for played in heapq.merge(*shelves, key=lambda each: (each.started_at, each.match_number), reverse=True):
            if played.id not in seen:
                seen.add(played.id)
                yield played

    @property
    def flaws(self) -> list[str]:
        """A sentence for each file met so far among the records that is none."""
        return [
            word_bad_record(flaw, str(path)) for each in self._records.values() for path, flaw in each.flaws.items()
        ]

    def find(self, text: str) -> list[str]:
        """The ids that `text` may name: by a number in the list, from 1, or by the start of an id."""
        text = clean(text).lstrip("#")
        if text.isdecimal() and len(text) < SHORT_ID_CHARACTERS:
            return [played.id for played in islice(self, int(text) - 1, int(text))] if int(text) else []
        found: set[str] = set()
        for start in {text, text.lower(), text.upper()} - {""}:
            found.update(match_id for each in self.records.values() for match_id in each if match_id.startswith(start))
            for journal in self.journals:
                with self.noting_trouble():
                    found.update(opening.match_id for opening in journal.starting_with(start))
        return sorted(found)

    def latest(self) -> Outcome | None:
        """Prefers one with something to show: a new rematch, or a match set aside, does not hide the one before."""
        first = None
        for outcome in filter(None, (self.outcome(played.id) for played in self)):
            if outcome.record.rounds and not outcome.set_aside:
                return outcome
            first = first or outcome
        return first

    def outcome(self, match_id: str) -> Outcome | None:
        """From its furthest copy: a journal's, or else a record. None if none can be read."""
        if copies := self.copies(match_id):
            return _of_copy(_furthest(copies), set_aside=any(past.set_aside for past in copies))
        records = (
            records.get(match_id) for folder, records in self._records.items() if match_id in self.records[folder]
        )
        if record := max(filter(None, records), key=lambda record: len(record.rounds), default=None):
            headings = (heading for each in self.records.values() for heading in each.values())
            return _of_record(record, any(match_id in each.continues and not each.set_aside for each in headings))
        return None

    def rounds(self, match_id: str) -> list[CountedRound] | None:
        """Those that count, so none of a match that was set aside. None if it cannot be read."""
        if copies := self.copies(match_id):
            finishes = [] if any(past.set_aside for past in copies) else _furthest(copies).finishes()
            return [
                CountedRound(dealt_in, tuple("" if each.house_bot else each.name for each in members))
                for dealt_in, members in finishes
            ]
        if (match := self.outcome(match_id)) is None:
            return None
        record = match.record
        return [
            CountedRound(
                result.match_id,
                tuple("" if name in record.bots else name for name in next_seating(result.player_ids, result.finish)),
            )
            for result in (() if match.set_aside or match.fault else record.rounds)
        ]

    def stamps(self) -> dict[str, str]:
        """By match, a text that changes whenever its `rounds` may have. An unfinished record has none."""
        stamps: dict[str, str] = {}
        for journal in self.journals:
            with self.noting_trouble():
                for match_id, stamp in journal.stamps().items():
                    stamps[match_id] = f"{stamps.get(match_id, '')}{stamp};"
        for headings in self.records.values():
            for match_id, heading in headings.items():
                if heading.finished:
                    stamps[match_id] = f"{stamps.get(match_id, '')}record {heading.set_aside};"
        return stamps

    def copies(self, match_id: str) -> list[PastMatch]:
        """Those in the journals."""
        found = []
        for journal in self.journals:
            with self.noting_trouble():
                found.append(journal.past(match_id))
        return list(filter(None, found))

    @contextmanager
    def noting_trouble(self) -> Iterator[None]:
        try:
            yield
        except JournalError as error:
            self.troubles.append(error.with_traceback(None))

    def _listed(self, journal: JournalHistory) -> Iterator[Played]:
        with self.noting_trouble():
            yield from map(Played.of, journal.openings())


def _furthest(copies: list[PastMatch]) -> PastMatch:
    return max(copies, key=lambda past: (len(past.entries), past.continued))


def _of_copy(past: PastMatch, set_aside: bool) -> Outcome:
    match = past.fold()
    words = word_fault(match.fault, [match.members[player].name for player in match.seating]) if match.fault else ""
    return Outcome(record_of_match(match, set_aside), past.continued, match.abandoned, match.fault, words)


def _of_record(record: Record, continued: bool) -> Outcome:
    try:
        verify(record)
    except AuditFault as fault:
        return Outcome(record, continued, fault=fault, accusation=word_fault(fault))
    return Outcome(record, continued)
