"""The seeds in which people come and go: latecomers, leavers, dropped places, breaks and the owner's orders."""

from blondes.v1 import table_pb2 as pb
from blondes.v1.journal_pb2 import Entry
from blondes_client.sdk.state import IN_MATCH
from blondes_node.hosting import recovery
from blondes_node.match.features import KNOWN
from tests.support.simulator.continuing import go_on_without_leavers
from tests.support.simulator.laptop import Laptop
from tests.support.simulator.player import Player

LATECOMERS = ("Gina", "Hana", "Iris")
# After the first deal. Most are then in time for the second.
LATEST_ARRIVAL_SECONDS = 1.5


def _leavers_in(replica):
    places = [*replica.match.opening.members, *(Entry.FromString(e).replacement.member for e in replica.log.entries)]
    return {place.id for place in places if place.vacated}


class Comings:
    """Casts the seed's people, and takes away the laptops of those who have left."""

    def __init__(self, party):
        self._party, rng = party, party.rng
        players = [laptop.player for laptop in party.laptops if laptop.player and not laptop.player.spectator]
        self.stays = rng.choice([each for each in players if each.laptop.identity] or players)
        """She sees the match to its end, whoever else leaves."""
        leaving_chance = rng.choice((0.0, 0.3, 0.7, 1.0))
        self.leaving_round = rng.choice((1, 2))
        for player in players:
            player.leaves = player is not self.stays and rng.random() < leaving_chance
        for name in LATECOMERS[: rng.randint(0, len(LATECOMERS))]:
            party.laptops.append(laptop := Laptop(party, name, None))
            laptop.player = Mingler(party, laptop, spectator=True, leaves=rng.random() < 0.2)
            laptop.player.late_by = rng.random() * LATEST_ARRIVAL_SECONDS
        for laptop in party.laptops:
            laptop.features = KNOWN
            if laptop.player:
                laptop.player.features = KNOWN
        if rng.random() < 0.35 and (old := rng.choice(party.laptops[1:] or party.laptops).player):
            # An old node with a client that judges nothing, an old client, or both.
            old.laptop.features, old.features = rng.choice((((), ["*"]), ((), ["*"]), (KNOWN, ()), ((), ())))
            party.clock.note(f"{old.name}'s node has {old.laptop.features}, and her client {old.features}")
        self._later(recovery.LOOK_SECONDS, self._watch)

    def left(self, laptop):
        self._later(self._party.rng.choice((0.0, 0.3, 2.0)), self._take_away, laptop)

    def waits_in_vain(self, replica):
        """Whether a keeper has gone for good, and another has not heard that its player left, or has lost entries."""
        keepers = [self._party.by_pin[pin] for pin in replica.pins]
        copies = [each.run.manager.replicas.get(replica.match.id) for each in keepers if each.run]
        gone = {
            named.player_id for named, each in zip(replica.match.opening.keepers, keepers, strict=True) if each.gone
        }
        is_long = self._party.clock.now > self._party.mischief.ends_at + recovery.PATIENCE_SECONDS
        if gone and is_long and any(copy and copy.log.forgetful for copy in copies):
            return True
        return not replica.successor and any(copy and not gone <= _leavers_in(copy) for copy in copies)

    def _take_away(self, laptop):
        """It may take the majority with it, as long as one player's keeper is left to go on."""
        party, stays = self._party, self.stays.laptop
        dealt = {match_id for match_id, saved in stays.disk.matches.items() if len(saved.entries) > 1}
        kept = {match_id for match_id in laptop.disk.matches if match_id in party.referee.ledgers}
        she_can_go_on = not (stays.gone or stays.damaged) and kept <= dealt
        if laptop.gone or not (she_can_go_on or party.referee.can_spare(laptop)):
            return
        party.seen["leavers' laptops taken away"] += 1
        laptop.go_home()
        party.forks.look()

    def _watch(self):
        self._later(recovery.LOOK_SECONDS, self._watch)
        for laptop in self._party.by_pin.values():
            if laptop.awake:
                go_on_without_leavers(laptop)

    def _later(self, seconds, function, *arguments):
        self._party.clock.later(seconds, self._party.clock.nature, function, *arguments)


class Mingler(Player):
    """A player of such a seed."""

    late_by = None
    """For a latecomer, the seconds after the first deal."""
    _comes_at = None

    def _search(self):
        if self.late_by is not None:
            if self._comes_at is None and self._party.referee.ledgers:
                self._comes_at = self._clock.now + self.late_by
            if self._comes_at is None or self._clock.now < self._comes_at:
                return
        super()._search()

    def _take_part(self, table):
        watching = next((each for each in table.spectators if each.id == self.id), None)
        if watching and self.late_by is not None and not watching.wants_seat and not self.done:
            self._party.seen["seats asked for"] += 1
            self._send(pb.Action(ask_seat=pb.AskSeat()))
        elif not watching and table.phase in IN_MATCH:
            for action in self._decisions(table) if table.owner_id == self.id else ():
                self._send(action)
            if table.paused_by_id == self.id or (not self._party.mischief.over and self._rng.random() < 0.01):
                self._send(pb.Action(pause=pb.Pause(paused=not table.paused)))
            if self.leaves and self._rng.random() < 0.3:
                self._leave()
        if self.connection:
            super()._take_part(table)

    def _leave(self):
        if self.table and any(each.score for each in self.table.players) + 1 >= self._party.comings.leaving_round:
            super()._leave()

    def _decisions(self, table):
        """The owner's."""
        rng = self._rng
        bots = [each.id for each in table.players if each.house_bot and not each.dropped and not each.dropping]
        for each in table.spectators:
            if each.wants_seat and not each.wait and not each.promised_player_id:
                if bots and rng.random() < 0.2:
                    yield pb.Action(give_seat=pb.GiveSeat(spectator_id=each.id, player_id=rng.choice(bots)))
                else:
                    yield pb.Action(admit=pb.Admit(spectator_id=each.id))
        if bots and rng.random() < 0.3:
            yield pb.Action(drop=pb.Drop(player_id=rng.choice(bots)))
        if table.missing_player_ids and rng.random() < 0.3:
            yield pb.Action(start=pb.Start())
        if table.locked or rng.random() < 0.03:
            yield pb.Action(lock=pb.Lock(locked=not table.locked))
        if rng.random() < 0.03:
            whom = rng.choice(table.players)
            yield pb.Action(mute=pb.Mute(id=whom.id, muted=not whom.muted))

    def _left(self, refusal):
        if not refusal and not self._gone:
            self._party.comings.left(self.laptop)
        super()._left(refusal)
