"""What goes wrong, and when. Some faults come at random, and some lie in wait for a delicate moment."""

from collections import Counter
from functools import partial

from blondes.v1.journal_pb2 import Entry
from blondes_node.match.features import CHANGING_COMPANY, needed_from

FAULTS = ("crash", "quit", "sleep", "isolation", "one-way cut", "partition", "slow disk", "blackout")
MOMENTS = ("opening", "entry", "secret", "vote", "election", "takeover", "reveal")
# A deal that changes the company: as its host writes it, and as it becomes final.
CHANGES = ("change", "final change")
# Few enough that play goes on between them.
MAX_AMBUSHES = 6
# Left alone, the players are seated and dealt by then.
START_SECONDS = 0.6
# The company changes only at the second deal, which the faults must last to see.
LONGER_SECONDS = 10.0


def _stays(laptop):
    return laptop.player and not laptop.player.leaves


class Mischief:
    def __init__(self, party):
        self._party, self._clock, self._rng = party, party.clock, party.rng
        rng = party.rng
        # Each seed has only a few kinds of fault, and so meets them in depth.
        self._faults = rng.sample(FAULTS, rng.randint(1, 4))
        self._hunts_hosts = len(party.by_pin) > 2 and rng.random() < 0.5
        """Each new host is struck in its turn, while the last one's entry is still in doubt."""
        moments = (
            ("entry", "takeover", rng.choice(MOMENTS)) if self._hunts_hosts else rng.sample(MOMENTS, rng.randint(0, 3))
        )
        self._ambushes = {moment: {"entry": 0.08, "opening": 0.15}.get(moment, 0.6) for moment in moments}
        if self._hunts_hosts:
            self._ambushes["takeover"] = 0.9
        if party.comings:
            self._ambushes |= {rng.choice(CHANGES): 0.8, "replacement": rng.choice((0.0, 0.3))}
        self._ambushes_left = MAX_AMBUSHES
        self._cures = []
        self._gap_seconds = rng.choice((3.0, 6.0) if self._hunts_hosts else (0.7, 1.5, 3.0))
        self._lag_chance = rng.choice((0.0, 0.0, 0.02))
        self._for_good = not party.impatient and rng.random() < 0.3
        self._damage_chance = rng.choice((0.0, 0.0, 0.7))
        if party.impatient and rng.random() < 0.7:
            self._faults += ["isolation", "partition"]
        self.ends_at = rng.uniform(8, 16) if self._hunts_hosts else rng.uniform(3, 10)
        self.ends_at += LONGER_SECONDS if party.comings else 0.0
        network = party.network
        network.loss = rng.choice((0.0, 0.0, 0.05, 0.2))
        network.repeats = rng.choice((0.0, 0.03, 0.2))
        network.lateness = rng.choice((0.0, 0.03, 0.2))
        network.delay_seconds = rng.choice((0.002, 0.02, 0.1))
        first_blow = rng.uniform(0.0, START_SECONDS) if rng.random() < 0.2 else START_SECONDS + rng.random()
        self._later(first_blow, self._strike_at_random)
        self._later(self.ends_at, self._end)

    @property
    def over(self):
        return self._clock.now >= self.ends_at

    def reader_lag(self):
        """For how many seconds a client leaves its stream unread, from this message on."""
        lags = self._lag_chance and not self.over and self._rng.random() < self._lag_chance
        return self._rng.random() if lags else 0.0

    def writing(self, laptop, write):
        if self._ambushes and not self.over:
            if write.opening:
                self._ambush("opening", laptop)
            elif write.hard_state:
                self._ambush("election" if write.entries else "vote", laptop)
            elif write.secret:
                changes = any(CHANGING_COMPANY in needed_from(Entry.FromString(each)) for each in write.entries)
                self._ambush("change" if changes else "secret", laptop)
            elif write.entries and self._hosts(laptop):
                self._ambush("entry", laptop)

    def finalised(self, laptop, kind):
        self._ambush(kind, laptop)
        if kind == "reveal" and self._party.matches > 1 and not self._party.impatient and self._rng.random() < 0.6:
            self._later(0.15, self._go_home, laptop)

    def _go_home(self, host):
        """Between two matches any number of keepers may leave, the host among them, if one player's stays."""
        party, rng = self._party, self._rng
        staying = [each for each in party.referee.keepers_at_rest() if _stays(each) and each is not host]
        staying = [each for each in staying if not each.damaged]
        if not staying:
            return
        staying = rng.sample(staying, rng.randint(1, len(staying)))
        for laptop in party.by_pin.values():
            if laptop not in staying and not laptop.gone:
                laptop.go_home()
        party.forks.look()

    def _ambush(self, moment, laptop):
        # A change of company comes late, and is too rare to be left alone for want of an ambush.
        may_strike = self._ambushes_left or moment in CHANGES
        if moment in self._ambushes and may_strike and self._rng.random() < self._ambushes[moment]:
            self._ambushes_left = max(0, self._ambushes_left - 1)
            if moment == "takeover" and self._hunts_hosts:
                # The old host comes back just as the new one falls.
                for cure in self._cures:
                    self._later(0.1, self._cure, cure)
            if moment in ("entry", "change", "election") and self._rng.random() < (0.8 if self._hunts_hosts else 0.2):
                self._strand(laptop)
                return
            delay = self._rng.choice((0.0, 2 * laptop.sync_seconds * self._rng.random()))
            self._later(
                delay,
                self._strike,
                self._rng.choice(("crash", "crash", "isolation", "isolation", "sleep", "quit")),
                laptop,
            )

    def _strand(self, host):
        """The entry that the host is writing reaches its own disk and no other, to conflict with a later host's."""
        party, run = self._party, host.run
        # Long enough to miss two takeovers, unless a cure is brought forward.
        seconds = self._rng.uniform(2.0, 4.0) * party.limits["TIMEOUT_SECONDS"]
        party.seen["stranded entries"] += 1
        self._clock.note(f"FAULT: {host.name} is stranded with its entry, for {seconds:.2f} s")
        links = [(host, other) for other in party.laptops if other is not host]
        self._cut(links + [link[::-1] for link in links], seconds)
        # A restart makes it forget which of its entries are final, so it is sent them all again.
        if self._rng.random() < 0.8:
            self._clock.later(4 * host.sync_seconds, run, self._strike, "crash", host)

    def _strike_at_random(self):
        if self.over:
            return
        rng, laptops = self._rng, self._party.laptops
        hosts = [laptop for laptop in laptops if self._hosts(laptop)]
        self._strike(rng.choice(self._faults), rng.choice(hosts if hosts and rng.random() < 0.6 else laptops))
        self._later(rng.expovariate(1 / self._gap_seconds), self._strike_at_random)

    def _strike(self, fault, laptop):
        party, rng = self._party, self._rng
        stops = fault in ("crash", "quit", "blackout")
        # A waiting room is not journaled, so the table's first one must last.
        if self.over or (stops and not party.referee.ledgers and (laptop is party.laptops[0] or fault == "blackout")):
            return
        if (stops and not laptop.run) or (fault in ("quit", "sleep") and (not laptop.awake or laptop.run.quitting)):
            return
        seconds = self._outage() * (rng.choice((1.5, 1.5, 4.0)) if party.impatient else 1)
        party.seen[fault] += 1
        self._clock.note(f"FAULT: {fault} at {laptop.name}, for {seconds:.2f} s")
        others = [other for other in party.laptops if other is not laptop]
        may_go = self._for_good and laptop.identity and not (party.comings and laptop.player is party.comings.stays)
        if fault in ("crash", "quit") and may_go and party.referee.can_spare(laptop):
            self._clock.note(f"  {laptop.name} will never come back")
            party.seen["gone for good"] += 1
            laptop.gone = True
        if fault in ("crash", "blackout"):
            for each in party.laptops if fault == "blackout" else [laptop]:
                each.crash()
                if each.disk.tail and rng.random() < self._damage_chance:
                    self._damage(each)
                self._cure_after(seconds if each is laptop else self._outage(), each.boot)
        elif fault == "quit":
            laptop.quit(then=lambda: self._later(seconds, laptop.boot))
        elif fault == "sleep":
            laptop.sleep(seconds)
        elif fault == "slow disk":
            laptop.slow_until = self._clock.now + seconds + rng.choice((0, 0, party.limits["STUCK_SECONDS"]))
        elif fault == "one-way cut":
            links = [(laptop, other) for other in others if rng.random() < 0.8]
            self._cut(links if rng.random() < 0.5 else [link[::-1] for link in links], seconds)
        else:
            side = [laptop, *(other for other in others if fault == "partition" and rng.random() < 0.4)]
            links = [(one, other) for one in side for other in others if other not in side]
            self._cut(links + [link[::-1] for link in links], seconds)
        party.forks.look()

    def _damage(self, laptop):
        """Where that leaves no majority of sound keepers, only "continue here" can end the match."""
        party, disk = self._party, laptop.disk
        if not party.referee.can_spare(laptop):
            if not party.impatient or not _stays(laptop):
                return
            party.forked = True
        writes = min(disk.tail, self._rng.choice((1, 2, 3, self._rng.randint(1, disk.tail))))
        self._clock.note(f"  {laptop.name}'s disk loses its last {writes} writes")
        party.seen["lost tails"] += 1
        party.inspector.damaging(laptop)
        disk.lose_tail(writes)
        laptop.damaged = True

    def _outage(self):
        """Too short to be noticed, about as long as a time-out, or long enough for a takeover."""
        lengths = ((0.0, 0.2), (0.7, 1.5), (1.2, 3.0), (1.2, 3.0)) + ((1.2, 2.0),) * 3 * self._hunts_hosts
        return self._rng.uniform(*self._rng.choice(lengths)) * self._party.limits["TIMEOUT_SECONDS"]

    def _cut(self, links, seconds):
        network = self._party.network

        def mend():
            network.cuts -= Counter(links)

        self._clock.note("  cut: " + " ".join(f"{one.name}>{other.name}" for one, other in links))
        network.cuts += Counter(links)
        self._cure_after(seconds, mend)
        self._party.forks.look()

    def _cure_after(self, seconds, function):
        self._cures.append(cure := partial(function))
        self._later(seconds, self._cure, cure)

    def _cure(self, cure):
        if cure in self._cures:
            self._cures.remove(cure)
            cure()
            self._party.forks.look()

    def _end(self):
        self._clock.note("No new fault from now on")
        network = self._party.network
        network.loss, network.repeats, network.lateness, network.delay_seconds = 0.0, 0.0, 0.0, 0.002
        for laptop in self._party.laptops:
            laptop.sync_seconds = 0.001

    def _hosts(self, laptop):
        return bool(laptop.run and laptop.run.manager and laptop.run.manager.tables)

    def _later(self, seconds, function, *arguments):
        self._clock.later(seconds, self._clock.nature, function, *arguments)
