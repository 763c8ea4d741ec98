"""Whether a slot is where its identity was made. A copy and a restored backup look alike, so it is only a hint."""

import json
from enum import Enum, auto
from pathlib import Path

from blondes_client.home.notes import read_json
from blondes_node.runtime.private_files import write_soon

FILE_NAME = "origin.json"
# As in `wire/identity.py`, which is too slow to import for every command.
IDENTITY_FILE = "identity.pem"


class Origin(Enum):
    HERE = auto()
    """Or it has no identity yet. Moving or renaming the home folder changes nothing."""
    UNKNOWN = auto()
    """1.0.0 made it."""
    ELSEWHERE = auto()
    DISOWNED = auto()
    """It came from elsewhere, and was seen to be still in use there. Only its history is of use here."""


def origin_of(slot_folder: Path) -> Origin:
    if not (slot_folder / IDENTITY_FILE).exists():
        return Origin.HERE
    try:
        stamp = read_json(slot_folder / FILE_NAME)["stamp"]
    except (OSError, ValueError, KeyError):
        return Origin.UNKNOWN
    return Origin.DISOWNED if stamp is None else Origin.HERE if stamp == _stamp(slot_folder) else Origin.ELSEWHERE


def adopt(slot_folder: Path) -> None:
    if origin_of(slot_folder) is not Origin.HERE:
        _write(slot_folder, _stamp(slot_folder))


def disown(slot_folder: Path) -> None:
    _write(slot_folder, None)


def _stamp(slot_folder: Path) -> list[int]:
    """No way of copying a file keeps both, short of cloning its disk."""
    facts = (slot_folder / IDENTITY_FILE).stat()
    return [facts.st_ino, facts.st_ctime_ns]


def _write(slot_folder: Path, stamp: list[int] | None) -> None:
    write_soon(slot_folder / FILE_NAME, json.dumps({"stamp": stamp}).encode())
