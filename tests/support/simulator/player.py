"""Somebody at the table, with a client that does what table.proto asks of one."""

from functools import partial

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk import choice
from blondes_client.sdk.seats import Seat
from blondes_client.sdk.state import IN_MATCH
from blondes_node.table.roster import OfferedNode, hash_token
from blondes_node.table.stream import Stream
from blondes_node.wire.refusal import Refused
from tests.support.simulator.continuing import continue_here

LOOK_SECONDS = 0.3
SILENCE_SECONDS = 1.5
RETRY_SECONDS = 1.0
# How long the owner waits in the room for those who are not back.
ROOM_SECONDS = 3.0


def _parse(encoded):
    response = pb.SitResponse.FromString(encoded)
    kind = response.WhichOneof("kind")
    return kind, getattr(response, kind)


def _absent(table):
    return [each for each in table.players if not (each.connected or each.stand_in or each.dropped)]


class Connection:
    """A stream that misses one message is dead, though neither end knows it yet."""

    def __init__(self, player, host, table, viewer):
        self.player, self.host, self.table, self.viewer = player, host, table, viewer
        self.guest = player.laptop.run
        self.stream = Stream(self._wake)
        self.broken = self._lagging = False

    def hang_up(self):
        if not self.broken:
            self.broken = True
            self.host.party.clock.later(self.host.party.rng.choice((0.0, 2.0)), self.host, self._detach)

    def _detach(self):
        self.host.manager.guarded(self.table.id, self.table.detach, self.viewer, self.stream)

    def _wake(self):
        stream, party = self.stream, self.host.party
        # Judged as it is queued: by the time that it is read, its move may be final and its secret out.
        if not stream.ending:
            kind, message = _parse(stream.queue[-1])
            if kind != "heartbeat":
                party.referee.shown(self.player, stream.queue[-1], message)
        if self._lagging:
            return
        if seconds := party.mischief.reader_lag():
            self._lagging = True
            party.clock.later(seconds, self.host, self._take)
        else:
            self._take()

    def _take(self):
        player, stream, self._lagging = self.player, self.stream, False
        while stream.queue:
            kind, message = _parse(stream.queue.popleft())
            if self.guest.dead or self.guest.held is not None or not player.reaches(self.host.laptop):
                self.hang_up()
            if not self.broken:
                player.hear(kind, message)
        if stream.ending and not self.broken:
            self.broken = True
            self.host.party.seen["slow readers cut off"] += stream.ending.reason == pb.REASON_TOO_SLOW
            if player.connection is self:
                player.connection = None


