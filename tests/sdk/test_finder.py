import asyncio
import functools
import secrets
import socket

import grpc
import pytest

from blondes.v1 import game_pb2, table_pb2, table_pb2_grpc
from blondes.v1.table_pb2 import TableSummary
from blondes_client.sdk import finder as finding
from blondes_client.sdk import listing, probe
from blondes_client.sdk.finder import AmbiguousTable, Finder, NoTable
from blondes_client.sdk.listing import Listing, with_free_seats
from blondes_node.discovery import Discovery
from blondes_node.wire.addresses import Address, BadAddress
from blondes_node.wire.dial import SERVER_OPTIONS, Unreachable, WrongPin
from blondes_node.wire.identity import Identity
from blondes_node.wire.invite import BadInvite, Invite
from tests.support.needs import need
from tests.support.tables import listening

PATIENCE = 30


class Stranger(table_pb2_grpc.TableServiceServicer):
    """Somebody else's host: it says whatever the test tells it to."""

    slowness = 0

    def __init__(self, host="127.0.0.1"):
        self.identity = Identity.generate()
        self.reply = table_pb2.DescribeResponse(name="Ada")
        self.server = grpc.aio.server(options=SERVER_OPTIONS)
        table_pb2_grpc.add_TableServiceServicer_to_server(self, self.server)
        keys = grpc.ssl_server_credentials([(self.identity.key_pem, self.identity.certificate_pem)])
        self.address = Address(host, self.server.add_secure_port(f"{host}:0", keys))
        self.plaintext_port = self.server.add_insecure_port("127.0.0.1:0")
        self.reply.node.CopyFrom(game_pb2.Node(pin=self.identity.pin, addresses=[str(self.address)]))

    def open(self, name):
        self.reply.tables.add(id=secrets.token_hex(16), number=len(self.reply.tables) + 1, name=name)

    def invite(self, number=1):
        return str(Invite.make(self.address, number, self.identity.pin))

    async def Describe(self, request, context):
        await asyncio.sleep(self.slowness)
        return self.reply


@pytest.fixture
async def host():
    stranger = Stranger()
    await stranger.server.start()
    yield stranger
    await stranger.server.stop(None)


@pytest.fixture
async def neighbour():
    need(linux=True)
    stranger = Stranger("127.0.0.2")
    await stranger.server.start()
    yield stranger
    await stranger.server.stop(None)


def deaf(*known):
    """With no mDNS, other tests' tables are out of sight."""
    discovery = Discovery(["127.0.0.1"])
    discovery.listening_since -= 60
    return Finder(discovery, [host.reply.node for host in known])


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


async def test_a_table_is_listed_while_its_node_answers_whatever_its_advertisement_says(host):
    name = f"Chez Léa {secrets.token_hex(4)}"
    async with listening() as theirs, listening() as ours, Finder(ours).browse() as finder:
        theirs.advertise(host.identity.pin, "Ada", host.address.port)
        await until(lambda: host.identity.pin in [reply.node.pin for reply in finder.nodes])
        host.open(name)
        theirs.advertise(host.identity.pin, "Ada", host.address.port)
        found = await finder.find(f"  {name.upper().replace('É', 'E')} ", PATIENCE)
        assert (found.summary.name, found.host_name, found.pin) == (name, "Ada", host.identity.pin)
        assert (found.address, found.invite) == (str(host.address), host.invite())

        await host.server.stop(None)
        await until(lambda: name not in [each.summary.name for each in finder.tables])
        assert host.identity.pin in ours.sightings


async def test_a_known_node_is_found_without_mdns_and_its_only_table_needs_no_name(host):
    host.open("Kitchen")
    assert (await deaf(host).find(None, PATIENCE)).summary.name == "Kitchen"
    assert (await deaf(host).find(host.reply.tables[0].id, PATIENCE)).summary.name == "Kitchen"


