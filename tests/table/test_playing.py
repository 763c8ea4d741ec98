"""Moves at a table, through the real service."""

import asyncio

import grpc
import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.rules import Play
from tests.support.tables import finished, lowest_action, play_until, refused, until


async def at_a_turn(party, condition=lambda view: True, **settings):
    """The clients, and the one whose turn it is."""
    _, clients = await party.match(3, **{"rounds": 5, **settings})

    def mover():
        turns = (c for c in clients if c.state.decision and c.state.decision.HasField("turn"))
        return next((client for client in turns if condition(client.state.view)), None)

    await play_until(clients, lambda state: mover())
    return clients, mover()


@pytest.mark.parametrize("players", [3, 4, 5, 6])
async def test_a_match_is_played_to_its_podium(party, players):
    _, clients = await party.match(players, rounds=2)

    await play_until(clients, finished)

    state = clients[0].state
    scores = {player.id: player.score for player in state.table.players}
    assert sum(scores.values()) == players * (players - 1)
    assert [scores[each] for each in state.table.podium] == sorted(scores.values(), reverse=True)
    assert list(state.results[0].player_ids) == [draw.player_id for draw in state.table.draws]
    assert list(state.results[1].player_ids) == [state.results[0].player_ids[seat] for seat in state.results[0].finish]
    assert [state.audit(result) for result in state.results] == [None, None]


async def test_a_target_score_ends_the_match_whatever_the_number_of_rounds(party):
    _, clients = await party.match(3, rounds=1, house_rules=game_pb2.HouseRules(target_score=3))

    await play_until(clients, finished)

    assert len(clients[0].state.results) > 1
    assert max(player.score for player in clients[0].state.table.players) in (3, 4)


async def test_an_action_sent_twice_at_once_or_again_later_is_one_move(party):
    _, mover = await at_a_turn(party)
    action, before = lowest_action(mover.state.decision, mover.state.hand), len(mover.state.hand.cards)

    await asyncio.gather(mover.act(action), mover.act(action))
    await mover.act(action)

    assert len(mover.state.hand.cards) == before - action.play.count


async def test_another_action_for_a_decision_already_made_is_refused(party):
    _, mover = await at_a_turn(party)
    decision, (first, second, *_) = mover.state.decision.id, mover.state.view.legal
    await mover.play(first)

    with refused(pb.REASON_DECISION_CLOSED):
        await mover.play(second, decision)


async def test_a_retry_is_recognised_by_the_next_host(party):
    nodes, clients = await party.match(3, keepers=3)
    await play_until(clients, lambda state: state.moves)
    await asyncio.wait(
        [asyncio.create_task(until(c, lambda s: s.decision)) for c in clients], return_when="FIRST_COMPLETED"
    )
    mover = next(client for client in clients if client.state.decision)
    action = lowest_action(mover.state.decision, mover.state.hand)
    await mover.act(action)
    moves = list(mover.state.moves)

    await party.crash(nodes[0])
    await mover.act(action)

    assert mover.state.table.epoch > 1
    assert mover.state.moves == moves


async def test_each_wrong_move_gets_its_reason_and_loses_nothing(party):
    def can_go_wrong(view):
        return (
            view.to_beat
            and view.to_beat.count == 1
            and any(r not in view.hand for r in range(view.to_beat.rank + 1, 11))
        )

    clients, mover = await at_a_turn(party, can_go_wrong)
    view, decision = mover.state.view, mover.state.decision
    other = next(client for client in clients if client is not mover)

    with refused(pb.REASON_RANK_TOO_LOW):
        await mover.play(view.to_beat)
    with refused(pb.REASON_WRONG_COUNT):
        await mover.play(Play(10, 2))
    with refused(pb.REASON_CARDS_NOT_HELD):
        await mover.play(Play(max(rank for rank in range(1, 11) if rank not in view.hand), 1))
    with refused(pb.REASON_MALFORMED):
        await mover.act(pb.Action(decision_id=decision.id, play=game_pb2.Play(rank=11, count=1)))
    with refused(pb.REASON_WRONG_ACTION):
        await mover.give_back(view.hand[:1])
    with refused(pb.REASON_NOT_YOUR_TURN):
        await other.play(None, decision.id)

    assert (mover.state.view, mover.state.decision) == (view, decision)
    await mover.play(None)


async def test_a_leader_may_not_pass(party):
    _, mover = await at_a_turn(party)
    assert not mover.state.decision.turn.may_pass

    with refused(pb.REASON_LEADER_MUST_PLAY):
        await mover.play(None)


async def test_the_table_passes_for_a_player_on_public_facts_and_never_on_her_cards(party):
    _, clients = await party.match(3, rounds=4)
    asked = []
    for client in clients:
        client.subscribe(lambda change, state=client.state: state.decision and asked.append(state.view))

    await play_until(clients, finished)

    answers = [view for view in asked if view.to_beat]
    assert any(not view.legal for view in answers)
    assert all(view.to_beat.rank < 10 and len(view.hand) >= view.to_beat.count for view in answers)
    forced = [m for result in clients[0].state.results for m in result.moves if m.actor == game_pb2.ACTOR_TABLE]
    assert forced and not any(move.HasField("play") for move in forced)


async def test_watch_and_act_play_a_match_with_numbered_updates(party):
    listing = await party.table(await party.node(), dedicated=True, bots=("lowest", "random"))
    raw = await party.raw(listing)
    await raw.join("Ada")
    kinds, numbers = [], []

    async for message in raw.watch():
        kinds.append(message.WhichOneof("kind"))
        if message.HasField("heartbeat"):
            continue
        news = getattr(message, kinds[-1])
        numbers.append(message.update.sequence)
        if news.HasField("decision"):
            await raw.act(lowest_action(news.decision, news.hand))
        if news.table.phase == game_pb2.PHASE_FINISHED:
            break

    assert kinds[0] == "snapshot" and "snapshot" not in kinds[1:]
    assert numbers == list(range(len(numbers)))


async def test_a_silent_stream_gets_heartbeats(party):
    raw = await party.raw(await party.table(await party.node()))
    await raw.join("Ada")
    stream = raw.watch()

    assert [(await stream.read()).WhichOneof("kind") for _ in range(3)] == ["snapshot", "heartbeat", "heartbeat"]


async def test_a_refusal_has_a_status_and_a_reason_that_need_no_extra_proto(party):
    raw = await party.raw(await party.table(await party.node()))
    await raw.join("Ada")

    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await raw.act(pb.Action(start=pb.Start()))

    assert caught.value.code() == grpc.StatusCode.FAILED_PRECONDITION
    assert caught.value.details().split()[0] == "REASON_TOO_FEW_PLAYERS"
    assert caught.value.trailing_metadata()["blondes-reason"] == "REASON_TOO_FEW_PLAYERS"
