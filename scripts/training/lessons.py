"""Actor and critic: play a batch of rounds, then make the choices that did better than expected more likely."""

import numpy as np

from blondes_node.rules import MAX_PLAYERS
from blondes_node.strategies.master import memory as m
from blondes_node.strategies.master.features import CHOICES, FACTS
from training import rounds, sparring
from training.compiled import Array, compiled
from training.network import Learner
from training.rounds import CRITIC_FACTS, FIELDS, Decisions, Rounds

ROUNDS_A_LESSON = 256
_MAX_DECISIONS = ROUNDS_A_LESSON * 100  # They average about 15 a round.
# How much of a choice's credit comes from what really followed, and not from the critic's next opinion.
_HINDSIGHT = 0.7


class Pupil:
    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        rounds.seed(seed)
        self.actor = Learner((FACTS, 256, 128, 128, CHOICES), _MAX_DECISIONS, rng)
        self._critic = Learner((CRITIC_FACTS, 128, 64, 1), _MAX_DECISIONS, rng)
        self._rounds = Rounds.empty(ROUNDS_A_LESSON)
        self._decisions = Decisions.empty(_MAX_DECISIONS)
        self._tally = np.zeros((len(FIELDS), 2))

    def lesson(self, rate: float, curiosity: float) -> None:
        """`curiosity` weighs the reward for keeping several choices open."""
        played, decisions = self._rounds, self._decisions
        rounds.deal(played)
        start, end = 0, rounds.advance(played, decisions, 0, 0)
        while start < end:
            _draw_choices(self.actor.forward(decisions.facts, decisions.own_facts, start, end), decisions, start)
            start, end = end, rounds.advance(played, decisions, start, end)
        surprise = _surprises(played, decisions, self._critic.forward(decisions.facts, decisions.all_facts, 0, end))
        self._critic.learn(decisions.facts, decisions.all_facts, -surprise[:, None] / end, rate)
        error = _policy_error(self.actor.layers[-1], decisions, surprise / surprise.std(), curiosity)
        self.actor.learn(decisions.facts, decisions.own_facts, error, rate)
        _count_points(played, self._tally)

    def report(self) -> dict[str, float]:
        """Its points a round at five players against each field, since the last report."""
        points = {
            field: float(total / max(count, 1)) for field, (total, count) in zip(FIELDS, self._tally, strict=True)
        }
        self._tally[:] = 0
        return points


@compiled
def _draw_choices(outputs: Array, decisions: Decisions, start: int) -> None:
    """Turns the legal outputs into probabilities, in place, and draws from them."""
    for offset in range(len(outputs)):
        row, odds = start + offset, outputs[offset]
        legal = decisions.legal[row, : decisions.legal_count[row]]
        top, total = -1e9, 0.0
        for choice in legal:
            top = max(top, odds[choice])
        for choice in legal:
            odds[choice] = np.exp(max(odds[choice] - top, -20.0))
            total += odds[choice]
        luck = np.random.random()
        for choice in legal:
            odds[choice] /= total
            if luck >= 0:
                decisions.choice[row] = choice
            luck -= odds[choice]


@compiled
def _surprises(played: Rounds, decisions: Decisions, values: Array) -> Array:
    """How much better than the critic expected each decision turned out. First out is worth 1 and last -1."""
    outlook = np.zeros((len(played.field), MAX_PLAYERS))
    for index in range(len(outlook)):
        players = played.memory[index, m.PLAYERS]
        for seat in range(players):
            outlook[index, seat] = 1 - 2 * (played.memory[index, m.PLACE + seat] - 1) / (players - 1)
    surprise = np.zeros(len(values), np.float32)
    for row in range(len(values) - 1, -1, -1):
        index, seat = decisions.round[row], decisions.seat[row]
        surprise[row] = outlook[index, seat] - values[row, 0]
        outlook[index, seat] = values[row, 0] + _HINDSIGHT * surprise[row]
    return surprise


@compiled
def _policy_error(odds: Array, decisions: Decisions, advantage: Array, curiosity: float) -> Array:
    rows = len(advantage)
    error = np.zeros((rows, CHOICES), np.float32)
    for row in range(rows):
        legal = decisions.legal[row, : decisions.legal_count[row]]
        entropy = 0.0
        for choice in legal:
            entropy -= odds[row, choice] * np.log(odds[row, choice])
        for choice in legal:
            chance = odds[row, choice]
            reward = advantage[row] * (int(choice == decisions.choice[row]) - chance)
            error[row, choice] = (curiosity * chance * (np.log(chance) + entropy) - reward) / rows
    return error


@compiled
def _count_points(played: Rounds, tally: Array) -> None:
    for index in range(len(played.field)):
        for seat in range(5 if played.memory[index, m.PLAYERS] == 5 else 0):
            if played.styles[index, seat, sparring.LEARNS]:
                tally[played.field[index], 0] += 5 - played.memory[index, m.PLACE + seat]
                tally[played.field[index], 1] += 1
