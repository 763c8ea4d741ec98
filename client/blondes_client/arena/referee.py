"""Plays deals through the real rules and views. A referee has a process to itself, where the bots also live."""

import faulthandler
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from blondes_client.arena.schedule import Schedule
from blondes_client.arena.stopwatch import Stopwatch
from blondes_client.arena.tally import Kept, Score, Tally
from blondes_client.bots.bot import RoundEnd
from blondes_client.bots.guard import Guard, failure, hooks_of
from blondes_client.bots.loading import bots_in, class_of, maker_of
from blondes_client.locale import set_language
from blondes_node import rules
from blondes_node.rules import Cards, Round, view_of
from blondes_node.strategies import NAMES
from blondes_node.strategies.simple import Lowest


class Referee:
    def __init__(self, language: str) -> None:
        set_language(language)
        faulthandler.enable()

    def read_file(self, path: Path) -> list[str]:
        """The strategies in a file. Raises BadBot, as `prepare` does."""
        return [f"{path}:{name}" for name in bots_in(path)]

    def prepare(self, schedule: Schedule) -> None:
        self._makers = [maker_of(entrant) for entrant in schedule.entrants]
        self._schedule = schedule
        self._classes = [None if entrant in NAMES else class_of(entrant) for entrant in schedule.entrants]
        self._hooks: dict[type, frozenset[str]] = defaultdict(
            frozenset, {kind: hooks_of(kind) for kind in self._classes if kind}
        )
        self._stopwatch = Stopwatch(schedule.move_limit)

    def play(self, deals: range) -> Tally:
        schedule, started = self._schedule, time.process_time()
        tally = Tally([Score() for _ in schedule.entrants], len(deals))
        for deal in deals:
            (hands, _), lineup, luck = schedule.cards(deal), schedule.lineup(deal), schedule.luck(deal)
            won = dict.fromkeys(lineup, 0)
            for turned in range(schedule.seats):
                places = [(seat - turned) % schedule.seats for seat in range(schedule.seats)]
                entrants = tuple(lineup[place] for place in places)
                round = self._play_round(hands, entrants, tuple(f"Bot {place + 1}" for place in places), luck, tally)
                tally.moves += len(round.moves)
                for seat, points in enumerate(rules.points(round.finish)):
                    won[entrants[seat]] += points
                    if schedule.keep and entrants[seat] == 0:
                        tally.kept.append(Kept(points, seat, deal, turned, entrants, round))
            for entrant, points in won.items():
                tally.scores[entrant].by_deal.append(points / (schedule.seats * lineup.count(entrant)))
        tally.kept = sorted(tally.kept)[: schedule.keep]
        tally.cpu_seconds = time.process_time() - started
        return tally

    def _play_round(
        self,
        hands: tuple[Cards, ...],
        entrants: Sequence[int],
        names: tuple[str, ...],
        luck: random.Random,
        tally: Tally,
    ) -> Round:
        random.seed(luck.getrandbits(64))
        stopwatch, scores = self._stopwatch, (0,) * len(hands)
        # New players for every round: one that remembered the deal would know the hands when it came round again.
        guards = [self._seat(entrant, luck.getrandbits(64), tally.scores[entrant]) for entrant in entrants]
        times = [tally.scores[entrant].think_microseconds for entrant in entrants]

        def listening(hook: str) -> list[int]:
            return [seat for seat, guard in enumerate(guards) if hook in self._hooks[type(guard.player)]]

        round = rules.begin_round(hands, 1, self._schedule.house)
        for seat in listening("on_round_start"):
            guards[seat].tell("on_round_start", view_of(round, seat, scores, names))
        for exchange in round.exchanges:
            seat = exchange.receiver
            round = rules.give_back(
                round, seat, guards[seat].give_back(view_of(round, seat, scores, names), exchange.size)
            )
            times[seat][int(stopwatch.last * 1e6)] += 1
        followers = listening("on_event")
        while (turn := round.turn) is not None:
            # As at a table, nobody is asked when everybody can see that she must pass.
            if rules.pass_is_forced(round):
                play = None
            else:
                play = guards[turn].play(view_of(round, turn, scores, names))
                times[turn][int(stopwatch.last * 1e6)] += 1
            round, events = rules.move(round, turn, play)
            for seat in followers:
                for event in events:
                    guards[seat].tell("on_event", event)
        for seat in listening("on_round_end"):
            result = RoundEnd(seat, hands, round.exchanges, round.moves, round.finish, rules.points(round.finish))
            guards[seat].tell("on_round_end", result)
        return round

    def _seat(self, entrant: int, seed: int, score: Score) -> Guard:
        kind, make = self._classes[entrant], self._makers[entrant]
        if kind is None:
            return Guard(make(seed), score.note, self._stopwatch.call)
        try:
            player = self._stopwatch.call(make, seed)
        except BaseException as error:
            score.note(failure(kind, "__init__", error))
            player = Lowest()
        return Guard(player, score.note, self._stopwatch.call)
