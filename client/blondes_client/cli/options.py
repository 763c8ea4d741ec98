"""The options that several commands share, and how their values are read."""

import argparse
import ipaddress
import os
from collections.abc import Callable
from typing import TypeVar

from blondes_client.locale import _
from blondes_node.rules import BadHouseRule, HouseRules
from blondes_node.rules.house import SPELLINGS
from blondes_node.wire.text import MAX_NAME_CHARACTERS, MAX_PASSPHRASE_CHARACTERS, clean

Number = TypeVar("Number", int, float)

# The most of an option that has no real limit.
FOR_EVER = 10**9


def add_table(parser: argparse.ArgumentParser) -> None:
    about = _("a name, HOST:PORT or an invite (default: the only one in sight)")
    parser.add_argument("table", nargs="?", metavar="TABLE", help=about)


def add_wait(parser: argparse.ArgumentParser, seconds: float, help: str, most: float = FOR_EVER) -> None:
    parser.add_argument("--wait", type=between(0.0, most), default=seconds, metavar=_("SECONDS"), help=help)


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


def add_http_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--http-port", type=between(0, 65535), metavar="PORT", help=_("the port of the web page"))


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


def one_line(limit: int, *, empty: bool = False) -> Callable[[str], str]:
    def read(text: str) -> str:
        line = clean(text)
        if len(line) > limit or not (line or empty):
            raise argparse.ArgumentTypeError(_("it takes 1 to {limit} characters").format(limit=limit))
        return line

    return read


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
