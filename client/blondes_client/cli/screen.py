"""What the commands that open a screen have in common."""

import argparse
import gc
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from blondes_client.cli.frame import run_async
from blondes_client.locale import _
from blondes_node.wire.text import MAX_NAME_CHARACTERS, MAX_PASSPHRASE_CHARACTERS, clean

if TYPE_CHECKING:
    from blondes_client.tui.session import Opener
    from blondes_client.tui.shell import Shell


def add_display(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plain", action="store_true", help=_("line by line, for screen readers and pipes"))
    parser.add_argument("--ascii", action="store_true", help=_("draw with ASCII characters only"))


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--name",
        type=one_line(MAX_NAME_CHARACTERS),
        metavar=_("NAME"),
        help=_("your name at the table (default: the last one that you used)"),
    )


def add_passphrase(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument(
        "--passphrase",
        type=one_line(MAX_PASSPHRASE_CHARACTERS, empty=True),
        # Other users of the machine can read a command line, but not the environment.
        default=os.environ.get("BLONDES_PASSPHRASE", ""),
        metavar=_("WORDS"),
        help=help,
    )


def one_line(limit: int, *, empty: bool = False) -> Callable[[str], str]:
    def read(text: str) -> str:
        line = clean(text)
        if len(line) > limit or not (line or empty):
            raise argparse.ArgumentTypeError(_("it takes 1 to {limit} characters").format(limit=limit))
        return line

    return read


@contextmanager
def loading() -> Iterator[None]:
    """Modules are never garbage: not looking at them brings the first screen sooner, and shortens later pauses."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def on_screen(args: argparse.Namespace, flow: "Callable[[Shell, Opener], Awaitable[None]]") -> int:
    """Runs a flow in this terminal, with the means to open a session."""
    with loading():
        from blondes_client.app.opener import SessionOpener
        from blondes_client.home import Preferences
        from blondes_client.tui.run import run_here

    preferences = Preferences.load()
    if args.lang:
        preferences.language = args.lang
    opener = SessionOpener(args, preferences)
    return run_async(run_here(lambda shell: flow(shell, opener), preferences, plain=args.plain, ascii=args.ascii))
