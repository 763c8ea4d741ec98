"""Features: how copies of different ages agree on what a match needs.

A feature is a name for something that changes how a match is folded or judged. 1.0.0 knows none, and a match that
needs none is what 1.0.0 expects: on the wire, on disk and in its record.
"""

from collections.abc import Collection, Iterable

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1.table_pb2 import REASON_MISSING_FEATURE
from blondes_node.rules.house import NEWER_FIELDS, HouseRules
from blondes_node.wire.refusal import Refused

ANY = "*"
"""Listed by a client that only follows `legal`, and judges nothing."""

CHANGING_COMPANY = "changing-company"
"""Needed from the first deal at which a latecomer is dealt in, or a place is dropped."""

KNOWN = [CHANGING_COMPANY, *(rule.replace("_", "-") for rule in NEWER_FIELDS)]
"""Every feature of this version. A new house rule is one by itself; add any other kind here."""


class CannotJudge(Exception):
    """The match needs features that this version lacks. That is no fault in the match."""

    def __init__(self, features: Iterable[str]) -> None:
        self.features = tuple(features)
        super().__init__(self.features)


class TooOld(Refused):
    """The copies of the game that these people run lack a feature. A dedicated host's name is empty."""

    def __init__(self, names: Iterable[str], features: Iterable[str]) -> None:
        self.names = tuple(names)
        who = ", ".join(name or "the host" for name in self.names)
        super().__init__(REASON_MISSING_FEATURE, f"too old for {', '.join(features)}: {who}")


def needed_by(settings: game_pb2.Settings) -> list[str]:
    """What a match needs from its start."""
    return among(settings.house_rules)


def needed_from(entry: journal_pb2.Entry) -> list[str]:
    """What a match needs from that entry on."""
    return [CHANGING_COMPANY] if entry.deal.arrivals or entry.deal.departures else list(entry.opening.features)


def among(house: HouseRules | game_pb2.HouseRules) -> list[str]:
    return [feature for feature in KNOWN if getattr(house, feature.replace("-", "_"), False)]


def lacking(needed: Iterable[str], listed: Collection[str]) -> list[str]:
    return [] if ANY in listed else [feature for feature in needed if feature not in listed]


def must_know(needed: Iterable[str]) -> None:
    """Raises CannotJudge."""
    if unknown := lacking(needed, KNOWN):
        raise CannotJudge(unknown)
