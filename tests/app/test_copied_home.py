"""A home folder that was copied, moved or restored. Both laptops are sessions of this process, on loopback."""

import asyncio
import contextlib
import secrets
import shutil

import pytest

from blondes.v1 import game_pb2, table_pb2
from blondes_client.app import session as sessions
from blondes_client.app.session import NodeOptions, Session, TableRequest
from blondes_client.app.twins import has_twin
from blondes_client.home import origin
from blondes_client.sdk.client import Link
from tests.support.tables import LOOPBACK, eventually, finished, play_until, until


@pytest.fixture
def laptop(monkeypatch):
    """The home is this process's, so it is set again for whoever may claim a slot next."""

    @contextlib.asynccontextmanager
    async def start(home, kind="player", name=None):
        monkeypatch.setenv("BLONDES_HOME", str(home))
        async with Session.open(
            kind, name, LOOPBACK, node=NodeOptions(0, local_keepers=True), default_name="Ada"
        ) as it:
            yield it

    return start


@pytest.fixture
def copy(home, tmp_path):
    return lambda: shutil.copytree(home, tmp_path / "copy")


async def host(session, bots):
    settings = game_pb2.Settings(seats=3, rounds=1, pace=0)
    return await session.host(TableRequest(secrets.token_hex(4), settings, ["lowest"] * bots))


async def leave_a_match_unfinished(session):
    client = await host(session, bots=2)
    await client.act(table_pb2.Action(start=table_pb2.Start()))
    await until(client, lambda state: state.decision)
    return client


def as_1_0_0_left_it(home):
    (home / "slots" / "player-1" / origin.FILE_NAME).unlink()


@pytest.mark.parametrize(
    "story",
    [
        "the copy joins",
        pytest.param("the copy hosts", marks=pytest.mark.long),
        pytest.param("1.0.0 wrote it", marks=pytest.mark.long),
        pytest.param("1.0.0 wrote it, and each has run alone since", marks=pytest.mark.long),
    ],
)
async def test_a_home_and_its_copy_play_together_and_both_keep_the_match(laptop, home, copy, story):
    async with laptop(home) as session:
        pin = session.node.pin
    if "1.0.0" in story:
        as_1_0_0_left_it(home)
    homes = [home, copy()]
    for each in homes if "alone" in story else ():
        async with laptop(each):
            pass
    hosts, guests = reversed(homes) if story == "the copy hosts" else homes

    async with laptop(hosts) as one:
        ada = await host(one, bots=1)
        async with laptop(guests) as other:
            clients = [ada, await other.join(await other.seat_for(ada.state.table.name, 30))]
            await ada.act(table_pb2.Action(start=table_pb2.Start()))
            await play_until(clients, finished)

            assert len({keeper.node.pin for keeper in ada.state.table.keepers}) == 2
            await eventually(lambda: all(each.kept(ada.seat.table_id).finished for each in (one, other)))

    assert origin.origin_of(home / "slots" / "player-1") is origin.Origin.HERE
    assert pin in {keeper.node.pin for keeper in ada.state.table.keepers}


@pytest.mark.parametrize("multicast", [True, pytest.param(False, marks=pytest.mark.long)])
async def test_a_copy_leaves_the_original_her_seat_even_once_she_has_gone(laptop, home, copy, monkeypatch, multicast):
    if not multicast:
        monkeypatch.setattr(sessions.Discovery, "_open", lambda *_, **__: None)
    async with laptop(home) as original:
        ada = await leave_a_match_unfinished(original)
        await sessions.saves_done()
        async with laptop(other := copy()) as session:
            assert (session.unfinished(), session.name) == ([], "Ada")
            assert (pin := session.node.pin) != original.node.pin
        assert ada.link is Link.CONNECTED

    async with laptop(other) as session:
        assert (session.unfinished(), session.node.pin) == ([], pin)


@pytest.mark.long
async def test_a_copy_that_is_in_its_lobby_gives_way_when_the_original_starts(laptop, home, copy, monkeypatch):
    async with laptop(home) as session:
        pin, seat = session.node.pin, (await leave_a_match_unfinished(session)).seat

    async with laptop(other := copy()) as twin:
        assert (twin.node.pin, len(twin.unfinished())) == (pin, 1)
        async with laptop(home) as original:
            monkeypatch.setenv("BLONDES_HOME", str(other))
            await eventually(lambda: twin.node and twin.node.pin != pin)
            await host(original, bots=0)

            assert (twin.unfinished(), original.node.pin) == ([], pin)
            assert [each.token for each in original.unfinished()] == [seat.token]


@pytest.mark.long
async def test_the_copy_of_a_dedicated_hosts_home_is_another_host_while_the_first_runs(laptop, home, copy):
    async with laptop(home, "dedicated", "Salon") as first:
        await sessions.saves_done()
        async with laptop(copy(), "dedicated", "Salon") as second:
            assert first.node.pin != second.node.pin


@pytest.mark.parametrize("fate", ["moved", "restored", pytest.param("written by 1.0.0", marks=pytest.mark.long)])
async def test_a_home_with_no_twin_keeps_its_identity_and_its_place(laptop, home, copy, tmp_path, fate):
    async with laptop(home) as session:
        pin, before = session.node.pin, (await leave_a_match_unfinished(session)).state
    if "1.0.0" in fate:
        as_1_0_0_left_it(home)
    elsewhere = copy() if fate == "restored" else home.rename(tmp_path / "moved")

    async with laptop(elsewhere) as session:
        client = await session.resume(*session.unfinished())
        await until(client, lambda state: state.decision)

        assert (session.node.pin, client.state.hand, client.state.decision.id) == (pin, before.hand, before.decision.id)


async def test_a_node_takes_neither_itself_nor_a_liar_for_its_twin(laptop, home, party):
    async with laptop(home) as session:
        node, discovery = session.node, session.finder.discovery
        hints = (f"localhost:{node.port}", *(await party.node()).contact.addresses)

        assert not any(await asyncio.gather(*(has_twin(node, discovery, [hint]) for hint in hints)))
