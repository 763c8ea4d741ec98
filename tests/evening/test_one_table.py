"""A party of one table: when its matches start, and what its organiser may do."""

import secrets

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.seats import Seat, Seats
from blondes_node.evening.evening import NEXT_MATCH_SECONDS
from blondes_node.hosting.party import DESERTED_PARTY_SECONDS
from blondes_node.table.phase import Waiting
from tests.support.evenings import all_reach, evening_at, guests_at, in_match, play_again, play_out, throw
from tests.support.tables import NAMES, eventually, play_until, refused, until

START = pb.Action(start=pb.Start())


async def test_it_starts_once_its_guests_are_there_and_house_bots_make_up_three(party):
    listing = await throw(node := await party.node(), guests=2)
    ada = await party.join(listing, "Ada")
    await party.join(listing, "TV", spectator=True)
    evening_at(node).pass_time(3600)
    assert evening_at(node).hall.idle and (ada.state.table.party.guests, ada.state.table.dedicated) == (2, False)

    await party.join(listing, "Bea")

    await until(ada, in_match(1))
    assert [player.house_bot for player in ada.state.table.players] == ["", "", "casual"]


async def test_with_no_number_of_guests_even_a_full_table_waits_to_be_started(party):
    listing = await throw(node := await party.node())
    ada, *_ = await guests_at(party, listing, 6)
    evening_at(node).pass_time(3600)
    assert evening_at(node).hall.idle

    await ada.act(START)

    await until(ada, in_match(1))


async def test_the_next_match_starts_when_all_have_asked_or_a_while_after_the_first_did(party):
    listing = await throw(node := await party.node(), guests=3)
    guests, evening = await guests_at(party, listing, 3), evening_at(node)
    await play_out(guests)
    evening.pass_time(3600)
    assert evening.hall.idle

    await play_again(guests, 2)
    await play_out(guests)
    await guests[1].rematch()
    await until(guests[0], lambda state: state.table.party.HasField("next_match_in_ms"))
    evening.pass_time(NEXT_MATCH_SECONDS / 2)
    assert evening.hall.idle
    evening.pass_time(NEXT_MATCH_SECONDS / 2)

    await all_reach(guests, in_match(3))
    assert not guests[2].state.table.party.HasField("next_match_in_ms")


async def test_after_its_last_match_it_says_that_it_is_over_and_starts_no_other(party):
    listing = await throw(node := await party.node(), guests=3, matches=1)
    guests = await guests_at(party, listing, 3)
    await play_out(guests)
    assert guests[0].state.table.party.over and len(guests[0].state.table.party.standings) == 3

    for guest in guests:
        await guest.rematch()

    await node.until_retired()
    evening_at(node).pass_time(3600)
    assert evening_at(node).hall.idle
    with refused(pb.REASON_TABLE_CLOSED):
        await party.join(listing, "Zoé")


async def test_the_organiser_steers_without_a_seat_and_cannot_be_removed(party):
    listing = await throw(node := await party.node(), bots=["lowest"] * 3)
    seats, token = Seats(), secrets.token_hex(16)
    seats.save(Seat(listing.summary.id, "Party", "Olga", token))
    node.make_organiser(token)
    olga = await party.join(listing, "Olga", seats=seats)
    await olga.act(pb.Action(sit_out=pb.SitOut()))
    await olga.act(pb.Action(configure=pb.Configure(settings=game_pb2.Settings(rounds=2))))
    with refused(pb.REASON_TOO_FEW_PLAYERS):
        await olga.act(START)
    ada, bea = await guests_at(party, listing, 2)

    with refused(pb.REASON_NOT_OWNER):
        await ada.act(pb.Action(remove=pb.Remove(id=olga.state.viewer_id)))
    await olga.act(START)
    await until(olga, lambda state: state.round)
    await olga.act(pb.Action(pause=pb.Pause(paused=True)))
    await olga.act(pb.Action(remove=pb.Remove(id=ada.state.viewer_id)))

    await until(bea, lambda state: state.table.paused and state.table.owner_id == state.viewer_id)
    table = bea.state.table
    assert (table.party.organiser_id, table.settings.rounds, olga.state.hand) == (olga.state.viewer_id, 2, None)


async def test_a_keeper_finishes_the_match_and_then_waits_for_the_organiser_unless_told_to_go_on(party):
    listing = await throw(host := await party.node(), guests=3)
    guests = [await party.join(listing, name, node=await party.node(name)) for name in NAMES[:3]]
    await play_until(guests, lambda state: state.moves)
    await party.quit(host)
    await play_out(guests)
    for guest in guests:
        await guest.rematch()
    await until(guests[0], lambda state: state.table.phase == game_pb2.PHASE_WAITING and state.table.party.adrift)
    # It first leaves the organiser's node a moment to come back.
    await eventually(lambda: any(isinstance(t.phase, Waiting) for n in party.nodes for t in n._manager.tables.values()))

    await guests[0].act(START)

    await until(guests[1], lambda state: state.hand and state.table.match_number == 2)


async def test_a_lone_phone_with_no_token_takes_her_seat_back_on_her_own_word_and_one_of_two_does_not(party):
    for guests, seated in ((1, True), (2, False)):
        listing = await throw(node := await party.node(), guests=guests)
        ids = [(await (await party.raw(listing)).join(name, sleeps=True)).viewer_id for name in NAMES[:guests]]
        again = await party.join(listing, "Ada", spectator=True)
        await until(again, lambda state: state.round)

        await again.act(pb.Action(ask_seat=pb.AskSeat(player_id=ids[0])))

        assert (not node._manager.tables[listing.summary.id].roster.spectators) == seated


async def test_a_match_that_everybody_has_slept_through_is_given_up_and_newcomers_have_the_table(party):
    listing = await throw(node := await party.node(), guests=1)
    table = node._manager.tables[listing.summary.id]
    await (await party.raw(listing)).join("Ada", sleeps=True)
    await eventually(lambda: table.match_on_show)

    table.tick(DESERTED_PARTY_SECONDS)

    await eventually(lambda: not table.roster.humans)
    await until(await party.join(listing, "Bea"), in_match(1))
