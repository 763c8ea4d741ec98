"""Nothing dies in silence: whatever fails, every table plays on and the log says why."""

import signal
from contextlib import closing

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node.hosting.manager import TableManager
from blondes_node.rules import DECK, HouseRules, Play, begin_round, split_deck, view_of
from blondes_node.strategies import runner, simple
from blondes_node.table import messages
from blondes_node.table.table import Table
from tests.support.needs import need
from tests.support.tables import eventually, finished, play_until, refused, until

PAUSE = pb.Action(pause=pb.Pause(paused=True))


def fail(*arguments):
    raise ZeroDivisionError


def table_of(node, client):
    return node._manager.tables[client.seat.table_id]


@pytest.mark.parametrize("strategy", ["lowest", "casual"])
@pytest.mark.parametrize(
    ("play", "give_back", "logged"),
    [(fail, fail, "ZeroDivisionError"), (lambda *_: Play(1, 5), lambda *_: [], "ValueError")],
    ids=["raises", "illegal"],
)
async def test_a_house_bot_that_fails_is_played_for(party, monkeypatch, caplog, strategy, play, give_back, logged):
    for kind in (simple.Lowest, simple.Casual):
        monkeypatch.setattr(kind, "play", play)
        monkeypatch.setattr(kind, "give_back", give_back)
    (node,), (ada,) = await party.match(1, bots=(strategy,) * 3)
    table = table_of(node, ada)

    await play_until([ada], finished)

    assert table_of(node, ada) is table and ada.state.audit(ada.state.results[0]) is None
    assert f"The strategy {strategy} failed" in caplog.text and logged in caplog.text


@pytest.mark.parametrize("harm", ["SIGSTOP", "SIGKILL"])
async def test_every_table_plays_on_when_the_thinking_process_is_stopped_or_killed(party, monkeypatch, caplog, harm):
    need(posix=True)
    node = await party.node()
    listings = [await party.table(node, name=name, dedicated=True, bots=("master",) * 2, rounds=2) for name in "AB"]
    players = [await party.join(listing, "Ada") for listing in listings]
    await play_until(players[:1], lambda state: len(state.moves) > 5 and state.decision)
    process = node._env._runner._worker._process

    with monkeypatch.context() as patch:
        patch.setattr(runner, "THINKING_SECONDS", 0.5)
        process.send_signal(getattr(signal, harm))
        await play_until(players[:1], lambda state: "The strategy master failed or was late" in caplog.text)
    for player in players:
        await play_until([player], finished)

    assert process.poll() is not None


async def test_the_thinking_process_has_longer_to_start_than_to_think(monkeypatch, caplog):
    monkeypatch.setattr(runner, "THINKING_SECONDS", 0)
    view = view_of(begin_round(split_deck(DECK, 5)[0], 1, HouseRules(no_first_tribute=True)), 4)

    with closing(runner.StrategyRunner()) as strategies:
        assert await strategies.play("master", view) in view.legal

    assert not caplog.text


async def test_a_fault_in_a_snapshot_ends_her_stream_and_she_gets_another(party, monkeypatch, caplog):
    _, (ada, *others) = await party.match(3)
    await ada.close()
    with monkeypatch.context() as patch:
        patch.setattr(messages, "send_snapshot", fail)
        ada = await party.rejoin(ada.seat)
        await eventually(lambda: "A fault in the node" in caplog.text)

    await play_until([ada, *others], finished)


async def test_the_tick_goes_on_after_a_fault_and_the_log_is_not_flooded(party, monkeypatch, caplog):
    tick, faults = TableManager.tick, []

    def faulty(manager):
        if len(faults) < 5:
            faults.append(None)
            fail()
        tick(manager)

    monkeypatch.setattr(TableManager, "tick", faulty)
    _, clients = await party.match(3, clock_seconds=0.01)

    # Only the tick runs the clock, and nobody else moves.
    await until(clients[0], finished)
    assert len(faults) == 5 and caplog.text.count("A fault in the node") == 1


async def test_a_fault_in_one_tables_tick_loses_neither_its_match_nor_a_waiting_room(party, monkeypatch, caplog):
    (node,), clients = await party.match(3)
    zoe = await party.join(await party.table(node, name="Cave"), "Zoé")
    room, playing = table_of(node, zoe), table_of(node, clients[0])
    with monkeypatch.context() as patch:
        patch.setattr(Table, "tick", fail)
        await eventually(lambda: node._manager.tables.get(playing.id) is not playing)

    await play_until(clients, finished)

    assert table_of(node, zoe) is room and "ZeroDivisionError" in caplog.text


async def test_a_fault_in_a_waiting_room_refuses_the_action_and_keeps_the_room(party, monkeypatch, caplog):
    node = await party.node()
    ada = await party.join(await party.table(node), "Ada")
    with monkeypatch.context() as patch, refused(pb.REASON_NOT_HOST):
        patch.setattr(Table, "configure", fail)
        await ada.act(pb.Action(configure=pb.Configure()))

    await ada.act(pb.Action(add_bot=pb.AddBot()))
    assert "ZeroDivisionError" in caplog.text


async def paused_and_taken_over(party, *, author_dies):
    nodes, (ada, bea, cleo) = await party.match(3, keepers=3)
    await ada.act(PAUSE)
    if author_dies:
        await ada.close()
    await party.crash(nodes[0])
    for client in (bea, cleo) if author_dies else (ada, bea, cleo):
        await until(client, lambda state: state.table.epoch > 1)
    assert bea.state.table.paused
    return next(node for node in nodes if node.pin == bea.state.table.host.node.pin), ada, bea


async def test_a_pause_ends_when_its_author_leaves_the_new_host(party):
    host, ada, bea = await paused_and_taken_over(party, author_dies=False)
    await ada.close()
    await until(bea, lambda state: not state.table.players[0].connected)
    table_of(host, bea).tick(60)
    assert table_of(host, bea).dealer.replica.settled and table_of(host, bea).dealer.match.paused

    ada = await party.rejoin(ada.seat)
    await until(ada, lambda state: state.viewer_id)
    await ada.leave()

    await until(bea, lambda state: not state.table.paused)


async def test_a_pause_ends_when_its_author_never_finds_the_new_host(party):
    host, _, bea = await paused_and_taken_over(party, author_dies=True)

    table_of(host, bea).tick(21)

    await until(bea, lambda state: not state.table.paused)


async def test_a_pause_belongs_to_whoever_acted_for_the_owner(party):
    nodes, (ada, bea, cleo) = await party.match(3, keepers=3)
    await ada.close()
    await until(bea, lambda state: state.table.owner_id == state.viewer_id)
    await bea.act(PAUSE)
    await party.crash(nodes[0])
    for client in (bea, cleo):
        await until(client, lambda state: state.table.epoch > 1)

    await bea.leave()

    await until(cleo, lambda state: not state.table.paused)
