"""The built-in players: a view in, a move out."""

from random import Random

from blondes_node.strategies.flat import Flat
from blondes_node.strategies.simple import Casual, Lowest, Uniform
from blondes_node.strategies.strategy import Strategy

__all__ = ["LEVELS", "NAMES", "SLOW", "Strategy", "UnknownStrategy", "create"]

NAMES = ("random", "lowest", "casual", "flat", "master")

LEVELS = ("lowest", "casual", "master")
"""The house bots that a host chooses from, easiest first."""

SLOW = frozenset({"flat", "master"})
"""Those that take milliseconds to load or to move, and so must think off the node's loop."""


class UnknownStrategy(ValueError):
    """Not one of NAMES. The argument is the name that was given."""


def create(name: str, rng: Random) -> Strategy:
    """A new player. All its luck comes from `rng`."""
    match name:
        case "random":
            return Uniform(rng)
        case "lowest":
            return Lowest()
        case "casual":
            return Casual()
        case "flat":
            return Flat(rng)
        case "master":
            from blondes_node.strategies.master.player import Master

            return Master()
    raise UnknownStrategy(name)
