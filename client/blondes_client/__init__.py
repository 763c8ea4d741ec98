"""Les blondes for programs: the SDK, the terminal and the commands.

Each name below is imported when it is first used, so that a command that needs none of them starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blondes_client.sdk.bot import Bot, RoundEnd
    from blondes_node.rules import Event, Exchange, HouseRules, IllegalMove, Move, Play, Title, TrickWon, View, WentOut
    from blondes_node.strategies.simulation import Simulation

__all__ = [
    "Bot",
    "Event",
    "Exchange",
    "HouseRules",
    "IllegalMove",
    "Move",
    "Play",
    "RoundEnd",
    "Simulation",
    "Title",
    "TrickWon",
    "View",
    "WentOut",
]

_HOMES = {
    "blondes_client.sdk.bot": ("Bot", "RoundEnd"),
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
