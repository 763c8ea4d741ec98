"""`blondes prune`, and what `history` and `export` cost in a home that has filled up."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from blondes.v1 import table_pb2
from blondes_client.app.session import Session
from blondes_client.home import claim_slot
from blondes_client.home.records import Records
from blondes_client.sdk.seats import Seat, Seats
from blondes_node.match import record_file
from blondes_node.storage import schema
from tests.support.journals import id_of, store_matches
from tests.support.rounds import match_record
from tests.support.tables import finished, play_until, until


@pytest.fixture
def slot(home):
    return home / "slots" / "player-1"


@pytest.fixture
def listed(blondes):
    return lambda: [json.loads(line)["match"] for line in blondes("history", "--json")[1].splitlines()]


def ids(*numbers):
    return list(map(id_of, numbers))


def store_records(folder, seeds):
    records = [match_record(seed, players=3, rounds=1) for seed in seeds]
    for record in records:
        Records(folder).save(record.heading.match_id, record)
    return [record.heading.match_id for record in records]


def test_listing_and_exporting_do_the_same_work_with_ten_times_the_matches(blondes, tmp_path, monkeypatch):
    steps, connect = [], schema._connect

    def counting(*arguments):
        db = connect(*arguments)
        db.set_progress_handler(lambda: steps.append(1), 1)
        return db

    def work(matches):
        """How many steps SQLite takes for each command."""
        monkeypatch.setenv("BLONDES_HOME", str(home := tmp_path / str(matches)))
        for name in ("player-1", "bot-1"):
            store_matches(home / "slots" / name, range(301 - matches, 301))
        commands = ("history", "history --json --last 3", "export", "export 12", f"export {id_of(275)[:8]}")
        for command in commands:
            steps.clear()
            status, out, _ = blondes(*command.split())
            yield status, out, len(steps)

    monkeypatch.setattr(schema, "_connect", counting)
    for (_, little, few), (status, out, many) in zip(list(work(30)), list(work(300)), strict=True):
        assert (status, out) == (0, little)
        assert 0 < many <= few * 1.02


def test_only_the_records_that_are_shown_are_read_whole(blondes, slot, monkeypatch):
    kept, read, read_record = store_records(slot, range(30)), [], record_file.read_record
    monkeypatch.setattr(record_file, "read_record", lambda data: read.append(data) or read_record(data))

    assert blondes("history")[1].count("won by") == len(read) == 10
    assert json.loads(blondes("export", kept[0][:8])[1])["match"]["id"] == kept[0]
    assert len(read) == 11


def test_the_list_pages_through_every_journal_in_order_and_says_when_it_stops_short(blondes, listed, home):
    store_matches(home / "slots" / "player-1", range(1, 41, 2))
    store_matches(home / "slots" / "bot-1", range(20, 41))

    assert listed() == ids(*range(40, 19, -1), *range(19, 0, -2))
    assert "older matches" in blondes("history", "--last", "30")[1]
    assert "older matches" not in blondes("history", "--last", "31")[1]


def test_it_only_says_what_it_would_remove_until_asked_and_then_the_file_shrinks(blondes, listed, slot):
    store_matches(slot, range(1, 41))
    store_matches(slot, [41], started_at=int(time.time()) - 89 * 24 * 3600)
    (record,) = store_records(slot, [0])
    journal, latest = slot / schema.FILE_NAME, blondes("export")
    before = journal.read_bytes()

    status, out, _ = blondes("prune")
    assert (status, out.count("Salon"), journal.read_bytes(), len(listed())) == (0, 40, before, 42)
    assert record[:8] in out and out.endswith("Add --yes to remove these 41 matches for good.\n")

    assert "41 parties supprimées" in blondes("prune", "--yes", "--lang", "fr")[1]
    assert (listed(), blondes("export")) == (ids(41), latest)
    assert sum(path.stat().st_size for path in slot.rglob("*") if path.is_file()) < len(before) / 2
    with closing(sqlite3.connect(journal)) as db:
        assert db.execute(
            "SELECT count(DISTINCT match), user_version FROM entries, pragma_user_version"
        ).fetchone() == (1, 1)


@pytest.mark.parametrize(
    ("options", "left"),
    [("--keep 1", [4]), ("--keep 3", [4, 3, 2]), ("--keep 1 --older-than 1", [4, 3]), ("--older-than 0", [])],
)
def test_age_and_number_each_keep_matches_in_every_slot(blondes, listed, home, options, left):
    for name in ("player-1", "bot-1"):
        store_matches(home / "slots" / name, [1, 2])
        store_matches(home / "slots" / name, [3, 4], started_at=int(time.time()))

    *matches, total = map(json.loads, blondes("prune", "--yes", "--json", *options.split())[1].splitlines())

    assert listed() == ids(*left)
    assert [*listed(), *(each["match"] for each in matches)] == ids(4, 3, 2, 1)
    assert (total["matches"], total["removed"]) == (4 - len(left), True)


def test_an_unfinished_match_goes_only_on_request_and_never_while_she_has_a_seat_in_it(blondes, listed, slot):
    store_matches(slot, [1])
    store_matches(slot, [2, 3], rounds=2, cut=1)
    Seats(slot / "seats.json").save(Seat("salon", "Salon", "Ada", in_match=True, match_id=id_of(3)))

    out = blondes("prune", "--yes")[1]
    assert listed() == ids(3, 2) and "unfinished: 1" in out and "seat back: 1" in out
    blondes("prune", "--yes", "--unfinished")
    assert listed() == ids(3)


def test_what_a_running_copy_has_is_left_in_every_slot(blondes, listed, slot, home):
    store_matches(slot, [1, 2])
    store_matches(home / "slots" / "bot-1", [2, 3])
    records = store_records(slot, [0])

    with claim_slot("player", None):
        assert "running copy of the game uses them: 3" in blondes("prune", "--yes")[1]
        assert listed() == ids(2, 1) + records


def test_a_damaged_match_is_named_and_left(blondes, slot):
    store_matches(slot, [1, 2])
    with closing(sqlite3.connect(slot / schema.FILE_NAME, isolation_level=None)) as db:
        db.execute("UPDATE entries SET entry = x'ff' WHERE match = 1 AND position = 1")

        status, out, err = blondes("prune", "--yes")

        assert (status, "Removed 1 match" in out, "damaged" in err) == (1, True, True)
        assert db.execute("SELECT id FROM matches").fetchall() == [(id_of(1),)]


async def test_a_dedicated_table_carries_on_with_its_standings_after_everything_was_pruned(party, blondes, listed):
    async def open_table(session):
        return await party.table(session.node, dedicated=True, bots=("lowest", "lowest"))

    async with Session.open("dedicated", "Salon", private=True) as session:
        first = await open_table(session)
        ada = await party.join(first, "Ada")
        await play_until([ada], finished)
        await ada.act(table_pb2.Action(rematch=table_pb2.Rematch()))
        await until(ada, lambda state: state.table.match_number == 2 and state.round)
        await play_until([ada], finished)
        await ada.leave()

    assert "carries on from them: 1" in blondes("prune", "--keep", "0", "--unfinished", "--yes")[1]

    assert listed() == [ada.state.table.match_id]
    async with Session.open("dedicated", "Salon", private=True) as session:
        bea = await party.join(await open_table(session), "Bea")
        assert bea.state.table.id == first.summary.id
        assert {each.name: each.matches for each in bea.state.table.standings}["Ada"] == 2
