"""Results as CSV."""

import csv
import io
import json

import pytest

from blondes.v1.journal_pb2 import Member
from blondes_client.cli.spreadsheet import as_text
from tests.support.journals import store_matches
from tests.support.past_evenings import store_evening

NAMES = {"=1+1": "'=1+1", "007": "'007", 'Zoé, "Z"; oui': 'Zoé, "Z"; oui'}


def rows_of(text, separator=","):
    assert text.startswith("\ufeff") and text.endswith("\r\n")
    return list(csv.DictReader(io.StringIO(text[1:]), delimiter=separator))


@pytest.mark.parametrize(
    "name", ["=A1", "+33", "-x", "@SUM(1)", "\uff1d1", "12", "1e5", "3/4", ".5", "(1)", "€5", "Vrai", "Avril 2", "'a"]
)
def test_what_a_spreadsheet_would_take_for_something_else_gets_an_apostrophe(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Éva", "Marie 2", "Avril", "Anne-Marie", "💃", "美", "0123456789abcdef", ""])
def test_other_text_is_left_as_it_is(name):
    assert as_text(name) == name


def test_no_formula_starts_after_the_other_separator_or_behind_a_space():
    assert [as_text(name) for name in ("a;=1", "a,-1", "\t=1")] == ["a;'=1", "a,'-1", "'=1"]


@pytest.mark.parametrize(("language", "separator", "points"), [("en", ",", "100.00"), ("fr", ";", "100,00")])
def test_names_stay_text_in_every_table(blondes, home, language, separator, points):
    store_evening(home / "slots" / "player-1", tables=[tuple(NAMES)], matches=1, name="@home")

    matches, standings, champions, (evening,) = (
        rows_of(blondes("history", "--csv", "--lang", language, *options)[1], separator)
        for options in ([], ["--evening"], ["--champions"], ["--evenings"])
    )

    for rows in (matches, standings, champions):
        assert {row["name"] for row in rows} == set(NAMES.values())
        assert [row["place"] for row in rows] == ["1", "2", "3"]
    assert (matches[0]["table"], evening["name"], standings[0]["points"]) == ("'@home", "'@home", points)
    assert evening["brune"] == standings[0]["name"] == champions[0]["name"] and evening["started"].startswith(
        "2023-11-1"
    )


def test_a_match_has_a_row_for_each_player_and_a_dropped_place_has_a_score_but_no_place(blondes, home):
    members = [
        Member(id=name, name=name, house_bot="lowest" * (name == "Bot")) for name in ("Bot", "Ada", "Bea", "Cléo")
    ]
    store_matches(home / "slots" / "player-1", [1], rounds=2, members=members, changes={2: {"departures": ["Bot"]}})

    rows = rows_of(blondes("history", "--csv")[1])

    assert {row["name"]: int(row["score"]) for row in rows} == json.loads(blondes("export")[1])["scores"]
    assert [(row["place"], row["house_bot"]) for row in rows] == [("1", "0"), ("2", "0"), ("3", "0"), ("", "1")]
