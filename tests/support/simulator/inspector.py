"""Holds each keeper to the rules of docs/failover.md, step by step.

The referee waits for harm, and a broken rule may do harm only after three or four well-timed faults. The inspector
stops at the first wrong step.
"""

from collections import defaultdict

from blondes.v1.journal_pb2 import Entry
from blondes_node.storage.saved import Saved
from tests.support.simulator.promises import Broken, Promise


class Inspector:
    def __init__(self, party):
        self._party = party
        self._ballots = {}
        """How new each candidate's journal is, by match, epoch and candidate."""
        self._votes = defaultdict(dict)
        """Each voter's candidate, by match and epoch."""
        self._judged = set()
        self._forgotten = {}
        """Where a journal ended before its disk was damaged, by match and keeper, until it is as new again."""
        self._matched = defaultdict(int)
        """The longest prefix that a host has shown a keeper to share with it, by match, epoch and keeper."""
        self._append = None
        """The key in `_matched` of the append being delivered."""

    def sending(self, laptop, receiver, match_id, message):
        saved, kind, epoch = laptop.disk.matches.get(match_id), message.WhichOneof("kind"), message.epoch
        if kind == "append":
            append = message.append
            after, entries = append.previous_length, list(append.entries)
            if not saved or saved.entries[after : after + len(entries)] != entries:
                raise Broken(Promise.STORED, f"{laptop.name} sends an entry that is not on its disk")
        elif kind == "ballot" and not message.ballot.trial:
            self._ballots[match_id, epoch, laptop.identity.pin] = message.ballot.last_epoch, message.ballot.length
            self._voting(laptop, laptop, match_id, epoch)
        elif kind == "vote" and not message.vote.trial:
            self._voting(laptop, receiver, match_id, epoch)
        # The ending is acknowledged in any epoch, and may replace entries whose acknowledgement is still waiting.
        elif kind == "ack" and message.ack.accepted and not self._over(match_id):
            stored = (saved.hard_state.epoch, len(saved.entries)) if saved else (0, 0)
            if stored < (epoch, message.ack.length):
                raise Broken(Promise.STORED, f"{laptop.name} acknowledges what is not on its disk")

    def damaging(self, laptop):
        for match_id, saved in laptop.disk.matches.items():
            end = Entry.FromString(saved.entries[-1]).epoch, len(saved.entries)
            self._forgotten[match_id, laptop] = max(end, self._forgotten.get((match_id, laptop), end))

    def receiving(self, laptop, match_id, message):
        """Until `received`, all that the keeper makes final follows from this message."""
        if not message.HasField("append"):
            return
        append, key = message.append, (match_id, message.epoch, laptop)
        replica = laptop.run.manager.replicas.get(match_id)
        entries = replica.log.entries if replica else laptop.disk.matches.get(match_id, Saved([])).entries
        after = append.previous_length
        if not after or (after <= len(entries) and Entry.FromString(entries[after - 1]).epoch == append.previous_epoch):
            self._matched[key] = max(self._matched[key], after + len(append.entries))
        self._append = key

    def received(self):
        self._append = None

    def writing(self, laptop, write):
        state = write.hard_state
        had = write.entries and self._forgotten.get((write.match_id, laptop))
        if had and (Entry.FromString(write.entries[-1]).epoch, write.after + len(write.entries)) >= had:
            del self._forgotten[write.match_id, laptop]
        if not state or write.opening:
            return
        replica, votes = laptop.run.manager.replicas[write.match_id], self._votes[write.match_id, state.epoch]
        if write.entries:
            count = sum(candidate == replica.me for candidate in votes.values())
            if count <= len(replica.pins) // 2:
                raise Broken(Promise.ELECTED, f"{laptop.name} takes epoch {state.epoch} over with {count} votes")
        elif state.voted_for not in ("", replica.me) and (write.match_id, state.epoch, laptop) not in self._judged:
            self._judged.add((write.match_id, state.epoch, laptop))
            own = Entry.FromString(replica.log.entries[-1]).epoch, len(replica.log)
            own = max(own, self._forgotten.get((write.match_id, laptop), own))
            if self._ballots[write.match_id, state.epoch, state.voted_for] < own:
                raise Broken(Promise.ELECTED, f"{laptop.name} votes for a journal older than its own")

    def finalised(self, laptop, replica):
        log, match_id = replica.log, replica.match.id
        if not replica.hosting:
            if self._append and log.final > (matched := self._matched[self._append]):
                raise Broken(Promise.FINAL, f"{laptop.name} finalises entry {log.final}, having matched {matched}")
        elif log.epochs[log.final - 1] < replica.epoch:
            first = log.epochs.index(replica.epoch) if replica.epoch in log.epochs else None
            disks = [self._party.by_pin[pin].disk for pin in replica.pins]
            if first is None or 2 * sum(d.stored(match_id, first + 1, log.entries[first]) for d in disks) < len(disks):
                raise Broken(Promise.FINAL, f"{laptop.name} finalises inherited entry {log.final} before its takeover")

    def _voting(self, laptop, candidate, match_id, epoch):
        state, pin = laptop.disk.matches[match_id].hard_state, candidate.identity.pin
        # A later epoch on disk bars a second vote in this one just as well.
        if state.epoch <= epoch and (state.epoch, state.voted_for) != (epoch, pin):
            raise Broken(Promise.STORED, f"{laptop.name} sends a vote in epoch {epoch} that is not on its disk")
        if self._votes[match_id, epoch].setdefault(laptop, pin) != pin:
            raise Broken(Promise.ELECTED, f"{laptop.name} votes twice in epoch {epoch}")

    def _over(self, match_id):
        ledger = self._party.referee.ledgers.get(match_id)
        return bool(ledger) and ledger.match.over
