"""Past evenings and the table of all time, from the command line."""

import json
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes.v1.journal_pb2 import Entry, Member, Opening, Replacement
from blondes_client.app.champions import ChampionCount
from blondes_client.home import counted_rounds
from blondes_client.home.records import Records
from blondes_node.runtime.private_files import saves_done
from blondes_node.storage.history import JournalHistory, PastMatch
from blondes_node.storage.schema import FILE_NAME
from tests.support.evenings import all_reach, guests_at, in_match, play_out, throw
from tests.support.journals import id_of, play, store_matches
from tests.support.past_evenings import store_evening
from tests.support.rounds import match_record


@pytest.fixture
def slot(home):
    return home / "slots" / "player-1"


@pytest.fixture
def lines(blondes):
    return lambda *options: list(map(json.loads, blondes("history", "--json", *options)[1].splitlines()))


@pytest.fixture
def column(lines):
    """One figure of the table of all time, by name."""
    return lambda key: {her["name"]: her[key] for her in lines("--champions") if her[key]}


def change(slot, statement, *parameters):
    with closing(sqlite3.connect(slot / FILE_NAME)) as db, db:
        db.execute(statement, parameters)


def test_the_table_of_all_time_is_a_count_of_the_exported_records_without_house_bots(
    blondes, home, slot, lines, column
):
    store_evening(slot, tables=[("Ada", "Bea", "Bot 1"), ("Cléo", "Dora", "Éva", "Bot 2")])
    store_evening(home / "slots" / "dedicated-1", first=10)
    shutil.copytree(slot, home / "slots" / "player-2")
    Records(slot).save((record := match_record(seed=99)).heading.match_id, replace(record, bots={"Dora": "lowest"}))

    first, last = Counter(), Counter()
    for match in lines():
        exported = json.loads(blondes("export", match["match"])[1])
        for round in exported["rounds"]:
            for tally, name in (
                (first, round["seats"][round["finish"][0]]),
                (last, round["seats"][round["finish"][-1]]),
            ):
                tally[name] += name not in exported.get("house_bots", {})

    assert (column("rounds_as_brune"), column("rounds_as_blonde")) == (+first, +last)
    assert column("evenings_won") == Counter(evening["brune"] for evening in lines("--evenings"))
    assert sum(column("evenings_won").values()) == 2 and lines("--champions")[0]["evenings_won"]


def test_one_name_is_one_person_whatever_its_case_and_accents_and_is_spelt_as_it_last_was(slot, column):
    store_evening(slot, tables=[("cleo", "Marie", "Marie 2")], matches=1)
    store_evening(slot, first=10, tables=[("Cléo", "Marie", "Ada")], matches=1)

    assert column("rounds") == {"Cléo": 4, "Marie": 4, "Marie 2": 2, "Ada": 2}


def test_a_continued_matchs_rounds_count_once_and_those_of_a_match_set_aside_never(blondes, slot, column):
    store_matches(slot, [1], rounds=3, cut=5)
    with closing(JournalHistory(slot / FILE_NAME)) as journal:
        carried = journal.past(id_of(1)).fold().results
    assert column("rounds")["Ada"] == len(carried) == 2

    store_matches(slot, [2], rounds=3, carried=carried)
    assert column("rounds")["Ada"] == 3

    successor = game_pb2.Successor(real_match_number=1).SerializeToString()
    change(slot, "UPDATE matches SET successor = ? WHERE id = ?", successor, id_of(2))
    assert column("rounds")["Ada"] == 2


def test_a_round_is_hers_who_had_the_place_as_it_ended():
    members = [Member(id=name, name=name) for name in ("Ada", "Bea", "Cléo")]
    entries = play(Opening(match_id="m", members=members, settings=game_pb2.Settings(rounds=1)), random.Random(0))
    minded = Member(id="Ada", name="Ada", house_bot="lowest", vacated=True)
    leaves = Entry(replacement=Replacement(member=minded)).SerializeToString()

    for journal, bots in (([*entries, leaves], 0), ([*entries[:-1], leaves, entries[-1]], 1)):
        ((_, places),) = PastMatch(journal, False, False).finishes()
        assert sum(bool(each.house_bot) for each in places) == bots


def test_a_match_is_folded_once_and_again_only_if_it_went_on(slot, column, monkeypatch):
    store_matches(slot, range(5), rounds=2)
    whole, folded, finishes = column("rounds"), [], PastMatch.finishes
    monkeypatch.setattr(PastMatch, "finishes", lambda past: folded.append(past) or finishes(past))
    assert (column("rounds"), folded) == (whole, [])

    store_matches(slot, [5], rounds=2, cut=1)
    assert (column("rounds")["Ada"], len(folded)) == (11, 1)

    change(slot, "DELETE FROM entries WHERE match = 6")
    change(slot, "DELETE FROM matches WHERE key = 6")
    store_matches(slot, [5], rounds=2)
    assert (column("rounds")["Ada"], len(folded)) == (12, 2)


