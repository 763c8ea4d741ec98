"""`blondes doctor [TABLE]`."""

import argparse
import shutil
import textwrap
from typing import TYPE_CHECKING

from blondes_client.cli.frame import INTERRUPTED, print_json, run_async
from blondes_client.cli.options import add_interface
from blondes_client.locale import _

if TYPE_CHECKING:
    from blondes_client.doctor.diagnosis import Diagnosis
    from blondes_client.doctor.examination import Facts

# Longer than a lobby's roll call, since a wrong "nobody is there" would send her looking for the wrong fault.
LISTEN_SECONDS = 2.5
# Longer lines are hard to read, however wide the window.
MAX_LINE_CHARACTERS = 100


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
    from blondes_client.doctor.diagnosis import diagnose
    from blondes_client.doctor.examination import examine
    from blondes_client.home import Preferences
    from blondes_client.home.known_nodes import known_nodes
    from blondes_client.sdk.finder import read_target
    from blondes_node.discovery import Discovery

    target = read_target(args.table) if args.table else None
    if not args.json:
        if prompt := prompt_to_explain(Preferences.load(), args.interfaces):
            _say(prompt)
        _say(_("Listening to the network for a few seconds…"))
    async with Discovery(args.interfaces) as discovery:
        facts = await examine(discovery, target, known_nodes(), LISTEN_SECONDS)
    (_print_json if args.json else _print_words)(facts, diagnose(facts))


def _print_words(facts: "Facts", findings: "list[Diagnosis]") -> None:
    from blondes_client.doctor.report import call_line, interface_line, verdict

    print("\n" + _("This computer, with version {version}:").format(version=facts.version))
    for line in [interface_line(interface, facts) for interface in facts.interfaces] or [_("no interface is up")]:
        _say(line, "  ")
    print("\n" + _("Games:"))
    for line in [call_line(call) for call in facts.calls] or [_("none in sight")]:
        _say(line, "  ")
    advised: set[str] = set()
    for finding in findings:
        cause, remedies = verdict(finding, facts)
        print()
        _say(cause)
        for remedy in remedies:
            if remedy not in advised:
                _say(remedy, "  - ")
        advised.update(remedies)
    if not findings:
        print()
        _say(_("All is well from here. If a friend cannot see you, run the doctor on her computer."))


def _print_json(facts: "Facts", findings: "list[Diagnosis]") -> None:
    from blondes_client.doctor.report import verdict

    print_json(
        {
            "version": facts.version,
            "causes": [finding.cause for finding in findings],
            "explanations": [verdict(finding, facts)[0] for finding in findings],
            "interfaces": [
                {"name": interface.name, "address": str(interface.address), "lan": interface in facts.lans}
                | ({"multicast": vars(facts.echoes[interface])} if interface in facts.echoes else {})
                for interface in facts.interfaces
            ],
            "nodes": [
                {"name": call.name, "address": call.address, "seen": call.seen, "answers": call.reply is not None}
                for call in facts.calls
            ],
        }
    )


def _say(text: str, lead: str = "") -> None:
    width = min(max(shutil.get_terminal_size().columns - 1, 20), MAX_LINE_CHARACTERS)
    hanging = " " * 4 if lead else ""
    lines = textwrap.fill(
        text, width, initial_indent=lead, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
    print(lines, flush=True)
