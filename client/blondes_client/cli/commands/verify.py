"""`blondes verify FILE`."""

import argparse
import sys
from pathlib import Path

from blondes_client.locale import _, ngettext
from blondes_client.locale.failure import Failure


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar=_("FILE"), help=_("a record written by export, or - for standard input"))
    parser.add_argument(
        "--require-proofs", action="store_true", help=_("fail on a record with no proofs, such as the arena's")
    )


def run(args: argparse.Namespace) -> int:
    from blondes_client.locale.faults import word_bad_record
    from blondes_node.match.record import verify
    from blondes_node.match.record_file import MAX_RECORD_BYTES, BadRecord, load_record, read_record

    piped = args.file == "-"
    try:
        record = read_record(sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)) if piped else load_record(Path(args.file))
        verify(record, args.require_proofs)
    except BadRecord as error:
        raise Failure(word_bad_record(error, _("Standard input") if piped else args.file)) from error

    rounds = len(record.rounds)
    if not rounds:
        print(_("This record has no finished round, so there is nothing to check."))
        return 0
    found = ngettext("No fault found in {count} round.", "No fault found in {count} rounds.", rounds)
    print(found.format(count=rounds))
    if record.sealed:
        print(_("Checked: the promises, the draw, the deals, the tributes, every move and the scores."))
    else:
        print(_("Checked: the decks, the tributes, every move and the scores."))
        print(_("NOT checked: that these are the cards that were dealt, since the record has no proofs."))
        if not record.arena:
            print(_("A match played at a table always has them: if this is one, somebody took them out."))
    if record.house.names():
        print(_("Judged under these house rules: {rules}.").format(rules=", ".join(record.house.names())))
    if record.heading and not record.heading.finished:
        print(_("The match was not played to its end."))
    return 0
