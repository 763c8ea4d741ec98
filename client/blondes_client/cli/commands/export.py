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

    with History() as history:
        found = [] if text is None else history.find(text)
        match = history.latest() if text is None else history.outcome(found[0]) if len(found) == 1 else None
        if match:
            if history.troubles:
                print(explain(history.troubles[0]), file=sys.stderr)
            return match
        if len(found) > 1:
            problem = _("Several matches start with “{text}”: “{command} history” lists their ids.")
        elif history.troubles:
            raise history.troubles[0]
        elif text is not None and next(iter(history), None):
            problem = _("There is no match “{text}”: “{command} history” lists them.")
        else:
            problem = _("No match has been played on this machine yet.")
    raise Failure(problem.format(text=quote(text or ""), command=command()))
