import pytest

from blondes.v1.game_pb2 import Node
from blondes_client.home.known_nodes import known_nodes, remember_nodes
from blondes_client.sdk.finder import MAX_KNOWN_NODES


def node(number, *addresses):
    return Node(pin=f"{number:064x}", addresses=addresses)


def test_the_latest_nodes_and_addresses_come_first_and_the_oldest_are_forgotten():
    remember_nodes([node(number, "192.0.2.1:1") for number in range(MAX_KNOWN_NODES)])
    remember_nodes([node(99, "192.0.2.9:1"), node(3, "192.0.2.3:1")])
    assert known_nodes()[:2] == [node(99, "192.0.2.9:1"), node(3, "192.0.2.3:1", "192.0.2.1:1")]
    assert len(known_nodes()) == MAX_KNOWN_NODES


@pytest.mark.parametrize("damage", [b"", b"\xff\x00{", b"[1]", b'{"x": ["192.0.2.1:1"]}', b"[" * 100_000], ids=len)
def test_a_damaged_file_counts_as_empty(home, damage):
    (home / "known-nodes.json").write_bytes(damage)
    assert known_nodes() == []
    remember_nodes([node(1, "192.0.2.1:1")])
    assert known_nodes() == [node(1, "192.0.2.1:1")]
