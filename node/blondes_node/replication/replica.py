"""One keeper's part in one match: following the host, standing when it is lost, and becoming its leader.

A state machine with no I/O. Elections follow Raft, with a trial ballot first.
"""

import math
from typing import Protocol

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import keeper_pb2 as pb
from blondes.v1.table_pb2 import REASON_MALFORMED
from blondes_node.deal.shares import split_secret
from blondes_node.match.match import fold_journal
from blondes_node.replication import quorum
from blondes_node.replication.environment import Environment
from blondes_node.replication.leader import Leader
from blondes_node.replication.log import Entry, Log
from blondes_node.replication.removals import Removals
from blondes_node.replication.rivals import Rivals
from blondes_node.replication.timing import Timing
from blondes_node.storage.saved import HardState, Saved, is_set_aside
from blondes_node.wire.refusal import Refused

# A keeper that has left for a successor keeps saying so. That is how it learns that the match went on without it.
TELL_SECONDS = 2.0
# Time-outs for which a match is without a host before a successor is offered: after a cut heals, its keepers go first.
TIMEOUTS_TO_OFFER = 3


class Listener(Protocol):
    def folded(self, replica: "Replica", entry: Entry, events: list[game_pb2.Event]) -> None:
        """An entry became final."""

    def changed(self, replica: "Replica") -> None:
        """Its role, the keepers in reach or the successor may have changed."""

    def give_way(self, real: game_pb2.Successor) -> None:
        """That match went on without the successors that this node left it for."""


