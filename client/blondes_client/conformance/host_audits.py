"""What the kit checks once the match is over, in all that its testers were sent. Each raises Finding."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple

from blondes.v1 import game_pb2 as pb
from blondes.v1 import table_pb2
from blondes_client.conformance.cases import Finding
from blondes_client.conformance.host_probes import expect
from blondes_client.conformance.tester import Heard, Tester
from blondes_client.conformance.wire import Rebuff, content, written
from blondes_client.locale import _
from blondes_client.locale.faults import word_fault
from blondes_node import deal, rules
from blondes_node.match.audit import AuditFault, Step, audit_deal, steps
from blondes_node.wire import convert

# Fewer cards than this in a row may turn up in a message by chance.
TELLING_CARDS = 7


class Sight(NamedTuple):
    """A message of a round, beside the truth: the round at that moment, with every hand open."""

    tester: Tester
    heard: Heard
    shown: pb.Snapshot | pb.Update
    result: pb.RoundResult
    truth: rules.Round
    seat: int


@dataclass
class Evidence:
    testers: Sequence[Tester]
    table: pb.Table
    """At the match's end."""
    results: Sequence[pb.RoundResult]
    answers: Sequence[tuple[Tester, int, table_pb2.Action]]
    """Those that the host took, each with its round."""

    @cached_property
    def house(self) -> rules.HouseRules:
        return convert.house_rules_from(self.table.settings.house_rules)

    @cached_property
    def replays(self) -> dict[int, list[Step]]:
        """By round. Raises AuditFault."""
        return {result.number: list(steps(result, self.house)) for result in self.results}

    @cached_property
    def sights(self) -> list[Sight]:
        """Raises AuditFault if the results break the rules, since there is then no truth to compare with."""
        moved = {(n, len(step.round.moves)): step.round for n, replay in self.replays.items() for step in replay}
        results, found = {result.number: result for result in self.results}, []
        for tester, heard in self.all_heard():
            shown = content(heard.message)
            if not any(shown.HasField(name) for name in ("round", "hand", "decision")):
                continue
            if not (result := results.get(shown.round.number)):
                raise Finding(f"Round.number = {' | '.join(map(str, results))}", written(shown), "the-stream")
            truth = moved.get((result.number, min(len(heard.moves), len(result.moves))))
            if not truth or not heard.moves:
                truth = self._in_tribute(result, shown.round)
            seats, viewer_id = list(result.player_ids), tester.joined.viewer_id
            seat = seats.index(viewer_id) if viewer_id in seats else rules.SPECTATOR
            found.append(Sight(tester, heard, shown, result, truth, seat))
        return found

    def all_heard(self) -> Iterator[tuple[Tester, Heard]]:
        return ((tester, heard) for tester in self.testers for stream in tester.streams for heard in stream.heard)

    def _in_tribute(self, result: pb.RoundResult, shown: pb.Round) -> rules.Round:
        round = rules.begin_round([hand.cards for hand in result.dealt], result.number, self.house)
        done = {exchange.receiver for exchange in shown.exchanges if exchange.done}
        for exchange in result.exchanges:
            if exchange.receiver in done:
                round = rules.give_back(round, exchange.receiver, exchange.returned)
        return round


def played_by_the_rules(evidence: Evidence) -> None:
    try:
        replays = evidence.replays
    except AuditFault as fault:
        raise Finding(_("results that follow the rules"), word_fault(fault)) from None
    for replay in replays.values():
        for before, step in pairwise(replay):
            if step.events and step.actor in (pb.ACTOR_PLAYER, pb.ACTOR_TABLE):
                actor = pb.ACTOR_TABLE if rules.pass_is_forced(before.round) else pb.ACTOR_PLAYER
                expect(f"{step.events[0]}: Move.actor", pb.Actor.Name(actor), pb.Actor.Name(step.actor))


