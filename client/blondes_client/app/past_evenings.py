"""The evenings that were organised from this home, in any of its slots."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from blondes.v1.game_pb2 import PartyStanding
from blondes.v1.journal_pb2 import EveningRecord, EveningResult
from blondes_client.home import slot_folders
from blondes_client.locale import _
from blondes_node.evening.standings import standings_of
from blondes_node.storage.evenings import Evenings, may_go_on
from blondes_node.wire.text import clean


@dataclass(frozen=True)
class PastEvening:
    record: EveningRecord

    @cached_property
    def standings(self) -> list[PartyStanding]:
        """Best first."""
        return list(standings_of(self.record.results).values())

    @property
    def results(self) -> list[EveningResult]:
        """By match, then by table."""
        return sorted(self.record.results, key=lambda result: (result.match_number, result.table_number))

    @property
    def matches(self) -> int:
        """Those that were played side by side count as one."""
        return len({result.match_number for result in self.record.results})

    @property
    def over(self) -> bool:
        """It was ended, or it is too late to carry it on."""
        return not may_go_on(self.record)

    @property
    def brune(self) -> str:
        """Empty until it is over, as is the next."""
        return clean(self.standings[0].name) if self.over and self.standings else ""

    @property
    def blonde(self) -> str:
        ranked = [each for each in self.standings[1:] if each.ranked]
        return clean(ranked[-1].name) if self.over and ranked else ""


class PastEvenings:
    """Reads no more files than it is asked for."""

    def __init__(self) -> None:
        self._shelves = [Evenings(folder) for folder in slot_folders()]

    def __iter__(self) -> Iterator[PastEvening]:
        """Those that have a result, the latest first, and each once though its slot was copied."""
        seen = set()
        for record in self._records():
            if record.results and record.id not in seen:
                seen.add(record.id)
                yield PastEvening(record)

    def unfinished(self) -> set[str]:
        """The ids of those that may yet be carried on."""
        return {record.id for record in self._records() if may_go_on(record)}

    @property
    def flaws(self) -> list[str]:
        """A sentence for each file met so far that is no evening."""
        sentence = _("The evening in {path} cannot be read: it is damaged, or from a newer version of the game.")
        return [sentence.format(path=path) for shelf in self._shelves for path in dict.fromkeys(shelf.unread)]

    def _records(self) -> Iterator[EveningRecord]:
        return heapq.merge(*self._shelves, key=lambda each: (each.started_at, each.changed_at), reverse=True)