def test_a_count_that_is_stopped_keeps_what_it_has(slot, monkeypatch):
    store_matches(slot, range(5))
    count, finishes = ChampionCount(), PastMatch.finishes
    monkeypatch.setattr(
        PastMatch, "finishes", lambda past: setattr(count, "stopped", count.done == 1) or finishes(past)
    )

    count.run()

    assert (count.done, count.total, len(counted_rounds.load_counted())) == (2, 5, 2)


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 10**5, '{"format": "blondes-counted-rounds/1", "matches": {"a": 1}}'], ids=len
)
def test_a_damaged_file_of_counts_is_made_again(home, slot, column, text):
    store_matches(slot, range(2))
    (home / counted_rounds.FILE_NAME).write_text(text)

    assert column("rounds")["Ada"] == len(counted_rounds.load_counted()) == 2


def test_a_damaged_match_is_named_every_time_and_the_others_are_counted(blondes, slot):
    store_matches(slot, range(3))
    change(slot, "UPDATE entries SET checksum = 0 WHERE match = 2")

    for _ in range(2):
        status, out, complaint = blondes("history", "--champions", "--json")
        assert (status, json.loads(out.splitlines()[0])["rounds"]) == (1, 2) and FILE_NAME in complaint


def test_an_evening_is_won_once_it_was_ended_or_can_no_longer_be_carried_on(slot, lines, column):
    store_evening(slot, over=False)
    store_evening(slot, first=10, over=False, changed_at=int(time.time()))

    assert [(each["over"], bool(each["brune"])) for each in lines("--evenings")] == [(False, False), (True, True)]
    assert sum(column("evenings_won").values()) == 1


def test_an_evening_in_words_has_its_standings_and_matches_that_export_takes(blondes, slot, lines):
    store_evening(slot)
    store_evening(slot, first=10, name="Later")
    (facts,) = lines("--evening", "2")

    status, out, _ = blondes("history", "--evening", "2")

    title, _, _, first, *_, last = out.splitlines()
    assert status == 0 and title.endswith(f"Chez Ada (6 players, 2 matches, won by {facts['brune']})")
    assert first.startswith(f"1. {facts['brune']}") and first.endswith("Brune of the evening")
    assert (
        "match 2, table 2" in last and json.loads(blondes("export", last.split()[0])[1])["match"]["table_number"] == 2
    )
    assert "Later" in blondes("history", "--evening")[1]
    assert blondes("history", "--evening", "3")[::2] == (
        1,
        "There is no evening 3: “blondes history --evenings” lists them.\n",
    )


@pytest.mark.parametrize("option", ["--evenings", "--champions"])
def test_an_empty_home_says_so(blondes, option):
    assert blondes("history", option)[1].endswith("yet.\n") and blondes("history", option, "--json") == (0, "", "")


@pytest.mark.parametrize("data", [b"", b"\xff\xfe{", b"[]", b"[" * 10**5, b'{"format": "blondes-evening/2"}'], ids=len)
def test_an_evening_that_cannot_be_read_is_named_and_hides_nothing_else(blondes, slot, data):
    store_evening(slot, matches=1)
    (bad := slot / "evenings" / "999999999999-bad.json").write_bytes(data)

    for command in ("history --evenings", "history --evening", "history --champions", "prune --yes"):
        status, out, complaint = blondes(*command.split())
        assert (status, "Ada" in out, complaint.count("\n"), str(bad) in complaint) == (0, True, 1, True)
    assert bad.read_bytes() == data


def test_prune_spares_an_evening_that_can_go_on_and_an_old_one_keeps_its_standings(blondes, home, slot, lines, column):
    store_evening(slot, tables=[("Zoé", "Ysé", "Xénia")])
    store_evening(slot, first=10, over=False, changed_at=int(time.time()))
    evenings, won = lines("--evenings"), column("evenings_won")

    status, out, _ = blondes("prune", "--keep", "0", "--unfinished", "--yes")

    assert status == 0 and "their evening can still be carried on: 4" in out and "Evenings keep their standings" in out
    assert set(counted_rounds.load_counted()) == {match["match"] for match in lines()} == set(map(id_of, range(10, 14)))
    assert (lines("--evenings"), column("evenings_won")) == (evenings, won) and "Zoé" not in column("rounds")


async def test_the_organisers_history_has_every_tables_match_and_the_standings_that_the_guests_saw(
    party, blondes, slot, lines
):
    guests = await guests_at(party, await throw(await party.node(folder=slot), matches=1), 7)
    await guests[0].act(pb.Action(start=pb.Start()))
    await all_reach(guests, in_match(1))
    await play_out(guests)
    await all_reach(guests, lambda state: state.table.party.over)
    await saves_done()

    (evening,), matches = lines("--evenings"), lines()

    seen = guests[0].state.table.party.standings
    assert [(each["name"], each["points"]) for each in evening["standings"]] == [
        (each.name, each.points) for each in seen
    ]
    assert {(each["evening"], each["table_number"]) for each in matches} == {(evening["evening"], n) for n in (1, 2)}
    assert "Party, match 1, table 2 (1 round, won by Guest" in blondes("history")[1]
    assert lines("--champions")[0]["name"] == evening["brune"] == seen[0].name
