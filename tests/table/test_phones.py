"""What a table does for phones: waiting for a sleeper, tickets, hints, and taking a seat back with no token."""

import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.table.rates import HINT_BURST
from blondes_node.table.roster import ASLEEP_SECONDS, AWAY_SECONDS
from tests.support.tables import eventually, finished, lowest_action, play_until, refused, until

START = pb.Action(start=pb.Start())
RENEW = pb.Action(renew_ticket=pb.RenewTicket())


@pytest.fixture
async def room(party):
    """Ada's waiting room, with Bea, and Zoé whose phone is locked."""
    node = await party.node("Ada")
    listing = await party.table(node, seats=4, passphrase="sesame")
    ada, bea = [await party.join(listing, name, passphrase="sesame") for name in ("Ada", "Bea")]
    zoe = await party.raw(listing)
    zoe.id = (await zoe.join("Zoé", sleeps=True, ticket=ada.state.table.ticket)).viewer_id
    await until(ada, lambda state: len(state.table.players) == 3)
    return node._manager.tables[listing.summary.id], listing, ada, bea, zoe


async def test_a_sleeper_is_waited_for_by_her_clock_and_not_played_for(room):
    table, _, ada, bea, zoe = room
    await ada.act(START)
    await until(ada, lambda state: state.round)
    await play_until([ada, bea], lambda state: list(table.awaited()) == [zoe.id] and not state.decision)
    decision = table.awaited()

    table.tick(45)

    shown = ada.state.table.players[2]
    assert (shown.sleeps, shown.connected) == (True, False)
    assert table.awaited() == decision and not table.roster.viewers[zoe.id].stand_in
    table.tick(16)
    await eventually(lambda: table.awaited() != decision)


async def test_a_sleeper_keeps_her_place_between_matches_but_not_all_night(room):
    table, _, ada, bea, zoe = room
    await ada.act(START)
    await until(ada, lambda state: state.round)
    await ada.act(pb.Action(stand_in=pb.StandIn(active=True, player_id=zoe.id)))
    await play_until([ada, bea], finished)

    table.tick(10 * AWAY_SECONDS)
    stream = zoe.watch()
    assert finished((await stream.read()).snapshot)
    stream.cancel()
    await eventually(lambda: not table.roster.viewers[zoe.id].connected)

    table.tick(ASLEEP_SECONDS)
    assert zoe.id not in table.roster.viewers


async def test_a_sleeper_on_the_podium_does_not_hold_up_a_dedicated_table(party):
    node = await party.node()
    listing = await party.table(node, dedicated=True, bots=["lowest"])
    ada, zoe = await party.join(listing, "Ada"), await party.raw(listing)
    zoe_id = (await zoe.join("Zoé", sleeps=True)).viewer_id
    await until(ada, lambda state: state.round)
    await ada.act(pb.Action(stand_in=pb.StandIn(active=True, player_id=zoe_id)))
    await play_until([ada], finished)
    await ada.rematch()

    node._manager.tables[listing.summary.id].tick(AWAY_SECONDS)

    assert node.describe().tables[0].player_names == ["Colette", "Ada"]


@pytest.mark.parametrize("in_match", [False, True])
async def test_only_the_owner_renews_the_ticket_and_the_old_one_then_lets_nobody_new_in(party, room, in_match):
    _, listing, ada, bea, zoe = room
    old, newcomer = ada.state.table.ticket, await party.raw(listing)
    if in_match:
        await ada.act(START)
        await until(ada, lambda state: state.round)
    with refused(pb.REASON_NOT_OWNER):
        await bea.act(RENEW)

    await ada.act(RENEW)

    await until(bea, lambda state: state.table.ticket not in ("", old))
    with refused(pb.REASON_WRONG_TICKET):
        await newcomer.join("Yva", spectator=True, ticket=old)
    await zoe.join("Zoé", ticket=old)
    await newcomer.join("Yva", spectator=True, ticket=bea.state.table.ticket)


async def test_no_listing_shows_the_ticket_and_nothing_shows_the_passphrase(party, room):
    *_, ada, _, zoe = room

    listed = (await zoe.stub.Describe(pb.DescribeRequest())).SerializeToString()

    assert len(ada.state.table.ticket) == 8 and ada.state.table.ticket.encode() not in listed
    assert b"sesame" not in listed + ada.state.snapshot().SerializeToString()