def sealed_deal(evidence: Evidence) -> None:
    try:
        for result in evidence.results:
            audit_deal(result)
    except AuditFault as fault:
        raise Finding(_("deals that follow from their secrets"), word_fault(fault)) from None
    for sight in evidence.sights:
        expect("Round.promise", sight.result.promise, sight.shown.round.promise)
        expect("Table.match_id", sight.result.match_id, sight.heard.table.match_id)
    table, first = evidence.table, evidence.results[0]
    draws = deal.opening_draw(bytes.fromhex(first.secret), [player.id for player in table.players])
    expect("Table.draws", [pb.Draw(player_id=who, cards=cards) for who, cards in draws], list(table.draws))
    expect("RoundResult.player_ids", [who for who, _cards in draws], list(first.player_ids))


def scores(evidence: Evidence) -> None:
    table, seating = evidence.table, tuple(evidence.results[0].player_ids)
    totals = dict.fromkeys(seating, 0)
    for number, result in enumerate(evidence.results, start=1):
        expect("RoundResult.number", number, result.number)
        expect("RoundResult.player_ids", seating, tuple(result.player_ids))
        expect("sorted(RoundResult.finish)", list(range(len(seating))), sorted(result.finish))
        for player_id, points in zip(seating, rules.points(list(result.finish)), strict=True):
            totals[player_id] += points
        seating = rules.next_seating(seating, result.finish)
        over = rules.match_is_over(totals, number, table.settings.rounds, evidence.house)
        expect(f"RoundResult {number}: PHASE_FINISHED", over, number == len(evidence.results))
    expect("Player.score", totals, {player.id: player.score for player in table.players})
    expect("Table.podium", rules.podium(totals, seating), tuple(table.podium))


def moves_as_sent(evidence: Evidence) -> None:
    """So no refused action and no retry changed anything."""
    for result in evidence.results:
        for tester in evidence.testers:
            if tester.joined.viewer_id not in result.player_ids:
                continue
            seat = list(result.player_ids).index(tester.joined.viewer_id)
            sent = [action for who, number, action in evidence.answers if who is tester and number == result.number]
            plays = [a.play for a in sent if a.HasField("play") or a.HasField("pass_turn")]
            made = [move.play for move in result.moves if move.seat == seat and move.actor == pb.ACTOR_PLAYER]
            expect(f"{tester.name}: RoundResult.moves", plays, made)
            for gift in (sorted(a.give_back.cards) for a in sent if a.HasField("give_back")):
                returned = [sorted(each.returned) for each in result.exchanges if each.receiver == seat]
                expect(f"{tester.name}: Exchange.returned", [gift], returned)


def public_state(evidence: Evidence) -> None:
    for sight in evidence.sights:
        view, round = rules.view_of(sight.truth, rules.SPECTATOR), sight.shown.round
        where = f"{_where(sight)}: "
        expect(where + "player_ids", list(sight.result.player_ids), list(round.player_ids))
        expect(where + "turn", view.turn, _optional(round, "turn"))
        for name in ("titles", "cards_left", "finish"):
            expect(where + name, getattr(view, name), tuple(getattr(round, name)))
        exchanges = map(convert.exchange_from, round.exchanges)
        expect(where + "exchanges", [e[:4] for e in view.exchanges], [e[:4] for e in exchanges])
        if view.turn is not None:
            expect(where + "to_beat", view.to_beat and convert.play_message(view.to_beat), _optional(round, "to_beat"))
            expect(where + "holder", view.holder, _optional(round, "holder"))
            expect(where + "passed", sorted(view.passed), sorted(round.passed))
            expect(where + "Table.phase", pb.PHASE_TRICKS, sight.heard.table.phase)
        elif sight.truth.in_tribute:
            expect(where + "Table.phase", pb.PHASE_TRIBUTE, sight.heard.table.phase)
        if sight.seat != rules.SPECTATOR:
            expect(where + "Hand.seat", sight.seat, _optional(sight.shown.hand, "seat"))
            expect(where + "Hand.cards", sight.truth.hands[sight.seat], tuple(sight.shown.hand.cards))
            own = [each for each in rules.view_of(sight.truth, sight.seat).exchanges if each.paid]
            came = [convert.exchange_from(sight.shown.hand.exchange)] * sight.shown.hand.HasField("exchange")
            came = [e._replace(paid=tuple(sorted(e.paid)), returned=tuple(sorted(e.returned))) for e in came]
            expect(where + "Hand.exchange", own, came)


