"""What a viewer knows of her table: the fold of her stream."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from blondes.v1 import game_pb2 as pb
from blondes.v1.table_pb2 import AskSeat
from blondes_node import rules
from blondes_node.match import features
from blondes_node.match.audit import AuditFault, Fault, audit_round
from blondes_node.wire import convert

IN_MATCH = (pb.PHASE_TRIBUTE, pb.PHASE_TRICKS, pb.PHASE_BETWEEN_ROUNDS)


class _Seen(NamedTuple):
    """A round as this viewer was first shown it."""

    promise: str
    hand: pb.Hand | None
    moves_before: int
    moves: list[pb.Move]


class State:
    """Updated in place. Its messages are replaced and never changed, so any of them may be kept."""

    def __init__(self) -> None:
        self.viewer_id = ""
        self.table = pb.Table()
        self.round: pb.Round | None = None
        self.hand: pb.Hand | None = None
        self.decision: pb.Decision | None = None
        self.moves: list[pb.Move] = []
        """Every play and pass of `round`."""
        self.results: list[pb.RoundResult] = []
        """The match's finished rounds."""
        self._heard_at = 0.0
        self._seen: dict[tuple[str, int], _Seen] = {}
        self._view: rules.View | None = None
        self._plain_moves: list[rules.Move] = []
        self._setting: tuple[rules.HouseRules, tuple[int, ...], tuple[str, ...]] | None = None

    @property
    def me(self) -> pb.Player | None:
        """None for a spectator."""
        return next((player for player in self.table.players if player.id == self.viewer_id), None)

    @property
    def watching(self) -> pb.Spectator | None:
        """None for a player."""
        return next((each for each in self.table.spectators if each.id == self.viewer_id), None)

    @property
    def wish(self) -> AskSeat | None:
        """What she has asked for, as a spectator who wants to play."""
        watching = self.watching
        return AskSeat(player_id=watching.claimed_player_id) if watching and watching.wants_seat else None

    @property
    def time_left(self) -> float | None:
        """Seconds left on the clock now. It counts from when the host said so, never from a time of day."""
        if not self.round or not self.round.HasField("time_left_ms"):
            return None
        return max(0.0, self.round.time_left_ms / 1000 - (time.monotonic() - self._heard_at))

    @property
    def view(self) -> rules.View | None:
        """The round as a bot sees it. None in a waiting room."""
        if self._view is None and self.round:
            self._view = self._build_view(self.round)
        return self._view

    def audit(self, result: pb.RoundResult) -> AuditFault | None:
        """Checks a finished round against its secret, the rules, and what this viewer was shown while it was played.

        Raises CannotJudge at a table that needs a feature which this version lacks.
        """
        features.must_know(self.table.features)
        try:
            audit_round(result, convert.house_rules_from(self.table.settings.house_rules))
        except AuditFault as fault:
            return fault
        if not (seen := self._seen.get((result.match_id, result.number))):
            return None
        if seen.promise != result.promise:
            return AuditFault(Fault.SEEN_PROMISE, result.number)
        if seen.moves != result.moves[: len(seen.moves)]:
            return AuditFault(Fault.SEEN_MOVES, result.number)
        if seen.hand and _dealt(seen.hand, seen.moves[: seen.moves_before]) != _cards_of(result, seen.hand.seat):
            return AuditFault(Fault.SEEN_HAND, result.number, seen.hand.seat)
        return None

    def check_features(self, needed: Sequence[str]) -> None:
        """Raises TooOld if the table could not turn them on. A host that runs 1.0.0 would not say so."""
        table = self.table
        names = [player.name for player in table.players if not set(needed).isdisjoint(player.missing_features)]
        if features.lacking(needed, table.host_features):
            names.append(table.host.name)
        if names:
            raise features.TooOld(names, needed)

    def snapshot(self) -> pb.Snapshot:
        return pb.Snapshot(
            viewer_id=self.viewer_id,
            table=self.table,
            round=self.round,
            hand=self.hand,
            decision=self.decision,
            moves=self.moves,
            results=self.results,
        )

    def apply_snapshot(self, snapshot: pb.Snapshot) -> None:
        self.viewer_id = snapshot.viewer_id
        self._set_table(snapshot.table)
        self._set_round(snapshot)
        self.results = list(snapshot.results)
        self._begin(list(snapshot.moves))

    def apply_update(self, update: pb.Update) -> None:
        if update.HasField("table"):
            self._set_table(update.table)
        self._set_round(update)
        for event in update.events:
            kind = event.WhichOneof("kind")
            if kind == "moved":
                self.moves.append(event.moved)
            elif kind == "round_started":
                self._begin([])
            elif kind == "round_ended":
                self.results.append(event.round_ended)
        if not self.round:
            self.moves, self.results = [], []

    def _set_table(self, table: pb.Table) -> None:
        if table.match_id != self.table.match_id:
            self.results = []
            # A match that carries on from the last one holds its rounds too.
            self._seen = {key: seen for key, seen in self._seen.items() if key[0] == self.table.match_id}
        self.table, self._setting = table, None

    def _set_round(self, message: pb.Snapshot | pb.Update) -> None:
        self.round = message.round if message.HasField("round") else None
        self.hand = message.hand if message.HasField("hand") else None
        self.decision = message.decision if message.HasField("decision") else None
        self._heard_at, self._view = time.monotonic(), None

    def _begin(self, moves: list[pb.Move]) -> None:
        self.moves, self._plain_moves, self._setting = moves, [], None
        if self.round:
            key = self.table.match_id, self.round.number
            first = self._seen.get(key)
            # After a reconnection, what she saw before it still has to hold.
            if first and first.moves != moves[: len(first.moves)]:
                return
            self._seen[key] = (
                first._replace(moves=moves) if first else _Seen(self.round.promise, self.hand, len(moves), moves)
            )

    def _build_view(self, round: pb.Round) -> rules.View:
        if self._setting is None:
            players = {player.id: player for player in self.table.players}
            seated = [players.get(player_id) or pb.Player() for player_id in round.player_ids]
            house = convert.house_rules_from(self.table.settings.house_rules)
            self._setting = house, tuple(each.score for each in seated), tuple(each.name for each in seated)
        self._plain_moves += map(convert.move_from, self.moves[len(self._plain_moves) :])
        hand = self.hand
        own = convert.exchange_from(hand.exchange) if hand and hand.HasField("exchange") else None
        return rules.View(
            hand.seat if hand else rules.SPECTATOR,
            tuple(hand.cards) if hand else (),
            tuple(map(convert.play_from, self.decision.turn.legal)) if self.decision else (),
            convert.play_from(round.to_beat) if round.HasField("to_beat") else None,
            round.holder if round.HasField("holder") else None,
            round.turn if round.HasField("turn") else None,
            tuple(round.cards_left),
            tuple(round.passed),
            tuple(round.finish),
            tuple(self._plain_moves),
            tuple(own if own and own.payer == e.payer else convert.exchange_from(e) for e in round.exchanges),
            round.number,
            *self._setting,
        )


def _dealt(hand: pb.Hand, moves: list[pb.Move]) -> Counter[int]:
    """The cards that she must have been dealt, to hold this hand after those moves."""
    cards = Counter(hand.cards)
    for move in moves:
        if move.seat == hand.seat and move.HasField("play"):
            cards[move.play.rank] += move.play.count
    exchange = hand.exchange
    gave, got = (
        (exchange.paid, exchange.returned) if exchange.payer == hand.seat else (exchange.returned, exchange.paid)
    )
    cards.update(gave)
    cards.subtract(got)
    return cards


def _cards_of(result: pb.RoundResult, seat: int) -> Counter[int]:
    return Counter(result.dealt[seat].cards if seat < len(result.dealt) else ())
