"""Sees everything, and stops the run at the first broken promise."""

import math
from collections import Counter, defaultdict

from blondes.v1 import game_pb2, journal_pb2
from blondes.v1 import table_pb2 as pb
from blondes_node.deal import promise_of
from blondes_node.match.audit import AuditFault
from blondes_node.match.match import Match
from blondes_node.match.record import verify
from blondes_node.storage.history import record_of_match
from blondes_node.table.dealer import choice_in
from blondes_node.wire.pin import pin_of
from tests.support.simulator.promises import Broken, Promise

# What a legal answer may meet when it comes late, or to the wrong node.
FAIR_REFUSALS = (
    pb.REASON_NOT_HOST,
    pb.REASON_DECISION_CLOSED,
    pb.REASON_NOT_YOUR_TURN,
    pb.REASON_PAUSED,
    pb.REASON_UNKNOWN_TOKEN,
    pb.REASON_TOO_MANY,
    pb.REASON_TABLE_CLOSED,
)
# Two for each time that a node might take the table over in one seed, and more.
MAX_LISTINGS = 30


def _epoch(entry):
    return journal_pb2.Entry.FromString(entry).epoch


class Ledger:
    """One match, as the first node to finalise each entry had it."""

    def __init__(self, encoded, generation):
        self.entries = [encoded]
        self.match = Match(journal_pb2.Entry.FromString(encoded).opening)
        self.pins = [pin_of(keeper.certificate) for keeper in self.match.opening.keepers]
        self.generation = generation
        """1 for the table's first match and for those that carry on from it, 2 for a rematch."""
        self.length = None
        """Once it is over, how many entries it took."""


