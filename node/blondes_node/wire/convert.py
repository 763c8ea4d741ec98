"""The rules' values to and from protobuf."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache

from blondes.v1 import game_pb2 as pb
from blondes_node import rules
from blondes_node.rules.cards import PLAYS

_PLAYS = {(play.rank, play.count): play for plays in PLAYS.values() for play in plays}
_PLAY_MESSAGES = {play: pb.Play(rank=play.rank, count=play.count) for play in _PLAYS.values()}


def play_from(message: pb.Play) -> rules.Play:
    """Raises MalformedPlay."""
    return _PLAYS.get((message.rank, message.count)) or rules.Play(message.rank, message.count)


def play_message(play: rules.Play) -> pb.Play:
    """Shared between callers: copy it, never change it."""
    return _PLAY_MESSAGES[play]


def move_from(message: pb.Move) -> rules.Move:
    return rules.Move(message.seat, play_from(message.play) if message.HasField("play") else None)


@lru_cache(maxsize=2048)
def move_message(move: rules.Move, actor: pb.Actor.ValueType = pb.ACTOR_PLAYER) -> pb.Move:
    """Shared between callers, like a play's."""
    return pb.Move(seat=move.seat, play=play_message(move.play) if move.play else None, actor=actor)


def event_message(event: rules.Event, actor: pb.Actor.ValueType = pb.ACTOR_PLAYER) -> pb.Event:
    if isinstance(event, rules.Move):
        return pb.Event(moved=move_message(event, actor))
    if isinstance(event, rules.WentOut):
        return pb.Event(went_out=pb.WentOut(seat=event.seat, place=event.place))
    return pb.Event(trick_won=pb.TrickWon(seat=event.seat, play=play_message(event.play)))


def exchange_from(message: pb.Exchange) -> rules.Exchange:
    return rules.Exchange(
        message.payer, message.receiver, message.count, message.done, tuple(message.paid), tuple(message.returned)
    )


def exchange_message(exchange: rules.Exchange) -> pb.Exchange:
    payer, receiver, size, done, paid, returned = exchange
    return pb.Exchange(payer=payer, receiver=receiver, count=size, done=done, paid=paid, returned=returned)


def house_rules_from(message: pb.HouseRules) -> rules.HouseRules:
    """Raises BadHouseRule."""
    return rules.HouseRules(**{field.name: value for field, value in message.ListFields()})


def house_rules_message(house: rules.HouseRules) -> pb.HouseRules:
    """The message's fields have the names of the rules' own."""
    return pb.HouseRules(**asdict(house))


def result_message(
    round: rules.Round,
    player_ids: Sequence[str],
    dealt: Sequence[rules.Cards],
    aside: rules.Cards,
    moves: Sequence[pb.Move] | None = None,
) -> pb.RoundResult:
    """A round that is over, without its proofs. `moves` are the round's own, saying who chose each."""
    return pb.RoundResult(
        number=round.number,
        player_ids=player_ids,
        dealt=[pb.Cards(cards=hand) for hand in dealt],
        aside=aside,
        exchanges=map(exchange_message, round.exchanges),
        moves=map(move_message, round.moves) if moves is None else moves,
        finish=round.finish,
        points=rules.points(round.finish),
    )
