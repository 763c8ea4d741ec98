"""One table at its host: who comes and goes, and one entry at a time from the waiting room to the podium."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.match.match import Match
from blondes_node.replication.environment import TICK_SECONDS, Environment
from blondes_node.replication.replica import Replica
from blondes_node.runtime.token_bucket import TokenBucket
from blondes_node.table import actions, messages
from blondes_node.table.dealer import TIME_OUTS_FOR_A_STAND_IN, Dealer, Entry
from blondes_node.table.opening import Keeping, Start, next_opening
from blondes_node.table.plan import TablePlan
from blondes_node.table.roster import AWAY_SECONDS, Roster, Viewer
from blondes_node.table.standings import standings_after
from blondes_node.table.stream import Stream
from blondes_node.wire.refusal import Refused, too_many

HEARTBEAT_SECONDS = 1.0 - 1.5 * TICK_SECONDS
# A player has one decision at a time, so this many actions waiting are never play.
MAX_WAITING_ACTIONS = 16
CHAT_BURST, CHAT_LINES_A_SECOND = 10, 1.0
# Each is an entry in the journal.
PAUSE_BURST, PAUSES_A_SECOND = 10, 0.1
NUDGE_BURST, NUDGES_A_SECOND = 2, 0.2

Done = Callable[[Refused | None], None]


class _Job(NamedTuple):
    viewer: Viewer
    run: Callable[[], Entry | None]
    done: Done


class Table:
    def __init__(self, env: Environment, keeping: Keeping, table_id: str, number: int, plan: TablePlan) -> None:
        self.env = env
        self._keeping = keeping
        self.id = table_id
        self.number = number
        self.name = plan.name
        self.settings = plan.settings
        self.passphrase = plan.passphrase
        self.dedicated_pin = ""
        self.roster = Roster(env.random_bytes)
        for strategy in plan.bots:
            self.roster.admit_bot(strategy)
        self.standings: list[game_pb2.Standing] = []
        self.match_number = 1
        """That of the match under way, or else of the next."""
        self.dealer: Dealer | None = None
        """Set while a match is under way."""
        self.replica: Replica | None = None
        """That of the match under way, or else of the last."""
        self.last: Match | None = None
        """The finished match whose podium is on show."""
        self.starting: Start | None = None
        self.held = False
        """No match may start."""
        self.spent = False
        """It has played all the matches that its host asked for, and seats nobody new."""
        self.closing = False
        """No more entries are made: the host is quitting."""
        self.speech = TokenBucket(CHAT_BURST, CHAT_LINES_A_SECOND, too_many("chat lines"))
        self.nudges = TokenBucket(NUDGE_BURST, NUDGES_A_SECOND, too_many("nudges"))
        self.pauses = TokenBucket(PAUSE_BURST, PAUSES_A_SECOND, too_many("pauses"))
        self.last_setting: tuple[object, bytes] | None = None
        """What the round's setting was last built from, and the result."""
        self._jobs: deque[_Job] = deque()
        self._in_flight: _Job | None = None
        self._advancing = False

    @classmethod
    def of(cls, env: Environment, keeping: Keeping, number: int, match: Match) -> "Table":
        """The table as a match's journal describes it, for a node that did not open it."""
        opening = match.opening
        plan = TablePlan(
            opening.table_name, opening.settings, (), opening.passphrase if opening.passphrase.salt else None
        )
        table = cls(env, keeping, opening.table_id, number, plan)
        table.dedicated_pin = opening.dedicated_pin
        table.standings = list(opening.standings)
        table.match_number = opening.match_number
        table.roster.restore(match.members.values(), match.owner_id, match.removed)
        return table

    @property
    def free_seats(self) -> int:
        return 0 if self.dealer or self.starting or self.spent else self.settings.seats - len(self.roster.players)

    @property
    def open(self) -> bool:
        """Whether viewers are served. A table that carries on from a stalled one has no waiting room to show."""
        if self.starting:
            return not self.starting.replica.match.opening.continues
        return not (self.dealer and self.dealer.match.opening.continues and not self.dealer.match.round)

    def shown_to(self, viewer: Viewer) -> Match | None:
        """None is the waiting room."""
        if self.dealer and self.dealer.match.round:
            return self.dealer.match
        return None if viewer.ready else self.last

    def awaited(self) -> dict[str, str]:
        return self.dealer.awaited() if self.dealer else {}

    def announce(self, *events: game_pb2.Event, with_table: bool = True, but: Viewer | None = None) -> None:
        viewers = [viewer for viewer in self.roster.viewers.values() if viewer is not but]
        messages.send_update(self, viewers, events, with_table)

    # What viewers do.

    def join(self, name: str, token_hash: bytes, *, spectator: bool) -> Viewer:
        """Admits a newcomer. Raises Refused."""
        if not spectator and not self.free_seats:
            raise Refused(pb.REASON_MATCH_UNDER_WAY if self.dealer or self.starting else pb.REASON_TABLE_FULL)
        viewer = self.roster.admit(name, token_hash, spectator=spectator)
        self.announce(*([] if spectator else [actions.joined(viewer)]))
        return viewer

    def attach(self, viewer: Viewer, stream: Stream, run: str = "") -> None:
        """Makes this her only stream, and starts it with a snapshot. Raises Refused."""
        viewer.change_run(run)
        others_see_a_change = not viewer.spectator and (viewer.stream is None or viewer.stand_in)
        viewer.show_out(pb.REASON_REPLACED)
        viewer.stream, viewer.away_for, viewer.stand_in = stream, 0.0, False
        messages.send_snapshot(self, viewer, stream)
        if others_see_a_change:
            self.announce(but=viewer)
        self.advance()

    def detach(self, viewer: Viewer, stream: Stream) -> None:
        if viewer.stream is stream:
            viewer.stream = None
            if not viewer.spectator:
                self.announce()

    def takes_as_move(self, viewer: Viewer, action: pb.Action) -> bool:
        """Whether this is her first answer to her open decision. The game's own pace is limit enough on those."""
        first = viewer.answered != action.decision_id and self.awaited().get(viewer.id) == action.decision_id
        if first:
            viewer.answered = action.decision_id
        return first

    def act(self, viewer: Viewer, action: pb.Action, done: Done) -> None:
        """Calls `done` once: when the action is refused, taken or, if it needs an entry, final."""
        kind = action.WhichOneof("kind") or ""
        viewer.silent_for = 0.0
        if viewer.stand_in and kind not in ("", "stand_in"):
            viewer.stand_in = False
            self.announce()
        if handler := actions.IN_TURN.get(kind):
            self._enqueue(_Job(viewer, lambda: handler(self, viewer, action), done))
        elif at_once := actions.AT_ONCE.get(kind):
            self._run(_Job(viewer, lambda: at_once(self, viewer, action), done))
            self.advance()
        else:
            done(Refused(pb.REASON_MALFORMED, "the action has no kind that this table knows"))

    def leave(self, viewer: Viewer, done: Done) -> None:
        viewer.leaving = True
        self._enqueue(_Job(viewer, lambda: actions.show_out(self, viewer, removed=False), done))

    # What the node does.

    def start(self, opening: journal_pb2.Opening | None = None) -> None:
        self.starting = Start(self.env, self._keeping, opening or next_opening(self))

    def run(self, replica: Replica) -> None:
        """Takes charge of a match that has started."""
        self.replica, self.dealer = replica, Dealer(self.env, replica, self.roster, self.advance)
        if replica.match.over:
            self.conclude(replica.match)

    def conclude(self, match: Match) -> None:
        """Shows the podium, and opens the waiting room behind it."""
        self.dealer, self.last = None, match if match.finished else None
        self.standings = standings_after(match)
        self.match_number = match.opening.match_number + 1
        for viewer in list(self.roster.viewers.values()):
            if viewer.vacated:
                self.roster.dismiss(viewer, removed=False)
            viewer.ready = bool(viewer.house_bot) or not match.finished
            if match.finished:
                viewer.away_for = 0.0
            viewer.stand_in, viewer.time_outs, viewer.silent_for, viewer.promised = False, 0, 0.0, ""

    def refurnish(self, plan: TablePlan) -> None:
        """Undoes what a dedicated table's last owner changed, once everybody has gone."""
        self.passphrase = plan.passphrase
        if self.settings != plan.settings or [bot.house_bot for bot in self.roster.players] != list(plan.bots):
            self.settings = plan.settings
            for bot in self.roster.players:
                self.roster.dismiss(bot, removed=False)
            for strategy in plan.bots:
                self.roster.admit_bot(strategy)
            self.announce()

    def folded(self, entry: Entry, events: list[game_pb2.Event]) -> None:
        """Shows an entry that has become final, and only then acknowledges it."""
        assert self.dealer
        match, kind = self.dealer.match, entry.WhichOneof("kind")
        with_table, newcomer = kind != "move", None
        if kind == "deal" and match.rounds_played == len(match.opening.carried):
            self.last = None
            events.insert(0, game_pb2.Event(match_started=game_pb2.MatchStarted(match_id=match.id)))
        elif kind == "replacement":
            place = self.roster.replace(entry.replacement)
            events.append(actions.left(place) if place.house_bot else actions.joined(place))
            newcomer, self.roster.owner_id = place, match.owner_id
        elif game_pb2.ACTOR_CLOCK in (entry.move.actor, entry.gift.actor):
            player = self.roster.viewers[match.seating[entry.move.seat or entry.gift.seat]]
            if player.time_outs >= TIME_OUTS_FOR_A_STAND_IN:
                player.stand_in = with_table = True
        if match.over:
            self.conclude(match)
        if newcomer and newcomer.stream:
            messages.send_snapshot(self, newcomer, newcomer.stream)
        self.announce(*events, with_table=with_table, but=newcomer)
        if job := self._in_flight:
            self._in_flight = None
            job.done(None)
        self.advance()

    def tick(self, seconds: float) -> None:
        """`seconds` leaves out any time that the host spent asleep."""
        heartbeat = messages.HEARTBEATS[bool(self.dealer and self.dealer.replica.stalled)]
        for viewer in list(self.roster.viewers.values()):
            if stream := viewer.stream:
                stream.silent_for += seconds
                if stream.ending:
                    self.detach(viewer, stream)
                elif stream.silent_for >= HEARTBEAT_SECONDS:
                    stream.send(heartbeat)
            if not viewer.house_bot and not (stream and (viewer.ready or self.dealer)):
                self._time_absence(viewer, seconds)
        if self.dealer:
            self.dealer.tick(seconds)
        self.advance()

    def close(self, reason: pb.Reason.ValueType) -> None:
        self.closing = True
        jobs = [job for job in (self._in_flight, *self._jobs) if job]
        self._in_flight, self._jobs, self.dealer = None, deque(), None
        for job in jobs:
            job.done(Refused(reason))
        for viewer in self.roster.viewers.values():
            viewer.show_out(reason)

    def advance(self) -> None:
        """Does whatever is next, until an entry is in flight or there is nothing to do."""
        if self._advancing:
            return
        self._advancing = True
        try:
            while not self.closing and self._step():
                pass
        finally:
            self._advancing = False

    def _step(self) -> bool:
        if self.starting:
            if not (replica := self.starting.started()):
                return False
            self.starting = None
            self.run(replica)
        dealer = self.dealer
        if dealer and not (dealer.replica.serving and dealer.replica.settled):
            return False
        if dealer and (entry := dealer.duty()):
            dealer.propose(entry)
        elif self._jobs:
            job = self._jobs.popleft()
            job.viewer.waiting_actions -= 1
            self._run(job)
        elif dealer and (entry := dealer.initiative()):
            dealer.propose(entry)
        elif not dealer and self._starts_by_itself():
            self.start()
        else:
            return False
        return True

    def _starts_by_itself(self) -> bool:
        if not self.dedicated_pin or self.held or self.spent or self.free_seats:
            return False
        humans = self.roster.humans
        return bool(humans) and all(human.ready and human.away_for < AWAY_SECONDS for human in humans)

    def _enqueue(self, job: _Job) -> None:
        if job.viewer.waiting_actions >= MAX_WAITING_ACTIONS:
            job.done(Refused(pb.REASON_TOO_MANY, "too many actions are waiting"))
            return
        job.viewer.waiting_actions += 1
        self._jobs.append(job)
        self.advance()

    def _run(self, job: _Job) -> None:
        try:
            if self.roster.viewers.get(job.viewer.id) is not job.viewer:
                raise Refused(pb.REASON_UNKNOWN_TOKEN)
            entry = job.run()
        except Refused as refusal:
            job.done(refusal)
            return
        if entry and self.dealer:
            self._in_flight = job
            self.dealer.propose(entry)
        else:
            job.done(None)

    def _time_absence(self, viewer: Viewer, seconds: float) -> None:
        if not viewer.stream:
            viewer.away_for += seconds
        elif self.dedicated_pin and not viewer.spectator:
            viewer.silent_for += seconds
        if max(viewer.away_for, viewer.silent_for) < AWAY_SECONDS or self.starting:
            return
        if viewer.spectator or not self.dealer:
            actions.show_out(self, viewer, removed=False)
        elif not viewer.stand_in:
            viewer.stand_in = True
            self.announce()
