"""Features: how copies of different ages agree on what a match needs.

A feature is a name for something that changes how a match is folded or judged. 1.0.0 knows none, and a match that
needs none is what 1.0.0 expects: on the wire, on disk and in its record.
"""

from collections.abc import Collection, Iterable

from blondes.v1 import game_pb2
from blondes.v1.table_pb2 import REASON_MISSING_FEATURE
from blondes_node.rules.house import NEWER_FIELDS, HouseRules
from blondes_node.wire.refusal import Refused

ANY = "*"
"""Listed by a client that only follows `legal`, and judges nothing."""

KNOWN = [rule.replace("_", "-") for rule in NEWER_FIELDS]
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
    """The one place that says what a match needs. That is fixed as it starts, so a setting turns each feature on."""
    return among(settings.house_rules)


def among(house: HouseRules | game_pb2.HouseRules) -> list[str]:
    return [feature for feature in KNOWN if getattr(house, feature.replace("-", "_"), False)]


def lacking(needed: Iterable[str], listed: Collection[str]) -> list[str]:
    return [] if ANY in listed else [feature for feature in needed if feature not in listed]


def must_know(needed: Iterable[str]) -> None:
    """Raises CannotJudge."""
    if unknown := lacking(needed, KNOWN):
        raise CannotJudge(unknown)
