"""The list of commands, and the parsing of a command line. Only the chosen command's module is imported."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from types import ModuleType

from blondes_client import locale
from blondes_client.locale import LANGUAGES, N_, _
from blondes_client.locale.command import command

COMMANDS = {
    "party": N_("show a QR code, and seat whoever scans it"),
    "host": N_("open a table and sit at it"),
    "join": N_("sit at a table, or take your seat back"),
    "watch": N_("follow a table without playing"),
    "tables": N_("list the tables in sight"),
    "rules": N_("print the rules"),
    "share": N_("let friends play with nothing installed"),
    "kit": N_("gather the game for a party with no internet"),
    "doctor": N_("find out why you cannot see your friends"),
    "history": N_("list past matches and evenings, and the champions"),
    "export": N_("print the record of a match"),
    "verify": N_("audit a record"),
    "replay": N_("step through a record on screen"),
    "prune": N_("remove old matches from this machine"),
    "bot": N_("seat a program at a table"),
    "arena": N_("measure one strategy against another"),
    "conformance": N_("test another client or host against the protocol"),
    "proto": N_("write out the protocol's .proto files"),
    "completion": N_("print a completion script for your shell"),
}
LOBBY = "lobby"

# The messages of argparse itself that a player can meet.
_ARGPARSE_MESSAGES = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("%(heading)s:"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("one of the arguments %s is required"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("expected one argument"),
    N_("expected at most one argument"),
    N_("expected at least one argument"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


def take_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """Takes `--lang` out wherever it stands, since help and usage errors already need the language."""
    code, rest = None, list(arguments)
    index = 0
    while index < len(rest) and rest[index] != "--":
        flag, joined, value = rest[index].partition("=")
        if not joined and index + 1 < len(rest):
            value = rest[index + 1]
        if flag == "--lang" and value.lower() in LANGUAGES:
            code = value.lower()
            del rest[index : index + (1 if joined else 2)]
        else:
            index += 1
    return code, rest


def parse(arguments: Sequence[str]) -> tuple[Callable[[argparse.Namespace], int], argparse.Namespace]:
    """Exits with status 2 on wrong usage."""
    # argparse looks its messages up through these two names, and has no other hook.
    vars(argparse).update(_=locale._, ngettext=locale.ngettext)
    name, rest = _split(arguments)
    if name is None:
        parser = _main_parser()
        _add_commands(parser)
    elif name in COMMANDS:
        summary = _(COMMANDS[name])
        parser = argparse.ArgumentParser(
            prog=f"{command()} {name}".replace("%", "%%"),
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,
        )
        _configure(parser, name)
    else:
        parser = argparse.ArgumentParser(prog=command())
        parser.exit(2, _unknown(name) + "\n")
    args = parser.parse_args(rest)
    return _load(name or LOBBY).run, args


def whole_parser() -> tuple[argparse.ArgumentParser, list[argparse.ArgumentParser]]:
    """The main parser and every command's, with all their options, for shell completion."""
    parser = _main_parser()
    commands = _add_commands(parser)
    for name, subparser in commands.items():
        _configure(subparser, name)
    return parser, list(commands.values())


def _split(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The command's name and its arguments. Options may stand before it: `--interface 10.0.0.2 tables`."""
    for index, word in enumerate(arguments):
        before = arguments[index - 1] if index else ""
        is_value = before == "--name" or (word not in COMMANDS and before.startswith("--") and "=" not in before)
        if not word.startswith("-") and not is_value:
            rest = [*arguments[:index], *arguments[index + 1 :]]
            return _split([*rest, "--help"]) if word == "help" else (word, rest)
    return None, list(arguments)


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(name.lower(), COMMANDS, n=1):
        return _("There is no command {name!r}: did you mean “{command} {close}”?").format(
            name=name, command=command(), close=close[0]
        )
    return _("There is no command {name!r}: “{command} --help” lists them.").format(name=name, command=command())


def _load(name: str) -> ModuleType:
    return import_module(f"blondes_client.cli.commands.{name}")


def _configure(parser: argparse.ArgumentParser, name: str) -> None:
    parser.set_defaults(wrong_usage=parser.error)
    _load(name).configure(parser)
    parser.add_argument("--lang", choices=list(LANGUAGES), help=_("the language (default: yours)"))


def _main_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=command().replace("%", "%%"),
        description=_("Les blondes, a card game for friends on one network. With no command, it opens the lobby."),
        epilog=_("“{command} COMMAND --help” describes one command.").format(command=command()),
        formatter_class=partial(argparse.HelpFormatter, max_help_position=26),
        allow_abbrev=False,
    )
    _configure(parser, LOBBY)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help=_("print the version and exit"))
    return parser


def _add_commands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    commands = parser.add_subparsers(title=_("commands"), metavar=_("[COMMAND]"))
    return {name: commands.add_parser(name, help=_(summary)) for name, summary in COMMANDS.items()}


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *ignored: object, **also_ignored: object) -> None:
        from importlib.metadata import version

        print("blondes", version("les-blondes"))
        parser.exit()
