"""Real keepers driven by hand: no message arrives, no write is synced and no time passes until the test says so."""

import random
from typing import NamedTuple

from blondes.v1 import game_pb2, journal_pb2, keeper_pb2
from blondes.v1.journal_pb2 import Entry
from blondes_node import deal
from blondes_node.hosting.manager import TableManager
from blondes_node.replication.environment import TICK_SECONDS
from blondes_node.replication.keeper import Keeper
from blondes_node.replication.timing import GRACE_SECONDS, SPREAD_SECONDS, TIMEOUT_SECONDS
from blondes_node.table.roster import hash_token
from tests.support.simulator.disk import Disk
from tests.support.simulator.laptop import fixed_identity

TABLE = "table"
PLAYERS = ("Ada", "Bea", "Cleo")
SECRET = bytes(range(deal.SECRET_BYTES))
# Several times what the longest catch-up in a test takes.
MAX_EXCHANGES = 100


class Letter(NamedTuple):
    receiver: "Machine"
    match_id: str
    message: keeper_pb2.KeeperMessage


class BareKeeper(Keeper):
    """It opens no table, so the only entries are the test's."""

    def folded(self, replica, entry, events):
        pass

    def changed(self, replica):
        pass

    def tick(self):
        for replica in list(self.replicas.values()):
            replica.tick()

    def _has_table(self, table_id):
        return False

    def _close_table(self, table_id):
        pass

    def _in_use(self, replica):
        return True


class Machine:
    """A keeper, and its Environment."""

    def __init__(self, bench, number, kind):
        self._bench, self._kind = bench, kind
        self.identity, self.name = fixed_identity(number), f"keeper {number}"
        self.pin = self.identity.pin
        self.player_id = PLAYERS[number] if number < len(PLAYERS) else ""
        self.random_bytes = random.Random(number).randbytes
        self.disk = Disk()
        self.load, self.latest = self.disk.load, self.disk.latest
        self.unsynced, self.outbox = [], []
        self.keeper = kind(self)

    def __repr__(self):
        return self.name

    @property
    def replica(self):
        return self.keeper.replicas[self._bench.match_id]

    @property
    def log(self):
        return self.replica.log

    @property
    def saved(self):
        return self.disk.load(self._bench.match_id)

    def sent(self, kind):
        """That part of each message which has one and is still on its way."""
        return [getattr(each.message, kind) for each in self.outbox if each.message.HasField(kind)]

    def sync(self):
        while self.unsynced:
            write, synced = self.unsynced.pop(0)
            self.disk.store(write)
            synced()

    def deliver(self, *receivers):
        """Its messages to these arrive, and the rest are lost."""
        letters, self.outbox = self.outbox, []
        for receiver, match_id, message in letters:
            if receiver in receivers:
                receiver.keeper.receive(self.pin, match_id, message)

    def hear(self, sender, epoch, **kind):
        """A message that the test wrote."""
        self.keeper.receive(sender.pin, self._bench.match_id, keeper_pb2.KeeperMessage(epoch=epoch, **kind))

    def restart(self, lost=0):
        """After a power cut, which loses all that was not synced, and that many writes that were."""
        if lost:
            self.disk.lose_tail(lost)
        self.unsynced, self.outbox = [], []
        self.keeper = self._kind(self)
        self.keeper.resume(TABLE)

    def propose(self):
        """Appends an entry unlike any other. A break's end stands for a move, since it is legal at any time."""
        self.replica.propose(Entry(pause=journal_pb2.Break(player_id=self.random_bytes(4).hex())))
        return self.log.entries[-1]

    def deal(self):
        promise = deal.promise_of(self.replica.match.id, 1, SECRET)
        self.replica.propose(Entry(deal=journal_pb2.Deal(promise=promise)), SECRET)

    def now(self):
        return self._bench.now

    def date(self):
        return 0

    def call_later(self, seconds, callback):
        """Nothing that a test looks at is left for later."""

    def write(self, write, synced):
        self.unsynced.append((write, synced))

    def send(self, pin, match_id, message):
        receiver = next(each for each in self._bench.machines if each.pin == pin)
        self.outbox.append(Letter(receiver, match_id, message))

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

    def report(self, trouble):
        raise trouble


class Bench:
    """A match whose deal, the second entry, every keeper knows to be final. The first machine hosts it."""

    def __init__(self, keepers, *, with_table=False):
        self.now = 0.0
        kind = TableManager if with_table else BareKeeper
        self.machines = [Machine(self, number, kind) for number in range(keepers)]
        self.start("first", *self.machines, match_number=1)
        host = self.machines[0]
        host.deal()
        self.settle(*self.machines)
        host.keeper.changed(host.replica)  # A TableManager opens its table on that.

    def start(self, match_id, host, *guests, **opening):
        self.match_id = match_id
        for guest in guests:
            guest.keeper.expect(TABLE, host.pin)
        host.keeper.create(
            journal_pb2.Opening(
                table_id=TABLE,
                match_id=match_id,
                settings=game_pb2.Settings(seats=len(PLAYERS), rounds=1),
                owner_id=PLAYERS[0],
                members=[journal_pb2.Member(id=name, name=name, token_hash=hash_token(name)) for name in PLAYERS],
                keepers=[
                    journal_pb2.KeeperIdentity(certificate=each.identity.certificate, player_id=each.player_id)
                    for each in (host, *guests)
                ],
                **opening,
            )
        )
        self.settle(host, *guests)

    def settle(self, *machines, until=lambda: False):
        """These sync and talk among themselves, until they have no more to say. What they send to others is lost."""
        for _ in range(MAX_EXCHANGES):
            for machine in machines:
                machine.sync()
                machine.deliver(*machines)
                if until():
                    return
            if not any(machine.unsynced or machine.outbox for machine in machines):
                return
        raise AssertionError("the keepers never fall silent")

    def run(self, seconds, *groups):
        """Time passes. Each group talks within itself, and is cut off from the rest."""
        for _ in range(round(seconds / TICK_SECONDS)):
            self.now += TICK_SECONDS
            for group in groups:
                for machine in group:
                    machine.keeper.tick()
                self.settle(*group)

    def time_out(self):
        """Every keeper loses its host, and would stand at its next tick. Messages on their way are lost."""
        self.now += max(TIMEOUT_SECONDS, GRACE_SECONDS) + SPREAD_SECONDS + 0.01
        for machine in self.machines:
            machine.outbox.clear()

    def stand(self, candidate, *voters):
        """Whether she wins. If so, her takeover entry is not yet synced."""
        self.time_out()
        candidate.keeper.tick()
        self.settle(candidate, *voters, until=lambda: candidate.replica.hosting)
        return candidate.replica.hosting
