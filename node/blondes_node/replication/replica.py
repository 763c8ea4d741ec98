"""One keeper's part in one match: following the host, standing when it is lost, and hosting.

A state machine with no I/O. Elections follow Raft, with a trial ballot first.
"""

import math
from dataclasses import dataclass
from typing import Protocol

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import keeper_pb2 as pb
from blondes_node import deal
from blondes_node.journal.saved import Saved, Vows
from blondes_node.replication import quorum
from blondes_node.replication.copy import Copy, Entry
from blondes_node.wire.identity import pin_of
from blondes_node.world import World

# Falls on every second tick.
HEARTBEAT_SECONDS = 0.15
# Seven heartbeats: Wi-Fi loses a few in a row, and players should be back within three seconds.
TIMEOUT_SECONDS = 1.5
# Keepers stand at random within this, so that they seldom split the vote.
SPREAD_SECONDS = 0.3
# A voter leaves her candidate this long to take over before she listens to another.
GRACE_SECONDS = 0.8
# A quitting host then tries another heir.
HEIR_SECONDS = 0.5
# After the match, a keeper still unheard from is left to ask for the ending when it returns.
FAREWELL_SECONDS = 5.0
ENTRIES_A_MESSAGE = 128


class Listener(Protocol):
    def folded(self, replica: "Replica", entry: Entry, events: list[game_pb2.Event]) -> None:
        """An entry became final."""

    def changed(self, replica: "Replica") -> None:
        """Its role, the keepers in reach or the successor may have changed."""


@dataclass
class Peer:
    """What the host knows of another keeper."""

    sent_after: int
    heard_at: float
    matched: int = 0
    final: int = 0


