"""Whole rounds and matches played straight on the rules, from a seed."""

import random

from blondes_node import rules
from blondes_node.deal import SECRET_BYTES, deal_hands, opening_draw, promise_of
from blondes_node.match.record import Heading, record_of
from blondes_node.wire.convert import result_message

NAMES = ("Ada", "Bea", "Cléo", "Dora", "Éva", "Fanny")
USUAL = rules.HouseRules()


def choices(round):
    """All that the seat to play may do, the pass included."""
    return rules.view_of(round, round.turn).choices


def play_out(round, rng):
    for exchange in round.exchanges:
        round = rules.give_back(round, exchange.receiver, rng.sample(round.hands[exchange.receiver], exchange.size))
    while not round.over:
        round, _ = rules.move(round, round.turn, rng.choice(choices(round)))
    return round


def sealed_result(rng, seating, number=1, house=USUAL, match_id="match", secret=None):
    secret = secret or rng.randbytes(SECRET_BYTES)
    dealt, aside = deal_hands(secret, len(seating))
    result = result_message(play_out(rules.begin_round(dealt, number, house), rng), seating, dealt, aside)
    result.match_id, result.secret = match_id, secret.hex()
    result.promise = promise_of(match_id, number, secret).hex()
    return result


def match_record(seed=0, players=4, rounds=3, house=USUAL):
    rng = random.Random(seed)
    names = {f"id{index}": name for index, name in enumerate(NAMES[:players])}
    match_id, secret = rng.randbytes(16).hex(), rng.randbytes(SECRET_BYTES)
    seating = [player for player, _ in opening_draw(secret, list(names))]
    results, scores = [], dict.fromkeys(names, 0)
    while not rules.match_is_over(scores, len(results), rounds, house):
        result = sealed_result(rng, seating, len(results) + 1, house, match_id, None if results else secret)
        results.append(result)
        for player, points in zip(seating, result.points, strict=True):
            scores[player] += points
        seating = rules.next_seating(seating, result.finish)
    return record_of(results, names, house, Heading(match_id, "Chez Ada", 1_700_000_000, rounds, finished=True))
