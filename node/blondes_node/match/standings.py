"""A table's standings, over all its matches."""

from itertools import chain

from blondes.v1 import game_pb2 as pb
from blondes_node.match.match import Match
from blondes_node.wire.text import same_key

# A dedicated table meets new names without end, and every change to the table sends the standings.
MAX_STANDINGS = 64


def standings_after(match: Match) -> list[pb.Standing]:
    """Best first. They go by person or, for a client that does not say who she is, by name."""
    earlier, played = list(match.opening.standings), []
    for place, player_id in enumerate(match.podium):
        member = match.members[player_id]
        hers = (each for each in earlier if each.person == member.person) if member.person else ()
        unnamed = (each for each in earlier if not each.person and same_key(each.name) == same_key(member.name))
        if before := next(chain(hers, unnamed), None):
            earlier.remove(before)
        before = before or pb.Standing()
        played.append(
            pb.Standing(
                player_id=player_id,
                name=member.name,
                person=member.person,
                matches=before.matches + 1,
                wins=before.wins + (place == 0),
                points=before.points + match.scores[player_id],
            )
        )
    kept = (played + earlier)[:MAX_STANDINGS]
    return sorted(kept, key=lambda standing: (-standing.points, -standing.wins))
