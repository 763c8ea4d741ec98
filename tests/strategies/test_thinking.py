import asyncio
import sys
from random import Random

import pytest
from filelock import FileLock

from blondes_node.apart import Apart, Gone
from blondes_node.rules import HouseRules, view_of
from blondes_node.strategies import create
from blondes_node.thinking import Thinker
from tests.strategies.positions import positions

ROUNDS = list(positions(3, 5, HouseRules()))
VIEWS = [view_of(round, round.turn) for round in ROUNDS if round.turn is not None]


@pytest.fixture
def thinker():
    thinker = Thinker()
    yield thinker
    thinker.close()


async def test_a_quick_strategy_answers_with_no_process(thinker):
    assert await thinker.play("lowest", VIEWS[0]) == create("lowest", Random()).play(VIEWS[0])
    assert thinker._apart is None


async def test_master_thinks_while_the_loop_goes_on_and_each_question_gets_its_own_answer(thinker):
    master, tribute = create("master", Random()), view_of(ROUNDS[0], 0)
    abandoned = asyncio.create_task(thinker.play("master", VIEWS[0]))
    await asyncio.sleep(0)
    assert not abandoned.done()
    abandoned.cancel()
    assert await asyncio.gather(*(thinker.play("master", view) for view in VIEWS)) == list(map(master.play, VIEWS))
    assert await thinker.give_back("master", tribute, 2) == master.give_back(tribute, 2)


async def test_a_move_is_still_made_when_the_thinking_process_dies_and_the_next_gets_a_new_one(thinker):
    master, casual = create("master", Random()), create("casual", Random())
    view = next(view for view in VIEWS if master.play(view) != casual.play(view))
    await thinker.play("master", view)
    thinker._apart._process.kill()
    assert await thinker.play("master", view) == casual.play(view)
    assert await thinker.play("master", view) == master.play(view)


async def test_closing_ends_a_process_in_mid_thought():
    from threading import Event

    apart = Apart(Event)
    await apart.call("is_set")
    waiting = asyncio.create_task(apart.call("wait"))
    await asyncio.sleep(0)
    apart.close()
    with pytest.raises(Gone):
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
        "import asyncio, busy\nfrom blondes_node.apart import Apart\nasyncio.run(Apart(busy.Busy).call('think'))\n"
    )
    parent = processes.spawn(sys.executable, "parent.py", cwd=tmp_path)
    parent.wait_for_text("thinking")
    parent.kill()
    with FileLock(tmp_path / "alive", timeout=20) as lock:
        assert lock.is_locked
