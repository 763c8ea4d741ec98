"""The evening's standings, over all the matches of a table."""

from blondes.v1 import game_pb2 as pb
from blondes_node.match.match import Match
from blondes_node.wire.text import same_key

# A dedicated table meets new names without end, and every change to the table sends the standings.
MAX_STANDINGS = 64


def standings_after(match: Match) -> list[pb.Standing]:
    """Best first. They go by name, so that somebody who leaves and comes back keeps her totals."""
    earlier = {same_key(standing.name): standing for standing in match.opening.standings}
    played = []
    for place, player_id in enumerate(match.podium):
        name = match.members[player_id].name
        before = earlier.pop(same_key(name), pb.Standing())
        played.append(
            pb.Standing(
                player_id=player_id,
                name=name,
                matches=before.matches + 1,
                wins=before.wins + (place == 0),
                points=before.points + match.scores[player_id],
            )
        )
    kept = (played + list(earlier.values()))[:MAX_STANDINGS]
    return sorted(kept, key=lambda standing: (-standing.points, -standing.wins))
