import asyncio

import pytest

from blondes_node.wire import line
from blondes_node.wire.dial import Unreachable
from blondes_node.wire.line import Line
from blondes_node.wire.round_trip import RoundTrip
from tests.support.tables import DEADLINE_SECONDS
from tests.wire.test_dial import FOREVER, answers, serving, silent  # noqa: F401


def test_time_outs_follow_a_round_trip_that_stays_long_but_not_one_late_answer():
    round_trip, allowed = RoundTrip(), []
    for seconds in (0, 1.5, 0, 0.5, 0.5, 0):
        round_trip.note(seconds)
        allowed.append(round_trip.allow(2, trips=2))

    assert allowed == [2, 2, 2, 2, 3, 2]


async def test_a_sign_of_life_ends_a_patient_dial_to_where_the_node_no_longer_is(silent, monkeypatch):  # noqa: F811
    monkeypatch.setattr(line, "PATIENT_SECONDS", FOREVER)
    monkeypatch.setattr(line, "EAGER_SECONDS", 0)
    listener, address = silent
    async with serving() as (moved_to, pin), asyncio.timeout(DEADLINE_SECONDS):
        to_node, addresses = Line(pin), [address]
        connecting = asyncio.create_task(to_node.connect(lambda: addresses))
        link, _ = await asyncio.get_running_loop().sock_accept(listener)
        with link:
            addresses = [moved_to]
            monkeypatch.setattr(line, "EAGER_SECONDS", FOREVER)
            to_node.hurry()
            assert await answers(await connecting)


async def test_a_stranger_at_one_of_an_absent_nodes_addresses_is_not_met_at_every_dial(monkeypatch):
    monkeypatch.setattr(line, "EAGER_STRANGER_SECONDS", FOREVER)
    async with serving() as (address, _):
        to_node, met = Line("0" * 64), []
        for _ in range(3):
            with pytest.raises(Unreachable) as failure:
                await to_node.connect(lambda: [address])
            met += failure.value.strangers

    assert met == [address]