async def test_news_of_a_lost_node_does_not_wait_behind_an_address_that_leads_nowhere(host, monkeypatch):
    monkeypatch.setattr(probe, "dial", functools.partial(probe.dial, timeout=3600))
    host.open("Kitchen")
    loop, finder = asyncio.get_running_loop(), deaf()
    with socket.create_server(("127.0.0.1", 0)) as old_place:
        old_place.setblocking(False)
        finder.remember(game_pb2.Node(pin=host.identity.pin, addresses=[f"127.0.0.1:{old_place.getsockname()[1]}"]))
        async with finder.browse():
            (await loop.sock_accept(old_place))[0].close()
            with (await loop.sock_accept(old_place))[0]:
                finder.remember(host.reply.node)
                await until(lambda: finder.tables)


async def test_with_several_tables_only_a_name_or_an_invite_is_unambiguous(host):
    host.open("Kitchen")
    host.open("Room:12")
    for table in (None, f" <{host.address}> "):
        with pytest.raises(AmbiguousTable) as failure:
            await deaf(host).find(table, PATIENCE)
        assert [choice.invite for choice in failure.value.choices] == [host.invite(1), host.invite(2)]
    assert (await deaf().find(host.invite(2).lower(), PATIENCE)).summary.name == "Room:12"


async def test_each_way_of_missing_a_table_has_its_own_error(host):
    host.open("Kitchen")
    mistakes = {
        "Garden": NoTable,
        host.invite(2): NoTable,
        host.invite()[:-1]: BadInvite,
        "127.0.0.1:99999": BadAddress,
        str(Invite.make(host.address, 1, "0" * 64)): WrongPin,
    }
    failures = await asyncio.gather(*(deaf(host).find(table, 0) for table in mistakes), return_exceptions=True)
    assert [type(failure) for failure in failures] == list(mistakes.values())
    await host.server.stop(None)
    with pytest.raises(Unreachable):
        await deaf().find(str(host.address), 0)


async def test_a_table_that_opens_during_the_wait_is_found(host):
    search = asyncio.create_task(deaf().find(str(host.address), PATIENCE))
    with pytest.raises(NoTable):
        await deaf().find(str(host.address), 0)
    host.open("Kitchen")
    assert (await search).summary.name == "Kitchen"


async def test_a_plaintext_node_shows_its_plaintext_address_and_an_invite_for_tls(host):
    host.open("Kitchen")
    host.reply.plaintext_port = host.plaintext_port
    plain = f"127.0.0.1:{host.plaintext_port}"
    by_invite, by_address = await deaf().find(host.invite(), PATIENCE), await deaf().find(plain, PATIENCE)
    assert (by_invite.address, by_invite.addresses, by_invite.pin) == (plain, (str(host.address),), host.identity.pin)
    assert (by_address.invite, by_address.addresses, by_address.pin) == (host.invite(), (plain,), "")


async def test_what_a_node_says_is_cut_down_to_plain_text_and_addresses_on_the_chosen_interface(host):
    host.reply.name = "\x1b[2J" + "A" * 9000
    host.reply.node.pin = "f" * 64
    host.reply.node.addresses[:] = ["nonsense", "example.invalid:1", "192.0.2.1:1"]
    host.reply.tables.add(number=2**31, name="two\nlines\x07", player_names=["\u202eBea"] * 99)
    found = await deaf().find(str(host.address), PATIENCE)
    assert (found.host_name, found.summary.name) == ("[2J" + "A" * 21, "two lines")
    assert list(found.summary.player_names) == ["Bea"] * 6
    assert (found.pin, found.addresses, found.invite) == (host.identity.pin, (str(host.address),), "")


async def test_letters_with_a_stroke_match_those_without(host):
    host.open("Łódź, Tromsø, Đà Nẵng")

    assert await deaf(host).find("lodz, tromso, da nang", PATIENCE)


