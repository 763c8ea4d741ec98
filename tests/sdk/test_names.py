import subprocess
import sys

import pytest

import blondes_client


def test_every_public_name_can_be_imported_and_no_other():
    assert all(getattr(blondes_client, name) for name in blondes_client.__all__)
    with pytest.raises(ImportError):
        from blondes_client import Robot  # noqa: F401


def test_writing_a_bot_loads_no_network_library():
    program = "import sys; from blondes_client import Bot, Play, Simulation, View; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "blondes_node.rules" in loaded
    assert not {"grpc", "zeroconf", "sqlite3", "prompt_toolkit", "numpy"} & set(loaded)
