"""The nodes that this home has played with, and where. They are tried again where multicast is blocked."""

import json
from collections.abc import Iterable
from pathlib import Path

from blondes.v1 import game_pb2
from blondes_client.home.folder import home_folder
from blondes_client.home.notes import read_json
from blondes_node.runtime.private_files import write_soon
from blondes_node.wire.addresses import MAX_ADDRESSES, usable_hints
from blondes_node.wire.pin import is_pin

# The nodes of the last few evenings.
MAX_KNOWN_NODES = 32


def known_nodes() -> list[game_pb2.Node]:
    """The latest first. They are only hints, so a damaged file counts as empty."""
    return [game_pb2.Node(pin=pin, addresses=addresses) for pin, addresses in _read().items()]


def remember_nodes(nodes: Iterable[game_pb2.Node]) -> None:
    """Writes only if there is something new, and never raises."""
    before = _read()
    met = {n.pin: usable_hints([*n.addresses, *before.get(n.pin, [])]) for n in nodes if is_pin(n.pin) and n.addresses}
    if any(set(addresses) != set(before.get(pin, [])) for pin, addresses in met.items()):
        pins = list(met | before)[:MAX_KNOWN_NODES]
        write_soon(_path(), json.dumps({pin: (before | met)[pin] for pin in pins}, indent=1).encode())


def _path() -> Path:
    return home_folder() / "known-nodes.json"


def _read() -> dict[str, list[str]]:
    try:
        saved = read_json(_path())
    except (OSError, ValueError):
        return {}
    entries = [(pin, hints) for pin, hints in saved.items() if is_pin(pin) and isinstance(hints, list)]
    return {pin: usable_hints(map(str, hints[:MAX_ADDRESSES])) for pin, hints in entries[:MAX_KNOWN_NODES]}
