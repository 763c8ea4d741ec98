"""The referee's part in who plays: it keeps each match's company and scores itself, from the rules alone."""

from collections import defaultdict

from blondes.v1 import game_pb2
from blondes.v1.journal_pb2 import Entry
from blondes_node.match.features import ANY, CHANGING_COMPANY
from blondes_node.wire.pin import pin_of
from tests.support.simulator.promises import Broken, Promise


def _follows(features):
    return CHANGING_COMPANY in features or ANY in features


class Register:
    """One match's people."""

    def __init__(self, opening):
        self.places = {member.id: member for member in opening.members if not member.dropped}
        self.dropped = {member.id for member in opening.members if member.dropped}
        self.held = {member.token_hash: member.id for member in opening.members}
        """The place that each token has, or had."""
        self.scores, self.finish, self.seating = {}, [], []
        self.changes = []
        """The deals that changed the company, each with its position."""
        self.changed = bool(self.dropped)
        self.on_break = False
        for result in opening.carried:
            self._give_scores(result.player_ids)
            self.count(result)
            self.changed |= set(result.player_ids) != set(self.places)
        self._give_scores(self.places)
        self.states = []
        """All that a viewer may have been shown of it, in order."""
        self.note_state()

    def deal(self, position, entry):
        for place in entry.deal.departures:
            del self.places[place]
            self.dropped.add(place)
        for member in entry.deal.arrivals:
            self.give(member)
        if entry.deal.arrivals or entry.deal.departures:
            self.changes.append((position, entry))
            self.changed = True
        self._give_scores(self.places)
        self.seating = sorted(self.places, key=[*self.finish, *self.places].index)

    def give(self, member):
        self.places[member.id], self.held[member.token_hash] = member, member.id

    def count(self, result):
        self.finish = [result.player_ids[seat] for seat in result.finish]
        for place, points in zip(result.player_ids, result.points, strict=True):
            self.scores[place] += points

    def note_state(self):
        self.states.append({place: (score, place in self.dropped) for place, score in self.scores.items()})

    def _give_scores(self, places):
        lowest = min((self.scores[place] for place in places if place in self.scores), default=0)
        for place in places:
            self.scores.setdefault(place, lowest)


