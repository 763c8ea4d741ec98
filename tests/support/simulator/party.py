"""One seed's evening: real tables and replicas on a simulated clock, network and disks."""

import random
from collections import Counter

from blondes.v1 import game_pb2
from blondes_node.rules import MAX_PLAYERS
from blondes_node.table.plan import TablePlan
from tests.support.simulator.clock import Clock
from tests.support.simulator.comings import Comings, Mingler
from tests.support.simulator.forks import Forks
from tests.support.simulator.inspector import Inspector
from tests.support.simulator.laptop import Laptop, fixed_identity
from tests.support.simulator.limits import draw_limits, limited
from tests.support.simulator.mischief import Mischief
from tests.support.simulator.network import Network
from tests.support.simulator.player import Player
from tests.support.simulator.promises import Broken, Promise
from tests.support.simulator.referee import Referee
from tests.support.simulator.registrar import Registrar

MAX_KEEPERS = 7
# People come and go in one seed in this many. Those have more rounds, and take longer.
SEEDS_A_MINGLING = 4
NAMES = ("Ada", "Bea", "Cleo", "Dora", "Eva", "Fanny")
# After the last fault begins: time for it to end, and for stand-ins to replace those who went to another successor.
CALM_SECONDS = 120
# The nodes run on after the last result, while the next waiting room finds its host.
AFTERGLOW_SECONDS = 1.0
LOOK_SECONDS = 0.5


class Party:
    def __init__(self, seed, trace=None):
        rng = self.rng = random.Random(seed)
        self.clock = Clock(trace)
        self.seen = Counter()
        self.network = Network(self.clock, rng, self.seen)
        self.referee = Referee(self)
        self.inspector = Inspector(self)
        self.forks = Forks(self)
        self.registrar = Registrar(self)
        self.table_id = ""
        mingling = seed % SEEDS_A_MINGLING == SEEDS_A_MINGLING - 1
        self._kind_of_player = Mingler if mingling else Player
        self.matches = 2 if rng.random() < 0.15 else 1
        self.impatient = rng.random() < 0.4
        """Players press "continue here" at a stalled table."""
        self.forked = False

        keepers = 1 + seed % MAX_KEEPERS
        self.limits = draw_limits(rng, keepers)
        self._dedicated = keepers == MAX_KEEPERS or rng.random() < 0.2
        numbers = rng.sample(range(MAX_KEEPERS), keepers)
        names = ["Server"] * self._dedicated + list(NAMES)
        self.laptops = [Laptop(self, names.pop(0), fixed_identity(number)) for number in numbers]
        self.by_pin = {laptop.identity.pin: laptop for laptop in self.laptops}
        for laptop in self.laptops[self._dedicated :]:
            laptop.player = self._kind_of_player(self, laptop)
        humans = keepers - self._dedicated
        if humans == 0 or (names and rng.random() < 0.3):
            self._add_plain_client(names[0], leaves=humans > 0 and rng.random() < 0.3)
            humans += 1
        if rng.random() < 0.15:
            self._add_plain_client("Zoe", spectator=True)

        rounds = 2 if self.matches == 1 and rng.random() < 0.2 else 1
        seats = max(3, humans)
        self.comings = Comings(self) if mingling else None
        if mingling:
            rounds = 3 if self.matches == 1 and rng.random() < 0.3 else 2
            seats = min(MAX_PLAYERS, seats + rng.choice((0, 0, 1, 3)))
        settings = game_pb2.Settings(
            seats=seats,
            rounds=rounds,
            clock_seconds=rng.choice((0, 1, 60)),
            pace=rng.choice((0, 0.02)),
            house_rules=game_pb2.HouseRules(pass_locks_out=rng.random() < 0.7),
        )
        self._plan = TablePlan("Party", settings, ["lowest"] * (settings.seats - humans))
        self.think_seconds = rng.choice((0.05, 0.15, 0.3)) / (rounds * self.matches)
        self.mischief = Mischief(self)
        self.clock.note(
            f"{keepers} keepers, {humans} players, {self.matches} matches of {rounds} rounds"
            + ", impatient" * self.impatient
            + ", people come and go" * mingling
        )
        self.clock.note(", ".join(f"{name} = {value}" for name, value in self.limits.items()))

    def play(self):
        """Raises Broken. Returns a count of all that happened."""
        with limited(self.limits):
            return self._play()

    def _play(self):
        try:
            for laptop in self.laptops:
                laptop.boot()
            if not self._dedicated:
                self.laptops[0].player.sit(self.laptops[0])
            self._look()
            self.clock.run_for(self.mischief.ends_at / 2)
            while waiting := self._unfinished():
                if self.clock.now > self.mischief.ends_at + CALM_SECONDS:
                    raise Broken(Promise.ENDS, ", ".join(waiting))
                self.clock.run_for(0.25)
            self.clock.run_for(AFTERGLOW_SECONDS)
            self.referee.close()
        except Exception as error:
            raise Broken(Promise.SOUND, repr(error)) from error
        self.seen["simulated seconds"] += round(self.clock.now)
        return self.seen

    def resume(self, run):
        """What a program does as it starts."""
        if run.laptop is self.laptops[0] and self._dedicated:
            own = [opening for opening in run.laptop.disk.started() if opening.dedicated_pin == run.identity.pin]
            table_id = run.manager.open_dedicated(self._plan, own[-1].match_id if own else None)
            self.table_id = self.table_id or table_id
        elif not self.table_id:
            self.table_id = run.manager.open_table(self._plan).id
        elif run.manager:
            run.manager.resume(self.table_id)

    def _look(self):
        self.forks.look()
        self.clock.later(LOOK_SECONDS, self.clock.nature, self._look)

    def _add_plain_client(self, name, **options):
        self.laptops.append(laptop := Laptop(self, name, None))
        laptop.player = self._kind_of_player(self, laptop, **options)

    def _unfinished(self):
        players = [laptop.player for laptop in self.laptops if laptop.player and not laptop.gone]
        waiting = [f"{player.name} has not seen the end" for player in players if not (player.done or player.spectator)]
        if not any(each.match.finished and each.generation >= self.matches for each in self.referee.ledgers.values()):
            waiting.append("the last match has no result")
        return waiting or self.referee.lacking() or self.forks.astray()