def legal_plays(evidence: Evidence) -> None:
    places: dict[str, tuple[int, int, int, str | None]] = {}
    for sight in evidence.sights:
        _tester, heard, shown, result, truth, seat = sight
        if seat == rules.SPECTATOR or heard.table.paused or truth.over:
            continue
        view, expected = rules.view_of(truth, seat), pb.Decision(id=shown.decision.id)
        if view.turn == seat:
            expected.turn.may_pass = view.to_beat is not None
            expected.turn.legal.extend(map(convert.play_message, view.legal))
        elif owed := rules.owed(truth, seat):
            expected.give_back.count = owed
        came = pb.Decision()
        came.CopyFrom(shown.decision)
        came.DiscardUnknownFields()
        expect(f"{_where(sight)}, hand {view.hand}, to_beat {view.to_beat}: decision", expected, came)
        place = (result.number, len(truth.moves), seat, came.WhichOneof("kind"))
        if place[-1] and places.setdefault(came.id, place) != place:
            raise Finding(_("a new id for each decision"), written(came))


def order_of_messages(evidence: Evidence) -> None:
    for tester in evidence.testers:
        for stream in tester.streams:
            sequence = 0
            for message in (heard.message for heard in stream.heard):
                if message.HasField("snapshot"):
                    sequence = 0
                elif message.HasField("update"):
                    sequence += 1
                    expect(f"{tester.name}: Update.sequence", sequence, message.update.sequence)
        for number, outcomes in tester.outcomes.items():
            expect(f"SitRequest {number}: len(outcomes)", 1, len(outcomes))


def events(evidence: Evidence) -> None:
    """The spectator kept one stream throughout, so she must have had every event, once and in order."""
    expected = ["match_started"]
    for number, replay in evidence.replays.items():
        expected += [f"round_started {number}", *["gave_back"] * len(replay[-1].round.exchanges)]
        expected += [_told(convert.event_message(event)) for step in replay for event in step.events]
        expected.append(f"round_ended {number}")
    expected.append("match_ended")
    kinds = {each.split()[0] for each in expected} | {"went_out", "trick_won"}
    for tester in (tester for tester in evidence.testers if tester.spectator):
        sent = (event for heard in tester.streams[0].heard for event in heard.message.update.events)
        came = [_told(event) for event in sent if event.WhichOneof("kind") in kinds]
        for index, (event, told) in enumerate(zip_longest(expected, came[: len(expected)])):
            expect(f"{written(expected[max(0, index - 2) : index])} -> Event", event, told)


def hidden_cards(evidence: Evidence) -> None:
    secret = _("no hidden card or secret in what {name} is sent")
    for tester, heard, shown, result, truth, seat in evidence.sights:
        rest = table_pb2.SitResponse()
        rest.CopyFrom(heard.message)
        leaks = _take_out_own_part(content(rest), truth, seat)
        encoded = rest.SerializeToString()
        if not truth.over:
            held = (*enumerate(truth.hands), *enumerate(tuple(hand.cards) for hand in result.dealt))
            hands = {hand for other, hand in held if other != seat and len(hand) >= TELLING_CARDS}
            # As a packed field of any number, such as one that these files do not have.
            leaks += [hand for hand in hands if bytes([len(hand), *hand]) in encoded]
            leaks += [result.secret] * any(form in encoded for form in _forms(result.secret))
        if leaks:
            raise Finding(secret.format(name=tester.name), f"{written(leaks)} <- {written(shown)}")
    for tester in evidence.testers:
        rebuffs = [reply for reply in tester.replies if isinstance(reply, Rebuff)]
        spelt = {_numbers(str(hand)) for hand in _others_hands(evidence, tester)} if rebuffs else set()
        secrets = [result.secret for result in evidence.results if result.secret]
        for rebuff in rebuffs:
            numbers = _numbers(rebuff.message)
            if any(hand in numbers for hand in spelt) or any(each in rebuff.message for each in secrets):
                raise Finding(secret.format(name=tester.name), str(rebuff))


