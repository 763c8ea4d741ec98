"""`blondes prune`."""

import argparse
import math
import sys
import time
from typing import TYPE_CHECKING

from blondes_client.cli.commands.history import facts_of, title_of
from blondes_client.cli.frame import print_json
from blondes_client.cli.options import FOR_EVER, between
from blondes_client.locale import N_, _, ngettext

if TYPE_CHECKING:
    from blondes_client.app.pruning import Pruning

USUAL_DAYS = 90
_DAY_SECONDS = 24 * 3600


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--older-than",
        type=between(0, FOR_EVER),
        metavar=_("DAYS"),
        help=_("only matches that started more than DAYS ago (default: 90, or any age with --keep)"),
    )
    add("--keep", type=between(0, FOR_EVER), metavar="N", help=_("keep the latest N matches, however old"))
    add("--unfinished", action="store_true", help=_("also unfinished matches in which you no longer have a seat"))
    add("--yes", action="store_true", help=_("remove them for good (default: only list them)"))
    add("--json", action="store_true", help=_("print one JSON object a line"))


def run(args: argparse.Namespace) -> int:
    from blondes_client.app.pruning import prune

    days = USUAL_DAYS if args.older_than is None and args.keep is None else args.older_than
    before = time.time() - days * _DAY_SECONDS if days else math.inf
    pruning = prune(before, args.keep or 0, args.unfinished, for_real=args.yes)
    (_print_json if args.json else _print_words)(pruning, args.yes)
    for sentence in pruning.flaws:
        print(sentence, file=sys.stderr)
    if pruning.troubles:
        raise pruning.troubles[0]
    return 0


def _print_json(pruning: "Pruning", removed: bool) -> None:
    for played in pruning.matches:
        print_json({"event": "match", **facts_of(played), "removed": removed})
    spared = {reason.name.lower(): count for reason, count in pruning.spared.items()}
    totals = {"matches": len(pruning.matches), "removed": removed, "freed_bytes": pruning.freed_bytes, "kept": spared}
    print_json({"event": "total", **totals})


def _print_words(pruning: "Pruning", removed: bool) -> None:
    from blondes_client.app.pruning import Spared

    reasons = {
        Spared.IN_USE: N_("Kept, since a running copy of the game uses them: {count}. Stop it first."),
        Spared.SEATED: N_("Kept, since you can still take your seat back: {count}."),
        Spared.DEDICATED: N_("Kept, since a dedicated table carries on from them: {count}."),
        Spared.EVENING: N_("Kept, since their evening can still be carried on: {count}."),
        Spared.UNFINISHED: N_("Kept, since they are unfinished: {count}. --unfinished removes them too."),
    }
    for played in pruning.matches:
        print(title_of(played))
    for reason, count in pruning.spared.items():
        print(_(reasons[reason]).format(count=count))
    if pruning.matches:
        print(_("Evenings keep their standings and winners. Removed rounds leave the table of all time."))
    if not (count := len(pruning.matches)):
        print(_("There is no match to remove. --older-than and --keep say which are old."))
    elif removed:
        done = ngettext(
            "Removed {count} match, and freed {size} kB.", "Removed {count} matches, and freed {size} kB.", count
        )
        print(done.format(count=count, size=round(pruning.freed_bytes / 1000)))
    else:
        would = ngettext(
            "Nothing was removed. Add --yes to remove {count} match for good.",
            "Nothing was removed. Add --yes to remove these {count} matches for good.",
            count,
        )
        print(would.format(count=count))
