"""`blondes join [TABLE]`."""

import argparse

from blondes_client.cli.options import (
    add_display,
    add_interface,
    add_name,
    add_passphrase,
    add_table,
    add_wait,
)
from blondes_client.cli.screen import loading, on_screen
from blondes_client.locale import _

# Time for a friend who typed her command a moment later, and not so long that silence looks like a hang.
WAIT_SECONDS = 5.0


def configure(parser: argparse.ArgumentParser) -> None:
    add_table(parser)
    add_name(parser)
    add_passphrase(parser, _("the table's passphrase, if it has one (default: ask)"))
    add_wait(parser, WAIT_SECONDS, _("how long to look for the table (default: 5)"), most=86400.0)
    parser.add_argument("--any-table", action="store_true", help=_("if several tables fit, take any free seat"))
    add_interface(parser)
    add_display(parser)
    parser.set_defaults(spectator=False)


def run(args: argparse.Namespace) -> int:
    with loading():
        from blondes_client.tui.flows import join

    return on_screen(
        args,
        lambda shell, opener: join(
            shell, opener, args.table, args.wait, args.passphrase, args.spectator, args.any_table
        ),
    )
