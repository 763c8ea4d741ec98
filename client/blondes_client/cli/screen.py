"""What the commands that open a screen have in common."""

import argparse
import gc
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from blondes_client.cli.frame import run_async
from blondes_client.home import Preferences

if TYPE_CHECKING:
    from blondes_client.app.opener import Opener
    from blondes_client.tui.shell import Shell


@contextmanager
def loading() -> Iterator[None]:
    """Modules are never garbage: not looking at them brings the first screen sooner, and shortens later pauses."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def on_screen(args: argparse.Namespace, flow: "Callable[[Shell, Opener], Coroutine[object, object, None]]") -> int:
    """Runs a flow in this terminal, with the means to open a session."""
    with loading():
        from blondes_client.app.opener import Opener
        from blondes_client.app.session import NodeOptions
        from blondes_client.guests.sharing import sharing
        from blondes_client.tui.run import run_here

    preferences = Preferences.load()
    if args.lang:
        preferences.language = args.lang
    node = NodeOptions(args.port, args.plaintext, args.local_keepers) if "port" in args else NodeOptions()
    share = partial(sharing, http_port=getattr(args, "http_port", None))
    opener = Opener(args.name, args.interfaces, node, preferences, share)
    return run_async(run_here(lambda shell: flow(shell, opener), preferences, plain=args.plain, ascii=args.ascii))