@pytest.mark.parametrize("in_match", [False, True])
async def test_with_no_token_she_says_who_she_is_and_the_owner_gives_her_the_seat_and_the_name(party, room, in_match):
    _, listing, ada, bea, zoe = room
    if in_match:
        await ada.act(START)
        await until(ada, lambda state: state.round)
    again = await party.join(listing, "Zoé", spectator=True, passphrase="sesame")
    with refused(pb.REASON_NO_SUCH_PLAYER):
        await again.act(pb.Action(ask_seat=pb.AskSeat(player_id=bea.state.viewer_id)))

    await again.act(pb.Action(ask_seat=pb.AskSeat(player_id=zoe.id)))
    await until(ada, lambda state: [each.claimed_player_id for each in state.table.spectators] == [zoe.id])
    await ada.act(pb.Action(give_seat=pb.GiveSeat(player_id=zoe.id, spectator_id=ada.state.table.spectators[0].id)))

    await until(again, lambda state: state.me)
    assert [player.name for player in again.state.table.players] == ["Ada", "Bea", "Zoé"]
    assert again.state.me.name == "Zoé" and bool(again.state.hand) == in_match
    with refused(pb.REASON_REMOVED):
        await zoe.join("Zoé")


async def test_a_player_sits_out_and_back_in_but_not_in_a_match(room):
    *_, ada, bea, _ = room

    await bea.act(pb.Action(sit_out=pb.SitOut()))
    await until(ada, lambda state: [each.name for each in state.table.spectators] == ["Bea"])
    await bea.act(pb.Action(ask_seat=pb.AskSeat()))
    await ada.act(START)

    await until(bea, lambda state: state.hand)
    with refused(pb.REASON_WRONG_PHASE):
        await bea.act(pb.Action(sit_out=pb.SitOut()))


async def test_a_hint_is_a_legal_answer_to_her_own_open_decision_and_to_no_other(party):
    (node,), clients = await party.match(3)
    raw = await party.raw(party.listing)

    async def hint(client, decision_id):
        raw.token = client.seat.token
        return (await raw.stub.Hint(pb.HintRequest(decision_id=decision_id), metadata=raw.metadata)).action

    for kinds in (["give_back"], ["play"], ["play", "pass_turn"]):
        await play_until(clients, lambda state: any(each.state.decision for each in clients))
        (mover,) = (each for each in clients if each.state.decision)
        decision = mover.state.decision
        with refused(pb.REASON_NOT_YOUR_TURN):
            await hint(next(each for each in clients if each is not mover), decision.id)
        advice = await hint(mover, decision.id)
        assert advice.WhichOneof("kind") in kinds and mover.state.decision == decision
        await mover.act(advice if kinds != ["play"] else lowest_action(decision, mover.state.hand))
        assert kinds != ["play"] or advice.play in decision.turn.legal

    await play_until(clients, lambda state: any(each.state.decision for each in clients))
    (mover,) = (each for each in clients if each.state.decision)
    with refused(pb.REASON_TOO_MANY):
        for _ in range(10 * HINT_BURST):
            await hint(mover, mover.state.decision.id)
    assert node.describe().tables[0].phase == game_pb2.PHASE_TRICKS


async def test_sleepers_who_never_come_lose_their_places_when_a_dedicated_table_gives_their_match_up(party):
    listing = await party.table(node := await party.node(), dedicated=True, bots=["lowest"])
    table = node._manager.tables[listing.summary.id]
    for name in ("Yva", "Zoé"):
        await (await party.raw(listing)).join(name, sleeps=True)
    await eventually(lambda: table.match_on_show)

    table.tick(AWAY_SECONDS)

    await eventually(lambda: not table.roster.humans)
    assert table.match_number == 2 and table.in_waiting_room


async def test_an_owner_who_sits_out_hands_the_table_on_and_its_last_player_cannot(party):
    listing = await party.table(await party.node())
    ada, bea = await party.join(listing, "Ada"), await party.join(listing, "Bea")

    await ada.act(pb.Action(sit_out=pb.SitOut()))

    await bea.act(pb.Action(remove=pb.Remove(id=ada.state.viewer_id)))
    with refused(pb.REASON_TOO_FEW_PLAYERS):
        await bea.act(pb.Action(sit_out=pb.SitOut()))


@pytest.mark.parametrize(("ticket", "passphrase", "kept"), [("old", "", True), ("", "", False), ("old", "new", False)])
async def test_a_resumed_match_keeps_its_ticket_unless_it_had_none_or_now_has_a_passphrase(
    party, monkeypatch, ticket, passphrase, kept
):
    with monkeypatch.context() as patch:
        patch.setattr("blondes_node.table.plan.new_ticket", lambda: ticket)
        listing = await party.table(node := await party.node(), dedicated=True, bots=["lowest"] * 2)
    await until(await party.join(listing, "Ada"), lambda state: state.round)
    await party.crash(node)

    await party.table(node := await party.node(folder=node.folder), dedicated=True, passphrase=passphrase)

    assert node.ticket(listing.summary.id) and (node.ticket(listing.summary.id) == ticket) == kept
