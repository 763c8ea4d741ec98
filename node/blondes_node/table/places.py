"""The actions that give and take places. Each returns the entry that it needs, if any, or raises Refused."""

from typing import TYPE_CHECKING

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node import rules, strategies
from blondes_node.match.features import CHANGING_COMPANY, TooOld
from blondes_node.table import company
from blondes_node.table.checks import in_match, in_waiting_room, must_own, named
from blondes_node.table.dealer import STAND_IN_STRATEGY, Entry, gift_of_place, vacancy
from blondes_node.table.roster import AWAY_SECONDS, Viewer
from blondes_node.wire.refusal import Refused

if TYPE_CHECKING:
    from blondes_node.table.table import Table


def ask_seat(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    if not viewer.spectator:
        return None
    before = viewer.wants_seat, viewer.admitted, viewer.claims
    if claims := action.ask_seat.player_id:
        place = named(table, claims, lambda each: not each.spectator and not each.connected)
        if table.policy.takes_her_word(table.roster, place):
            return _give(table, place, viewer, claimed=True)
    elif seat(table, viewer):
        return None
    viewer.wants_seat, viewer.claims = True, claims
    viewer.admitted = not claims and (viewer.admitted or table.policy.admits_latecomers)
    if before != (True, viewer.admitted, claims):
        table.announce()
    return None


def sit_out(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    if viewer.spectator:
        viewer.forget_wishes()
        table.announce()
        return
    in_waiting_room(table)
    if table.policy.closes_when_empty and table.roster.humans == [viewer]:
        raise Refused(pb.REASON_TOO_FEW_PLAYERS, "the table would close with no player")
    table.roster.unseat(viewer)
    table.announce(left(viewer))


def admit(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    must_own(table, viewer)
    spectator = named(table, action.admit.spectator_id, lambda each: each.spectator and each.wants_seat)
    if not seat(table, spectator):
        spectator.admitted, spectator.claims = True, ""
        table.announce()


def drop(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    must_own(table, viewer)
    match, roster = in_match(table).match, table.roster
    place = named(table, action.drop.player_id, lambda each: each.house_bot)
    if not company.has_another_round(match):
        raise Refused(pb.REASON_WRONG_PHASE, "this round is the last")
    if names := company.too_old(match, roster):
        raise TooOld(names, [CHANGING_COMPANY])
    arrivals, departures = company.regrouping(match, roster, table.policy)
    if len(roster.players) + len(arrivals) - len({*departures, place}) < rules.MIN_PLAYERS:
        raise Refused(pb.REASON_TOO_FEW_PLAYERS)
    place.dropping = True
    table.announce()


def add_bot(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    must_own(table, viewer)
    strategy = action.add_bot.strategy or STAND_IN_STRATEGY
    if strategy not in strategies.NAMES:
        raise Refused(pb.REASON_MALFORMED, f"the strategies are {', '.join(strategies.NAMES)}")
    in_waiting_room(table)
    if not table.free_seats:
        raise Refused(pb.REASON_TABLE_FULL)
    table.announce(joined(table.roster.admit_bot(strategy)))


def remove(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    must_own(table, viewer)
    gone = named(table, action.remove.id, lambda each: each is not viewer and not (table.dealer and each.house_bot))
    _must_spare_owner(table, gone, viewer)
    if action.remove.bar and not gone.house_bot:
        table.bar(gone)
    return show_out(table, gone, removed=True)


def give_seat(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    must_own(table, viewer)
    spectator = named(table, action.give_seat.spectator_id, lambda each: each.spectator)
    place = named(table, action.give_seat.player_id, lambda each: not each.spectator and not each.stream)
    if place is viewer:
        raise Refused(pb.REASON_NO_SUCH_PLAYER, "the owner is not absent")
    _must_spare_owner(table, place, viewer)
    return _give(table, place, spectator, claimed=spectator.claims == place.id)


def seat(table: "Table", spectator: Viewer) -> bool:
    """Whether there was a seat for her in the waiting room."""
    if not make_room(table):
        return False
    table.roster.seat(spectator)
    table.announce(joined(spectator))
    return True


def make_room(table: "Table") -> bool:
    """Whether a seat is free, once a house bot has given way if need be."""
    if not table.free_seats and table.bot_seats:
        show_out(table, [each for each in table.roster.players if each.house_bot][-1], removed=False)
    return bool(table.free_seats)


def show_out(table: "Table", viewer: Viewer, *, removed: bool) -> Entry | None:
    if table.dealer and not viewer.spectator:
        return vacancy(viewer, removed=removed)
    if removed and viewer.token_hash and table.replica:
        table.replica.removals.add(viewer.token_hash, table.env.now())
    table.roster.dismiss(viewer, removed=removed)
    table.announce(*([] if viewer.spectator else [left(viewer)]))
    return None


def joined(player: Viewer) -> game_pb2.Event:
    return game_pb2.Event(player_joined=game_pb2.PlayerJoined(player_id=player.id, name=player.name))


def left(player: Viewer) -> game_pb2.Event:
    return game_pb2.Event(player_left=game_pb2.PlayerLeft(player_id=player.id, name=player.name))


def _give(table: "Table", place: Viewer, spectator: Viewer, *, claimed: bool) -> Entry | None:
    if not table.dealer:
        in_waiting_room(table)
        show_out(table, place, removed=True)
        if claimed:
            spectator.name, spectator.person = place.name, place.person
            table.roster.make_owner(spectator.id if table.roster.owner_id == place.id else "")
        table.roster.seat(spectator)
        table.announce(joined(spectator))
    elif place.house_bot and table.dealer.match.in_round:
        for each in table.roster.spectators:
            each.promised = "" if each.promised == place.id else each.promised
        spectator.promised, place.dropping = place.id, False
        table.announce()
    else:
        return gift_of_place(place, spectator)
    return None


def _must_spare_owner(table: "Table", viewer: Viewer, asker: Viewer) -> None:
    """Whoever acts for her during a moment's disconnection must not take the table from her."""
    if table.policy.organises(viewer):
        raise Refused(pb.REASON_NOT_OWNER, "this is the organiser's party")
    if viewer.id == table.roster.owner_id and viewer.away_for < AWAY_SECONDS and not table.policy.steers(asker):
        raise Refused(pb.REASON_NOT_OWNER, "the owner has only just dropped")
