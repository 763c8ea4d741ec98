"""A player who comes back after the end of her match is shown how it ended."""

import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.client import Link
from blondes_node import node as node_module
from tests.support.tables import eventually, finished, play_until, until


async def finish_without_cleo(party, keepers=1):
    nodes, (ada, bea, cleo) = await party.match(3, keepers=keepers)
    await cleo.close()
    await ada.act(pb.Action(stand_in=pb.StandIn(active=True, player_id=cleo.state.viewer_id)))
    await play_until([ada, bea], finished)
    return nodes, ada, bea, cleo


async def podiums_shown(party, client):
    late, shown = await party.rejoin(client.seat), []
    late.subscribe(lambda change: finished(late.state) and shown.append(late.state.snapshot()))
    return late, await eventually(lambda: shown)


def is_hers(snapshot, client, witness):
    return (snapshot.viewer_id, snapshot.table.podium, list(snapshot.results)) == (
        client.state.viewer_id,
        witness.state.table.podium,
        witness.state.results,
    )


async def test_any_keeper_gives_her_the_result_once_the_host_has_gone(party):
    nodes, ada, _, cleo = await finish_without_cleo(party, keepers=2)
    await party.quit(nodes[0])

    late, shown = await podiums_shown(party, cleo)

    assert is_hers(shown[0], cleo, ada) and not late.seat.in_match
    assert late.state.table.host.name == "Ada"


async def test_if_her_place_was_freed_meanwhile_she_has_it_again_and_stays_on_the_podium(party, monkeypatch):
    (node,), ada, _, cleo = await finish_without_cleo(party)
    monkeypatch.setattr("blondes_node.table.roster.AWAY_SECONDS", 0.01)
    await eventually(lambda: "Cléo" not in node.describe().tables[0].player_names)
    monkeypatch.undo()

    late, _ = await podiums_shown(party, cleo)

    await until(late, lambda state: late.link is Link.CONNECTED)
    assert is_hers(late.state.snapshot(), cleo, ada)


async def test_she_sees_the_result_even_if_the_next_match_has_begun(party):
    _, ada, bea, cleo = await finish_without_cleo(party)
    podium = list(ada.state.table.podium)
    await bea.rematch()
    await ada.act(pb.Action(start=pb.Start()))
    await until(ada, lambda state: state.table.match_number == 2 and state.round)

    late, shown = await podiums_shown(party, cleo)

    assert shown[0].table.podium == podium
    await until(late, lambda state: state.table.phase == game_pb2.PHASE_TRIBUTE)


@pytest.mark.parametrize("token", ["", "a stranger's token, long enough"])
async def test_nobody_else_is_given_it(party, token):
    _, ada, _, cleo = await finish_without_cleo(party)
    stub = (await party.raw(party.listing)).stub

    async def result_for(token):
        request = pb.LocateRequest(table_id=ada.seat.table_id, match_id=ada.seat.match_id, token=token)
        return (await stub.Locate(request)).HasField("result")

    assert (await result_for(token), await result_for(cleo.seat.token)) == (False, True)


async def test_a_host_that_is_done_waits_for_her_and_for_nobody_who_has_the_result(party, monkeypatch):
    monkeypatch.setattr(node_module, "LATECOMERS_SECONDS", 600)
    (node,), _, _, cleo = await finish_without_cleo(party)
    (table,) = node._manager.tables.values()
    assert table.owes_a_result

    await party.rejoin(cleo.seat)

    await eventually(lambda: not table.owes_a_result)
    await node.until_results_given()
