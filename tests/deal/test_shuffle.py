import hashlib
import json
import math
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from blondes_node import rules
from blondes_node.deal import SECRET_BYTES, deal_hands, opening_draw, promise_of
from blondes_node.deal.shuffle import shuffled_deck

PAGE = (Path(__file__).parents[2] / "docs" / "sealed-deal.md").read_text(encoding="utf-8")
VECTORS = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1])
DECKS = 20_000
# In standard deviations. A fair shuffle would pass it about once in a million seeds.
TOO_FAR = 4.75


def secrets(count):
    rng = random.Random(1)
    return [rng.randbytes(SECRET_BYTES) for _ in range(count)]


def distance(observed, expected, freedom, scale=1.0):
    """Pearson's chi-squared, turned into standard deviations by the cube root of Wilson and Hilferty."""
    assert set(observed) <= set(expected)
    chi_squared = scale * sum((observed[cell] - mean) ** 2 / mean for cell, mean in expected.items())
    return abs((chi_squared / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / math.sqrt(2 / (9 * freedom))


def distance_by_position(decks):
    observed = Counter(cell for deck in decks for cell in enumerate(deck))
    expected = {(position, rank): len(decks) / 10 for position in range(50) for rank in rules.RANKS}
    # Each deck has exactly five of a rank, which widens the usual statistic by 50/49.
    return distance(observed, expected, freedom=49 * 9, scale=49 / 50)


@pytest.fixture(scope="module")
def decks():
    return [shuffled_deck(secret, "deal") for secret in secrets(DECKS)]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["secret"])
def test_the_vectors_in_the_docs_are_what_the_game_deals(vector):
    secret, players = bytes.fromhex(vector["secret"]), vector["players"]
    hands, aside = deal_hands(secret, players)
    drawn = dict(opening_draw(secret, range(players)))

    assert promise_of(vector["match"], vector["round"], secret).hex() == vector["promise"]
    assert hashlib.sha256(f"blondes/1 deal {vector['secret']} 0".encode()).hexdigest()[:16] == vector["stream"]
    assert shuffled_deck(secret, "deal") == vector["deck"]
    assert (list(map(list, hands)), list(aside)) == (vector["dealt"], vector["aside"])
    assert [list(drawn[player]) for player in range(players)] == vector["draw"]


def test_a_promise_binds_the_match_the_round_and_the_secret():
    first, second = secrets(2)
    uses = [("a", 1, first), ("b", 1, first), ("a", 2, first), ("a", 1, second), ("1 a", 1, first), ("a", 11, first)]
    assert len({promise_of(*use) for use in uses}) == len(uses)


def test_every_rank_is_as_likely_at_every_position(decks):
    assert all(tuple(sorted(deck)) == rules.DECK for deck in decks)
    assert distance_by_position(decks) < TOO_FAR


def test_that_measure_catches_a_shuffle_that_keeps_the_high_bytes():
    rng, biased = random.Random(1), []
    for _ in range(DECKS):
        deck = list(rules.DECK)
        for size, byte in zip(range(50, 1, -1), rng.randbytes(49), strict=True):
            deck[byte % size], deck[size - 1] = deck[size - 1], deck[byte % size]
        biased.append(deck)
    assert distance_by_position(biased) > TOO_FAR


def test_a_hand_holds_sets_as_often_as_chance_says(decks):
    observed = Counter(min(deck[:10].count(10), 3) for deck in decks)
    chances = [math.comb(5, held) * math.comb(45, 10 - held) / math.comb(50, 10) for held in range(3)]
    expected = {held: DECKS * chance for held, chance in enumerate([*chances, 1 - sum(chances)])}
    assert distance(observed, expected, freedom=3) < TOO_FAR


def test_the_draw_favours_no_order_of_the_players():
    observed = Counter(tuple(player for player, _ in opening_draw(secret, "ABC")) for secret in secrets(3000))
    assert len(observed) == 6
    assert distance(observed, dict.fromkeys(observed, 500), freedom=5) < TOO_FAR


def test_a_card_of_the_draw_tells_nothing_of_the_deal(decks):
    draws = (shuffled_deck(secret, "draw-1") for secret in secrets(5000))
    observed = Counter((draw[0], deck[0]) for draw, deck in zip(draws, decks, strict=False))
    expected = {(drawn, dealt): 50 for drawn in rules.RANKS for dealt in rules.RANKS}
    assert distance(observed, expected, freedom=99) < TOO_FAR
