"""Les blondes for programs: the SDK, the terminal and the commands.

Each name below is imported when it is first used, so that a command that needs none of them starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blondes_client.app.run_bot import run_bot
    from blondes_client.bots.bot import Bot, RoundEnd
    from blondes_client.bots.runner import MatchResult
    from blondes_client.sdk.client import Change, Client, Link
    from blondes_client.sdk.finder import AmbiguousTable, Finder, Listing, NoTable
    from blondes_client.sdk.seats import Seats
    from blondes_client.sdk.state import State
    from blondes_node.discovery import Discovery
    from blondes_node.rules import Event, Exchange, HouseRules, IllegalMove, Move, Play, Title, TrickWon, View, WentOut
    from blondes_node.strategies.simulation import Simulation
    from blondes_node.wire.dial import Unreachable
    from blondes_node.wire.refusal import Refused

__all__ = [
    "AmbiguousTable",
    "Bot",
    "Change",
    "Client",
    "Discovery",
    "Event",
    "Exchange",
    "Finder",
    "HouseRules",
    "IllegalMove",
    "Link",
    "Listing",
    "MatchResult",
    "Move",
    "NoTable",
    "Play",
    "Refused",
    "RoundEnd",
    "Seats",
    "Simulation",
    "State",
    "Title",
    "TrickWon",
    "Unreachable",
    "View",
    "WentOut",
    "run_bot",
]

_HOMES = {
    "blondes_client.app.run_bot": ("run_bot",),
    "blondes_client.bots.runner": ("MatchResult",),
    "blondes_client.sdk.client": ("Change", "Client", "Link"),
    "blondes_client.sdk.finder": ("AmbiguousTable", "Finder", "Listing", "NoTable"),
    "blondes_client.sdk.seats": ("Seats",),
    "blondes_client.sdk.state": ("State",),
    "blondes_node.discovery": ("Discovery",),
    "blondes_node.wire.dial": ("Unreachable",),
    "blondes_node.wire.refusal": ("Refused",),
    "blondes_client.bots.bot": ("Bot", "RoundEnd"),
    "blondes_node.rules": (
        "Event",
        "Exchange",
        "HouseRules",
        "IllegalMove",
        "Move",
        "Play",
        "Title",
        "TrickWon",
        "View",
        "WentOut",
    ),
    "blondes_node.strategies.simulation": ("Simulation",),
}

if not TYPE_CHECKING:  # Or a misspelt name would pass for an object.

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(module), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
