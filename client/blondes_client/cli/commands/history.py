"""`blondes history`."""

import argparse
from datetime import datetime
from typing import TYPE_CHECKING

from blondes_client.cli.frame import print_json
from blondes_client.locale import _, ngettext
from blondes_client.locale.command import command
from blondes_node.wire.text import clean

if TYPE_CHECKING:
    from blondes_client.app.history import Played

# At two lines each, they fit a terminal of 24.
SHOWN_MATCHES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=_("list every match, not just the latest ones"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON line for every match"))


def run(args: argparse.Namespace) -> int:
    from blondes_client.app.history import History

    history = History()
    shown = history.matches if args.all or args.json else history.matches[:SHOWN_MATCHES]
    for number, past in enumerate(shown, 1):
        if args.json:
            print_json(_facts(number, past))
        else:
            _show(f"{number:>{len(str(len(shown)))}}", past)
    if history.troubles:
        raise history.troubles[0]
    if args.json:
        return 0
    if older := len(history.matches) - len(shown):
        more = ngettext("And {count} older match: add --all.", "And {count} older matches: add --all.", older)
        print(more.format(count=older))
    if shown:
        print(_("“{command} export 1 > match.json” saves one, to verify or replay it.").format(command=command()))
    else:
        print(_("No match has been played on this machine yet."))
    return 0


def _show(number: str, past: "Played") -> None:
    from blondes_node.storage.history import SHORT_ID_CHARACTERS

    match = past.outcome()
    record = match.record
    rounds = ngettext("{count} round", "{count} rounds", len(record.rounds)).format(count=len(record.rounds))
    if match.finished:
        outcome = _("won by {name}").format(name=record.podium[0])
    elif match.abandoned:
        outcome = _("given up")
    else:
        outcome = _("continued in another match") if past.continued else _("unfinished")
    margin = " " * len(number)
    when, table = _local_time(past.started_at), clean(past.table)
    print(f"{number}  {clean(past.id[:SHORT_ID_CHARACTERS])}  {when}  {table} ({rounds}, {outcome})")
    print(f"{margin}  " + ", ".join(f"{name} {record.scores[name]}" for name in record.podium))
    if match.fault:
        print(f"{margin}  " + _("AUDIT FAILED. {fault}").format(fault=match.accusation))


def _facts(number: int, past: "Played") -> dict[str, object]:
    match = past.outcome()
    record = match.record
    return {
        "number": number,
        "match": past.id,
        "table": past.table,
        "started_at": past.started_at,
        "rounds": len(record.rounds),
        "finished": match.finished,
        "scores": {name: record.scores[name] for name in record.podium},
        "fault": match.fault and match.fault.kind.name.lower(),
    }


def _local_time(seconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
    except (OSError, OverflowError, ValueError):
        return "????-??-?? ??:??"  # It came from another laptop's clock.