class Replica:
    """Raft's follower and candidate. Once elected, it has a Leader."""

    def __init__(self, env: Environment, saved: Saved, listener: Listener) -> None:
        self._env = env
        self._listener = listener
        self.log = Log(env, saved, self._synced)
        self.match = self.log.match
        self.pins = self.log.pins
        self.me = env.identity.pin
        self._others = self.log.others
        self._to_elect = quorum.to_elect(len(self.pins))
        self.timing = Timing(env, self._others)

        self.host = ""
        """The pin of this epoch's host, once heard from."""
        self.rivals = Rivals(self.log)
        self.removals = Removals(self.log)
        self.quitting = False
        self.handed_over = False
        self.touched_at = env.now()

        self._leader: Leader | None = None
        """Its last, which has ended unless it is `hosting`."""
        self._lost_at = env.now() + self.timing.timeout
        """When the host counts as lost, unless it is heard from first."""
        self._stand_at = self._lost_at + self.timing.spread()
        self._told_at = -math.inf
        self._last_offered: game_pb2.Successor | None = None
        self._trial_votes: set[str] = set()
        self._votes: set[str] = set()
        self._deferred_to: set[str] = set()

    @property
    def epoch(self) -> int:
        return self.log.hard_state.epoch

    @property
    def hosting(self) -> bool:
        return self.host == self.me

    @property
    def successor(self) -> game_pb2.Successor | None:
        """The match that this node has left this one for."""
        encoded = self.log.hard_state.successor
        return game_pb2.Successor.FromString(encoded) if encoded else None

    @property
    def forked(self) -> bool:
        """It has left this match in the middle, and would come back if the others played it on."""
        return (successor := self.successor) is not None and successor.HasField("base")

    @property
    def set_aside(self) -> bool:
        """It is a successor that has given way, for good. `successor` names the real match."""
        return is_set_aside(self.log.hard_state.successor)

    @property
    def offered(self) -> game_pb2.Successor | None:
        """A successor that another keeper has left for, and that players had better follow."""
        if not self.rivals or self.match.over:
            return self.rivals.after_the_end()
        since = self._env.now() - TIMEOUTS_TO_OFFER * self.timing.timeout
        in_doubt = (self.stalled or self.rivals.host_is_quorum) if self.hosting else self._lost_at <= since
        return self.rivals.standing(since) if in_doubt else None

    @property
    def fit(self) -> bool:
        """It can do its part in a takeover."""
        return not (self.match.fault or self.log.stuck or self.log.forgetful or self.quitting)

    @property
    def lost_host(self) -> bool:
        return self.stalled if self.hosting else self._env.now() > self._lost_at

    @property
    def settled(self) -> bool:
        """All of its entries are final: the host may propose another."""
        return self.log.final == len(self.log)

    @property
    def serving(self) -> bool:
        """It hosts, has made final all that it inherited, and has the round secret."""
        return self._leader is not None and self._leader.serving

    @property
    def stalled(self) -> bool:
        return self._leader is not None and self._leader.stalled

    @property
    def in_reach(self) -> frozenset[str]:
        """Only a host keeps count."""
        return self._leader.in_reach if self._leader else frozenset(self.pins)

    def lacking_opening(self) -> list[str]:
        """The other keepers that have not synced the first entry."""
        return self._leader.lacking_opening() if self._leader else []

    def behind(self) -> list[str]:
        """The keepers in reach that do not know all that is final."""
        return self._leader.behind() if self._leader else []

    def create(self) -> None:
        """Stores a match that has only its first entry, and hosts it if that entry says so."""
        if self.pins[0] == self.me:
            self.log.hard_state = HardState(hosted_epoch=1)
            self._host(sent_after=0)
        self.log.create()

    def resume(self) -> None:
        """A restarted host takes up its own epoch again, unless it could write other entries where it lost some."""
        hard_state = self.log.hard_state
        if hard_state.hosted_epoch == hard_state.epoch and self._may_stand():
            self._host(sent_after=len(self.log))
            self._synced()

    def propose(self, entry: Entry, secret: bytes | None = None) -> None:
        """Appends the host's next entry. A deal comes with its secret, which is stored outside the journal."""
        assert self.serving and self.settled
        entry.epoch = self.epoch
        if secret and self._others:
            certificates = [keeper.certificate for keeper in self.match.opening.keepers]
            entry.deal.shares.extend(split_secret(secret, certificates, self._to_elect, entry.deal.promise))
        self.log.append(entry, secret=secret, alone=quorum.to_finalise(len(self.pins)) == 1)

    def leave_for(self, successor: game_pb2.Successor) -> None:
        """From now on it neither votes nor syncs for this match, and answers with the successor."""
        if self.set_aside:
            return
        self.log.store_state(self.log.hard_state._replace(successor=successor.SerializeToString()))
        self._votes, self._trial_votes, self.rivals = set(), set(), Rivals(self.log)
        self._step_down()
        self.tell_of_successor()

    def come_back(self) -> None:
        """Takes up its part again. That is safe, since it kept its journal and its votes: it was only silent."""
        self.log.store_state(self.log.hard_state._replace(successor=b""))
        self._wait_for_host(0)

    def tell_of_successor(self) -> None:
        self._told_at = self._env.now()
        if successor := self.successor:
            for pin in self._others:
                self.log.send(pin, pb.KeeperMessage(successor=successor))

    def quit(self) -> None:
        """It stands no more and, if it hosts, hands the match over. `handed_over` says when it may exit."""
        self.quitting = True
        self.handed_over = not self.hosting or self.match.over or len(self.in_reach) < self._to_elect
        self.handed_over |= not self._others
        self.tick()

    def retire(self) -> None:
        """Its keeper has forgotten it, so nothing may call it back."""
        self._leader = None
        self.log.retire()

    def tick(self) -> None:
        now = self._env.now()
        self.removals.tick(now)
        if self.rivals and (offered := self.offered) != self._last_offered:
            self._last_offered = offered
            self._listener.changed(self)
        if self._leader and self.hosting:
            self._leader.tick(now, handing_over=self.quitting and not self.handed_over)
        elif self.log.hard_state.successor:
            if now - self._told_at >= TELL_SECONDS and self.forked:
                self.tell_of_successor()
        elif now >= self._stand_at and (self._may_stand() or self._may_lack_the_ending()):
            self._stand_at = now + self.timing.between_ballots(now - self._lost_at)
            self._trial_votes = {self.me}
            self._ask_for_votes(trial=True)

    def receive(self, sender: str, message: pb.KeeperMessage) -> None:
        """Raises Refused, having changed nothing, for a message that no sound keeper sends."""
        if sender not in self._others:
            return
        self.touched_at = self._env.now()
        kind = message.WhichOneof("kind")
        if kind in ("append", "ack", "ballot", "vote") and not self.match.over:
            self.rivals.forget(sender)
        if kind == "successor":
            self._on_successor(sender, message.successor)
        elif kind == "went_on":
            self._on_went_on(sender, message.went_on)
        elif kind == "removed":
            self.removals.receive(sender, message.removed)
            self._listener.changed(self)
        elif kind == "ending":
            self._on_ending(message.ending)
        elif self.match.over and not (kind == "ack" and self.hosting and message.epoch == self.epoch):
            self._tell_of_ending(sender, message)
        elif self.log.hard_state.successor:
            self.log.send(sender, pb.KeeperMessage(successor=self.successor))
        elif kind == "ballot" and message.ballot.trial and message.epoch > self.epoch:
            if self.lost_host and self._as_new_as_mine(message.ballot):
                self.log.send(sender, pb.KeeperMessage(epoch=message.epoch, vote=pb.Vote(trial=True)))
                self._defer_to(sender, message.ballot)
        elif kind == "vote" and message.vote.trial:
            self._on_trial_vote(sender, message.epoch)
        elif message.epoch < self.epoch or (kind == "ballot" and message.ballot.trial):
            if kind in ("append", "ballot"):
                self.log.send(sender, pb.KeeperMessage(epoch=self.epoch))
        else:
            if kind == "append":
                self._check_append(sender, message)
            if message.epoch > self.epoch:
                self._enter(message.epoch)
            if kind == "append":
                self._on_append(sender, message.append)
            elif kind == "ack" and self._leader and self.hosting:
                self._leader.on_ack(sender, message.ack)
            elif kind == "ballot":
                self._on_ballot(sender, message.ballot)
            elif kind == "vote":
                self._on_vote(sender)

    # Following.

    def _check_append(self, host: str, message: pb.KeeperMessage) -> None:
        if message.epoch == self.epoch and self.host not in ("", host):
            raise Refused(REASON_MALFORMED, "this epoch has another host")
        self.log.check(message.append.previous_length, message.append.entries)

    def _on_append(self, host: str, append: pb.Append) -> None:
        log, after = self.log, append.previous_length
        self.host, self._votes = host, set()
        if not append.stalled:
            self._wait_for_host(self.timing.timeout)
        if after > len(log) or log.epoch_at(after) != append.previous_epoch:
            ack = pb.Ack(length=len(log) if after > len(log) else log.final)
            self.log.send(host, pb.KeeperMessage(epoch=self.epoch, ack=ack))
            return
        log.merge(after, append.entries)
        matched = after + len(append.entries)
        self._finalise(min(append.final_length, matched))
        ack = pb.Ack(accepted=True, length=matched, final_length=log.final)
        if log.epoch_at(matched) == self.epoch and append.wants_share:
            ack.share = log.own_share()
        self.log.send(host, pb.KeeperMessage(epoch=self.epoch, ack=ack))
        if self.quitting and not append.wants_share and log.epoch_at(log.final) == self.epoch:
            self.handed_over = True
        if append.hand_over and matched == len(log) and self._may_stand():
            self._stand()

    def _tell_of_ending(self, keeper: str, message: pb.KeeperMessage) -> None:
        log = self.log
        if log.hard_state.successor:
            self.log.send(keeper, pb.KeeperMessage(successor=self.successor))
        if message.HasField("append") and message.append.final_length == log.final:
            ack = pb.Ack(accepted=True, length=log.final, final_length=log.final)
            self.log.send(keeper, pb.KeeperMessage(epoch=message.epoch, ack=ack))
        elif message.WhichOneof("kind") in ("append", "ballot"):
            self.log.send(keeper, pb.KeeperMessage(ending=pb.Ending(entries=log.entries[: log.final])))

    def _on_ending(self, ending: pb.Ending) -> None:
        if not self.match.over and not self.log.hard_state.successor:
            self.log.check(0, ending.entries)
            if len(ending.entries) <= self.log.final or not fold_journal(list(ending.entries)).over:
                raise Refused(REASON_MALFORMED, "those entries do not end the match")
            self._step_down()
            self.log.merge(0, ending.entries)
            self._finalise(len(ending.entries))

    # Successors.

    def _on_successor(self, keeper: str, successor: game_pb2.Successor) -> None:
        if successor.real_match_number:
            self._listener.give_way(successor)
            return
        if not (successor.match_id or successor.host.pin):
            return  # A dedicated host has given the match up, and there is nowhere to follow it to.
        outlasted = self.rivals.hear(keeper, successor, self._env.now())
        if outlasted and (self.match.finished or not self.log.hard_state.successor):
            self.log.send(keeper, pb.KeeperMessage(went_on=successor.base))
        self._listener.changed(self)

    def _on_went_on(self, keeper: str, base: game_pb2.JournalEnd) -> None:
        # A late answer may be about an earlier successor.
        if (successor := self.successor) and self.forked and successor.base == base:
            host = game_pb2.Node(pin=keeper, addresses=self._env.addresses(keeper))
            number = self.match.opening.match_number
            self._listener.give_way(game_pb2.Successor(match_id=self.match.id, host=host, real_match_number=number))

    # Elections.

    def _may_stand(self) -> bool:
        # With only its first entry, the match may be one that its host gave up starting.
        given_up = self.match.over or self.match.fault or self.log.hard_state.successor
        return len(self.log) > 1 and not given_up and not self.quitting and not self.log.forgetful

    def _may_lack_the_ending(self) -> bool:
        """Its trial ballots win nothing, but bring the ending. A successor proves that the match did start."""
        behind = self.log.forgetful or (len(self.log) == 1 and bool(self.rivals))
        return behind and not self.match.over

    def _as_new_as_mine(self, ballot: pb.Ballot) -> bool:
        return (ballot.last_epoch, ballot.length) >= self.log.promised

    def _ask_for_votes(self, trial: bool) -> None:
        ballot = pb.Ballot(trial=trial, length=len(self.log), last_epoch=self.log.epochs[-1])
        for pin in self._others:
            self.log.send(pin, pb.KeeperMessage(epoch=self.epoch + trial, ballot=ballot))

    def _defer_to(self, candidate: str, ballot: pb.Ballot) -> None:
        """On a slow link all ask before any is answered, and would split the vote. The best placed goes on alone.

        Only once for each, since a candidate who can send but not hear would hold the others back for ever.
        """
        ahead = (ballot.last_epoch, ballot.length, candidate) > (self.log.epochs[-1], len(self.log), self.me)
        if candidate not in self._deferred_to and (ahead or not self._trial_votes):
            self._deferred_to.add(candidate)
            self._trial_votes = set()
            self._stand_at = self._env.now() + self.timing.grace + self.timing.spread()

    def _on_trial_vote(self, voter: str, epoch: int) -> None:
        if self._trial_votes and epoch == self.epoch + 1:
            self._trial_votes.add(voter)
            if len(self._trial_votes) >= self._to_elect and self._may_stand():
                self._stand()

    def _stand(self) -> None:
        self._enter(self.epoch + 1, voted_for=self.me)
        self._votes = {self.me}
        self._stand_at = self._env.now() + self.timing.grace + self.timing.spread()
        self._ask_for_votes(trial=False)

    def _on_ballot(self, candidate: str, ballot: pb.Ballot) -> None:
        if self.log.hard_state.voted_for in ("", candidate) and not self.host and self._as_new_as_mine(ballot):
            self.log.store_state(self.log.hard_state._replace(voted_for=candidate))
            self._wait_for_host(self.timing.grace)
            self.log.send(candidate, pb.KeeperMessage(epoch=self.epoch, vote=pb.Vote()))

    def _on_vote(self, voter: str) -> None:
        if self._votes:
            self._votes.add(voter)
            if len(self._votes) >= self._to_elect:
                self._take_over()

    def _take_over(self) -> None:
        self._host(sent_after=len(self.log))
        entry = Entry(epoch=self.epoch, takeover=journal_pb2.Takeover(host_pin=self.me))
        self.log.append(entry, hard_state=self.log.hard_state._replace(hosted_epoch=self.epoch))

    def _enter(self, epoch: int, voted_for: str = "") -> None:
        self.log.store_state(self.log.hard_state._replace(epoch=epoch, voted_for=voted_for))
        self._votes, self._trial_votes = set(), set()
        self._step_down()

    def _step_down(self) -> None:
        was_hosting, self.host = self.hosting, ""
        if self._leader and was_hosting:
            self._leader.end()
            self._wait_for_host(0)
            self._listener.changed(self)

    def _wait_for_host(self, seconds: float) -> None:
        self._lost_at = self._env.now() + seconds
        self._stand_at = self._lost_at + self.timing.spread()
        self._trial_votes, self._deferred_to = set(), set()

    # Hosting.

    def _host(self, sent_after: int) -> None:
        self.host, self._votes, self._trial_votes = self.me, set(), set()
        self._leader = Leader(self._env, self.log, sent_after, self._finalise, lambda: self._listener.changed(self))

    def _synced(self) -> None:
        if self._leader and self.hosting:
            self._leader.synced()

    # All roles.

    def _finalise(self, length: int) -> None:
        # One at a time, so that the listener sees the match as each entry left it.
        while self.log.final < length:
            fault = self.match.fault
            entry, events = self.log.finalise_next()
            self.rivals.folded(entry, self.hosting)
            if self.match.fault and not fault:
                self._env.report(self.match.fault)
            if self.match.over:
                self.handed_over = self.quitting
            self._listener.folded(self, entry, events)
