"""`history` and `export` in the home of a player who was not a keeper."""

import json

import pytest

from blondes.v1 import game_pb2
from blondes_client.app.recorder import Recorder
from blondes_client.home import claim_slot, records
from blondes_client.home.records import Records
from blondes_client.sdk.state import State
from blondes_node.runtime.private_files import saves_done
from tests.support.tables import finished, play_until

LOOPBACK = ("--interface", "127.0.0.1")


@pytest.fixture
async def state(party):
    _nodes, clients = await party.match(keepers=1, rounds=2)
    await play_until(clients, finished)
    copy = State()
    copy.apply_snapshot(game_pb2.Snapshot.FromString(clients[0].state.snapshot().SerializeToString()))
    return copy


def test_a_guest_who_kept_no_journal_has_the_same_records_as_the_host(processes, blondes, tmp_path, monkeypatch):
    table = "--seats 3 --bots 2 --rounds 2 --pace 0 --matches 2 --port 0 --rule pass-locks-out"
    host = processes.start("host", "--dedicated", "--json", *table.split(), *LOOPBACK, home=tmp_path / "host")
    assert processes.run("bot", host.next_json()["invite"], "--matches", "2", *LOOPBACK).returncode == 0
    assert host.wait() == 0

    def records():
        found = [json.loads(blondes("export", number)[1]) for number in "12"]
        for record in found:
            del record["match"]["started"]  # Each by her own clock.
        return found

    assert [json.loads(line)["finished"] for line in blondes("history", "--json")[1].splitlines()] == [True, True]
    (tmp_path / "match.json").write_text(blondes("export")[1], "utf-8")
    assert blondes("verify", str(tmp_path / "match.json"))[0] == 0
    hers = records()
    monkeypatch.setenv("BLONDES_HOME", str(tmp_path / "host"))
    assert hers == records()


async def test_a_guest_keeps_the_evidence_of_a_failed_audit(state, blondes):
    state.results[1].promise = "0" * 64
    with claim_slot("player", "Ada") as slot:
        Recorder(Records(slot.folder)).follow(state)
    await saves_done()

    assert "AUDIT FAILED" in blondes("history")[1]
    status, record, complaint = blondes("export")
    assert (status, len(json.loads(record)["rounds"])) == (1, 2) and "audit failed" in complaint


async def test_only_the_latest_are_kept_and_a_damaged_one_hides_nothing(state, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_KEPT_MATCHES", 2)
    kept = Records(tmp_path / "slot")
    for match_id in ("a", "b", "../c"):
        state.table.match_id = match_id
        Recorder(kept).follow(state)
        await saves_done()
    folder = tmp_path / "slot" / records.FOLDER_NAME
    (folder / "damaged.json").write_text("{")

    assert list(kept.headings()) == ["../c", "b"]
    assert list(folder.parent.iterdir()) == [folder]
