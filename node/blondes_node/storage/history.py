"""The past matches in several journals, as one list. Their nodes may be running meanwhile."""

import heapq
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.message import DecodeError

from blondes.v1 import journal_pb2
from blondes_node.match.match import Match, fold_journal
from blondes_node.match.record import Heading, Record, record_of
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.saved import JournalError, Saved, Trouble
from blondes_node.storage.schema import FILE_NAME

# How much of an id a list shows. A number in the list is always shorter, so the two cannot be mistaken.
SHORT_ID_CHARACTERS = 8


@dataclass(frozen=True)
class PastMatch:
    path: Path
    opening: journal_pb2.Opening
    length: int
    """How many of its entries count."""
    continued: bool
    """Its keeper left it for a successor."""

    @property
    def id(self) -> str:
        return self.opening.match_id

    def fold(self) -> Match:
        """Raises JournalError."""
        with closing(JournalReader(self.path)) as reader:
            saved = _load(reader, self.id)
        try:
            return fold_journal(saved.entries[: self.length])
        except DecodeError as error:
            raise JournalError(Trouble.DAMAGED, self.path, f"match {self.id}") from error


class JournalHistory:
    def __init__(self, folders: Iterable[Path]) -> None:
        self.troubles: list[JournalError] = []
        """What could not be read. It hides nothing that could."""
        journals = [self._read(path) for folder in folders if (path := folder / FILE_NAME).exists()]
        furthest: dict[str, PastMatch] = {}
        # Dates come from the hosts' clocks, which may be wrong: a merge never changes one journal's own order.
        for past in heapq.merge(*journals, key=_age, reverse=True):
            known = furthest.setdefault(past.id, past)
            if (past.length, past.continued) > (known.length, known.continued):
                furthest[past.id] = past
        self.matches = list(furthest.values())
        """The latest first. Of a match that several journals keep, the furthest copy."""

    def _read(self, path: Path) -> list[PastMatch]:
        found = []
        try:
            with closing(JournalReader(path)) as reader:
                for match_id in reversed(reader.match_ids()):
                    try:
                        found.append(_past_match(reader, match_id))
                    except JournalError as error:
                        self.troubles.append(error)
        except JournalError as error:
            self.troubles.append(error)
        return found


def record_of_match(match: Match) -> Record:
    opening, members = match.opening, match.members.values()
    heading = Heading(match.id, opening.table_name, opening.started_at, opening.settings.rounds, match.finished)
    names, bots = {each.id: each.name for each in members}, {each.id: each.house_bot for each in members}
    return record_of(match.results, names, match.rules, heading, bots, needed=opening.features)


def _age(past: PastMatch) -> tuple[int, int]:
    return past.opening.started_at, past.opening.match_number


def _past_match(reader: JournalReader, match_id: str) -> PastMatch:
    saved = _load(reader, match_id)
    try:
        opening = journal_pb2.Entry.FromString(saved.entries[0]).opening
        # A host reveals a secret only once the round's moves are final. So the result stands, even if the host
        # vanished before it could tell this keeper so.
        tail = enumerate(map(journal_pb2.Entry.FromString, saved.entries[saved.final_length :]), saved.final_length + 1)
        length = max(1, saved.final_length, *(position for position, entry in tail if entry.HasField("reveal")))
    except DecodeError as error:
        raise JournalError(Trouble.DAMAGED, reader.path, f"match {match_id}") from error
    return PastMatch(reader.path, opening, length, bool(saved.hard_state.successor))


def _load(reader: JournalReader, match_id: str) -> Saved:
    if (saved := reader.load(match_id)) is None:
        raise JournalError(Trouble.DAMAGED, reader.path, f"match {match_id}")
    return saved
