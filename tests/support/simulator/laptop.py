"""A machine at the party, and the Environment that each run of the game on it is given."""

from datetime import UTC, datetime
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from google.protobuf.text_format import MessageToString

from blondes.v1 import keeper_pb2
from blondes_node import strategies
from blondes_node.hosting.manager import TableManager
from blondes_node.node import PARTING_SECONDS
from blondes_node.replication.environment import TICK_SECONDS
from blondes_node.wire.identity import Identity
from tests.support.simulator.clock import Process
from tests.support.simulator.disk import Disk


@cache
def fixed_identity(number):
    """The same in every process, since pins break ties."""
    key, name, date = ec.derive_private_key(number + 1, ec.SECP256R1()), x509.Name([]), datetime(2000, 1, 1, tzinfo=UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, date, date)
    return Identity(key, builder.sign(key, hashes.SHA256(), ecdsa_deterministic=True))


class WatchedManager(TableManager):
    """The real one. The referee hears of each final entry just before the table does."""

    def folded(self, replica, entry, events):
        self.env.party.referee.finalised(self.env.laptop, replica.match.id, replica.log.entries, replica.log.final)
        self.env.party.inspector.finalised(self.env.laptop, replica)
        super().folded(replica, entry, events)

    def _add(self, table):
        if table.dealer:
            self.env.party.registrar.resumed(table)
        return super()._add(table)

    def give_way(self, real):
        forked = (parent := self.replicas.get(real.match_id)) and parent.forked
        super().give_way(real)
        self.env.party.seen["keepers who came back"] += bool(forked and not parent.forked)


class Laptop:
    def __init__(self, party, name, identity):
        """With no identity it runs a plain client."""
        self.party = party
        self.name = name
        self.identity = identity
        self.features = ()
        """Those that its node offers."""
        self.disk = Disk()
        self.sync_seconds = party.rng.choice((0.001, 0.005, 0.03))
        self.slow_until = 0.0
        self.player = None
        self.run = None
        self.gone = False
        """It went home for good."""
        self.damaged = False

    @property
    def awake(self):
        return self.run is not None and self.run.held is None

    def reaches(self, other):
        return other.awake and self.party.network.connects(self, other)

    def boot(self):
        if self.run or self.gone:
            return
        self.party.clock.note(f"{self.name} starts")
        self.run = Run(self)
        self.party.resume(self.run)
        if self.player:
            self.player.start()

    def crash(self):
        """A power cut. Writes are whole and in order, so only the first few of those waiting may survive."""
        if run := self.run:
            self._stop(self.party.rng.choice((0, 0, self.party.rng.randint(0, len(run.unsynced)))))

    def quit(self, then):
        """What `Node.close` does."""
        run, clock = self.run, self.party.clock
        deadline = clock.now + PARTING_SECONDS
        hosted = (
            [each for each in run.manager.replicas.values() if each.hosting and not each.match.over]
            if run.manager
            else []
        )

        def part():
            if run.manager and not run.manager.may_exit and clock.now < deadline:
                clock.later(0.05, run, part)
                return
            if run.manager:
                self.party.seen["hand-overs"] += any(each.handed_over and not each.hosting for each in hosted)
                run.manager.close()
            clock.note(f"{self.name} exits")
            self._stop(len(run.unsynced))
            then()

        run.quitting = True
        if run.manager:
            run.manager.quit()
        part()

    def go_home(self):
        self.party.clock.note(f"{self.name} goes home")
        self.gone = True
        if self.awake and not self.run.quitting and self.party.rng.random() < 0.5:
            self.quit(then=lambda: None)
        else:
            self.crash()

    def sleep(self, seconds):
        run, clock = self.run, self.party.clock
        run.held = []
        # Some systems stop the monotonic clock during sleep, and some do not.
        unnoticed = self.party.rng.choice((0.0, seconds))

        def wake():
            held, run.held = run.held, None
            run.offset -= unnoticed
            for function, arguments in held:
                clock.later(0.0, run, function, *arguments)

        clock.later(seconds, clock.nature, wake)

    def receive(self, sender, match_id, message):
        if not (run := self.run):
            return
        if run.held is not None:
            run.held.append((self.receive, (sender, match_id, message)))
            return
        if self.party.clock.trace:
            self.party.clock.note(f"    {sender.name} > {self.name} {match_id[:4]} {describe(message)}")
        if message.HasField("successor") and self.party.mischief.over:
            run.told_of_successor.add(match_id)
        self.party.inspector.receiving(self, match_id, message)
        run.manager.receive(sender.identity.pin, match_id, message)
        self.party.inspector.received()

    def store(self, write):
        self.disk.store(write)
        self.party.referee.stored(self, write)

    def _stop(self, writes_kept):
        run, self.run = self.run, None
        run.dead = True
        for write, _ in run.unsynced[:writes_kept]:
            self.store(write)
        self.party.seen["lost writes"] += len(run.unsynced) - writes_kept


