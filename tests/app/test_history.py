"""`history` and `export`, over the journals of real nodes that are still running."""

import json
import sqlite3
from contextlib import closing

import pytest

from blondes.v1 import table_pb2
from blondes_node.match.record import verify
from blondes_node.match.record_file import read_record
from blondes_node.storage.history import JournalHistory
from blondes_node.storage.schema import FILE_NAME
from tests.support.tables import eventually, finished, play_until, until


@pytest.fixture
def slots(party, home):
    """The party's nodes live in this home's slots."""
    party.folder = home / "slots"
    party.folder.mkdir()
    return party.folder


def change(node, statement):
    with closing(sqlite3.connect(node.folder / FILE_NAME)) as db, db:
        db.execute(statement)


def has_the_end(node):
    with closing(JournalHistory(node.folder / FILE_NAME)) as journal:
        return any(journal.past(opening.match_id).fold().finished for opening in journal.openings())


def test_an_empty_home_has_no_history_and_nothing_to_export(blondes, home):
    assert blondes("history") == (0, "No match has been played on this machine yet.\n", "")
    assert blondes("history", "--json") == (0, "", "")
    assert blondes("export") == (1, "", "No match has been played on this machine yet.\n")
    assert not list(home.rglob(FILE_NAME))


async def test_every_keeper_has_the_whole_match_and_the_home_lists_it_once(party, slots, blondes, processes):
    nodes, clients = await party.match(keepers=3, rounds=2, name="Chez Zoé")
    await play_until(clients, finished)
    await eventually(lambda: all(map(has_the_end, nodes)))
    table = clients[0].state.table
    scores = {player.name: player.score for player in table.players}

    (line,) = map(json.loads, blondes("history", "--json")[1].splitlines())
    assert (line["match"], line["finished"], line["scores"]) == (table.match_id, True, scores)
    assert f"Chez Zoé (2 manches, gagnée par {next(iter(line['scores']))})" in blondes("history", "--lang", "fr")[1]

    exported = processes.run("export").stdout
    record = read_record(exported.encode())
    verify(record, require_proofs=True)
    assert record.scores == scores
    assert [each.moves for each in record.rounds] == [each.moves for each in clients[0].state.results]
    assert not any(client.seat.token in exported for client in clients)


async def test_a_match_in_play_exports_its_finished_rounds_and_nothing_of_the_next(party, slots, blondes):
    (host,), clients = await party.match(rounds=2)
    await play_until(clients, lambda state: state.round.number == 2 and len(state.moves) > 3)

    status, out, _ = blondes("export")
    assert (status, len(json.loads(out)["rounds"]), json.loads(out)["match"]["finished"]) == (0, 1, False)
    assert host._manager.latest(clients[0].seat.table_id).match.secret.hex() not in out
    assert "(1 round, unfinished)" in blondes("history")[1]


async def test_a_match_is_named_by_its_number_or_its_id_and_a_fresh_rematch_does_not_hide_it(party, slots, blondes):
    _, clients = await party.match()
    await play_until(clients, finished)
    first = clients[0].state.table.match_id
    await clients[0].act(table_pb2.Action(start=table_pb2.Start()))
    await until(clients[0], lambda state: state.table.match_id not in ("", first))

    def exported(*arguments):
        return json.loads(blondes("export", *arguments)[1])["match"]["id"]

    assert exported() == exported("2") == exported(f" {first[:8].upper()} ") == exported(first) == first
    assert exported("1") == clients[0].state.table.match_id
    for wrong in ("0", "3", "", "zz", "9" * 5000):
        status, out, err = blondes("export", wrong)
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert err.startswith("There is no match")


async def test_a_place_that_changed_hands_has_one_name_throughout(party, slots, blondes):
    _, clients = await party.match(rounds=2)
    await play_until(clients, lambda state: state.round.number == 2)
    await clients.pop().leave()
    await play_until(clients, finished)

    record = read_record(blondes("export")[1].encode())
    verify(record)
    assert [sorted(each.player_ids) for each in record.rounds] == [["Ada", "Bea", "Cléo"]] * 2
    assert record.bots == {"Cléo": "casual"}


async def test_a_keeper_that_has_the_last_entry_has_the_result_though_nobody_told_it_so(party, slots):
    nodes, clients = await party.match(keepers=2)
    await play_until(clients, finished)
    await eventually(lambda: has_the_end(nodes[1]))
    await party.crash(nodes[1])
    change(nodes[1], "UPDATE matches SET final_length = 0")
    assert has_the_end(nodes[1])


@pytest.mark.parametrize(
    ("harm", "words"),
    [("UPDATE entries SET entry = x'00' WHERE position = 5", "damaged"), ("PRAGMA user_version = 99", "newer")],
)
async def test_a_journal_that_cannot_be_read_is_named_and_hides_no_other(party, slots, blondes, harm, words):
    nodes, clients = await party.match(keepers=2)
    await play_until(clients, finished)
    await eventually(lambda: has_the_end(nodes[1]))
    await party.crash(nodes[0])
    change(nodes[0], harm)

    status, out, err = blondes("history")
    assert (status, err.count("\n")) == (1, 1)
    assert "won by" in out
    assert words in err
    status, out, warning = blondes("export")
    assert (status, warning) == (0, err)
    verify(read_record(out.encode()))
