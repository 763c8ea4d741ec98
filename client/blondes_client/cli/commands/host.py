"""`blondes host`: opens a table, with or without a player at it."""

import argparse
import math
from typing import TYPE_CHECKING

from blondes_client.app.tuning import tune_for
from blondes_client.cli.frame import run_async
from blondes_client.cli.options import (
    FOR_EVER,
    add_display,
    add_house_rules,
    add_interface,
    add_name,
    add_passphrase,
    between,
    one_line,
)
from blondes_client.cli.screen import loading, on_screen
from blondes_client.home.slots import MAX_TABLES
from blondes_client.locale import _
from blondes_node.match import bounds
from blondes_node.rules import DEFAULT_ROUNDS, MAX_PLAYERS, HouseRules
from blondes_node.strategies import NAMES
from blondes_node.wire.text import MAX_TABLE_NAME_CHARACTERS

if TYPE_CHECKING:
    from blondes_client.app.session import TableRequest

DEDICATED_TABLE_NAME = "Les blondes"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--table", type=one_line(MAX_TABLE_NAME_CHARACTERS), metavar=_("NAME"), help=_("the table's name"))
    add_name(parser)
    add("--seats", type=between(*bounds.SEATS), default=5, metavar="N", help=_("3 to 6 (default: 5)"))
    add("--bots", type=between(0, MAX_PLAYERS - 1), default=0, metavar="N", help=_("house bots to seat (default: 0)"))
    add("--level", choices=NAMES, default="casual", help=_("how the house bots play (default: casual)"))
    add(
        "--rounds", type=between(*bounds.ROUNDS), default=DEFAULT_ROUNDS, metavar="N", help=_("in a match (default: 5)")
    )
    add(
        "--clock",
        type=between(*bounds.CLOCK_SECONDS),
        default=60.0,
        metavar=_("SECONDS"),
        help=_("for each decision; 0 means no clock (default: 60)"),
    )
    add(
        "--pace",
        type=between(*bounds.PACE),
        default=1.0,
        metavar=_("SECONDS"),
        help=_("the house bots' delay, which also scales every wait made for the eye; 0 means none (default: 1)"),
    )
    add_house_rules(parser)
    add_passphrase(parser, _("let in only those who know it"))
    add("--port", type=between(0, 65535), help=_("the port to listen on (default: the usual one, or a free one)"))
    add("--plaintext", action="store_true", help=_("also serve without TLS, for first experiments with the protocol"))
    add("--local-keepers", action="store_true", help=_("let several nodes of one machine keep the match"))
    add_interface(parser)
    add_display(parser)
    add = parser.add_argument_group(_("with no player and no screen")).add_argument
    add("--dedicated", action="store_true", help=_("only host; a match starts when the seats are full"))
    add(
        "--matches",
        type=between(1, FOR_EVER),
        metavar="N",
        help=_("exit after N matches at each table (default: never)"),
    )
    add("--tables", type=between(1, MAX_TABLES), default=1, metavar="N", help=_("open that many tables (default: 1)"))
    add("--json", action="store_true", help=_("print one JSON object a line"))


def run(args: argparse.Namespace) -> int:
    if args.bots >= args.seats:
        args.wrong_usage(_("--bots must leave a seat for a player: at most {most} here").format(most=args.seats - 1))
    if args.dedicated:
        tune_for(args.tables)
        return run_async(_host_dedicated(args))
    if args.json or args.matches or args.tables > 1:
        args.wrong_usage(_("--json, --matches and --tables go with --dedicated"))

    with loading():
        from blondes_client.tui.flows import host

    return on_screen(args, lambda shell, opener: host(shell, opener, _request(args, "")))


async def _host_dedicated(args: argparse.Namespace) -> None:
    from blondes_client.app.dedicated import host_dedicated
    from blondes_client.app.session import NodeOptions, Session

    request, node = _request(args, DEDICATED_TABLE_NAME), NodeOptions(args.port, args.plaintext, args.local_keepers)
    async with Session.open("dedicated", request.name, args.interfaces, node=node, tables=args.tables) as session:
        await host_dedicated(session, request, args.tables, args.matches or math.inf, args.json)


def _request(args: argparse.Namespace, default_name: str) -> "TableRequest":
    from blondes.v1.game_pb2 import Settings
    from blondes_client.app.session import TableRequest
    from blondes_node.wire.convert import house_rules_message

    house = house_rules_message(HouseRules.parse(args.rules))
    settings = Settings(
        seats=args.seats, rounds=args.rounds, clock_seconds=args.clock, pace=args.pace, house_rules=house
    )
    return TableRequest(args.table or default_name, settings, (args.level,) * args.bots, args.passphrase)
