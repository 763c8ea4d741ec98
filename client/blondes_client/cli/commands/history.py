"""`blondes history`."""

import argparse
import sys
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from blondes_client.cli.frame import print_json
from blondes_client.cli.options import FOR_EVER, between
from blondes_client.locale import _, ngettext
from blondes_client.locale.command import command
from blondes_node.wire.text import clean

if TYPE_CHECKING:
    from blondes_client.app.history import Outcome, Played

# At two lines each, they fit a terminal of 24.
SHOWN_MATCHES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--all", action="store_true", help=_("list every match, not just the latest ones"))
    how_many("--last", type=between(1, FOR_EVER), metavar="N", help=_("list only the latest N matches"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON line for every match"))


def run(args: argparse.Namespace) -> int:
    from blondes_client.app.history import History

    most = args.last or (FOR_EVER if args.all or args.json else SHOWN_MATCHES)
    with History() as history:
        listed = list(islice(history, most + 1))
        shown = listed[:most]
        for number, played in enumerate(shown, 1):
            match = history.outcome(played.id)
            if match and args.json:
                print_json(_facts(number, played, match))
            elif match:
                _show(f"{number:>{len(str(len(shown)))}}", played, match)
    for sentence in history.flaws:
        print(sentence, file=sys.stderr)
    if history.troubles:
        raise history.troubles[0]
    if args.json:
        return 0
    if len(listed) > most:
        print(_("There are older matches: --all lists them."))
    if shown:
        print(_("“{command} export 1 > match.json” saves one, to verify or replay it.").format(command=command()))
    else:
        print(_("No match has been played on this machine yet."))
    return 0


def title_of(played: "Played") -> str:
    from blondes_client.app.history import SHORT_ID_CHARACTERS

    return f"{clean(played.id[:SHORT_ID_CHARACTERS])}  {_local_time(played.started_at)}  {clean(played.table)}"


def facts_of(played: "Played") -> dict[str, object]:
    return {"match": played.id, "table": played.table, "started_at": played.started_at}


def _show(number: str, played: "Played", match: "Outcome") -> None:
    record = match.record
    rounds = ngettext("{count} round", "{count} rounds", len(record.rounds)).format(count=len(record.rounds))
    if match.set_aside:
        outcome = _("set aside: the others played on")
    elif match.finished:
        outcome = _("won by {name}").format(name=record.podium[0])
    elif match.abandoned:
        outcome = _("given up")
    else:
        outcome = _("continued in another match") if match.continued else _("unfinished")
    margin = " " * len(number)
    print(f"{number}  {title_of(played)} ({rounds}, {outcome})")
    print(f"{margin}  " + ", ".join(f"{name} {record.scores[name]}" for name in record.podium))
    if match.fault:
        print(f"{margin}  " + _("AUDIT FAILED. {fault}").format(fault=match.accusation))


def _facts(number: int, played: "Played", match: "Outcome") -> dict[str, object]:
    record = match.record
    return {
        "number": number,
        **facts_of(played),
        "rounds": len(record.rounds),
        "finished": match.finished,
        "set_aside": match.set_aside,
        "scores": {name: record.scores[name] for name in (*record.podium, *record.scores)},
        "fault": match.fault and match.fault.kind.name.lower(),
    }


def _local_time(seconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
    except (OSError, OverflowError, ValueError):
        return "????-??-?? ??:??"  # It came from another laptop's clock.
