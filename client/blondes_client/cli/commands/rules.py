"""`blondes rules`."""

import argparse
import shutil

# Longer lines are hard to read, and shorter ones hold hardly a word.
MIN_COLUMNS, MAX_COLUMNS = 20, 100


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: argparse.Namespace) -> int:
    from blondes_client.locale.rulebook import rulebook

    width = max(MIN_COLUMNS, min(MAX_COLUMNS, shutil.get_terminal_size().columns - 1))
    # Capitals stand out everywhere: in a pipe, under NO_COLOR, and on a console that knows no escape codes.
    for heading, line in rulebook(width):
        print(line.upper() if heading else line)
    return 0