async def test_the_name_given_to_a_dedicated_host_means_all_its_tables_unless_one_has_just_that_name(host):
    for name in ("Arène 1", "Arène 2", "Arène 2 bis"):
        host.open(name)
        host.reply.tables[-1].dedicated = True

    assert [each.summary.number for each in await deaf(host).find_all("arene", PATIENCE)] == [1, 2]
    host.open("Arène")
    assert (await deaf(host).find("arene", PATIENCE)).summary.number == 4


@pytest.mark.parametrize("late", ["holds its mDNS answer back", "is slow to describe itself"])
async def test_two_tables_of_one_name_are_both_listed_though_one_host(host, neighbour, late, monkeypatch):
    monkeypatch.setattr(finding, "NAMESAKE_SECONDS", PATIENCE if "slow" in late else finding.NAMESAKE_SECONDS)
    name, pins = secrets.token_hex(4), {host.identity.pin, neighbour.identity.pin}
    host.open(name)
    neighbour.open(name)
    neighbour.slowness = 0.7 * ("slow" in late)
    async with Discovery(["127.0.0.2"]) as theirs:
        # A node that has just announced itself waits over a second before it answers by multicast.
        theirs.advertise(neighbour.identity.pin, "Bea", neighbour.address.port)
        await until(lambda: theirs._mdns._announcing and theirs._mdns._announcing.done())
        async with listening() as ours:
            # Other tests' nodes may be in sight, and some never answer.
            saw = ours._saw
            ours._saw = lambda instance, sighting: sighting and sighting.pin in pins and saw(instance, sighting)
            ours._mdns._on_sighting = ours._saw

            with pytest.raises(AmbiguousTable) as failure:
                await Finder(ours, [host.reply.node]).find(name, PATIENCE)

    assert {choice.pin for choice in failure.value.choices} == pins


async def test_an_address_with_a_thousand_tables_of_one_name_hides_nobody_elses(host, neighbour):
    for _ in range(1000):
        host.open("Kitchen")
    neighbour.reply.name = "Zoé"
    neighbour.open("Kitchen")

    async with deaf(host, neighbour).browse() as finder:
        await until(lambda: len(finder.tables) == 1001)
        assert finder.tables[1].host_name == "Zoé"
        with pytest.raises(AmbiguousTable) as failure:
            await finder.find("Kitchen", PATIENCE)

    assert neighbour.invite() in failure.value.sentence()


async def test_a_long_description_is_made_safe_to_its_end_and_lets_other_work_through_meanwhile(host, monkeypatch):
    for _ in range(250):
        host.open("two\nlines")
    done, cut, loop = [], listing.cut, asyncio.get_running_loop()

    def noting(text, limit):
        if not done:
            loop.call_soon(done.append, "other work")
        done.append("a name")
        return cut(text, limit)

    monkeypatch.setattr(listing, "cut", noting)
    found = await deaf().find_all(str(host.address), PATIENCE)

    assert [each.summary.name for each in found] == ["two lines"] * 250
    assert "other work" in done[:-1]


async def test_a_table_named_like_another_hosts_numbered_ones_does_not_hide_them(host, neighbour):
    neighbour.open("Arena")
    for name in ("Arena 1", "Arena 2"):
        host.open(name)
        host.reply.tables[-1].dedicated = True

    async with deaf(host, neighbour).browse() as finder:
        await until(lambda: len(finder.tables) == 3)
        assert len(await finder.find_all("Arena", PATIENCE)) == 3


def test_a_table_of_house_bots_has_room_after_those_with_a_free_seat_and_a_locked_one_has_none():
    seats = [{"bot_seats": 2}, {"free_seats": 1, "locked": True}, {"free_seats": 2}, {}]
    listings = [Listing(TableSummary(number=n, **each), "", (), "", "", "") for n, each in enumerate(seats)]

    assert [each.summary.number for each in with_free_seats(listings)] == [2, 0]
