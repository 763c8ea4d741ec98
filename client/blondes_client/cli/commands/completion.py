"""`blondes completion SHELL`."""

import argparse
from pathlib import Path

from blondes_client.locale import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish", "tcsh", "powershell"], help=_("the shell"))
    parser.epilog = _('In ~/.bashrc, for instance: eval "$(blondes completion bash)"')


def run(args: argparse.Namespace) -> int:
    import shtab

    from blondes_client.cli.parser import whole_parser

    parser, commands = whole_parser()
    parser.prog = "blondes"
    for command in commands:
        for argument in command._actions:
            if argument.type is Path or argument.dest == "file":
                vars(argument)["complete"] = shtab.FILE
    print(shtab.complete(parser, shell=args.shell))
    return 0
