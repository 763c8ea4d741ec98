"""Who went out when, in each round of this home's matches. It only saves folding them again: it may be deleted."""

import json
from pathlib import Path
from typing import NamedTuple

from blondes_client.home.folder import home_folder
from blondes_node.runtime.private_files import write_soon

FILE_NAME = "counted-rounds.json"
FORMAT = "blondes-counted-rounds/1"
# Over 100,000 matches.
MAX_FILE_BYTES = 64 * 2**20


class CountedRound(NamedTuple):
    dealt_in: str
    """The id of the match that dealt it. Any match that carried that one on has the round too."""
    names: tuple[str, ...]
    """First out first. A house bot's is empty."""


class CountedMatch(NamedTuple):
    stamp: str
    """As `History.stamps` had it then."""
    rounds: list[CountedRound]


def load_counted() -> dict[str, CountedMatch]:
    """By match id. Empty if the file is missing or damaged."""
    try:
        with _path().open("rb") as file:
            document = json.loads(file.read(MAX_FILE_BYTES))
        matches = document["matches"] if document["format"] == FORMAT else {}
        return {
            match_id: CountedMatch(
                stamp, [CountedRound(str(dealt_in), tuple(map(str, names))) for dealt_in, names in rounds]
            )
            for match_id, (stamp, rounds) in matches.items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def save_counted(matches: dict[str, CountedMatch]) -> None:
    write_soon(_path(), json.dumps({"format": FORMAT, "matches": matches}, separators=(",", ":")).encode())


def _path() -> Path:
    return home_folder() / FILE_NAME
