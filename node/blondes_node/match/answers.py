"""How each decision of a match was made, kept so that a retry is recognised."""

from collections import defaultdict
from typing import Final, Literal, NamedTuple

from blondes.v1 import game_pb2 as pb
from blondes_node import rules

CALL: Final = "call"
"""The Brune's answer when she is asked to call the next round."""


class Answer(NamedTuple):
    seat: int
    choice: rules.Play | rules.Cards | Literal["call"] | None
    actor: pb.Actor.ValueType


class Answers:
    """`opened_at` is the position of the entry that opened a decision."""

    def __init__(self, match_id: str) -> None:
        self._match_id = match_id
        self._by_player: defaultdict[str, dict[int, Answer]] = defaultdict(dict)

    def __contains__(self, player_id: str) -> bool:
        """Whether any decision of hers is made."""
        return player_id in self._by_player

    def decision_id(self, seat: int, opened_at: int) -> str:
        return f"{self._match_id}.{seat}.{opened_at}"

    def note(self, player_id: str, opened_at: int, answer: Answer) -> None:
        self._by_player[player_id][opened_at] = answer

    def made_by(self, player_id: str, decision_id: str) -> Answer | None:
        """None unless that decision was hers, and is made. The id is whatever a client sent."""
        try:
            opened_at = int(decision_id.rpartition(".")[2])
        except ValueError:
            return None
        answer = self._by_player.get(player_id, {}).get(opened_at)
        return answer if answer and decision_id == self.decision_id(answer.seat, opened_at) else None
