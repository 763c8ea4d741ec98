"""The small JSON files in which the game keeps its own notes: seats, a slot's label, the nodes that it knows."""

import json
from pathlib import Path
from typing import Any

from blondes_node.runtime.private_files import read_latest

# The largest is a full file of seats, with every keeper's every address: about 150 kB.
MAX_NOTE_BYTES = 512 * 1024


def read_json(path: Path) -> dict[str, Any]:
    """Raises OSError or ValueError, whatever the file holds."""
    if len(data := read_latest(path, MAX_NOTE_BYTES + 1)) > MAX_NOTE_BYTES:
        raise ValueError("too large")
    try:
        document = json.loads(data)
    except RecursionError:
        raise ValueError("too deep") from None
    if not isinstance(document, dict):
        raise ValueError("not an object")
    return document
