"""What each kind of action does to a table. Each returns the entry that it needs, if any, or raises Refused."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node import rules, strategies
from blondes_node.table import settings
from blondes_node.table.dealer import STAND_IN_STRATEGY, Dealer, Entry, choice_in, gift_of_place, vacancy, was_answered
from blondes_node.table.phase import Waiting
from blondes_node.table.roster import AWAY_SECONDS, Viewer
from blondes_node.table.ticket import new_ticket
from blondes_node.wire.refusal import Refused
from blondes_node.wire.text import MAX_CHAT_CHARACTERS, clean, same_key

if TYPE_CHECKING:
    from blondes_node.table.table import Table

Handler = Callable[["Table", Viewer, pb.Action], Entry | None]


def answer(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    _must_play(viewer)
    if table.replica and was_answered(table.replica.match, viewer, action):
        return None
    if not table.dealer:
        choice_in(action)
        raise Refused(pb.REASON_NOT_YOUR_TURN, "no match is under way")
    return table.dealer.answer(viewer, action)


def rematch(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    # In a match it is a late or repeated wish that has come true.
    if not table.dealer and not viewer.ready:
        viewer.ready = True
        if not viewer.spectator:
            table.roster.asked_for = table.roster.asked_for or 0.0
        table.announce()


def chat(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    text = clean(action.chat.text) if len(action.chat.text) <= MAX_CHAT_CHARACTERS else ""
    if not text:
        raise Refused(pb.REASON_MALFORMED, f"a chat line has from 1 to {MAX_CHAT_CHARACTERS} characters")
    # By name, since leaving and joining again gives her a new id.
    table.rates.speech.spend(same_key(viewer.name), table.env.now())
    said = game_pb2.Said(speaker_id=viewer.id, name=viewer.name, text=text)
    table.announce(game_pb2.Event(said=said), with_table=False)


def nudge(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    slow = [player_id for player_id in table.awaited() if player_id != viewer.id]
    if not slow:
        raise Refused(pb.REASON_WRONG_PHASE, "nobody else is waited for")
    table.rates.nudges.spend(same_key(viewer.name), table.env.now())
    table.announce(game_pb2.Event(nudged=game_pb2.Nudged(name=viewer.name, player_ids=slow)), with_table=False)


def stand_in(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    player = viewer
    if action.stand_in.player_id in ("", viewer.id):
        _must_play(viewer)
    else:
        _must_own(table, viewer)
        player = _named(table, action.stand_in.player_id, lambda each: not each.spectator and not each.house_bot)
    _in_match(table)
    if player.stand_in != action.stand_in.active:
        player.stand_in = action.stand_in.active
        table.announce()


def ask_seat(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    if not viewer.spectator:
        return None
    if claims := action.ask_seat.player_id:
        place = _named(table, claims, lambda each: not each.spectator and not each.connected)
        # The only player at a party with no organiser has nobody to vouch for her.
        if table.policy.party and not table.policy.organiser and table.roster.humans == [place] and place.sleeps:
            return _give(table, place, viewer, claimed=True)
    if table.free_seats and not claims:
        _seat(table, viewer)
    elif (viewer.wants_seat, viewer.claims) != (True, claims):
        viewer.wants_seat, viewer.claims = True, claims
        table.announce()
    return None


def sit_out(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    if not viewer.spectator:
        _in_waiting_room(table)
        if table.policy.closes_when_empty and table.roster.humans == [viewer]:
            raise Refused(pb.REASON_TOO_FEW_PLAYERS, "the table would close with no player")
        table.roster.unseat(viewer)
        table.announce(left(viewer))


def renew_ticket(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    _must_own(table, viewer)
    table.rates.renewals.spend(table.id, table.env.now())
    ticket = new_ticket(table.env.random_bytes)
    if table.dealer:
        return Entry(new_ticket=journal_pb2.NewTicket(ticket=ticket))
    _in_waiting_room(table)
    table.use_ticket(ticket)
    table.announce()
    return None


def start(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    _must_own(table, viewer)
    if table.dealer:
        return
    if len(table.roster.players) < rules.MIN_PLAYERS or not table.roster.humans:
        raise Refused(pb.REASON_TOO_FEW_PLAYERS)
    if not isinstance(table.phase, Waiting):
        raise Refused(pb.REASON_WRONG_PHASE, "this node is not to host the next match")
    table.start()


def configure(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    _must_own(table, viewer)
    _in_waiting_room(table)
    chosen = settings.changed(table.plan.settings, action.configure.settings)
    if chosen.seats < len(table.roster.players):
        raise Refused(pb.REASON_TABLE_FULL, "more players than that are seated")
    table.configure(chosen)


def add_bot(table: "Table", viewer: Viewer, action: pb.Action) -> None:
    _must_own(table, viewer)
    strategy = action.add_bot.strategy or STAND_IN_STRATEGY
    if strategy not in strategies.NAMES:
        raise Refused(pb.REASON_MALFORMED, f"the strategies are {', '.join(strategies.NAMES)}")
    _in_waiting_room(table)
    if not table.free_seats:
        raise Refused(pb.REASON_TABLE_FULL)
    table.announce(joined(table.roster.admit_bot(strategy)))


def remove(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    _must_own(table, viewer)
    gone = _named(table, action.remove.id, lambda each: each is not viewer and not (table.dealer and each.house_bot))
    _must_spare_owner(table, gone, viewer)
    return show_out(table, gone, removed=True)


def pause(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    _must_own(table, viewer)
    dealer, paused = _in_match(table), action.pause.paused
    if dealer.match.paused == paused:
        return None
    if paused:
        table.rates.pauses.spend(table.id, table.env.now())
    return Entry(pause=journal_pb2.Break(paused=paused, player_id=viewer.id if paused else ""))


def give_seat(table: "Table", viewer: Viewer, action: pb.Action) -> Entry | None:
    _must_own(table, viewer)
    spectator = _named(table, action.give_seat.spectator_id, lambda each: each.spectator)
    place = _named(table, action.give_seat.player_id, lambda each: not each.spectator and not each.stream)
    if place is viewer:
        raise Refused(pb.REASON_NO_SUCH_PLAYER, "the owner is not absent")
    _must_spare_owner(table, place, viewer)
    return _give(table, place, spectator, claimed=spectator.claims == place.id)


def _give(table: "Table", place: Viewer, spectator: Viewer, *, claimed: bool) -> Entry | None:
    if not table.dealer:
        show_out(table, place, removed=True)
        if claimed:
            spectator.name = place.name
            table.roster.make_owner(spectator.id if table.roster.owner_id == place.id else "")
        _seat(table, spectator)
    elif place.house_bot and table.dealer.match.in_round:
        for each in table.roster.spectators:
            each.promised = "" if each.promised == place.id else each.promised
        spectator.promised = place.id
        table.announce()
    else:
        return gift_of_place(place, spectator)
    return None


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


ANSWERS = ("play", "pass_turn", "give_back", "call_round")
AT_ONCE: dict[str, Handler] = {"chat": chat, "nudge": nudge, "stand_in": stand_in}
"""These need no entry, so they work at a stalled table too."""
IN_TURN: dict[str, Handler] = {
    **dict.fromkeys(ANSWERS, answer),
    "rematch": rematch,
    "ask_seat": ask_seat,
    "sit_out": sit_out,
    "renew_ticket": renew_ticket,
    "start": start,
    "configure": configure,
    "add_bot": add_bot,
    "remove": remove,
    "pause": pause,
    "give_seat": give_seat,
}
"""These wait until the entry in flight is final."""


def _seat(table: "Table", spectator: Viewer) -> None:
    table.roster.seat(spectator)
    table.announce(joined(spectator))


def _must_play(viewer: Viewer) -> None:
    if viewer.spectator:
        raise Refused(pb.REASON_NOT_A_PLAYER)


def _must_own(table: "Table", viewer: Viewer) -> None:
    if table.policy.organises(viewer):
        return
    _must_play(viewer)
    # The owner's own action may come before her stream does, as her phone wakes.
    if viewer.id != table.roster.owner_id and table.roster.acting_owner is not viewer:
        raise Refused(pb.REASON_NOT_OWNER)


def _must_spare_owner(table: "Table", viewer: Viewer, asker: Viewer) -> None:
    """Whoever acts for her during a moment's disconnection must not take the table from her."""
    if table.policy.organises(viewer):
        raise Refused(pb.REASON_NOT_OWNER, "this is the organiser's party")
    if viewer.id == table.roster.owner_id and viewer.away_for < AWAY_SECONDS and not table.policy.organises(asker):
        raise Refused(pb.REASON_NOT_OWNER, "the owner has only just dropped")


def _in_match(table: "Table") -> Dealer:
    if not table.dealer:
        raise Refused(pb.REASON_WRONG_PHASE, "no match is under way")
    return table.dealer


def _in_waiting_room(table: "Table") -> None:
    if not table.in_waiting_room:
        raise Refused(pb.REASON_WRONG_PHASE, "a match is under way")


def _named(table: "Table", viewer_id: str, suits: Callable[[Viewer], bool]) -> Viewer:
    viewer = table.roster.viewers.get(viewer_id)
    if viewer is None or not suits(viewer):
        raise Refused(pb.REASON_NO_SUCH_PLAYER)
    return viewer