def hidden_tokens(evidence: Evidence) -> None:
    tokens = re.compile(b"|".join(form for tester in evidence.testers for form in map(re.escape, _forms(tester.token))))
    sent = [heard.message for _tester, heard in evidence.all_heard()]
    for each in (*sent, *(reply for tester in evidence.testers for reply in tester.replies)):
        if tokens.search(each.message.encode() if isinstance(each, Rebuff) else each.SerializeToString()):
            raise Finding(_("no token in any message"), written(each))


def _take_out_own_part(shown: pb.Snapshot | pb.Update, truth: rules.Round, seat: int) -> list[object]:
    """Clears what that seat may know, and returns what she may not in the fields that are meant for cards."""
    view = rules.view_of(truth, seat)
    leaks: list[object] = [each for each in shown.round.exchanges if (each.paid or each.returned) and not truth.over]
    own = [exchange[:2] for exchange in view.exchanges if exchange.paid]
    if shown.hand.HasField("exchange") and convert.exchange_from(shown.hand.exchange)[:2] not in own:
        leaks.append(shown.hand.exchange)
    if shown.hand.cards and tuple(shown.hand.cards) != view.hand:
        leaks.append(tuple(shown.hand.cards))
    if shown.decision.turn.legal and view.turn != seat:
        leaks.append(shown.decision)
    results = shown.results if isinstance(shown, pb.Snapshot) else [e.round_ended for e in shown.events]
    leaks += [result for result in results if result.number >= truth.number + truth.over]
    leaks = [written(each) for each in leaks]
    for result in (result for result in results if result.number):
        result.Clear()
    if shown.HasField("hand"):
        shown.hand.ClearField("cards")
    return leaks


def _others_hands(evidence: Evidence, tester: Tester) -> set[rules.Cards]:
    return {
        hand
        for result in evidence.results
        for step in evidence.replays[result.number]
        for player_id, hand in zip(result.player_ids, step.round.hands, strict=True)
        if player_id != tester.joined.viewer_id and len(hand) >= TELLING_CARDS
    }


def _where(sight: Sight) -> str:
    return f"{sight.tester.name}, round {sight.result.number}, move {len(sight.truth.moves)}"


def _numbers(text: str) -> str:
    return f" {' '.join(re.findall('[0-9]+', text))} "


def _forms(digits: str) -> list[bytes]:
    """A secret as text, and as bytes."""
    return [digits.encode(), bytes.fromhex(digits)] if re.fullmatch("([0-9a-f]{2}){8,}", digits) else []


def _optional(message: pb.Round | pb.Hand, name: str) -> object:
    return getattr(message, name) if message.HasField(name) else None  # type: ignore[arg-type]


def _told(event: pb.Event) -> str:
    """As much of an event as the rules decide."""
    kind = event.WhichOneof("kind") or ""
    what = getattr(event, kind)
    if kind in ("moved", "trick_won"):
        return f"{kind} seat {what.seat}: {what.play.count} x {what.play.rank}"
    if kind == "went_out":
        return f"{kind} seat {what.seat}: {what.place}"
    return f"{kind} {what.number}" if kind.startswith("round") else kind


AUDITS: dict[str, Callable[[Evidence], None]] = {
    "rules": played_by_the_rules,
    "sealed-deal": sealed_deal,
    "scores": scores,
    "moves-as-sent": moves_as_sent,
    "public-state": public_state,
    "legal-plays": legal_plays,
    "order": order_of_messages,
    "events": events,
    "hidden-cards": hidden_cards,
    "hidden-tokens": hidden_tokens,
}
