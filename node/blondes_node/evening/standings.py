"""An evening's ranking, from the podiums of its matches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from blondes.v1.game_pb2 import PartyStanding
from blondes.v1.journal_pb2 import EveningPlace, EveningResult, Member
from blondes_node.match.match import Match
from blondes_node.wire.text import same_key

FIRST_PLACE_POINTS = 100


def person_of(member: Member) -> str:
    """A client that does not say who she is goes by her name, which no two guests share."""
    return "" if member.house_bot else member.person or f"name {same_key(member.name)}"


def result_of(match: Match) -> EveningResult:
    party, members = match.opening.party, (match.members[each] for each in match.podium)
    podium = [EveningPlace(person=person_of(each), player_id=each.id, name=each.name) for each in members]
    return EveningResult(
        match_id=match.id, match_number=party.match_number, table_number=party.table_number, podium=podium
    )


def evening_points(place: int, players: int) -> Fraction:
    """`place` is 0 for the winner. Tables of different sizes are worth the same."""
    return Fraction(FIRST_PLACE_POINTS * (players - 1 - place), max(1, players - 1))


def standings_of(results: Sequence[EveningResult]) -> dict[str, PartyStanding]:
    """By person, best first."""
    points: defaultdict[str, list[Fraction]] = defaultdict(list)
    latest: dict[str, EveningPlace] = {}
    for result in results:
        for place, each in enumerate(result.podium):
            if each.person:
                points[each.person].append(evening_points(place, len(result.podium)))
                latest[each.person] = each
    matches = len({result.match_number for result in results})
    standings = {
        person: PartyStanding(
            player_id=latest[person].player_id,
            name=latest[person].name,
            matches=len(hers),
            wins=hers.count(Fraction(FIRST_PLACE_POINTS)),
            points=float(sum(hers) / len(hers)),
            ranked=2 * len(hers) >= matches,
        )
        for person, hers in points.items()
    }
    return dict(sorted(standings.items(), key=lambda pair: (not pair[1].ranked, -pair[1].points, -pair[1].wins)))


def meetings_in(results: Sequence[EveningResult]) -> Counter[frozenset[str]]:
    """How many matches each two people have played together."""
    tables = ([each.person for each in result.podium if each.person] for result in results)
    return Counter(frozenset(pair) for people in tables for pair in combinations(people, 2))
