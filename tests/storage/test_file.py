"""The journal file: what it promises, and what it does when it cannot keep the promise."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from blondes_client.locale.errors import explain
from blondes_node.storage import schema
from blondes_node.storage.reader import JournalReader
from blondes_node.storage.saved import JournalError, Trouble
from tests.support.tables import eventually, finished, lowest_action, play_until, until


@pytest.fixture
async def stored(party):
    """A stopped node, with one finished match in its file."""
    (node,), clients = await party.match(3)
    await play_until(clients, finished)
    await party.quit(node)
    return node.folder / schema.FILE_NAME


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


def test_the_file_is_in_wal_mode_fully_synced_and_has_a_version(tmp_path):
    with closing(schema.open_to_write(tmp_path / "journal")) as db:
        pragmas = [
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous", "user_version")
        ]

    assert pragmas == ["wal", 2, 1]


async def test_a_later_version_migrates_the_file_whole_or_not_at_all(stored, monkeypatch):
    first = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*first, "ALTER TABLE matches ADD note TEXT; NOT SQL;"))
    with pytest.raises(JournalError):
        JournalReader(stored)

    monkeypatch.setattr(schema, "MIGRATIONS", (*first, "ALTER TABLE matches ADD note TEXT;"))
    with closing(JournalReader(stored)) as reader:
        assert reader.load(*reader.match_ids()).final_length > 10


@pytest.mark.parametrize(
    ("harm", "kind", "words"),
    [
        (lambda path: change(path, "PRAGMA user_version = 99"), Trouble.NEWER, "newer"),
        (lambda path: path.write_bytes(b"not a database" * 400), Trouble.DAMAGED, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), Trouble.DAMAGED, "damaged"),
        (lambda path: change(path, "PRAGMA application_id = 7"), Trouble.DAMAGED, "damaged"),
    ],
)
async def test_a_newer_or_damaged_file_is_named_and_left_as_it_was(party, stored, harm, kind, words):
    harm(stored)
    before = stored.read_bytes()

    with pytest.raises(JournalError) as caught:
        await party.node(folder=stored.parent)

    assert caught.value.kind is kind
    assert words in explain(caught.value) and str(stored) in explain(caught.value)
    assert stored.read_bytes() == before


@pytest.mark.parametrize(
    "harm", ["UPDATE entries SET entry = x'0801' WHERE position = 5", "DELETE FROM entries WHERE position > 9"]
)
async def test_a_changed_or_missing_entry_is_noticed(stored, harm):
    change(stored, harm)

    with closing(JournalReader(stored)) as reader, pytest.raises(JournalError) as caught:
        reader.load(*reader.match_ids())

    assert caught.value.kind is Trouble.DAMAGED


async def test_on_a_full_disk_no_move_is_acknowledged_and_play_goes_on_once_there_is_room(party):
    (node,), clients = await party.match(3, rounds=30)
    troubles, db = [], node._env._writer._db
    node.on_trouble.add(troubles.append)
    db.execute("PRAGMA max_page_count = 1")

    playing = asyncio.create_task(play_until(clients, lambda state: troubles))
    await eventually(lambda: troubles)
    replica = node._manager.latest(clients[0].seat.table_id)
    shown = len(clients[0].state.results), len(clients[0].state.moves)

    assert troubles[0].kind is Trouble.FULL
    assert replica.log.final == len(node._env.reader.load(replica.match.id).entries) == len(replica.log) - 1
    playing.cancel()
    db.execute("PRAGMA max_page_count = 1000000")
    await play_until(clients, lambda state: (len(state.results), len(state.moves)) > shown)


async def test_a_slow_disk_holds_up_neither_the_loop_nor_what_needs_no_entry(party):
    (node,), clients = await party.match(3)
    writer, free = node._env._writer, threading.Event()
    commit = writer._commit
    writer._commit = lambda writes: free.wait(60) and commit(writes)
    brune = next(client for client in clients if client.state.decision)

    try:
        move = asyncio.create_task(brune.act(lowest_action(brune.state.decision, brune.state.hand)))
        neighbour = await party.join(await party.table(node, name="Cave"), "Zoé")
        await neighbour.chat("All is well here")
        assert not move.done() and not brune.state.round.exchanges[0].done
    finally:
        free.set()

    await move
    await until(brune, lambda state: state.round.exchanges[0].done)
