"""Real write-ahead logs, damaged after a kill. SQLite opens them without a word."""

import asyncio
import shutil
import struct

import pytest

from blondes.v1.journal_pb2 import Opening
from blondes_node.storage.marks import mark_path, read_mark
from blondes_node.storage.saved import Mark, Position, Write
from blondes_node.storage.schema import FILE_NAME, open_to_write
from blondes_node.storage.writer import JournalWriter
from tests.support.tables import eventually, finished, play_until, until
from tests.support.wal import damage_wal

HARMS = {
    "a flipped byte": damage_wal,
    "a flipped header": lambda wal: damage_wal(wal, 0.0),
    "cut short": lambda wal: wal.write_bytes(wal.read_bytes()[:5000]),
    "deleted": lambda wal: wal.unlink(),
}


async def kill(party, node):
    """Its folder as a SIGKILL would leave it: a node that stops moves its whole log into the main file."""
    await eventually(lambda: all(replica.log.idle for replica in node._manager.replicas.values()))
    left = shutil.copytree(node.folder, node.folder.with_suffix(".killed"), ignore=shutil.ignore_patterns("*-shm"))
    await party.crash(node)
    return left


async def twenty_moves(party):
    nodes, clients = await party.match(3, keepers=3)
    await play_until(clients, lambda state: len(state.moves) >= 20)
    lengths = lambda: {len(node._manager.latest(clients[0].seat.table_id).log) for node in nodes}  # noqa: E731
    await eventually(lambda: len(lengths()) == 1)
    return nodes, clients


async def restart(party, folder, seat, others):
    node = await party.node(folder=folder)
    node.resume(seat.table_id, [other.contact for other in others])
    return node, node._manager.latest(seat.table_id)


@pytest.mark.parametrize("harm", HARMS)
async def test_a_host_whose_log_is_damaged_knows_it_and_no_move_is_undone(party, harm):
    nodes, clients = await twenty_moves(party)
    moves = list(clients[0].state.moves)
    folder = await kill(party, nodes[0])
    HARMS[harm](folder / f"{FILE_NAME}-wal")

    _, replica = await restart(party, folder, clients[0].seat, nodes[1:])
    assert replica.log.forgetful and not replica.hosting

    await until(clients[0], lambda state: state.table.epoch > 1)
    await play_until(clients, finished)
    assert list(clients[0].state.results[0].moves)[: len(moves)] == moves
    await eventually(lambda: replica.match.finished)


async def test_a_host_that_was_only_killed_resumes_at_once(party):
    nodes, clients = await twenty_moves(party)

    _, replica = await restart(party, await kill(party, nodes[0]), clients[0].seat, nodes[1:])

    assert replica.hosting and replica.fit


async def test_nothing_is_lost_when_every_node_is_killed_and_the_hosts_log_is_damaged(party):
    nodes, clients = await twenty_moves(party)
    moves = list(clients[0].state.moves)
    for client in clients:
        await client.close()
    folders = [await kill(party, node) for node in nodes]
    damage_wal(folders[0] / f"{FILE_NAME}-wal")

    nodes = [await party.node(folder=folder) for folder in folders]
    for node in nodes:
        node.resume(clients[0].seat.table_id, [other.contact for other in nodes])
    clients = [await party.rejoin(client.seat, node=node) for client, node in zip(clients, nodes, strict=True)]

    await until(clients[0], lambda state: state.round)
    assert clients[0].state.moves == moves
    await play_until(clients, finished)


async def test_play_goes_on_when_a_damaged_keeper_is_back_and_another_leaves(party):
    nodes, clients = await twenty_moves(party)
    folder = await kill(party, nodes[1])
    damage_wal(folder / f"{FILE_NAME}-wal")

    await restart(party, folder, clients[1].seat, nodes[::2])
    await party.crash(nodes[2])

    await play_until(clients, finished)


async def test_what_was_forgotten_is_still_known_after_the_node_has_stopped_cleanly(party):
    nodes, clients = await twenty_moves(party)
    folder = await kill(party, nodes[0])
    for node in nodes[1:]:
        await party.crash(node)
    damage_wal(folder / f"{FILE_NAME}-wal")
    node, _ = await restart(party, folder, clients[0].seat, ())
    await party.quit(node)

    _, replica = await restart(party, folder, clients[0].seat, ())

    assert replica.log.forgetful


async def test_a_node_that_stops_cleanly_leaves_no_mark_and_a_damaged_mark_is_none(party):
    nodes, clients = await twenty_moves(party)
    match_id, folder = clients[0].state.table.match_id, await kill(party, nodes[0])
    assert not mark_path(nodes[0].folder / FILE_NAME, match_id).exists()
    assert read_mark(folder / FILE_NAME, match_id)

    path = mark_path(folder / FILE_NAME, match_id)
    path.write_bytes(struct.pack("<I", 99) + path.read_bytes()[4:])

    assert read_mark(folder / FILE_NAME, match_id) is None


async def test_marks_are_cleared_only_once_no_damage_to_the_log_could_take_anything_back(tmp_path):
    path, synced = tmp_path / FILE_NAME, asyncio.Queue()
    writer, mark = JournalWriter(open_to_write(path), path, pytest.fail), Mark(1, "", Position(1, 1))
    writes = [Write("A", [b""], after, opening=Opening(table_id="A"), mark=mark) for after in range(30)]
    for write in [*writes, Write("B", [b""], opening=Opening(table_id="B"), mark=mark)]:
        writer.write(write, lambda: synced.put_nowait(None))
        await synced.get()

    assert read_mark(path, "A") is None
    assert path.with_name(f"{FILE_NAME}-wal").stat().st_size == 0
    await writer.close()
