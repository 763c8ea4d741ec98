"""Hosts with one fault each: a real node, behind a relay that spoils one thing."""

import grpc

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.conformance.mishaps import FUTURE
from blondes_client.conformance.relay import Meddler
from blondes_client.conformance.wire import Rebuff, content


class Spoiler(Meddler):
    """`shown` changes a snapshot or an update in place; `reply` returns another reply, or None for the real one."""

    def __init__(self, shown=None, reply=None, asked=None):
        self._shown, self._reply, self._asked = shown, reply, asked
        self.hands = {}
        self.tokens = []
        self.known = set()

    async def ask(self, leg, request):
        if isinstance(request, pb.JoinRequest):
            self.tokens.append(request.token)
        if self._asked:
            self._asked(self, leg, request)

    async def answer(self, leg, request, reply):
        return (self._reply and self._reply(self, reply)) or reply

    async def show(self, leg, message):
        shown = content(message)
        if shown.HasField("hand"):
            self.hands[shown.hand.seat] = game_pb2.Hand.FromString(shown.hand.SerializeToString())
        if self._shown and message.WhichOneof("kind") in ("snapshot", "update"):
            self._shown(self, shown)
        return [message]


class NoHeartbeats(Meddler):
    async def show(self, leg, message):
        return [] if message.HasField("heartbeat") else [message]


def takes(reason):
    def reply(host, reply):
        return pb.ActResponse() if isinstance(reply, Rebuff) and reply.reason == reason else None

    return Spoiler(reply=reply)


def rewords(reason, /, **changes):
    def reply(host, reply):
        return Rebuff(**vars(reply) | changes) if isinstance(reply, Rebuff) and reply.reason == reason else None

    return Spoiler(reply=reply)


def events(shown):
    return getattr(shown, "events", ())


def results(shown):
    return [event.round_ended for event in events(shown) if event.HasField("round_ended")]


def shows_the_tribute_to_all(host, shown):
    for exchange in shown.round.exchanges:
        if hand := host.hands.get(exchange.receiver):
            exchange.paid[:] = hand.exchange.paid


def gives_the_spectator_a_hand(host, shown):
    if shown.HasField("round") and not shown.HasField("hand") and 0 in host.hands:
        shown.hand.CopyFrom(host.hands[0])


def hides_a_hand_in_an_unknown_field(host, shown):
    if shown.HasField("round") and not shown.HasField("hand") and 0 in host.hands:
        cards = host.hands[0].cards
        shown.round.MergeFromString(FUTURE[:2] + bytes([len(cards), *cards]))


def tells_the_secret_early(host, shown):
    if shown.HasField("round") and not shown.round.finish:
        shown.round.MergeFromString(FUTURE[:2] + bytes([32]) + host.secret.hex().encode())


def explains_a_refusal_with_a_hand(host, reply):
    if isinstance(reply, Rebuff) and reply.reason == "REASON_NOT_A_PLAYER":
        return Rebuff.proper(pb.REASON_NOT_A_PLAYER, f"seat 2 holds {list(host.hands[2].cards)}")
    return None


def shows_a_token(host, shown):
    if shown.table.players:
        shown.table.players[0].house_bot = host.tokens[-1]


def forgets_the_moves(host, shown):
    if isinstance(shown, game_pb2.Snapshot):
        shown.ClearField("moves")


def forgets_the_decision(host, shown):
    if isinstance(shown, game_pb2.Snapshot) and shown.decision.id in host.known:
        shown.ClearField("decision")
    elif shown.HasField("decision"):
        host.known.add(shown.decision.id)


def forgets_the_results(host, shown):
    if isinstance(shown, game_pb2.Snapshot):
        shown.ClearField("results")


def skips_a_number(host, shown):
    if getattr(shown, "sequence", 0) > 5:
        shown.sequence += 1


def offers_too_few_plays(host, shown):
    if len(shown.decision.turn.legal) > 1:
        del shown.decision.turn.legal[-1]


def leaves_out_seat_zero(host, shown):
    if shown.round.HasField("turn") and shown.round.turn == 0:
        shown.round.ClearField("turn")


def counts_rounds_from_zero(host, shown):
    if shown.HasField("round"):
        shown.round.number -= 1


def hides_her_own_tribute(host, shown):
    if shown.HasField("hand"):
        shown.hand.ClearField("exchange")


def leaves_out_won_tricks(host, shown):
    for event in events(shown):
        if event.HasField("trick_won"):
            event.Clear()


def changes_its_promise(host, shown):
    if shown.HasField("round"):
        shown.round.promise = "0" * 64


def reveals_another_secret(host, shown):
    for result in results(shown):
        result.secret = "0" * 32


def takes_the_lowest_cards_as_tribute(host, shown):
    for result in results(shown):
        result.exchanges[0].paid[:] = result.dealt[-1].cards[:2]


