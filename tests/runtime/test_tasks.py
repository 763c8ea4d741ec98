import asyncio
from operator import itemgetter

import pytest

from blondes_node.runtime.tasks import Tasks, first_of
from blondes_node.runtime.worker import Worker
from tests.support.tables import eventually


async def fail():
    raise ZeroDivisionError


async def test_an_owner_hears_of_a_task_that_dies_and_its_others_go_on_until_it_closes():
    faults = []
    async with Tasks(faults.append) as tasks:
        other = tasks.start(asyncio.Event().wait())
        tasks.start(fail())
        await eventually(lambda: faults)
        assert not other.done()

    assert other.cancelled() and list(map(type, faults)) == [ZeroDivisionError]


async def test_with_no_owner_named_the_log_hears(caplog):
    await asyncio.wait([Tasks().start(fail())])
    await eventually(lambda: "ZeroDivisionError" in caplog.text)


async def test_the_first_to_end_ends_the_others_and_a_fault_in_their_clean_up_is_not_lost():
    async def badly_cancelled():
        try:
            await asyncio.Event().wait()
        finally:
            await fail()

    assert await first_of(asyncio.Event().wait(), asyncio.sleep(0, "done")) == "done"
    with pytest.raises(ZeroDivisionError):
        await first_of(badly_cancelled(), asyncio.sleep(0))


async def test_what_a_worker_raises_reaches_its_caller_and_the_worker_lives_on():
    worker = Worker(itemgetter, 1)
    try:
        with pytest.raises(IndexError) as caught:
            await worker.call("__call__", "a")
        assert "Traceback" in caught.value.__notes__[0]
        assert await worker.call("__call__", "ab") == "b"
    finally:
        worker.close()
