"""The product's limits and time-outs, drawn afresh for each seed so that a short match reaches them."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from blondes_node.replication import keeper, leader, log, replica, timing
from blondes_node.table import stream

# Each has its own copy of the constants that it imports.
MODULES = (keeper, leader, log, replica, timing, stream)


def draw_limits(rng, keepers):
    """By the constant's name. A quarter of the seeds keep the product's own values."""
    others = {
        "ENTRIES_A_MESSAGE": (1, 1, 1, 1, 2, 3, 8),
        # A candidate's ballots all wait for one write, so with fewer some keeper would never be asked.
        "_MAX_WAITING": (max(1, keepers - 1), keepers + 2),
        "MAX_QUEUED_MESSAGES": (1, 2, 8),
        "STUCK_SECONDS": (1.0,),
        "HEARTBEAT_SECONDS": (0.15, 0.5),
        # Longer than any heartbeat and its tick, or no host would last.
        "TIMEOUT_SECONDS": (0.8, 1.0, 2.0),
        "SPREAD_SECONDS": (0.1, 0.8),
        "GRACE_SECONDS": (0.2, 1.5),
        "HEIR_SECONDS": (0.1, 1.0),
        "FAREWELL_SECONDS": (2.0, 8.0),
    }
    shipped = {name: getattr(_homes(name)[0], name) for name in others}
    if rng.random() < 0.25:
        return shipped
    return {name: rng.choice((shipped[name], *values)) for name, values in others.items()}


@contextmanager
def limited(limits):
    with ExitStack() as stack:
        for name, value in limits.items():
            for module in _homes(name):
                stack.enter_context(patch.object(module, name, value))
        yield


def _homes(name):
    if not (homes := [module for module in MODULES if hasattr(module, name)]):
        raise LookupError(f"the product has no {name}")
    return homes
