"""`blondes` with no command."""

import argparse

from blondes_client.cli.options import add_display, add_interface, add_name
from blondes_client.cli.screen import loading, on_screen


def configure(parser: argparse.ArgumentParser) -> None:
    add_name(parser)
    add_interface(parser)
    add_display(parser)


def run(args: argparse.Namespace) -> int:
    with loading():
        from blondes_client.tui.flows import lobby

    return on_screen(args, lobby)
