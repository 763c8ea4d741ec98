import asyncio
import sys
from random import Random

import pytest
from filelock import FileLock

from blondes_node.rules import HouseRules, view_of
from blondes_node.runtime.worker import Worker, WorkerDied
from blondes_node.strategies import create
from blondes_node.strategies.runner import StrategyRunner
from tests.strategies.positions import positions

ROUNDS = list(positions(3, 5, HouseRules()))
VIEWS = [view_of(round, round.turn) for round in ROUNDS if round.turn is not None]


@pytest.fixture
def runner():
    runner = StrategyRunner()
    yield runner
    runner.close()


async def test_a_quick_strategy_answers_with_no_process(runner):
    assert await runner.play("lowest", VIEWS[0]) == create("lowest", Random()).play(VIEWS[0])
    assert runner._worker is None


async def test_master_thinks_while_the_loop_goes_on_and_each_question_gets_its_own_answer(runner):
    master, tribute = create("master", Random()), view_of(ROUNDS[0], 0)
    abandoned = asyncio.create_task(runner.play("master", VIEWS[0]))
    await asyncio.sleep(0)
    assert not abandoned.done()
    abandoned.cancel()
    assert await asyncio.gather(*(runner.play("master", view) for view in VIEWS)) == list(map(master.play, VIEWS))
    assert await runner.give_back("master", tribute, 2) == master.give_back(tribute, 2)


async def test_a_move_is_still_made_when_the_thinking_process_dies_and_the_next_gets_a_new_one(runner):
    master, casual = create("master", Random()), create("casual", Random())
    view = next(view for view in VIEWS if master.play(view) != casual.play(view))
    await runner.play("master", view)
    runner._worker._process.kill()
    assert await runner.play("master", view) == casual.play(view)
    assert await runner.play("master", view) == master.play(view)


async def test_closing_ends_a_process_in_mid_thought():
    from threading import Event

    worker = Worker(Event)
    await worker.call("is_set")
    waiting = asyncio.create_task(worker.call("wait"))
    await asyncio.sleep(0)
    worker.close()
    with pytest.raises(WorkerDied):
        await waiting


def test_a_thinking_process_does_not_outlive_a_killed_parent(processes, tmp_path):
    (tmp_path / "busy.py").write_text(
        "from filelock import FileLock\n"
        "class Busy:\n"
        "    def think(self):\n"
        "        with FileLock('alive'):\n"
        "            print('thinking')\n"
        "            for _ in range(10**10): pass\n"
    )
    (tmp_path / "parent.py").write_text(
        "import asyncio, busy\nfrom blondes_node.runtime.worker import Worker\n"
        "asyncio.run(Worker(busy.Busy).call('think'))\n"
    )
    parent = processes.spawn(sys.executable, "parent.py", cwd=tmp_path)
    parent.wait_for_text("thinking")
    parent.kill()
    with FileLock(tmp_path / "alive", timeout=20) as lock:
        assert lock.is_locked
