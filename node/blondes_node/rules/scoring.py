"""The match (partie): points, the change of seats, the end and the podium."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from blondes_node.rules.house import HouseRules

Who = TypeVar("Who")

DEFAULT_ROUNDS = 5


def points(finish: Sequence[int]) -> tuple[int, ...]:
    """What a round gives, by seat: N-1 to the first out, down to 0."""
    return tuple(len(finish) - 1 - finish.index(seat) for seat in range(len(finish)))


def next_seating(seating: Sequence[Who], finish: Sequence[int]) -> tuple[Who, ...]:
    return tuple(seating[seat] for seat in finish)


def match_is_over(scores: Mapping[Who, int], played: int, rounds: int, rules: HouseRules) -> bool:
    if rules.target_score is not None:
        return max(scores.values(), default=0) >= rules.target_score
    return played >= rounds


def podium(scores: Mapping[Who, int], last_round: Sequence[Who]) -> tuple[Who, ...]:
    """The players from the winner down. `last_round` is their order in the last round, which breaks a tie."""
    return tuple(sorted(last_round, key=lambda player: -scores[player]))
