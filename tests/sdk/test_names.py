import subprocess
import sys

import pytest


def test_a_name_that_is_not_public_cannot_be_imported():
    with pytest.raises(ImportError):
        from blondes_client import Robot  # noqa: F401


def test_writing_a_bot_loads_no_network_library():
    program = "import sys; from blondes_client import Bot, Play, Simulation, View; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "blondes_node.rules" in loaded
    assert not {"grpc", "zeroconf", "sqlite3", "prompt_toolkit", "numpy"} & set(loaded)
