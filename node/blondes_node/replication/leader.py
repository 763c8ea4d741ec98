"""What a keeper does while it hosts an epoch: sends entries, counts who has them, and rebuilds the round secret."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from blondes.v1 import keeper_pb2 as pb
from blondes_node.deal.shares import join_shares
from blondes_node.replication import quorum
from blondes_node.replication.environment import Environment
from blondes_node.replication.log import Log
from blondes_node.replication.timing import FAREWELL_SECONDS, Timing

# A keeper that was away for a whole round catches up in one message of a few kilobytes.
ENTRIES_A_MESSAGE = 128


@dataclass
class Peer:
    """What the host knows of another keeper."""

    sent_after: int
    heard_at: float
    matched: int = 0
    final: int = 0
    times_heir: int = 0


class Leader:
    """Raft's leader, for one epoch. To players, its node is the host."""

    def __init__(
        self, env: Environment, log: Log, sent_after: int, finalise: Callable[[int], None], changed: Callable[[], None]
    ) -> None:
        self._env, self._log, self._match = env, log, log.match
        self._finalise, self._changed = finalise, changed
        self._timing = Timing(env, log.others)
        self._epoch = log.hard_state.epoch
        self._began_at = self._beat_at = self._working_at = env.now()
        self._peers = {pin: Peer(sent_after, heard_at=env.now()) for pin in log.others}
        self._shares: dict[int, bytes] = {}
        self._heir = ""
        self._heir_at = -math.inf
        self._ended_at = math.inf
        self._deposed = False

        self.serving = False
        """It has made final all that it inherited, and has the round secret."""
        self.stalled = False
        self.in_reach = frozenset(log.pins)

    def end(self) -> None:
        self._deposed, self.serving, self.stalled, self._peers, self._shares = True, False, False, {}, {}

    def lacking_opening(self) -> list[str]:
        return [pin for pin, peer in self._peers.items() if not peer.matched]

    def behind(self) -> list[str]:
        return [pin for pin, peer in self._peers.items() if pin in self.in_reach and peer.final < self._log.final]

    def tick(self, now: float, handing_over: bool) -> None:
        if self._peers or self.stalled or not self._log.idle:
            self._take_stock(now)
        if self._peers and handing_over and now - self._heir_at > self._timing.heir:
            self._choose_heir(now)
        if not self.stalled:
            self._working_at = now
        due = self._beat_at + self._timing.between_heartbeats(now - self._working_at)
        if self._peers and due <= now < self._ended_at + FAREWELL_SECONDS:
            self._send_to_all()

    def synced(self) -> None:
        self._send_to_all()
        self._advance()

    def on_ack(self, pin: str, ack: pb.Ack) -> None:
        peer = self._peers[pin]
        before, first = peer.sent_after, not peer.matched
        peer.heard_at = self._env.now()
        if ack.accepted:
            peer.matched = max(peer.matched, min(ack.length, len(self._log)))
            peer.final = max(peer.final, ack.final_length)
            peer.sent_after = max(peer.sent_after, peer.matched)
        else:
            # Its disk may have lost what it acknowledged, though never the first entry.
            peer.matched, peer.final = min(peer.matched, max(1, ack.length)), min(peer.final, ack.length)
            peer.sent_after = max(peer.matched, min(peer.sent_after, ack.length))
        if ack.share and not self.serving:
            self._shares[self._log.pins.index(pin)] = ack.share
        if peer.sent_after != before and peer.sent_after < self._sendable():
            self._send_entries(pin)
        self._advance()
        if first and peer.matched:
            self._changed()

    def _take_stock(self, now: float) -> None:
        timeout = self._timing.timeout
        heard = (pin for pin, peer in self._peers.items() if now - peer.heard_at <= timeout)
        in_reach = frozenset((self._env.identity.pin, *heard))
        too_few = len(in_reach) < quorum.to_finalise(len(self._log.pins))
        unready = not self.serving and now - self._began_at > timeout
        stalled = not self._match.over and (too_few or unready or self._log.stuck)
        if (in_reach, stalled) != (self.in_reach, self.stalled):
            self.in_reach, self.stalled = in_reach, stalled
            self._changed()

    def _choose_heir(self, now: float) -> None:
        def merit(pin: str) -> tuple[bool, int, int]:
            return pin in self.in_reach, -self._peers[pin].times_heir, self._peers[pin].matched

        self._heir, self._heir_at = max(self._peers, key=merit), now
        self._peers[self._heir].times_heir += 1
        self._send_entries(self._heir)

    def _sendable(self) -> int:
        """Only what is synced here: a restarted host must still have all that it ever sent in its epoch."""
        return self._log.synced

    def _send_to_all(self) -> None:
        self._beat_at = self._env.now()
        for pin in self._peers:
            self._send_entries(pin)

    def _send_entries(self, pin: str) -> None:
        log, after, sendable = self._log, self._peers[pin].sent_after, self._sendable()
        if log.epoch_at(sendable) != self._epoch:
            return
        upto = min(sendable, after + ENTRIES_A_MESSAGE)
        append = pb.Append(
            previous_length=after,
            previous_epoch=log.epoch_at(after),
            entries=log.entries[after:upto],
            final_length=log.final,
            stalled=self.stalled,
            wants_share=not self.serving,
            hand_over=pin == self._heir and upto == len(log),
        )
        self._env.send(pin, self._match.id, pb.KeeperMessage(epoch=self._epoch, append=append))

    def _advance(self) -> None:
        log, match = self._log, self._match
        lengths = sorted((log.synced, *(peer.matched for peer in self._peers.values())), reverse=True)
        length = min(log.synced, lengths[quorum.to_finalise(len(log.pins)) - 1])
        # An inherited entry can be on a quorum and still be overwritten; one of this epoch cannot.
        if log.epoch_at(length) != self._epoch:
            return
        rounds, was_over = match.rounds_played, match.over
        self._finalise(length)
        if match.over and not was_over:
            self._ended_at = self._env.now()
        if self._deposed:
            return
        if not self.serving and length == len(log) and self._has_secret():
            self.serving, self.stalled, self._shares = True, False, {}
            self._send_to_all()
            self._changed()
        elif (rounds, was_over) != (match.rounds_played, match.over):
            self._send_to_all()

    def _has_secret(self) -> bool:
        log, match = self._log, self._match
        enough = len(self._shares) + 1 >= quorum.to_elect(len(log.pins))
        if match.in_round and not match.round and not match.over and enough:
            secret = join_shares({**self._shares, log.pins.index(self._env.identity.pin): log.own_share()})
            # Wrong shares give a wrong secret, and no error.
            if match.keeps_promise(secret):
                log.keep_secret(secret)
                log.unlock()
                if match.fault:
                    self._env.report(match.fault)
        return not match.fault and (match.over or not match.in_round or match.round is not None)