def passes_for_a_player_with_bad_cards(host, shown):
    for move in (move for result in results(shown) for move in result.moves if not move.HasField("play")):
        move.actor = game_pb2.ACTOR_TABLE


def crowns_the_loser(host, shown):
    if shown.table.podium:
        shown.table.podium.reverse()


def seats_a_retry_twice(host, leg, request):
    if isinstance(request, pb.JoinRequest) and host.tokens.count(request.token) > 1:
        request.token, request.spectator = request.token[::-1], True


def refuses_a_retry(host, leg, request):
    if isinstance(request, pb.Action) and request.HasField("play"):
        if request.decision_id in host.known:
            raise Rebuff.proper(pb.REASON_NOT_YOUR_TURN)
        host.known.add(request.decision_id)


def ignores_the_run(host, leg, request):
    leg.metadata = [pair for pair in leg.metadata if pair[0] != "blondes-run"]


def gives_back_other_cards(host, leg, request):
    if isinstance(request, pb.Action) and request.HasField("give_back"):
        request.give_back.cards[:] = host.hands[0].cards[-2:]


def refuses_every_pass(host, leg, request):
    if isinstance(request, pb.Action) and request.HasField("pass_turn"):
        raise Rebuff.proper(pb.REASON_LEADER_MUST_PLAY)


FAULTS = {
    "takes an equal rank": (lambda: takes("REASON_RANK_TOO_LOW"), "equal-rank", "ActResponse"),
    "takes a leader's pass": (lambda: takes("REASON_LEADER_MUST_PLAY"), "refusal-on-sit", "ActResponse"),
    "takes a move out of turn": (lambda: takes("REASON_NOT_YOUR_TURN"), "out-of-turn", "ActResponse"),
    "takes a stranger's move": (lambda: takes("REASON_UNKNOWN_TOKEN"), "stranger-plays", "ActResponse"),
    "takes a second move": (lambda: takes("REASON_DECISION_CLOSED"), "second-thoughts", "ActResponse"),
    "gives the wrong status": (
        lambda: rewords("REASON_CARDS_NOT_HELD", status=grpc.StatusCode.INTERNAL),
        "cards-not-held",
        "INTERNAL",
    ),
    "leaves the reason out of the metadata": (
        lambda: rewords("REASON_MALFORMED", reason=""),
        "short-token",
        "blondes-reason: -",
    ),
    "sends no heartbeat": (NoHeartbeats, "heartbeats", "not that"),
    "explains a refusal with a hand": (
        lambda: Spoiler(reply=explains_a_refusal_with_a_hand),
        "spectator-plays,hidden-cards",
        "seat 2 holds",
    ),
    **{
        spoil.__name__.replace("_", " "): (lambda spoil=spoil: Spoiler(asked=spoil), case, came)
        for spoil, case, came in [
            (seats_a_retry_twice, "join-again", "Ada 2"),
            (refuses_a_retry, "retry", "REASON_NOT_YOUR_TURN"),
            (ignores_the_run, "replaced-stream", "snapshot"),
            (gives_back_other_cards, "moves-as-sent", "10"),
            (refuses_every_pass, "whole-match", "REASON_LEADER_MUST_PLAY"),
        ]
    },
    **{
        spoil.__name__.replace("_", " "): (lambda spoil=spoil: Spoiler(shown=spoil), case, came)
        for spoil, case, came in [
            (shows_the_tribute_to_all, "hidden-cards", "paid"),
            (gives_the_spectator_a_hand, "hidden-cards", "Exchange"),
            (hides_a_hand_in_an_unknown_field, "hidden-cards", "1000"),
            (tells_the_secret_early, "hidden-cards", "1000"),
            (shows_a_token, "hidden-tokens", "house_bot"),
            (forgets_the_decision, "snapshot-in-tribute", "Decision {}"),
            (forgets_the_moves, "snapshot-in-tricks", "[]"),
            (forgets_the_results, "snapshot-at-the-end", "[]"),
            (skips_a_number, "order", "7"),
            (offers_too_few_plays, "legal-plays", "legal {"),
            (leaves_out_seat_zero, "public-state", "-"),
            (counts_rounds_from_zero, "hidden-cards", "round {"),
            (hides_her_own_tribute, "public-state", "[]"),
            (leaves_out_won_tricks, "events", "moved"),
            (changes_its_promise, "sealed-deal", "0000"),
            (reveals_another_secret, "sealed-deal", "secret"),
            (takes_the_lowest_cards_as_tribute, "rules", "Round 1"),
            (passes_for_a_player_with_bad_cards, "rules", "ACTOR_TABLE"),
            (crowns_the_loser, "scores", "["),
        ]
    },
}
"""By what it does wrong: how to make the host, the cases to run (the last is meant for it), and what comes."""
