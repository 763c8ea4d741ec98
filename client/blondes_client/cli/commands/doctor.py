"""`blondes doctor [TABLE]`."""

import argparse

from blondes_client.cli.frame import INTERRUPTED, print_json, run_async
from blondes_client.cli.options import add_interface
from blondes_client.locale import _

# Longer than a lobby's roll call, since a wrong "nobody is there" would send her looking for the wrong fault.
LISTEN_SECONDS = 2.5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table",
        nargs="?",
        metavar=_("TABLE"),
        help=_("the address or the invite on your friend's screen, to try it too"),
    )
    parser.add_argument("--json", action="store_true", help=_("print the findings as one JSON line"))
    add_interface(parser)


def run(args: argparse.Namespace) -> int:
    return run_async(_doctor(args), interrupted=INTERRUPTED)


async def _doctor(args: argparse.Namespace) -> None:
    from blondes_client.app.network_prompt import prompt_to_explain
    from blondes_client.doctor import report
    from blondes_client.doctor.diagnosis import diagnose
    from blondes_client.doctor.examination import examine
    from blondes_client.home import Preferences
    from blondes_client.home.known_nodes import known_nodes
    from blondes_client.sdk.finder import read_target
    from blondes_node.discovery import Discovery

    target = read_target(args.table) if args.table else None
    if not args.json:
        if prompt := prompt_to_explain(Preferences.load(), args.interfaces):
            report.say(prompt)
        report.say(_("Listening to the network for a few seconds…"))
    async with Discovery(args.interfaces) as discovery:
        facts = await examine(discovery, target, known_nodes(), LISTEN_SECONDS)
    if args.json:
        print_json(report.as_json(facts, diagnose(facts)))
    else:
        report.print_words(facts, diagnose(facts))
