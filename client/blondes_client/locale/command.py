"""What the player types to start the game, for the sentences that tell her to."""

import os
import shutil
import sys
from pathlib import Path


def command() -> str:
    """The command as it was launched, for messages that tell the player what to type."""
    if launcher := os.environ.get("BLONDES_COMMAND"):
        return launcher
    program = Path(sys.argv[0])
    if program.name == "__main__.py" and program.parent.name in ("blondes", "blondes_client"):
        return f"{_as_typed(sys.orig_argv[0])} -m {program.parent.name}"
    return _as_typed(sys.argv[0]) if program.stem == "blondes" else "blondes"


def _as_typed(program: str) -> str:
    path = Path(program)
    name = path.name.removesuffix(".exe")
    found = shutil.which(name)
    if found and (program == name or Path(found).parent == path.parent):
        return name
    return f'"{program}"' if " " in program else program