class Run(Process):
    """One run of the game on a laptop, and its Environment."""

    def __init__(self, laptop):
        self.laptop, self.party, self.identity = laptop, laptop.party, laptop.identity
        self.name = laptop.name if laptop.player else ""
        self._clock, self._rng = self.party.clock, self.party.rng
        self.offset = self._rng.random() * 1000
        self.unsynced = []
        self.told_of_successor = set()
        self.quitting = False
        self.manager = WatchedManager(self) if self.identity else None
        if self.manager:
            self.manager.on_listing = lambda: self.party.referee.listed(laptop)
            self._tick_seconds = TICK_SECONDS * self._rng.uniform(1.0, 1.2)
            self.call_later(self._tick_seconds, self._tick)

    def now(self):
        return self._clock.now + self.offset

    def date(self):
        return int(self.now())

    def call_later(self, seconds, callback):
        self._clock.later(seconds, self, callback)

    def random_bytes(self, count):
        return self._rng.randbytes(count)

    def write(self, write, synced):
        self.unsynced.append((write, synced))
        if len(self.unsynced) == 1:
            self._start_sync()
        self.party.referee.writing(self.laptop, write)
        self.party.inspector.writing(self.laptop, write)
        self.party.forks.writing(self.laptop, write)
        self.party.mischief.writing(self.laptop, write)

    def load(self, match_id):
        if saved := self.laptop.disk.load(match_id):
            self.party.referee.loaded(self.laptop, match_id, saved)
        return saved

    def latest(self, table_id):
        return self.laptop.disk.latest(table_id)

    def send(self, pin, match_id, message):
        receiver = self.party.by_pin[pin]
        self.party.inspector.sending(self.laptop, receiver, match_id, message)
        self.party.network.carry(self.laptop, receiver, receiver.receive, self.laptop, match_id, message)

    def round_trip(self, pin):
        return 0.0

    def addresses(self, pin):
        return []

    def is_here(self, host):
        return False

    def doors(self, pin):
        return []

    def invite(self, table_number):
        return ""

    def think(self, strategy, view, give_back, chosen):
        bot = strategies.create(strategy, self._rng)
        choice = tuple(sorted(bot.give_back(view, give_back))) if give_back else bot.play(view)
        self._clock.later(0.001, self, chosen, choice)

    def report(self, trouble):
        self.party.referee.reported(self.laptop, trouble)

    def _tick(self):
        self.manager.tick()
        self._clock.later(self._tick_seconds, self, self._tick)

    def _start_sync(self):
        laptop = self.laptop
        seconds = max(0.0, laptop.slow_until - self._clock.now) + laptop.sync_seconds * (0.5 + self._rng.random())
        self._clock.later(seconds, self, self._sync, len(self.unsynced))

    def _sync(self, count):
        batch, self.unsynced = self.unsynced[:count], self.unsynced[count:]
        if self.unsynced:
            self._start_sync()
        for write, _ in batch:
            self.laptop.store(write)
        for _, synced in batch:
            synced()


def describe(message):
    """For a trace: without the bytes, some of which differ from run to run."""
    short = keeper_pb2.KeeperMessage()
    short.CopyFrom(message)
    entries = len(short.append.entries) + len(short.ending.entries)
    for part, field in ((short.append, "entries"), (short.ending, "entries"), (short.ack, "share")):
        if getattr(part, field):
            part.ClearField(field)
    if short.successor.host.pin:
        short.successor.ClearField("host")
    extras = [f"+{entries} entries"] * bool(entries) + ["+share"] * bool(message.ack.share)
    return " ".join([MessageToString(short, as_one_line=True), *extras])
