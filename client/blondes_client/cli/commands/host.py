"""`blondes host`: opens a table, with or without a player at it."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from blondes_client.cli.frame import add_interface
from blondes_client.cli.screen import add_display, add_name, add_passphrase, loading, on_screen, one_line
from blondes_client.locale import _
from blondes_node.match import bounds
from blondes_node.rules import DEFAULT_ROUNDS, MAX_PLAYERS, BadHouseRule, HouseRules
from blondes_node.rules.house import SPELLINGS
from blondes_node.strategies import NAMES
from blondes_node.wire.text import MAX_TABLE_NAME_CHARACTERS

if TYPE_CHECKING:
    from blondes.v1 import game_pb2

Number = TypeVar("Number", int, float)

# One process serves them all, and an invite has 16 bits for a table's number.
MAX_TABLES = 10_000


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
    add("--matches", type=between(1, 10**9), metavar="N", help=_("exit after N matches at each table (default: never)"))
    add("--tables", type=between(1, MAX_TABLES), default=1, metavar="N", help=_("open that many tables (default: 1)"))
    add("--json", action="store_true", help=_("print one JSON object a line"))
    parser.set_defaults(wrong_usage=parser.error)


def add_house_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        dest="rules",
        action="append",
        default=[],
        type=_house_rule,
        metavar=_("RULE"),
        help=_("a house rule, which may be repeated: {rules}").format(rules=", ".join(SPELLINGS)),
    )


def run(args: argparse.Namespace) -> int:
    if args.bots >= args.seats:
        args.wrong_usage(_("--bots must leave a seat for a player: at most {most} here").format(most=args.seats - 1))
    if args.dedicated:
        from blondes_client.app import dedicated

        return dedicated.run(args)
    if args.json or args.matches or args.tables > 1:
        args.wrong_usage(_("--json, --matches and --tables go with --dedicated"))

    with loading():
        from blondes_client.tui.flows import host
        from blondes_client.tui.session import TableRequest

    plan = TableRequest(args.table or "", settings_from(args), (args.level,) * args.bots, args.passphrase)
    return on_screen(args, lambda shell, opener: host(shell, opener, plan))


def settings_from(args: argparse.Namespace) -> "game_pb2.Settings":
    from blondes.v1 import game_pb2
    from blondes_node.wire.convert import house_rules_message

    house = house_rules_message(HouseRules.parse(args.rules))
    return game_pb2.Settings(
        seats=args.seats, rounds=args.rounds, clock_seconds=args.clock, pace=args.pace, house_rules=house
    )


def between(least: Number, most: Number) -> Callable[[str], Number]:
    def read(text: str) -> Number:
        try:
            # The French write a decimal comma.
            number = type(least)(text.replace(",", "."))
            if least <= number <= most:
                return number
        except ValueError:
            pass
        problem = _("{text!r} is not a number from {least} to {most}")
        raise argparse.ArgumentTypeError(problem.format(text=text, least=int(least), most=int(most)))

    return read


def _house_rule(text: str) -> str:
    try:
        HouseRules.parse([text])
    except BadHouseRule as error:
        from blondes_client.locale.errors import explain

        raise argparse.ArgumentTypeError(explain(error)) from None
    return text
