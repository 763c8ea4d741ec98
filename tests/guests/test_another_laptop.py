"""An ssh guest's seat code, at another laptop than the one that made it."""

from contextlib import AsyncExitStack

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_client.guests.ssh import guest
from blondes_client.guests.ssh.guest import SeatCodes, SshGuest
from blondes_client.guests.ssh.portable_code import in_groups, may_be_for, new_code, token_of
from blondes_client.locale.failure import Failure
from blondes_client.sdk.client import Link
from blondes_client.sdk.finder import Finder
from tests.support.evenings import all_reach, guests_at, in_match, throw
from tests.support.tables import eventually, listening, refused, until

START = pb.Action(start=pb.Start())


@pytest.fixture
async def laptop(party, tmp_path):
    """A guest who has just come to that laptop, which knows of the party's nodes."""

    def arrive(name):
        finder = Finder(listening(), [node.contact for node in party.nodes])
        visitor = SshGuest("here", finder, SeatCodes(tmp_path / name))
        visitor.rename("Zoé" if name == "first" else "Other")
        return visitor

    return arrive


@pytest.fixture
async def held():
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


async def test_a_code_makes_the_token_that_any_other_version_must_make_of_it():
    assert may_be_for(new_code("Chez Zoé"), "chez zoe") and not may_be_for(new_code("Chez Zoé"), "Salon")
    assert (new_code("Salon")[:2], await token_of("ACDEFGHJKLMN", "Salon")) == (
        "8M",
        "59b5684554e9700b9864aaac3991b6f8",
    )


async def test_her_seat_and_hand_come_back_though_the_laptop_that_she_lost_was_the_host(party, laptop, held):
    nodes = [await party.node(name) for name in ("Ada", "Bea", "Cléo")]
    listing = await party.table(nodes[0], seats=4, passphrase="sésame")
    ada, *_ = [await party.join(listing, node._env.name, node=node, passphrase="sésame") for node in nodes]
    async with await (zoe := laptop("first")).join(listing, "sésame") as before:
        await ada.act(START)
        await until(before, lambda state: state.hand)
    await party.crash(nodes[0])

    after = await held(await (back := laptop("second")).reclaim(zoe.code.lower()))

    assert (after.state.me.id, after.state.hand) == (before.state.me.id, before.state.hand)
    assert (back.name, back.code) == ("Zoé", zoe.code)


async def test_it_follows_her_to_another_table_of_a_party(party, laptop, held):
    listing = await throw(await party.node())
    guests = await guests_at(party, listing, 6)
    async with await (zoe := laptop("first")).join(listing) as before:
        await guests[0].act(pb.Action(place=pb.Place(player_id=before.state.viewer_id, table_number=2)))
        await guests[0].act(START)
        await all_reach([before], in_match(1))

    after = await held(await laptop("second").reclaim(zoe.code))

    assert (after.state.table.party.table_number, after.state.hand) == (2, before.state.hand)


async def test_it_works_for_somebody_who_came_to_watch(party, laptop, held):
    await party.match(3)
    before = await held(await (zoe := laptop("first")).join(party.listing, spectator=True))

    after = await held(await laptop("second").reclaim(zoe.code))

    assert (after.state.viewer_id, after.seat.name) == (before.state.viewer_id, "Zoé")


async def test_a_wrong_code_seats_nobody_and_leaves_nothing(party, laptop, tmp_path, monkeypatch):
    monkeypatch.setattr(guest, "LOOK_SECONDS", 0.01)
    await party.join(await party.table(node := await party.node()), "Ada")
    async with (visitor := laptop("second")).finder.browse():
        await eventually(lambda: visitor.finder.tables)
        for table in ("Salon", "Elsewhere"):
            with pytest.raises(Failure, match="No seat has this code"):
                await visitor.reclaim(in_groups(new_code(table)))

    assert node.describe().tables[0].player_names == ["Ada"] and not list((tmp_path / "second").iterdir())


async def test_a_code_of_1_0_0_still_works_where_it_was_made(party, laptop, held, tmp_path):
    listing = await party.table(await party.node(), dedicated=True, bots=["lowest"] * 2)
    before = await party.join(listing, "Zoé", seats=SeatCodes(tmp_path / "first").seats("ACDEFG"))
    await until(before, lambda state: state.hand)
    await before.close()

    after = await held(await (back := laptop("first")).reclaim("acd efg"))

    await until(after, lambda state: state.hand)
    assert (after.state.me.id, back.code) == (before.state.me.id, "ACDEFG")
    with pytest.raises(Failure, match="No seat has this code"):
        await laptop("second").reclaim("ACDEFG")


async def test_she_keeps_her_code_at_one_table_but_a_namesake_is_not_given_her_token(party, laptop, held):
    listing, namesake = [await party.table(await party.node()) for _ in range(2)]
    zoe = laptop("first")

    first, again, elsewhere = [await held(await zoe.join(each)) for each in (listing, listing, namesake)]

    assert first.seat.token == again.seat.token != elsewhere.seat.token


async def test_a_removed_guests_code_is_dead_everywhere_and_she_gets_a_new_one_if_she_sits_again(party, laptop, held):
    ada = await party.join(listing := await party.table(await party.node()), "Ada")
    client = await held(await (zoe := laptop("first")).join(listing))
    await ada.act(pb.Action(remove=pb.Remove(id=client.state.viewer_id)))
    await eventually(lambda: client.link is Link.ENDED)

    with refused(pb.REASON_REMOVED):
        await laptop("second").reclaim(dead := zoe.code)

    assert (await held(await zoe.join(listing))).state.me and zoe.code != dead
