import re
import sys
from pathlib import Path

import pytest

DEMO = Path(__file__).parents[2] / "scripts" / "demo.py"


@pytest.mark.long
def test_the_demo_kills_its_host_and_finishes_the_round_without_touching_the_home_folder(processes, home):
    demo = processes.spawn(sys.executable, DEMO, "--pace", 0)
    assert (demo.wait(), demo.stderr) == (0, ""), demo
    story = r"5 keepers.*plays.*Killing Ada.*later, (Bea|Chloe|Dora|Eve) hosts.*Ada has her seat.*plays.*audit passes"
    assert re.search(story, demo.stdout, re.DOTALL), demo
    assert not list(home.iterdir())
