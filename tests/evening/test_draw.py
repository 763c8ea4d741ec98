"""The sizes of a party's tables, who sits at which, and the ranking."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from blondes.v1.journal_pb2 import EveningPlace, EveningResult
from blondes_node.evening.draw import draw_tables, table_sizes
from blondes_node.evening.standings import standings_of


@pytest.mark.parametrize(
    ("people", "sizes"),
    [(2, [2]), (6, [6]), (7, [4, 3]), (8, [4, 4]), (11, [6, 5]), (12, [4, 4, 4]), (14, [5, 5, 4]), (40, [5] * 8)],
)
def test_tables_are_even_with_four_or_five_preferred(people, sizes):
    assert table_sizes(people, 6) == sizes


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_everybody_has_a_seat_at_any_size(seats):
    for people in range(1, 61):
        sizes = table_sizes(people, seats)
        assert sum(sizes) == people and max(sizes) <= seats and max(sizes) - min(sizes) <= 1
        assert seats < 5 or people < 7 or min(sizes) >= 3


def test_twenty_five_people_meet_nobody_twice_in_three_matches_and_those_who_are_fixed_stay():
    met, random = Counter(), Random(1)
    for _ in range(3):
        tables = draw_tables(
            {1: [0], 2: [], 3: [], 4: [], 5: []}, range(1, 25), lambda *two: met[frozenset(two)], random
        )
        assert 0 in tables[1] and sorted(map(len, tables.values())) == [5] * 5
        met.update(frozenset(two) for table in tables.values() for two in combinations(table, 2))

    assert len(met) >= 148 and met.total() == 150


def result(match_number, podium):
    places = [EveningPlace(person=name.strip("-"), name=name) for name in podium]
    return EveningResult(match_number=match_number, podium=places)


def test_standings_go_by_mean_points_among_those_who_played_half_and_wins_break_a_tie():
    results = [result(1, "AB-"), result(2, "-BA"), result(3, "Z--AB"), result(3, "CDE")]

    standings = standings_of(results)

    assert [(who, each.points, each.wins, each.ranked) for who, each in standings.items()] == [
        ("A", pytest.approx(125 / 3), 1, True),
        ("B", pytest.approx(100 / 3), 0, True),
        *((who, points, points == 100, False) for who, points in (("Z", 100), ("C", 100), ("D", 50), ("E", 0))),
    ]
    assert list(standings_of([result(1, "AB-"), result(2, "-BA")])) == ["A", "B"]
    assert list(standings_of([result(1, "-BA"), result(2, "AB-")])) == ["A", "B"]
