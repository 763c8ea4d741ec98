"""The referee's part in "continue here": who may lose what she saw, and who must come back."""

from itertools import combinations

from blondes.v1 import game_pb2
from blondes.v1.journal_pb2 import Entry
from blondes_node.replication import quorum
from tests.support.simulator.promises import Broken, Promise

# From the moment that somebody asks the keepers for their journals, to the last try at starting a successor with them.
ENLISTED_SECONDS = 10.0


def _successor(saved):
    return game_pb2.Successor.FromString(saved.hard_state.successor)


class Forks:
    def __init__(self, party):
        self._party = party
        self._playing = {}
        """The match in the middle of which each player last saw the table."""
        self._finished = {}
        """The last match that each player saw finished."""
        self._majorities = {}
        """For each player who stays with a majority: her match, and those keepers."""
        self._enlisted_until = {}

    def enlist(self, laptops):
        """These were cut off together when one of them chose to go on without the others."""
        for laptop in laptops:
            self._enlisted_until[laptop] = self._party.clock.now + ENLISTED_SECONDS

    def look(self):
        """Call it whenever a fault begins or ends, and now and then."""
        for player, match_id in self._playing.items():
            stayed, keepers = self._majorities.get(player, ("", ()))
            if stayed != match_id or not self._are_together(player, match_id, keepers):
                self._majorities[player] = match_id, self._majority_with(player, match_id)

    def shown(self, player, table):
        ledgers, (match_id, keepers) = self._party.referee.ledgers, self._majorities.get(player, ("", ()))
        if keepers and match_id in self._carried_on_by(table.match_id):
            raise Broken(Promise.KEPT, f"{player.name} is taken from {match_id} to its successor {table.match_id}")
        finished = self._finished.get(player)
        if finished in self._carried_on_by(table.match_id) and self._party.referee.end_is_kept(finished):
            raise Broken(Promise.KEPT, f"{player.name} is taken from a podium to {table.match_id}, which undoes it")
        if table.podium:
            self._finished[player] = table.match_id
        if table.match_id and not ledgers[table.match_id].match.over:
            self._playing[player] = table.match_id
        else:
            self._playing.pop(player, None)
            self._majorities.pop(player, None)

    def writing(self, laptop, write):
        if not (write.hard_state and write.hard_state.successor):
            return
        base, replica = _successor(write).base, laptop.run.manager.replicas.get(write.match_id)
        leaves = replica and base.length and not laptop.disk.matches[write.match_id].hard_state.successor
        if leaves and len(replica.pins) > 2 and (ledger := self._party.referee.ledgers.get(write.match_id)):
            held = [
                entry
                for position, (entry, own) in enumerate(zip(ledger.entries, replica.log.entries, strict=False), 1)
                if entry == own and (Entry.FromString(entry).epoch, position) > (base.epoch, base.length)
            ]
            # Of the last entry that it has, a keeper may not know that it is final.
            if any(not Entry.FromString(entry).HasField("takeover") for entry in held[1:]):
                raise Broken(Promise.KEPT, f"{laptop.name} leaves {write.match_id} for a successor that lacks moves")

    def astray(self):
        """The keepers who still go on alone, though another has finished the match and they have begun no rematch."""
        party, found = self._party, []
        for match_id, ledger in party.referee.ledgers.items():
            keepers = [each for each in map(party.by_pin.get, ledger.pins) if not each.gone]
            copies = {each: saved for each in keepers if (saved := each.disk.matches.get(match_id))}
            # Of two keepers, each may have been given the choice and kept her own match.
            if ledger.match.finished and len(ledger.pins) > 2:
                told = any(saved.final_length >= ledger.length for saved in copies.values())
                found += [
                    f"{laptop.name} has not come back to {match_id}"
                    for laptop, saved in copies.items()
                    if told and _successor(saved).HasField("base")
                    if match_id in (latest := laptop.disk.latest(party.table_id), *self._carried_on_by(latest))
                ]
        return found

    def _carried_on_by(self, match_id):
        openings = self._party.referee.openings
        while match_id and openings[match_id].continues:
            yield (match_id := openings[match_id].parent_id)

    def _majority_with(self, player, match_id):
        pins, now = self._party.referee.ledgers[match_id].pins, self._party.clock.now
        faithful = [
            laptop
            for laptop in map(self._party.by_pin.get, pins)
            if laptop.awake and now > self._enlisted_until.get(laptop, 0.0)
            if (replica := laptop.run.manager.replicas.get(match_id))
            if len(replica.log) > 1 and not replica.successor and not replica.rivals.standing(laptop.run.now())
        ]
        groups = combinations(faithful, quorum.to_elect(len(pins)))
        return next((group for group in groups if self._are_together(player, match_id, group)), ())

    def _are_together(self, player, match_id, keepers):
        network, now = self._party.network, self._party.clock.now
        return (
            keepers
            # Time-outs cannot tell a link that loses this much from a cut.
            and network.loss + network.lateness < 0.2
            and player.laptop.awake
            and now > self._enlisted_until.get(player.laptop, 0.0)
            and all(each.awake and each.slow_until < now for each in keepers)
            and all((replica := each.run.manager.replicas.get(match_id)) and replica.fit for each in keepers)
            and all(network.connects(*pair) for pair in combinations({player.laptop, *keepers}, 2))
        )