class Replica:
    def __init__(self, world: World, saved: Saved, listener: Listener) -> None:
        self._world = world
        self._listener = listener
        self.copy = Copy(world, saved, self._synced)
        self.match = self.copy.match
        self.pins = [pin_of(keeper.certificate) for keeper in self.match.opening.keepers]
        self.me = world.identity.pin
        self._others = [pin for pin in self.pins if pin != self.me]

        self.host = ""
        """The pin of this epoch's host, once heard from."""
        self.serving = False
        """It hosts, has made final all that it inherited, and has the round secret."""
        self.stalled = False
        self.in_reach = frozenset(self.pins)
        """Kept up to date by the host only."""
        self.offered: game_pb2.Successor | None = None
        """A successor that another keeper has left for."""
        self.quitting = False
        self.handed_over = False
        self.touched_at = world.now()

        self._peers: dict[str, Peer] = {}
        self._shares: dict[int, bytes] = {}
        self._hosting_since = self._beat_at = self._heard_at = world.now()
        self._ended_at = -math.inf if self.match.over else math.inf
        self._stand_at = self._heard_at + TIMEOUT_SECONDS + self._spread()
        self._trial_votes: set[str] = set()
        self._votes: set[str] = set()
        self._heir = ""
        self._heir_at = -math.inf
        self._heirs_tried: list[str] = []

    @property
    def epoch(self) -> int:
        return self.copy.vows.epoch

    @property
    def hosting(self) -> bool:
        return self.host == self.me

    @property
    def successor(self) -> game_pb2.Successor | None:
        """The match that this node has left this one for."""
        encoded = self.copy.vows.successor
        return game_pb2.Successor.FromString(encoded) if encoded else None

    @property
    def lost_host(self) -> bool:
        return self.stalled if self.hosting else self._world.now() - self._heard_at > TIMEOUT_SECONDS

    @property
    def settled(self) -> bool:
        """All of its entries are final: the host may propose another."""
        return self.copy.final == len(self.copy)

    def lacking_opening(self) -> list[str]:
        """The other keepers that have not synced the first entry."""
        return [pin for pin, peer in self._peers.items() if not peer.matched]

    def behind(self) -> list[str]:
        """The keepers in reach that do not know all that is final."""
        return [pin for pin, peer in self._peers.items() if pin in self.in_reach and peer.final < self.copy.final]

    def create(self) -> None:
        """Stores a match that has only its first entry, and hosts it if that entry says so."""
        if self.pins[0] == self.me:
            self.copy.vows = Vows(hosted_epoch=1)
            self._host(sent_after=0)
        self.copy.create()

    def resume(self) -> None:
        """A restarted host takes up its own epoch again, until it learns of a newer one."""
        vows = self.copy.vows
        if vows.hosted_epoch == vows.epoch and not vows.successor and not self.match.over and len(self.copy) > 1:
            self._host(sent_after=len(self.copy))
            self._synced()

    def propose(self, entry: Entry, secret: bytes | None = None) -> None:
        """Appends the host's next entry. A deal comes with its secret, which is stored outside the journal."""
        assert self.serving and self.settled
        entry.epoch = self.epoch
        if secret and self._others:
            certificates = [keeper.certificate for keeper in self.match.opening.keepers]
            entry.deal.shares.extend(deal.split_secret(secret, certificates, self._to_elect(), entry.deal.promise))
        self.copy.append(entry, secret=secret, alone=self._to_finalise() == 1)

    def leave_for(self, successor: game_pb2.Successor) -> None:
        """From now on it neither votes nor syncs for this match, and answers with the successor."""
        self.copy.vow(self.copy.vows._replace(successor=successor.SerializeToString()))
        self._votes, self._trial_votes = set(), set()
        self._step_down()
        self.tell_of_successor()

    def tell_of_successor(self) -> None:
        for pin in self._others:
            self._reply(pin, pb.KeeperMessage(successor=self.successor))

    def quit(self) -> None:
        """It stands no more and, if it hosts, hands the match over. `handed_over` says when it may exit."""
        self.quitting = True
        self.handed_over = not self.hosting or self.match.over or len(self.in_reach) < self._to_elect()
        self.handed_over |= not self._others
        self.tick()

    def tick(self) -> None:
        now = self._world.now()
        if self.hosting:
            self._tick_as_host(now)
        elif now >= self._stand_at and self._may_stand():
            self._stand_at = now + SPREAD_SECONDS + self._spread()
            self._trial_votes = {self.me}
            self._ask_for_votes(trial=True)

    def receive(self, sender: str, message: pb.KeeperMessage) -> None:
        if sender not in self._others:
            return
        self.touched_at = self._world.now()
        kind = message.WhichOneof("kind")
        if kind == "successor":
            self.offered = message.successor
            self._listener.changed(self)
        elif kind == "ending":
            self._on_ending(message.ending)
        elif self.match.over and not (kind == "ack" and self.hosting and message.epoch == self.epoch):
            self._tell_of_ending(sender, message)
        elif self.copy.vows.successor:
            self._reply(sender, pb.KeeperMessage(successor=self.successor))
        elif kind == "ballot" and message.ballot.trial and message.epoch > self.epoch:
            if self.lost_host and self._as_new_as_mine(message.ballot):
                self._reply(sender, pb.KeeperMessage(epoch=message.epoch, vote=pb.Vote(trial=True)))
        elif kind == "vote" and message.vote.trial:
            self._on_trial_vote(sender, message.epoch)
        elif message.epoch < self.epoch or (kind == "ballot" and message.ballot.trial):
            if kind in ("append", "ballot"):
                self._reply(sender, pb.KeeperMessage(epoch=self.epoch))
        else:
            if message.epoch > self.epoch:
                self._enter(message.epoch)
            if kind == "append":
                self._on_append(sender, message.append)
            elif kind == "ack" and self.hosting:
                self._on_ack(sender, message.ack)
            elif kind == "ballot":
                self._on_ballot(sender, message.ballot)
            elif kind == "vote":
                self._on_vote(sender)

    # Following.

    def _on_append(self, host: str, append: pb.Append) -> None:
        copy, after = self.copy, append.previous_length
        self.host, self._votes = host, set()
        if not append.stalled:
            self._wait_for_host(TIMEOUT_SECONDS)
        if after > len(copy) or copy.epoch_at(after) != append.previous_epoch:
            ack = pb.Ack(length=len(copy) if after > len(copy) else copy.final)
            self._reply(host, pb.KeeperMessage(epoch=self.epoch, ack=ack))
            return
        copy.merge(after, append.entries)
        matched = after + len(append.entries)
        self._finalise(min(append.final_length, matched))
        ack = pb.Ack(accepted=True, length=matched, final_length=copy.final)
        if copy.epoch_at(matched) == self.epoch and append.wants_share:
            ack.share = self._own_share()
        self._reply(host, pb.KeeperMessage(epoch=self.epoch, ack=ack))
        if self.quitting and not append.wants_share and copy.epoch_at(copy.final) == self.epoch:
            self.handed_over = True
        if append.hand_over and matched == len(copy) and self._may_stand():
            self._stand()

    def _own_share(self) -> bytes:
        dealt = self.copy.open_deal()
        if not dealt or len(dealt.shares) != len(self.pins):
            return b""
        try:
            return deal.open_share(self._world.identity.key, dealt.shares[self.pins.index(self.me)], dealt.promise)
        except deal.BrokenSeal:
            return b""

    def _tell_of_ending(self, keeper: str, message: pb.KeeperMessage) -> None:
        copy = self.copy
        if copy.vows.successor:
            self._reply(keeper, pb.KeeperMessage(successor=self.successor))
        if message.HasField("append") and message.append.final_length == copy.final:
            ack = pb.Ack(accepted=True, length=copy.final, final_length=copy.final)
            self._reply(keeper, pb.KeeperMessage(epoch=message.epoch, ack=ack))
        elif message.WhichOneof("kind") in ("append", "ballot"):
            self._reply(keeper, pb.KeeperMessage(ending=pb.Ending(entries=copy.entries[: copy.final])))

    def _on_ending(self, ending: pb.Ending) -> None:
        if not self.match.over and not self.copy.vows.successor:
            self._step_down()
            self.copy.merge(0, ending.entries)
            self._finalise(len(ending.entries))

    # Elections.

    def _may_stand(self) -> bool:
        # With only its first entry, the match may be one that its host gave up starting.
        given_up = self.match.over or self.match.fault or self.copy.vows.successor
        return len(self.copy) > 1 and not given_up and not self.quitting

    def _as_new_as_mine(self, ballot: pb.Ballot) -> bool:
        return (ballot.last_epoch, ballot.length) >= (self.copy.epochs[-1], len(self.copy))

    def _ask_for_votes(self, trial: bool) -> None:
        ballot = pb.Ballot(trial=trial, length=len(self.copy), last_epoch=self.copy.epochs[-1])
        for pin in self._others:
            self._reply(pin, pb.KeeperMessage(epoch=self.epoch + trial, ballot=ballot))

    def _on_trial_vote(self, voter: str, epoch: int) -> None:
        if self._trial_votes and epoch == self.epoch + 1:
            self._trial_votes.add(voter)
            if len(self._trial_votes) >= self._to_elect() and self._may_stand():
                self._stand()

    def _stand(self) -> None:
        self._enter(self.epoch + 1, voted_for=self.me)
        self._votes = {self.me}
        self._stand_at = self._world.now() + GRACE_SECONDS + self._spread()
        self._ask_for_votes(trial=False)

    def _on_ballot(self, candidate: str, ballot: pb.Ballot) -> None:
        if self.copy.vows.voted_for in ("", candidate) and not self.host and self._as_new_as_mine(ballot):
            self.copy.vow(self.copy.vows._replace(voted_for=candidate))
            self._wait_for_host(GRACE_SECONDS)
            self._reply(candidate, pb.KeeperMessage(epoch=self.epoch, vote=pb.Vote()))

    def _on_vote(self, voter: str) -> None:
        if self._votes:
            self._votes.add(voter)
            if len(self._votes) >= self._to_elect():
                self._take_over()

    def _take_over(self) -> None:
        self._host(sent_after=len(self.copy))
        entry = Entry(epoch=self.epoch, takeover=journal_pb2.Takeover(host_pin=self.me))
        self.copy.append(entry, vows=self.copy.vows._replace(hosted_epoch=self.epoch))

    def _enter(self, epoch: int, voted_for: str = "") -> None:
        self.copy.vow(self.copy.vows._replace(epoch=epoch, voted_for=voted_for))
        self._votes, self._trial_votes = set(), set()
        self._step_down()

    def _step_down(self) -> None:
        was_hosting = self.hosting
        self.host, self.serving, self.stalled, self._peers, self._shares = "", False, False, {}, {}
        if was_hosting:
            self._wait_for_host(0)
            self._listener.changed(self)

    def _wait_for_host(self, seconds: float) -> None:
        now = self._world.now()
        self._heard_at = now + seconds - TIMEOUT_SECONDS
        self._stand_at = now + seconds + self._spread()
        self._trial_votes = set()

    def _spread(self) -> float:
        return self._world.random_bytes(1)[0] / 256 * SPREAD_SECONDS

    # Hosting.

    def _host(self, sent_after: int) -> None:
        now = self._hosting_since = self._world.now()
        self.host, self.in_reach, self._votes, self._trial_votes = self.me, frozenset(self.pins), set(), set()
        self._peers = {pin: Peer(sent_after, heard_at=now) for pin in self._others}

    def _tick_as_host(self, now: float) -> None:
        if self._peers or self.stalled or not self.copy.idle:
            heard = (pin for pin, peer in self._peers.items() if now - peer.heard_at <= TIMEOUT_SECONDS)
            in_reach = frozenset((self.me, *heard))
            unready = not self.serving and now - self._hosting_since > TIMEOUT_SECONDS
            stalled = not self.match.over and (len(in_reach) < self._to_finalise() or unready or self.copy.stuck)
            if (in_reach, stalled) != (self.in_reach, self.stalled):
                self.in_reach, self.stalled = in_reach, stalled
                self._listener.changed(self)
        if self._peers and self.quitting and not self.handed_over and now - self._heir_at > HEIR_SECONDS:
            self._choose_heir(now)
        if self._peers and now - self._beat_at >= HEARTBEAT_SECONDS and now < self._ended_at + FAREWELL_SECONDS:
            self._send_to_all()

    def _choose_heir(self, now: float) -> None:
        def merit(pin: str) -> tuple[bool, int, int]:
            return pin in self.in_reach, -self._heirs_tried.count(pin), self._peers[pin].matched

        self._heir, self._heir_at = max(self._peers, key=merit), now
        self._heirs_tried.append(self._heir)
        self._send_entries(self._heir)

    def _synced(self) -> None:
        if self.hosting:
            self._send_to_all()
            self._advance()

    def _send_to_all(self) -> None:
        self._beat_at = self._world.now()
        for pin in self._peers:
            self._send_entries(pin)

    def _send_entries(self, pin: str) -> None:
        copy, after = self.copy, self._peers[pin].sent_after
        # Only what is synced here: a restarted host must still have all that it ever sent in its epoch.
        upto = min(copy.synced, after + ENTRIES_A_MESSAGE)
        if copy.epoch_at(copy.synced) != self.epoch:
            return
        append = pb.Append(
            previous_length=after,
            previous_epoch=copy.epoch_at(after),
            entries=copy.entries[after:upto],
            final_length=copy.final,
            stalled=self.stalled,
            wants_share=not self.serving,
            hand_over=pin == self._heir and upto == len(copy),
        )
        self._world.send(pin, self.match.id, pb.KeeperMessage(epoch=self.epoch, append=append))

    def _on_ack(self, pin: str, ack: pb.Ack) -> None:
        peer = self._peers[pin]
        before, first = peer.sent_after, not peer.matched
        peer.heard_at = self._world.now()
        if ack.accepted:
            peer.matched = max(peer.matched, min(ack.length, self.copy.synced))
            peer.final = max(peer.final, ack.final_length)
            peer.sent_after = max(peer.sent_after, peer.matched)
        else:
            peer.sent_after = max(peer.matched, min(peer.sent_after, ack.length))
        if ack.share and not self.serving:
            self._shares[self.pins.index(pin)] = ack.share
        if peer.sent_after != before and peer.sent_after < self.copy.synced:
            self._send_entries(pin)
        self._advance()
        if first and peer.matched:
            self._listener.changed(self)

    def _advance(self) -> None:
        copy = self.copy
        lengths = sorted((copy.synced, *(peer.matched for peer in self._peers.values())), reverse=True)
        length = lengths[self._to_finalise() - 1]
        # An inherited entry can be on a quorum and still be overwritten; one of this epoch cannot.
        if copy.epoch_at(length) != self.epoch:
            return
        results, was_over = len(self.match.results), self.match.over
        self._finalise(length)
        if self.hosting and not self.serving and length == len(copy) and self._has_secret():
            self.serving, self.stalled, self._shares = True, False, {}
            self._send_to_all()
            self._listener.changed(self)
        elif self.hosting and (results, was_over) != (len(self.match.results), self.match.over):
            self._send_to_all()

    def _has_secret(self) -> bool:
        match = self.match
        if match.in_round and not match.round and not match.over and len(self._shares) + 1 >= self._to_elect():
            secret = deal.join_shares({**self._shares, self.pins.index(self.me): self._own_share()})
            # Wrong shares give a wrong secret, and no error.
            if match.keeps_promise(secret):
                self.copy.keep_secret(secret)
                self.copy.unlock()
                self._report(None)
        return not match.fault and (match.over or not match.in_round or match.round is not None)

    # All roles.

    def _finalise(self, length: int) -> None:
        # One at a time, so that the listener sees the match as each entry left it.
        while self.copy.final < length:
            fault = self.match.fault
            entry, events = self.copy.finalise_next()
            self._report(fault)
            if self.match.over:
                self._ended_at = min(self._ended_at, self._world.now())
                self.handed_over = self.quitting
            self._listener.folded(self, entry, events)

    def _report(self, known_fault: Exception | None) -> None:
        if self.match.fault and not known_fault:
            self._world.report(self.match.fault)

    def _reply(self, pin: str, message: pb.KeeperMessage) -> None:
        """Votes and acknowledgements are promises, so they wait for the disk."""
        self.copy.when_synced(lambda: self._world.send(pin, self.match.id, message))

    def _to_finalise(self) -> int:
        return quorum.to_finalise(len(self.pins))

    def _to_elect(self) -> int:
        return quorum.to_elect(len(self.pins))