class Referee:
    def __init__(self, party):
        self._party = party
        self.ledgers = {}
        self.openings = {}
        self._generations = {"": 0}
        self._versions = defaultdict(set)
        """Every entry that any disk ever held, by match and position."""
        self._listings = Counter()
        self._secrets = []
        self._unrevealed = {}
        """The secret of each promise, raw and as text."""
        self._rounds = {}
        """Every final state of every round, by what a viewer may know of it."""

    def writing(self, laptop, write):
        if opening := write.opening:
            self.openings[write.match_id] = opening
            self._generations[write.match_id] = self._generations[opening.parent_id] + (not opening.continues)
        if write.secret:
            self._secrets.append(write.secret)
            if not laptop.run.manager.replicas[write.match_id].hosting:
                raise Broken(Promise.SECRET, f"{laptop.name} stores a round secret without hosting")
        table = laptop.run.manager.tables.get(self._party.table_id)
        for entry in write.entries:
            if table and table.dealer and table.dealer.replica.hosting and table.dealer.match.id == write.match_id:
                self._party.registrar.proposed(table, entry)
            for secret, _ in self._unrevealed.values():
                if secret in entry and not journal_pb2.Entry.FromString(entry).HasField("reveal"):
                    raise Broken(Promise.SECRET, f"{laptop.name} stores an entry that holds the round secret")

    def stored(self, laptop, write):
        """The two steps that lead to a lost move, caught before chance has to do the rest."""
        final = self.ledgers[write.match_id].entries if write.match_id in self.ledgers else ()
        for position, entry in enumerate(write.entries, write.after + 1):
            # A deposed host may still write what it likes, but no later one may lack a final entry.
            if position <= len(final) and entry != final[position - 1] and _epoch(entry) > _epoch(final[-1]):
                raise Broken(Promise.DURABLE, f"{laptop.name} replaces final entry {position} of {write.match_id}")
            if entry not in (versions := self._versions[write.match_id, position]):
                if versions and _epoch(entry) in map(_epoch, versions):
                    raise Broken(Promise.AGREED, f"one epoch has two entries at {position} of {write.match_id}")
                versions.add(entry)

    def can_spare(self, laptop):
        """Whether every match would still have a majority, if this keeper and the damaged ones never came back."""
        for opening in self.openings.values():
            keepers = [self._party.by_pin[pin_of(keeper.certificate)] for keeper in opening.keepers]
            left = [each for each in keepers if each is not laptop and not each.gone and not each.damaged]
            if laptop in keepers and len(left) <= len(keepers) // 2:
                return False
        return bool(self.ledgers)

    def keepers_at_rest(self):
        """The first match's keepers, if all know that it is over and no other has begun."""
        if len(self.ledgers) != 1 or any(opening.parent_id for opening in self.openings.values()):
            return []
        ((match_id, ledger),) = self.ledgers.items()
        keepers = [each for each in map(self._party.by_pin.get, ledger.pins) if not each.gone]
        return keepers if all(each.disk.matches[match_id].final_length == ledger.length for each in keepers) else []

    def loaded(self, laptop, match_id, saved):
        for position in range(2, saved.final_length + 1):
            self.finalised(laptop, match_id, saved.entries, position)

    def finalised(self, laptop, match_id, entries, position):
        ledger = self.ledgers.get(match_id) or self._open(match_id, entries[0])
        encoded = entries[position - 1]
        if position <= len(ledger.entries):
            if encoded != ledger.entries[position - 1]:
                raise Broken(Promise.AGREED, f"{laptop.name} differs at entry {position} of {match_id}")
            return
        holders = sum(self._party.by_pin[pin].disk.stored(match_id, position, encoded) for pin in ledger.pins)
        if holders < math.ceil(len(ledger.pins) / 2):
            raise Broken(Promise.DURABLE, f"entry {position} of {match_id} is final on only {holders} disks")
        ledger.entries.append(encoded)
        self._fold(laptop, ledger, journal_pb2.Entry.FromString(encoded))

    def answered(self, player, action, refusal):
        match_id = action.decision_id.split(".")[0]
        made = self.ledgers[match_id].match.answers.made_by(player.id, action.decision_id)
        same = made is not None and made.choice == choice_in(action)
        if not refusal:
            if not same:
                raise Broken(Promise.DURABLE, f"{action.decision_id} was acknowledged, but is not final")
            self._party.seen["acknowledged moves"] += 1
        elif refusal.reason not in FAIR_REFUSALS or (
            refusal.reason == pb.REASON_DECISION_CLOSED and same and made.actor == game_pb2.ACTOR_PLAYER
        ):
            raise Broken(Promise.SOUND, f"{player.name} was refused {action.decision_id}: {refusal}")

    def shown(self, player, encoded, message):
        """`message` is the snapshot or the update in `encoded`."""
        for secret, text in self._unrevealed.values():
            if secret in encoded or text in encoded:
                raise Broken(Promise.SECRET, f"{player.name} was sent the secret of a round in play")
        if message.HasField("table"):
            self._party.registrar.shown(player, message.table)
        public, hand = message.round, message.hand
        if not (promise := public.promise):
            if message.HasField("hand"):
                raise Broken(Promise.SECRET, f"{player.name} was sent a hand outside a round")
            return
        done = []
        for exchange in public.exchanges:
            done.append(exchange.done)
            if exchange.paid or exchange.returned:
                raise Broken(Promise.SECRET, f"{player.name} was sent the cards of the tribute")
        if not (state := self._rounds.get((promise, *public.cards_left, *done))):
            raise Broken(Promise.DURABLE, f"{player.name} was shown a move that is not final")
        round, seats = state
        if (seat := seats.get(player.token_hash)) is None:
            right = not message.HasField("hand") and not message.HasField("decision")
        else:
            own = next((each.paid + each.returned for each in round.exchanges if seat in each[:2]), ())
            right = tuple(hand.cards) == round.hands[seat] and (*hand.exchange.paid, *hand.exchange.returned) == own
        if not right:
            raise Broken(Promise.SECRET, f"{player.name} was sent cards that are not hers")

    def listed(self, laptop):
        """A table opened or closed there."""
        self._listings[laptop] += 1
        if self._listings[laptop] > MAX_LISTINGS:
            raise Broken(Promise.SOUND, f"{laptop.name} opens and closes its table again and again")

    def reported(self, laptop, trouble):
        raise Broken(Promise.SOUND, f"{laptop.name} reports {trouble!r}") from trouble

    def lacking(self):
        """The keepers whose history lacks the end of a match that they never left."""
        return [
            f"{laptop.name} lacks the end of {match_id}"
            for match_id, ledger in self.ledgers.items()
            if ledger.match.over and self.end_is_kept(match_id)
            for laptop in map(self._party.by_pin.get, ledger.pins)
            if not laptop.gone
            and (saved := laptop.disk.matches.get(match_id))
            and saved.final_length < ledger.length
            and not saved.hard_state.successor
            # With only the first entry, and no word since, it cannot know that the match ever started.
            and (len(saved.entries) > 1 or (laptop.run and match_id in laptop.run.told_of_successor))
        ]

    def end_is_kept(self, match_id):
        """The only disks that had its end may have lost that."""
        ledger = self.ledgers[match_id]
        disks = (self._party.by_pin[pin].disk for pin in ledger.pins)
        return any(disk.holds(match_id, ledger.length, ledger.entries[ledger.length - 1]) for disk in disks)

    def close(self):
        """Reads the disks, as the next evening would."""
        for match_id, ledger in self.ledgers.items():
            disks = [self._party.by_pin[pin].disk for pin in ledger.pins]
            kept = sum(all(disk.stored(match_id, *each) for each in enumerate(ledger.entries, 1)) for disk in disks)
            if kept < math.ceil(len(disks) / 2):
                raise Broken(Promise.DURABLE, f"only {kept} disks still hold all that was final in {match_id}")
            try:
                verify(record_of_match(ledger.match))
            except AuditFault as fault:
                raise Broken(Promise.SOUND, f"the record of {match_id} has {fault!r}") from fault

    def _open(self, match_id, encoded):
        opening = journal_pb2.Entry.FromString(encoded).opening
        ledger = self.ledgers[match_id] = Ledger(encoded, self._generations[match_id])
        self._party.seen["continued matches" if opening.continues else "rematches"] += bool(opening.parent_id)
        self._party.registrar.opened(opening)
        for result in opening.carried:
            self._unrevealed.pop(bytes.fromhex(result.promise), None)
        return ledger

    def _fold(self, laptop, ledger, entry):
        match, kind, clock = ledger.match, entry.WhichOneof("kind"), self._party.clock
        match.fold(len(ledger.entries), entry)
        if clock.trace:
            clock.note(f"{laptop.name} finalises {match.id[:4]}:{len(ledger.entries)}, a {kind} of epoch {entry.epoch}")
        if kind == "deal":
            secret = next(
                each for each in self._secrets if promise_of(match.id, match.next_round, each) == match.promise
            )
            self._unrevealed[match.promise] = (secret, secret.hex().encode())
            match.unlock(secret)
        elif kind == "reveal":
            self._unrevealed.pop(match.promise, None)
        elif kind == "takeover":
            self._party.seen["takeovers"] += entry.epoch > _epoch(ledger.entries[-2])
        if match.over:
            ledger.length = ledger.length or len(ledger.entries)
        if match.fault:
            raise Broken(Promise.SOUND, f"{laptop.name} finalised an entry with {match.fault!r}")
        self._party.registrar.folded(match, len(ledger.entries), entry)
        if round := match.round:
            key = (match.promise.hex(), *map(len, round.hands), *(each.done for each in round.exchanges))
            # A host that has not heard of her leaving may still show a player her own hand.
            held = self._party.registrar.registers[match.id].held
            seats = {token: match.seating.index(place) for token, place in held.items() if place in match.seating}
            self._rounds[key] = round, seats
        changes = entry.deal.arrivals or entry.deal.departures
        self._party.mischief.finalised(laptop, "final change" if changes else kind)
