"""A party's table: when its matches start, and what its organiser may do."""

import secrets
import time

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.listing import Listing
from blondes_client.sdk.seats import Seat, Seats
from blondes_node.hosting.manager import SAME_EVENING_SECONDS
from blondes_node.hosting.party import DESERTED_PARTY_SECONDS, NEXT_MATCH_SECONDS
from blondes_node.node import TableRequest
from tests.support.tables import NAMES, eventually, finished, play_until, refused, until

START = pb.Action(start=pb.Start())


async def throw(party, node, bots=(), **options):
    request = TableRequest("Party", game_pb2.Settings(seats=6, rounds=1, pace=0), bots)
    return Listing(await node.open_party(request, **options), node.pin, tuple(node.contact.addresses), "", "", "")


async def guests_at(party, listing, count):
    return [await party.join(listing, name) for name in NAMES[:count]]


def in_match(number):
    return lambda state: state.round and state.table.match_number == number and not finished(state)


async def test_it_starts_once_its_guests_are_there_and_house_bots_make_up_three(party):
    listing = await throw(party, node := await party.node(), guests=2)
    ada = await party.join(listing, "Ada")
    await party.join(listing, "TV", spectator=True)
    assert node.describe().tables[0].phase == game_pb2.PHASE_WAITING
    assert (ada.state.table.party.guests, ada.state.table.dedicated) == (2, False)

    await party.join(listing, "Bea")

    await until(ada, in_match(1))
    assert [player.house_bot for player in ada.state.table.players] == ["", "", "casual"]


async def test_with_no_number_of_guests_even_a_full_table_waits_to_be_started(party):
    listing = await throw(party, node := await party.node())
    ada, *_ = await guests_at(party, listing, 6)
    node._manager.tables[listing.summary.id].tick(3600)
    assert node.describe().tables[0].phase == game_pb2.PHASE_WAITING

    await ada.act(START)

    await until(ada, in_match(1))


async def test_the_next_match_starts_when_all_have_asked_or_a_while_after_the_first_did(party):
    listing = await throw(party, node := await party.node(), guests=3)
    guests, table = await guests_at(party, listing, 3), node._manager.tables[listing.summary.id]
    await play_until(guests, finished)
    table.tick(3600)
    assert table.in_waiting_room and len(table.roster.humans) == 3

    for guest in guests:
        await guest.rematch()
    await until(guests[0], in_match(2))
    await play_until(guests, finished)
    await guests[1].rematch()
    await until(guests[0], lambda state: state.table.party.HasField("next_match_in_ms"))
    table.tick(NEXT_MATCH_SECONDS / 2)
    assert table.in_waiting_room
    table.tick(NEXT_MATCH_SECONDS / 2)

    await until(guests[2], in_match(3))
    assert guests[2].state.hand and not guests[2].state.table.party.HasField("next_match_in_ms")


async def test_after_its_last_match_it_says_that_it_is_over_and_starts_no_other(party):
    listing = await throw(party, node := await party.node(), guests=3, matches=1)
    guests = await guests_at(party, listing, 3)
    await play_until(guests, finished)
    assert guests[0].state.table.party.over

    for guest in guests:
        await guest.rematch()

    await node.until_retired()
    assert node._manager.tables[listing.summary.id].in_waiting_room


async def test_the_organiser_steers_without_a_seat_and_cannot_be_removed(party):
    listing = await throw(party, node := await party.node(), bots=["lowest"] * 3)
    seats, token = Seats(), secrets.token_hex(16)
    seats.save(Seat(listing.summary.id, "Party", "Olga", token))
    node.make_organiser(listing.summary.id, token)
    olga = await party.join(listing, "Olga", seats=seats)
    await olga.act(pb.Action(sit_out=pb.SitOut()))
    await olga.act(pb.Action(configure=pb.Configure(settings=game_pb2.Settings(rounds=2))))
    with refused(pb.REASON_TOO_FEW_PLAYERS):
        await olga.act(START)
    ada, bea = await guests_at(party, listing, 2)

    with refused(pb.REASON_NOT_OWNER):
        await ada.act(pb.Action(remove=pb.Remove(id=olga.state.viewer_id)))
    await olga.act(START)
    await until(olga, in_match(1))
    await olga.act(pb.Action(pause=pb.Pause(paused=True)))
    await olga.act(pb.Action(remove=pb.Remove(id=ada.state.viewer_id)))

    await until(bea, lambda state: state.table.paused and state.table.owner_id == state.viewer_id)
    table = bea.state.table
    assert (table.party.organiser_id, table.settings.rounds, olga.state.hand) == (olga.state.viewer_id, 2, None)


async def test_a_keeper_that_takes_it_over_still_goes_from_match_to_match(party):
    listing = await throw(party, host := await party.node(), guests=3)
    guests = [await party.join(listing, name, node=await party.node(name)) for name in NAMES[:3]]
    await play_until(guests, lambda state: state.moves)
    await party.quit(host)
    await play_until(guests, finished)

    for guest in guests:
        await guest.rematch()

    await until(guests[0], in_match(2))
    assert guests[0].state.table.HasField("party") and guests[0].state.table.host.node.pin != host.pin


async def test_thrown_again_it_takes_up_this_evenings_unfinished_match_and_no_other(party, monkeypatch):
    async def again(node):
        await party.crash(node)
        node = await party.node(folder=node.folder, port=node.port)
        return node, await throw(party, node)

    listing = await throw(party, node := await party.node(), guests=3)
    guests = await guests_at(party, listing, 3)
    await play_until(guests, lambda state: state.moves)

    with monkeypatch.context() as patch:
        patch.setattr(type(node._env), "date", lambda env: int(time.time()) + SAME_EVENING_SECONDS + 60)
        node, next_week = await again(node)
        assert next_week.summary.id != listing.summary.id
    saved = [guest.seat for guest in guests]
    for guest in guests:
        await guest.close()
    node, tonight = await again(node)
    assert (tonight.summary.id, node.ticket(tonight.summary.id)) == (listing.summary.id, guests[0].state.table.ticket)
    guests = [await party.rejoin(seat) for seat in saved]
    await eventually(lambda: all(guest.state.round for guest in guests))
    await play_until(guests, finished)

    assert (await again(node))[1].summary.id != listing.summary.id


async def test_a_lone_phone_with_no_token_takes_her_seat_back_on_her_own_word_and_one_of_two_does_not(party):
    for guests, seated in ((1, True), (2, False)):
        listing = await throw(party, node := await party.node(), guests=guests)
        ids = [(await (await party.raw(listing)).join(name, sleeps=True)).viewer_id for name in NAMES[:guests]]
        again = await party.join(listing, "Ada", spectator=True)
        await until(again, lambda state: state.round)

        await again.act(pb.Action(ask_seat=pb.AskSeat(player_id=ids[0])))

        assert (not node._manager.tables[listing.summary.id].roster.spectators) == seated


async def test_a_match_that_everybody_has_slept_through_is_given_up_and_newcomers_have_the_table(party):
    listing = await throw(party, node := await party.node(), guests=1)
    table = node._manager.tables[listing.summary.id]
    await (await party.raw(listing)).join("Ada", sleeps=True)
    await eventually(lambda: table.match_on_show)

    table.tick(DESERTED_PARTY_SECONDS)

    await eventually(lambda: not table.roster.humans)
    await until(await party.join(listing, "Bea"), in_match(2))
