"""Changes of company in mid-match: who is dealt in at the next round, and whose place is dropped."""

from typing import NamedTuple

from blondes.v1 import game_pb2
from blondes_node.match import features
from blondes_node.match.match import Match
from blondes_node.rules import MAX_PLAYERS, MIN_PLAYERS
from blondes_node.table.policy import Policy
from blondes_node.table.roster import Roster, Viewer


class Regrouping(NamedTuple):
    arrivals: list[Viewer]
    departures: list[Viewer]


def too_old(match: Match, roster: Roster) -> list[str]:
    """The names of those whose copies could not follow a change of company, the keepers among them."""
    copies = [(each.name, each.features) for each in roster.viewers.values() if not each.house_bot]
    copies += [(each.name, frozenset(each.features)) for each in match.opening.keepers]
    return list(dict.fromkeys(name for name, listed in copies if features.lacking([features.CHANGING_COMPANY], listed)))


def has_another_round(match: Match) -> bool:
    """As far as can be known."""
    rounds_dealt = match.rounds_played + match.in_round
    return not match.over and (match.rules.target_score is not None or rounds_dealt < match.opening.settings.rounds)


def regrouping(match: Match, roster: Roster, policy: Policy) -> Regrouping:
    """What the next deal is to change. A house bot's place goes when a person needs it."""
    players, arrivals = roster.players, list[Viewer]()
    departures = [each for each in players if each.dropping or (each.vacated and policy.drops_leavers)]
    latecomers = [each for each in roster.spectators if each.admitted and not each.promised]
    if not (departures or latecomers) or not has_another_round(match) or too_old(match, roster):
        return Regrouping([], [])
    spare = sorted((each for each in players if each.house_bot and each not in departures), key=lambda bot: bot.vacated)
    for latecomer in latecomers:
        if len(players) - len(departures) + len(arrivals) == MAX_PLAYERS:
            if not spare:
                break
            departures.append(spare.pop())
        arrivals.append(latecomer)
    return Regrouping(arrivals, departures[: len(players) + len(arrivals) - MIN_PLAYERS])


def wait_of(spectator: Viewer, match: Match | None, roster: Roster, coming: Regrouping) -> game_pb2.Wait.ValueType:
    """`match` is the one under way."""
    if not spectator.admitted:
        return game_pb2.WAIT_UNSPECIFIED
    if spectator in coming.arrivals:
        return game_pb2.WAIT_NEXT_ROUND
    if match and has_another_round(match) and too_old(match, roster):
        return game_pb2.WAIT_OLD_COPY
    return game_pb2.WAIT_NEXT_MATCH
