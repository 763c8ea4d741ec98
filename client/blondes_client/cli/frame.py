"""What every command builds on."""

import argparse
import ipaddress
import json
import os
import shutil
import sys
from collections.abc import Coroutine
from pathlib import Path

from blondes_client.locale import _

# What shells report for Ctrl-C.
INTERRUPTED = 130


class Failure(Exception):
    """Ends the command with status 1. Its text is one translated sentence that says what to do."""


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


def run_async(main: Coroutine[object, object, int | None], interrupted: int = 0) -> int:
    """Runs a command's coroutine. Ctrl-C or a closed window cancels it once, and gives the status `interrupted`."""
    from blondes_client.cli.interruption import run_until_interrupted

    return run_until_interrupted(main, interrupted)


def print_json(line: object) -> None:
    print(json.dumps(line), flush=True)


def add_interface(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--interface",
        dest="interfaces",
        action="append",
        default=[],
        type=_own_address,
        metavar=_("ADDRESS"),
        help=_("use only the network where this machine has that IP address; may be repeated (default: all)"),
    )


def _own_address(text: str) -> str:
    import socket

    try:
        address = ipaddress.ip_address("127.0.0.1" if text == "localhost" else text.strip().strip("[]"))
    except ValueError:
        problem = _("{text!r} is not an IP address such as 192.168.1.20").format(text=text)
        raise argparse.ArgumentTypeError(problem) from None
    if address.version == 6 and address.is_link_local:
        return str(address)  # It cannot be bound without knowing its link.
    try:
        with socket.socket(socket.AF_INET6 if address.version == 6 else socket.AF_INET) as probe:
            probe.bind((str(address), 0))
        usable = not (address.is_unspecified or address.is_multicast)
    except OSError:
        usable = False
    if not usable:
        raise argparse.ArgumentTypeError(_("{address} is not an address of this machine").format(address=address))
    return str(address)