class Player:
    def __init__(self, party, laptop, *, spectator=False, leaves=False):
        """One who `leaves` gives up her place in mid-match."""
        self._party, self._clock, self._rng = party, party.clock, party.rng
        self.laptop, self.name, self.spectator, self.leaves = laptop, laptop.name, spectator, leaves
        self.features = ()
        self.token_hash = hash_token(self.name)
        self.id = self._ended_match = ""
        self.seat = Seat("", "", self.name, token=self.name)
        self.done = self.has_left = self._gone = False
        self._patience = self._rng.uniform(1.6, 3.0)

    def start(self):
        self.connection = self.table = self._decision = self._answer = None
        self.stalled = False
        self._heard_at = self._served_at = self._sent_at = self._playing_at = self._clock.now
        self._later(self._rng.random() * 0.1, self._look)

    def reaches(self, laptop):
        return self.laptop.reaches(laptop)

    def hear(self, kind, message):
        self._heard_at = self._clock.now
        if kind == "heartbeat":
            self.stalled = message.stalled
            return
        if kind == "snapshot":
            self.id = message.viewer_id
        if message.HasField("table"):
            table = self.table = message.table
            self._party.forks.shown(self, table)
            self._party.registrar.heard(self, table)
            seat, self.stalled = self.seat, table.stalled
            seat.match_id, seat.match_number, seat.epoch = table.match_id, table.match_number, table.epoch
            seat.in_match = table.phase in IN_MATCH
            if manager := self.laptop.run.manager:
                self._later(0.0, manager.joined, table)
            if table.phase == game_pb2.PHASE_FINISHED:
                self._ended_match = table.match_id
                self._saw_the_end(table.match_id)
        if not message.HasField("decision"):
            self._decision = None
        elif self._decision != message.decision.id:
            self._decision, self._answer = message.decision.id, self._choose(message.decision, message.hand)
            self._sent_at = self._clock.now
            hurry = self._party.mischief.over
            self._later(0.0 if hurry else self._rng.random() * self._party.think_seconds, self._send, self._answer)

    def sit(self, laptop):
        """Join, then Sit."""
        host, own, offer = laptop.run, self.laptop.run.manager, None
        table = host.manager.tables[self._party.table_id]
        if own:
            own.expect(table.id, host.identity.pin)
            offer = OfferedNode(self.laptop.identity.certificate, own.me, own.me, frozenset(self.laptop.features))
        try:
            if not table.roster.holder_of(self.token_hash) and self.has_left:
                raise Refused(pb.REASON_LEFT)
            viewer = table.join(self.name, self.token_hash, self.spectator, self.features, offer)
        except Refused:
            self.done = True  # She left, is too old, or was away so long that the others went on without her.
            return
        self._clock.note(f"{self.name} sits at {laptop.name}'s")
        self._hang_up()
        self.id = viewer.id
        self.connection = Connection(self, host, table, viewer)
        self._party.registrar.sat(self, table)
        table.attach(viewer, self.connection.stream)

    def _look(self):
        now = self._clock.now
        self._later(LOOK_SECONDS, self._look)
        if self.laptop.run.quitting or self._gone:
            return
        if self.connection and now - self._heard_at > SILENCE_SECONDS:
            self._hang_up()
        if self.connection and not self.stalled:
            self._served_at = now
            if self.table:
                self._take_part(self.table)
        else:
            self._search()

    def _take_part(self, table):
        now, party = self._clock.now, self._party
        owner = table.owner_id == self.id
        if self._decision and now - self._sent_at > RETRY_SECONDS:
            self._send(self._answer)
        if table.phase == game_pb2.PHASE_FINISHED:
            if not self.done:
                self._send(pb.Action(rematch=pb.Rematch()))
        elif table.phase == game_pb2.PHASE_WAITING:
            self._wait_in_room(table, owner)
            return
        elif party.impatient and self.laptop.run.manager and (host := self._host_of_successor(table)):
            self._clock.note(f"{self.name} accepts the successor")
            self.laptop.run.manager.follow_successor(table.id)
            self.sit(host)
        elif owner and (table.paused or (not party.mischief.over and self._rng.random() < 0.02)):
            self._send(pb.Action(pause=pb.Pause(paused=not table.paused)))
        elif owner and party.mischief.over and (absent := _absent(table)):
            self._send(pb.Action(stand_in=pb.StandIn(active=True, player_id=absent[0].id)))
        elif self.leaves and self._rng.random() < 0.1:
            self._leave()
        self._playing_at = now

    def _leave(self):
        if connection := self.connection:
            self.has_left = True
            self._clock.later(0.0, connection.host, self._call, connection.host, None)

    def _host_of_successor(self, table):
        laptop = self._party.by_pin.get(table.successor.host.pin)
        answer = laptop and self.reaches(laptop) and laptop.run.manager.locate(table.id)
        return laptop if answer and answer.hosting else None

    def _wait_in_room(self, table, owner):
        self._learn_of_ends()
        everybody = len(table.players) == table.settings.seats and all(p.ready and p.connected for p in table.players)
        if owner and not self.done and (everybody or self._clock.now - self._playing_at > ROOM_SECONDS):
            too_few = len(table.players) < 3
            self._send(pb.Action(add_bot=pb.AddBot(strategy="lowest")) if too_few else pb.Action(start=pb.Start()))

    def _search(self):
        party = self._party
        self.seat.table_id = party.table_id
        request = choice.question(self.seat, self.seat.match_id or self._ended_match)
        answers = {
            pin: answer
            for pin, laptop in party.by_pin.items()
            if self.reaches(laptop) and (answer := laptop.run.manager.answer_locate(request))
        }
        if news := choice.news_in(answers.values(), request):
            self._learn(news)
            return
        for answer in answers.values():
            if answer.over:
                self._saw_the_end(answer.match_id)
        if pin := choice.best_host(self.seat, answers, lambda pin, answer: not answer.stalled):
            self.sit(party.by_pin[pin])
            return
        if not self.done and self.laptop.run.manager and self._clock.now - self._served_at > self._patience:
            self._served_at = self._clock.now
            self._take_charge(self.laptop.run.manager)

    def _learn(self, news):
        party = self._party
        self._hang_up()
        if news.HasField("set_aside_for"):
            self._clock.note(f"{self.name} goes back to the real match")
            party.seen["players who came back"] += 1
            self.seat = choice.back_in(news.set_aside_for, self.seat)
            self._ended_match, self.done = "", False
        else:
            party.seen["late results"] += 1
            party.referee.shown(self, news.result.SerializeToString(), news.result)
            self.hear("snapshot", news.result)

    def _take_charge(self, manager):
        party = self._party
        if not (replica := manager.latest(party.table_id)):
            return
        if replica.match.over:
            self._clock.note(f"{self.name} hosts the rematch")
            party.seen["rematches moved"] += 1
            party.forked = True
            manager.host_rematch(replica, self.id)
            self._go_back_to(replica)
        # Unless somebody chose to leave it, a match must end by itself.
        elif (
            party.forked
            or (party.impatient and not party.mischief.over)
            or (party.comings and party.comings.waits_in_vain(replica))
        ):
            self._clock.note(f"{self.name} continues here")
            party.forked = True
            self._go_back_to(replica)
            continue_here(self.laptop, replica)

    def _go_back_to(self, replica):
        """If the table went on to a match that she does not keep, she takes up her own from the lobby."""
        if self.seat.match_id != replica.match.id:
            self._ended_match = ""
            self.seat.match_id, self.seat.match_number = "", replica.match.opening.match_number

    def _learn_of_ends(self):
        """A waiting room's standings tell of a match that ended while she was away."""
        self.done |= max((each.matches for each in self.table.standings), default=0) >= self._party.matches

    def _saw_the_end(self, match_id):
        self.done |= self._party.referee.ledgers[match_id].generation >= self._party.matches

    def _choose(self, decision, hand):
        action, rng = pb.Action(decision_id=decision.id), self._rng
        if decision.HasField("give_back"):
            action.give_back.cards.extend(rng.sample(list(hand.cards), decision.give_back.count))
        elif decision.HasField("call_round"):
            action.call_round.SetInParent()
        elif not (legal := decision.turn.legal) or (decision.turn.may_pass and rng.random() < 0.1):
            action.pass_turn.SetInParent()
        else:
            # Whole sets keep rounds short; chance makes a decision that is asked twice come out differently.
            rank = rng.choice(legal).rank
            action.play.CopyFrom([play for play in legal if play.rank == rank][-1])
        return action

    def _send(self, action):
        if connection := self.connection:
            self._sent_at, host = self._clock.now, connection.host
            if action.decision_id:
                self._party.network.carry(
                    self.laptop, host.laptop, self._clock.later, 0.0, host, self._call, host, action
                )
            elif self.reaches(host.laptop):
                self._call(host, action)

    def _call(self, host, action):
        """Act, or with no action Leave."""
        table = host.manager.tables.get(self._party.table_id)
        if not table or not table.open or not (viewer := table.roster.holder_of(self.token_hash)):
            return
        if action is None:
            host.manager.guarded(table.id, table.leave, viewer, self._left)
        elif action.decision_id:
            host.manager.guarded(
                table.id, table.act, viewer, action, partial(self._party.referee.answered, viewer, action)
            )
        else:
            host.manager.guarded(
                table.id, table.act, viewer, action, partial(self._party.registrar.answered, table, action)
            )

    def _left(self, refusal):
        if not refusal:
            self.done = self._gone = True

    def _hang_up(self):
        if self.connection:
            self.connection.hang_up()
        self.connection, self._decision = None, None

    def _later(self, seconds, function, *arguments):
        self._clock.later(seconds, self.laptop.run, function, *arguments)
