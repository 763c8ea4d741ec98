"""`blondes replay [FILE]`."""

import argparse
import re
from pathlib import Path

from blondes_client.cli.frame import run_async
from blondes_client.cli.options import add_display
from blondes_client.locale import _
from blondes_client.locale.failure import Failure


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar=_("FILE"), help=_("a record, or a match as history lists it (default: the latest)")
    )
    add_display(parser)


def run(args: argparse.Namespace) -> int:
    from blondes_client.cli.commands.export import find_match
    from blondes_client.home import Preferences
    from blondes_client.locale.faults import word_bad_record
    from blondes_node.match.record import verify
    from blondes_node.match.record_file import BadRecord, load_record

    try:
        past = args.file is None or (re.fullmatch("[0-9a-fA-F]+", args.file) and not Path(args.file).exists())
        record = find_match(args.file).record if past else load_record(Path(args.file))
        verify(record)
    except BadRecord as error:
        raise Failure(word_bad_record(error, args.file)) from error
    if not record.rounds:
        raise Failure(_("This record has no finished round, so there is nothing to replay."))

    from blondes_client.tui.run import run_here
    from blondes_client.tui.screens.replay import Replay

    screens = run_here(
        lambda shell: shell.show(Replay(shell, record)), Preferences.load(), plain=args.plain, ascii=args.ascii
    )
    return run_async(screens)
