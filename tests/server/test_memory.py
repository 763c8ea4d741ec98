"""What a node lets go of, so that it can run for weeks."""

import gc
import weakref

import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node.replication import keeper
from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.wire.refusal import too_many
from tests.support.tables import eventually, finished, play_until, refused, until


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_an_allowance_forgets_those_who_have_it_all_back_and_nobody_else():
    allowance = TokenBucket(2, 1, too_many("calls"))
    for caller in range(100):
        allowance.spend(caller, now=0)
    allowance.spend("busy", now=0.5)
    allowance.spend("busy", now=0.5)
    assert len(allowance) == 101

    allowance.spend("late", now=1)

    assert len(allowance) == 2
    with refused(pb.REASON_TOO_MANY):
        allowance.spend("busy", now=1)


async def test_a_finished_match_is_freed_without_the_cycle_collector(party, monkeypatch, no_collector):
    monkeypatch.setattr(keeper, "FAREWELL_SECONDS", 0)
    node = await party.node()
    ada = await party.join(await party.table(node, dedicated=True, bots=("lowest", "lowest")), "Ada")
    await play_until([ada], finished)
    match = weakref.ref(node._manager.replicas[ada.state.table.match_id].match)

    await ada.rematch()
    await until(ada, lambda state: state.table.match_number == 2 and state.round)

    await eventually(lambda: match() is None)


async def test_the_stream_of_somebody_who_left_is_freed_without_the_cycle_collector(party, no_collector):
    node = await party.node()
    ada = await party.join(await party.table(node, dedicated=True), "Ada")
    stream = weakref.ref(node._manager.tables[ada.seat.table_id].roster.viewers[ada.state.viewer_id].stream)

    await ada.leave()

    await eventually(lambda: stream() is None)
