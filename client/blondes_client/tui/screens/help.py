"""The ? key: the game in short, its keys, then all its rules."""

from blondes_client.locale import rulebook
from blondes_client.locale.formality import _
from blondes_client.tui.screens.dialogs import Page
from blondes_client.tui.shell import Shell
from blondes_client.tui.text import Span

_KEY_COLUMNS = 14


async def show_help(shell: Shell) -> None:
    await shell.show(Page(shell, _("Keys and rules"), _paragraphs))


def _paragraphs() -> list[Span]:
    keys = (
        (_("Enter"), _("takes what is preselected, on every screen")),
        (_("Space"), _("passes; in the tribute, picks a card")),
        ("← →  ↑ ↓", _("choose a play; lay more or fewer cards")),
        ("1 … 9, 0", _("choose a rank (0 is 10); again for one more card")),
        (_("Mouse"), _("a click picks cards, and another plays them")),
        ("h   f", _("a hint; play for me, while I go to the fridge")),
        ("t   n", _("talk; nudge a slow player")),
        ("s   i", _("the scores; invite friends with the QR code")),
        ("p   e", _("a break; at a party, all the tables and the standings")),
        ("a   w", _("ask for a seat; at a party, sit a match out")),
        ("y   g", _("for the owner: let a spectator in; give her somebody's seat")),
        ("b   k", _("for the owner: drop a place; lock, mute or remove")),
        ("m   q", _("the menu, with everything else; quit")),
    )
    lines: list[Span] = [(rulebook.summary(), "bold"), ("", ""), (_("Keys"), "gold bold")]
    lines += [(f"{key:<{_KEY_COLUMNS}}{meaning}", "") for key, meaning in keys]
    for heading, rules in rulebook.sections().items():
        lines += [("", ""), (heading, "gold bold"), (" ".join(rule.text for rule in rules), "")]
    return lines