class Registrar:
    def __init__(self, party):
        self._party = party
        self.registers = {}
        self._furthest = defaultdict(int)
        """The last of a match's states that each player has seen."""
        self._gathering = {}
        """For each resumed table that should still be waiting, the tokens of those who have come."""

    def opened(self, opening):
        register = self.registers[opening.match_id] = Register(opening)
        if opening.continues:
            self._check_carried(opening, register)
        if (CHANGING_COMPANY in opening.features) != register.changed:
            raise Broken(Promise.COMPATIBLE, f"{opening.match_id} opens with the features {opening.features}")

    def folded(self, match, position, entry):
        register, kind, seen = self.registers[match.id], entry.WhichOneof("kind"), self._party.seen
        if kind == "deal":
            if entry.deal.arrivals or entry.deal.departures:
                self._check_change(match, register, entry.deal)
            register.deal(position, entry)
            if not 3 <= len(register.places) <= 6:
                raise Broken(Promise.COMPANY, f"{match.id} deals to {len(register.places)} players")
            if register.finish and list(match.seating) != register.seating:
                raise Broken(Promise.COMPANY, f"{match.id} seats {match.seating}, not {register.seating}")
            register.note_state()
        elif kind == "reveal":
            register.count(match.results[-1])
            register.note_state()
        elif kind == "replacement":
            register.give(entry.replacement.member)
            seen["leavers" if entry.replacement.member.vacated else "bots' places given"] += 1
            for table in list(self._gathering):
                self._count_heads(table)
        elif kind == "pause":
            register.on_break = entry.pause.paused
            seen["breaks"] += entry.pause.paused
        elif kind == "order":
            seen["orders"] += 1
        elif kind in ("move", "gift") and register.on_break:
            raise Broken(Promise.WAITS, f"{match.id} has a move during a break")

    def shown(self, player, table):
        if not (register := self.registers.get(table.match_id)):
            return
        if (state := {each.id: (each.score, each.dropped) for each in table.players}) not in register.states:
            raise Broken(Promise.COMPANY, f"{player.name} is shown {state}, not {register.states[-1]}")
        if table.podium and list(table.podium) != sorted(register.finish, key=lambda each: -register.scores[each]):
            raise Broken(Promise.COMPANY, f"{player.name} is shown the podium {table.podium}")
        needed = CHANGING_COMPANY in table.features
        if needed and not (register.changed and _follows(player.features)):
            raise Broken(Promise.COMPATIBLE, f"{player.name} is sent a table that needs {table.features}")
        if not needed and state.keys() != register.states[0].keys():
            raise Broken(Promise.COMPATIBLE, f"{table.match_id} has a latecomer, and needs no feature")

    def heard(self, player, table):
        """What reaches her screen, unlike what a deposed host may still send, never goes back."""
        if register := self.registers.get(table.match_id):
            step = register.states.index({each.id: (each.score, each.dropped) for each in table.players})
            if step < self._furthest[player, table.match_id]:
                raise Broken(Promise.KEPT, f"{player.name} sees the company of {table.match_id} go back")
            self._furthest[player, table.match_id] = step

    def answered(self, table, action, refusal):
        if not refusal and action.WhichOneof("kind") in ("start", "stand_in"):
            self._gathering.pop(table, None)
        if not refusal and action.HasField("lock") and table.dealer:
            self._check_order(table, action.lock.locked)

    def resumed(self, table):
        self._check_order(table, table.plan.order.locked)
        if table.dealer.match.round and not table.dealer.match.opening.dedicated_pin:
            self._gathering[table] = set()

    def sat(self, player, table):
        if table in self._gathering:
            self._gathering[table].add(player.token_hash)
            self._count_heads(table)

    def proposed(self, table, encoded):
        if table in self._gathering and table.dealer:
            entry, match = Entry.FromString(encoded), table.dealer.match
            move = entry.move if entry.HasField("move") else entry.gift if entry.HasField("gift") else None
            if move and (move.actor != game_pb2.ACTOR_PLAYER or match.members[match.seating[move.seat]].house_bot):
                raise Broken(Promise.WAITS, f"{match.id} was resumed, and plays on without most of its players")

    def _count_heads(self, table):
        if table.dealer:
            places = self.registers[table.dealer.match.id].places.values()
            people = {each.token_hash for each in places if not each.house_bot}
            if 2 * len(people - self._gathering[table]) > len(people):
                return
            self._party.seen["resumed matches that gathered"] += 1
        del self._gathering[table]

    def _check_order(self, table, locked):
        log = table.dealer.replica.log
        entries = map(Entry.FromString, reversed(log.entries[1 : log.final]))
        order = next((each.order for each in entries if each.HasField("order")), table.dealer.match.opening.order)
        if order.locked != locked:
            raise Broken(Promise.DURABLE, f"the lock of {table.dealer.match.id} is not as its final entries say")

    def _check_change(self, match, register, deal):
        party = self._party
        party.seen["latecomers dealt in"] += len(deal.arrivals)
        party.seen["places dropped"] += len(deal.departures)
        if not register.finish or not all(register.places[each].house_bot for each in deal.departures):
            raise Broken(Promise.COMPANY, f"{match.id} drops a person's place, or changes before its first round")
        if any(each.id in register.scores or each.token_hash in register.held for each in deal.arrivals):
            raise Broken(Promise.COMPANY, f"{match.id} deals somebody in twice")
        tokens = {each.token_hash for each in (*register.places.values(), *deal.arrivals)}
        players = [each.player for each in party.laptops if each.player and each.player.token_hash in tokens]
        first = match.opening
        while first.continues:
            first = party.referee.openings[first.parent_id]
        # Whoever opened the match ran this version to do so.
        pins = {pin_of(each.certificate) for each in match.opening.keepers} - {pin_of(first.keepers[0].certificate)}
        if old := [each.name for each in (*players, *map(party.by_pin.get, pins)) if not _follows(each.features)]:
            raise Broken(Promise.COMPATIBLE, f"the company of {match.id} changes, though {old} cannot follow")

    def _check_carried(self, opening, register):
        """A successor has every change that was in the journal that it was made from."""
        played = {bytes.fromhex(result.promise) for result in opening.carried}
        parent = self.registers.get(opening.parent_id)
        for position, entry in parent.changes if parent else ():
            if entry.deal.promise in played or (entry.epoch == opening.base.epoch and position <= opening.base.length):
                self._party.seen["changes of company carried on"] += 1
                arrived = all(each.id in register.scores for each in entry.deal.arrivals)
                if not arrived or not register.dropped.issuperset(entry.deal.departures):
                    raise Broken(Promise.KEPT, f"{opening.match_id} undoes a change of company")
