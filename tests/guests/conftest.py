import pytest

from blondes_client.sdk.finder import Finder
from blondes_node.discovery import Discovery


@pytest.fixture
def finder():
    """It is never started, so it sees no table."""
    return Finder(Discovery(["127.0.0.1"]))
