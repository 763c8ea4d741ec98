"""A moment at somebody's host at which cases may be tried, and the values that their requests can name."""

from dataclasses import dataclass, field
from typing import Any

from google.protobuf.json_format import MessageToDict

from blondes.v1 import table_pb2 as pb
from blondes_client.conformance.tester import Room, Tester
from blondes_client.sdk.listing import Listing
from blondes_node.rules import RANKS, ranks_that_beat


@dataclass
class Occasion:
    moments: tuple[str, ...]
    room: Room
    listing: Listing
    cast: dict[str, Tester]
    """By the parts that host_cases.toml names. Before anybody has joined there is only a `stranger`."""
    values: dict[str, Any] = field(default_factory=dict)
    """In protobuf's JSON form."""


def before_answering(player: Tester, action: pb.Action) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The moments that her decision makes, and such wrong answers as her hand allows."""
    decision, view = player.state.decision, player.state.view
    assert decision
    hand = list(player.state.hand.cards) if player.state.hand else []
    lacking = [rank for rank in RANKS if rank not in hand]
    values: dict[str, Any] = {"$decision": decision.id, "$legal": MessageToDict(action)}
    choices: dict[str, list[Any]]
    if decision.HasField("give_back"):
        count = decision.give_back.count
        moments: tuple[str, ...] = ("tribute",)
        choices = {"$too_many": [hand[: count + 1]], "$not_held": [[rank] * count for rank in lacking]}
    elif not decision.HasField("turn") or not view:
        return (), {}
    elif view.to_beat is None:
        moments = ("turn", "leading")
        choices = {"$not_held": [_play(rank, hand.count(rank) + 1) for rank in hand if hand.count(rank) == 1]}
    else:
        top, count = view.to_beat.rank, view.to_beat.count
        winning = ranks_that_beat(view.to_beat, view.rules, view.moves)
        losing = [rank for rank in hand if rank not in winning and hand.count(rank) >= count]
        moments = ("turn", "answering")
        choices = {
            "$lower": [_play(rank, count) for rank in losing if rank != top],
            "$equal": [_play(top, count)] * (top in losing),
            "$more": [_play(rank, count + 1) for rank in hand if rank in winning and hand.count(rank) > count],
        }
    return moments, values | {name: found[0] for name, found in choices.items() if found}


def after_answering(action: pb.Action) -> tuple[tuple[str, ...], dict[str, Any]]:
    if not action.HasField("play"):
        return (), {}
    return ("answered",), {"$decision": action.decision_id, "$same": MessageToDict(action)}


def filled(template: Any, values: dict[str, Any]) -> Any:
    """Raises KeyError if it names a value that this moment lacks."""
    if isinstance(template, dict):
        return {key: filled(each, values) for key, each in template.items()}
    return values[template] if isinstance(template, str) and template.startswith("$") else template


def _play(rank: int, count: int) -> dict[str, int]:
    return {"rank": rank, "count": count}
