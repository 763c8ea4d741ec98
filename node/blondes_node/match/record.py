"""A match's record: its finished rounds with every card face up, and the audit of the whole."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from blondes.v1 import game_pb2 as pb
from blondes_node import rules
from blondes_node.deal import opening_draw
from blondes_node.match import features
from blondes_node.match.audit import AuditFault, Fault, audit_deal, audit_play
from blondes_node.wire.text import clean, unique_name


@dataclass(frozen=True)
class Heading:
    """Which match this is. Only a match played at a table has one."""

    match_id: str
    table: str
    started_at: int
    """Seconds since 1970."""
    rounds: int
    """As the owner set it."""
    finished: bool
    continues: tuple[str, ...] = ()
    """The stalled matches whose rounds it carried on from."""
    set_aside: bool = False
    """It carried on from a match that went on without it, and that one is the real match."""
    table_number: int = 0
    """At a party, whose tables all have one name. From 1."""


@dataclass(frozen=True)
class Record:
    """What a record claims. One that came from a file may be wrong in any way until `verify` has passed it."""

    rounds: tuple[pb.RoundResult, ...]
    """Here `player_ids` are the players' names."""
    scores: Mapping[str, int]
    """Of everybody who played any round."""
    house: rules.HouseRules = field(default_factory=rules.HouseRules)
    heading: Heading | None = None
    draw: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Each player of the first round with the cards that she drew, in the order in which they joined."""
    bots: Mapping[str, str] = field(default_factory=dict)
    """The strategy of each house bot, by its name."""
    arena: bool = False
    """Each round is a deal of its own: nobody changed seats between them."""
    features: tuple[str, ...] = ()
    """Those that it takes to judge it."""

    @property
    def sealed(self) -> bool:
        """Whether anything says that a table dealt these rounds. If so, every one of them owes its proofs."""
        proofs = any(result.secret or result.promise or result.match_id for result in self.rounds)
        return proofs or self.heading is not None or bool(self.draw)

    def running_scores(self) -> Iterator[dict[str, int]]:
        """What the rounds give, whatever `scores` claims: as each is dealt, and then as it ends."""
        scores: dict[str, int] = {}
        for result in self.rounds:
            # The arena's bots take turns at the table, and none of them is a latecomer.
            earlier = scores if features.CHANGING_COMPANY in self.features else {}
            scores = rules.starting_scores(earlier, result.player_ids) | scores
            yield scores
            won = zip(result.player_ids, result.points, strict=False)
            scores = scores | {name: scores[name] + points for name, points in won}
            yield scores

    def scores_at(self, round_index: int, over: bool) -> dict[str, int]:
        return next(islice(self.running_scores(), 2 * round_index + over, None))

    @property
    def podium(self) -> tuple[str, ...]:
        """The names from the winner down, as the match stood after its last finished round. No dropped place."""
        last = self.rounds[-1] if self.rounds else None
        order = rules.next_seating(last.player_ids, last.finish) if last else tuple(self.scores)
        return rules.podium(self.scores, order)


def record_of(
    results: Iterable[pb.RoundResult],
    names: Mapping[str, str],
    house: rules.HouseRules,
    heading: Heading | None = None,
    bots: Mapping[str, str] | None = None,
    arena: bool = False,
    needed: Iterable[str] = (),
) -> Record:
    """`names` and `bots` go by player id. `names` is in the order in which the players joined."""
    unique: dict[str, str] = {}
    for player, name in names.items():
        unique[player] = unique_name(clean(name), unique.values())
    rounds = []
    for result in results:
        named = pb.RoundResult()
        named.CopyFrom(result)
        named.player_ids[:] = [unique[player] for player in result.player_ids]
        rounds.append(named)
    # A change of company counts once its round has ended, like all else in a record.
    seated = {name for result in rounds for name in result.player_ids}
    players = [name for name in unique.values() if name in seated or not rounds]
    needed = [each for each in needed or features.among(house) if each != features.CHANGING_COMPANY]
    if not arena and any(set(one.player_ids) != set(other.player_ids) for one, other in pairwise(rounds)):
        needed.append(features.CHANGING_COMPANY)
    first = [name for name in players if name in rounds[0].player_ids] if rounds and rounds[0].secret else []
    drawn = dict(opening_draw(bytes.fromhex(rounds[0].secret), first)) if first else {}
    if heading is not None:
        earlier = dict.fromkeys(result.match_id for result in rounds if result.match_id != heading.match_id)
        heading = replace(heading, continues=tuple(earlier))
    record = Record(
        tuple(rounds),
        {},
        house,
        heading,
        tuple((name, drawn[name]) for name in first),
        {
            unique[player]: strategy
            for player, strategy in (bots or {}).items()
            if strategy and unique[player] in players
        },
        arena,
        tuple(needed),
    )
    return replace(record, scores=dict.fromkeys(players, 0) | _totals(record))


def verify(record: Record, require_proofs: bool = False) -> None:
    """Raises the first AuditFault. The deals are checked only if `record.sealed`: tell the user when they were not."""
    sealed = record.sealed or require_proofs
    for position, result in enumerate(record.rounds, 1):
        try:
            if sealed:
                audit_deal(result)
                _check_origin(record, result, position)
            if position > 1 and (sealed or not record.arena):
                _check_seating(record, position)
            audit_play(result, record.house)
        except AuditFault as fault:
            fault.round = position
            if fault.seat is not None and fault.seat < len(result.player_ids):
                fault.name = result.player_ids[fault.seat]
            raise
    _check_length(record)
    _check_scores(record)


def _totals(record: Record) -> dict[str, int]:
    return record.scores_at(len(record.rounds) - 1, over=True) if record.rounds else {}


def _check_origin(record: Record, result: pb.RoundResult, position: int) -> None:
    heading = record.heading
    matches = (heading.match_id, *heading.continues) if heading else (record.rounds[0].match_id,)
    if result.match_id not in matches or result.number != position:
        raise AuditFault(Fault.OTHER_MATCH, position)
    if position == 1:
        names = [name for name, _ in record.draw]
        if sorted(names) != sorted(result.player_ids):
            raise AuditFault(Fault.DRAW, position, name=min(set(names) - set(result.player_ids), default=None))
        drawn = opening_draw(bytes.fromhex(result.secret), names)
        if dict(drawn) != dict(record.draw) or [name for name, _ in drawn] != list(result.player_ids):
            raise AuditFault(Fault.DRAW, position)


def _check_seating(record: Record, position: int) -> None:
    before, result = record.rounds[position - 2 : position]
    if result.number != before.number + 1:
        raise AuditFault(Fault.OTHER_MATCH, result.number)
    order, seats = rules.next_seating(before.player_ids, before.finish), tuple(result.player_ids)
    may_change = features.CHANGING_COMPANY in record.features
    if seats != (rules.regroup(order, seats) if may_change else order):
        raise AuditFault(Fault.SEATING, result.number)
    for name in order:
        # A house bot minds the place of somebody who has left.
        if name not in seats and name not in record.bots:
            raise AuditFault(Fault.DROPPED, result.number, name=name)
    for name in seats:
        if name not in order and any(name in earlier.player_ids for earlier in record.rounds[: position - 2]):
            raise AuditFault(Fault.RETURNED, result.number, name=name)


def _check_length(record: Record) -> None:
    if (heading := record.heading) is None:
        return
    over = False
    for played, scores in enumerate(islice(record.running_scores(), 1, None, 2), 1):
        if over:
            raise AuditFault(Fault.LENGTH, 0)
        over = rules.match_is_over(scores, played, heading.rounds, record.house)
    if over != heading.finished:
        raise AuditFault(Fault.LENGTH, 0)


def _check_scores(record: Record) -> None:
    totals = _totals(record)
    for name in (*totals, *record.scores):
        claimed = (record.scores[name],) if name in record.scores else ()
        # Before the first result everybody has nothing; after it, nobody but the players has a score.
        expected = (totals[name],) if name in totals else () if record.rounds else (0,)
        if claimed != expected:
            raise AuditFault(Fault.SCORE, 0, name=name, claimed=claimed, expected=expected)
