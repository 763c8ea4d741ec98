"""What every command builds on."""

import json
from collections.abc import Coroutine

# What shells report for Ctrl-C.
INTERRUPTED = 130


def run_async(main: Coroutine[object, object, int | None], interrupted: int = 0) -> int:
    """Runs a command's coroutine. Ctrl-C or a closed window cancels it once, and gives the status `interrupted`."""
    from blondes_client.cli.interruption import run_until_interrupted

    return run_until_interrupted(main, interrupted)


def print_json(line: object) -> None:
    print(json.dumps(line), flush=True)
