"""A removal holds whoever hosts next, even one that no entry tells of."""

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node.table.roster import hash_token
from tests.support.tables import eventually, finished, play_until, refused, until


async def remove(owner, client, *keepers):
    await owner.act(pb.Action(remove=pb.Remove(id=client.state.viewer_id)))
    match_id, dead = owner.seat.match_id, hash_token(client.seat.token)
    await eventually(lambda: all(dead in node._env.reader.load(match_id).removed for node in keepers))


async def comes_back(party, client, **options):
    await until(await party.rejoin(client.seat, **options), lambda state: state.viewer_id)


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_player_removed_on_the_podium_stays_removed_at_another_keepers_rematch(party, restarts):
    nodes, clients = await party.match(4, keepers=3)
    await play_until(clients, finished)
    await remove(clients[0], clients[3], nodes[1])
    await party.crash(nodes[0])
    heir = nodes[1]
    if restarts:
        await party.crash(heir)
        heir = await party.node("Bea", folder=heir.folder, port=heir.port)

    heir.host_rematch(clients[1].seat.table_id, clients[1].state.viewer_id)

    assert list(heir.describe().tables[0].player_names) == ["Ada", "Bea", "Cléo"]
    with refused(pb.REASON_REMOVED):
        await comes_back(party, clients[3])


async def test_a_keeper_that_was_away_hears_of_the_removal_when_it_returns(party):
    nodes, clients = await party.match(4, keepers=3)
    await play_until(clients, finished)
    await party.quit(nodes[1])
    await remove(clients[0], clients[3])

    returned = await party.node("Bea", folder=nodes[1].folder, port=nodes[1].port)

    await eventually(lambda: returned._env.reader.load(clients[0].seat.match_id).removed)


async def test_a_spectator_removed_in_mid_match_stays_removed_after_a_takeover(party):
    nodes, clients = await party.match(3, keepers=3)
    zoe = await party.join(party.listing, "Zoé", spectator=True)
    await remove(clients[0], zoe, *nodes[1:])

    await party.crash(nodes[0])

    with refused(pb.REASON_REMOVED):
        await comes_back(party, zoe)


async def test_a_removal_outlives_the_restart_of_a_dedicated_host(party):
    host = await party.node()
    listing = await party.table(host, dedicated=True, bots=("lowest",))
    clients = [await party.join(listing, name) for name in ("Ada", "Bea")]
    await play_until(clients, finished)
    await remove(*clients, host)
    await party.quit(host)

    await party.table(await party.node(folder=host.folder, port=host.port), dedicated=True, bots=("lowest",))

    with refused(pb.REASON_REMOVED):
        await comes_back(party, clients[1])
