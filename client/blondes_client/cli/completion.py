"""`blondes completion SHELL`."""

import argparse

from blondes_client.locale import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "tcsh"], help=_("the shell"))
    parser.epilog = _('In ~/.bashrc, for instance: eval "$(blondes completion bash)"')


def run(args: argparse.Namespace) -> int:
    import shtab

    from blondes_client.cli.commands import whole_parser

    parser = whole_parser()
    parser.prog = "blondes"
    print(shtab.complete(parser, shell=args.shell))
    return 0
