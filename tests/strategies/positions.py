"""Rounds played by strategies, position by position."""

from itertools import compress, product
from random import Random

import pytest
from hypothesis import strategies as st

from blondes_node import rules
from blondes_node.rules import DECK, HouseRules, view_of
from blondes_node.rules.house import SWITCHES
from blondes_node.strategies import create

HOUSES = [HouseRules.parse(compress(SWITCHES, on)) for on in product([False, True], repeat=len(SWITCHES))]
TABLES = {"seed": st.integers(0, 2**32), "players": st.integers(3, 6), "house": st.sampled_from(HOUSES)}
# For a fast copy of the engine, which must meet every mix and not a sample of them.
under_every_mix = pytest.mark.parametrize("house", HOUSES, ids=lambda house: "+".join(house.names()) or "usual")
DEALS = {key: TABLES[key] for key in ("seed", "players")}


def positions(seed, players, house, strategies=("random", "casual", "lowest")):
    """Every position of one round, from the tribute to the end. The rules raise if a strategy's move is illegal."""
    rng = Random(seed)
    hands, _ = rules.split_deck(rng.sample(DECK, len(DECK)), players)
    seated = [create(rng.choice(strategies), rng) for _ in hands]
    round = rules.begin_round(hands, 1, house)
    yield round
    for exchange in rng.sample(round.exchanges, len(round.exchanges)):
        seat = exchange.receiver
        view = view_of(round, seat)
        whim = "random" in strategies and rng.random() < 0.5
        cards = rng.sample(view.hand, exchange.size) if whim else seated[seat].give_back(view, exchange.size)
        round = rules.give_back(round, seat, cards)
        yield round
    while not round.over:
        round, _ = rules.move(round, round.turn, seated[round.turn].play(view_of(round, round.turn)))
        yield round


def view_with(hand, to_beat=None, others=8):
    """The Brune's turn at a table of three."""
    hands = (tuple(sorted(hand)), (1,) * others, (1,) * others)
    return view_of(rules.Round(HouseRules(), 1, hands, turn=0, to_beat=to_beat, holder=2 if to_beat else None), 0)
