"""The table of all time for this home. A person goes by her name, since nothing else of hers outlasts an evening."""

from collections.abc import Iterable
from dataclasses import dataclass

from blondes_client.app.history import History
from blondes_client.app.past_evenings import PastEvenings
from blondes_client.home.counted_rounds import CountedMatch, CountedRound, load_counted, save_counted
from blondes_node.storage.saved import JournalError
from blondes_node.wire.text import clean, same_key


@dataclass
class Champion:
    name: str
    """As she last spelt it."""
    evenings_won: int = 0
    rounds_as_brune: int = 0
    """Those in which she went out first."""
    rounds_as_blonde: int = 0
    rounds: int = 0


class ChampionCount:
    """`run` folds each match that was never counted, so a screen calls it in a thread and watches `done`."""

    def __init__(self) -> None:
        self.done = self.total = 0
        """In matches."""
        self.stopped = False
        """Set it to end `run` early, with a table that is not whole. What was counted is kept for next time."""
        self.flaws: list[str] = []
        self.troubles: list[JournalError] = []

    def run(self) -> list[Champion]:
        """Best first."""
        with History() as history:
            matches = self._count(history)
        evenings = PastEvenings()
        champions = _ranked(_each_round_once(matches), [evening.brune for evening in evenings if evening.brune])
        self.flaws, self.troubles = [*history.flaws, *evenings.flaws], history.troubles
        return champions

    def _count(self, history: History) -> dict[str, CountedMatch]:
        """The latest first."""
        before, stamps = load_counted(), history.stamps()
        ids = [played.id for played in history]
        counted = {each: before[each] for each in ids if each in before and before[each].stamp == stamps.get(each)}
        self.done, self.total = len(counted), len(ids)
        try:
            for match_id in (each for each in ids if each not in counted and not self.stopped):
                troubles = len(history.troubles)
                rounds = history.rounds(match_id)
                # With no stamp it is read again next time, so that what cannot be read is named again.
                whole = rounds is not None and len(history.troubles) == troubles
                counted[match_id] = CountedMatch(stamps.get(match_id, "") if whole else "", rounds or [])
                self.done += 1
        finally:
            if counted != before:
                save_counted(counted)
        return {each: counted[each] for each in ids if each in counted}


def _each_round_once(matches: dict[str, CountedMatch]) -> Iterable[tuple[str, ...]]:
    """As the match that dealt it has it, if that is here: a later one knows only who had each place by then."""
    rounds: dict[tuple[str, int], CountedRound] = {}
    for match_id, match in matches.items():
        for number, round in enumerate(match.rounds):
            if round.dealt_in == match_id or (round.dealt_in, number) not in rounds:
                rounds[round.dealt_in, number] = round
    return (round.names for round in rounds.values())


def _ranked(rounds: Iterable[tuple[str, ...]], winners: Iterable[str]) -> list[Champion]:
    people: dict[str, Champion] = {}
    by_spelling: dict[str, Champion] = {}

    def person(name: str) -> Champion:
        if name not in by_spelling:
            by_spelling[name] = people.setdefault(same_key(name), Champion(clean(name)))
        return by_spelling[name]

    for names in rounds:
        for place, name in enumerate(names):
            if name:
                her = person(name)
                her.rounds += 1
                her.rounds_as_brune += place == 0
                her.rounds_as_blonde += place == len(names) - 1
    for name in winners:
        person(name).evenings_won += 1
    return sorted(
        people.values(),
        key=lambda her: (-her.evenings_won, -her.rounds_as_brune, her.rounds_as_blonde, same_key(her.name)),
    )
