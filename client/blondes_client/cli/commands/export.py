"""`blondes export [MATCH]`."""

import argparse
import sys
from typing import TYPE_CHECKING

from blondes_client.locale import _
from blondes_client.locale.command import command
from blondes_client.locale.failure import Failure

if TYPE_CHECKING:
    from blondes_client.app.history import Outcome


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "match",
        nargs="?",
        metavar=_("MATCH"),
        help=_("its number in the history, or the start of its id (default: the latest with a finished round)"),
    )


def run(args: argparse.Namespace) -> int:
    from blondes_node.match.record_file import write_record

    match = find_match(args.match)
    sys.stdout.buffer.write(write_record(match.record))
    if match.fault:
        raise Failure(_("The record stops where the audit failed. {fault}").format(fault=match.accusation))
    return 0


def find_match(text: str | None) -> "Outcome":
    """The match of this home that `text` names, or the latest."""
    from blondes_client.app.history import History
    from blondes_client.locale.errors import explain
    from blondes_client.locale.failure import quote

    history = History()
    latest = history.latest() if text is None else None
    found = [latest] if latest else history.find(text or "")
    if not found and history.troubles:
        raise history.troubles[0]
    if not history.matches:
        raise Failure(_("No match has been played on this machine yet."))
    if len(found) != 1:
        problem = (
            _("Several matches start with “{text}”: “{command} history” lists their ids.")
            if found
            else _("There is no match “{text}”: “{command} history” lists them.")
        )
        raise Failure(problem.format(text=quote(text or ""), command=command()))
    if history.troubles:
        print(explain(history.troubles[0]), file=sys.stderr)
    return found[0].outcome()
