"""The arena's results: for people, for programs, and as a record to replay."""

import shutil
import sys
import time
from typing import Any

from blondes_client.arena.schedule import Schedule
from blondes_client.arena.tally import Score, Tally
from blondes_client.bots.loading import short_name
from blondes_client.bots.mistakes import Slip, word_mistake
from blondes_client.locale import _, ngettext
from blondes_node.wire.text import clean

_BAR_COLUMNS = 24


def labels(schedule: Schedule) -> list[str]:
    """Short names, by entrant: a class goes by its own name unless another has it too."""
    short = [short_name(name) for name in schedule.entrants]
    unique = len(set(short)) == len(set(schedule.entrants))
    return [
        clean(label if unique or short.count(label) == 1 else entrant)
        for label, entrant in zip(short, schedule.entrants, strict=True)
    ]


def as_json(schedule: Schedule, tally: Tally) -> dict[str, Any]:
    common = {
        "deals": tally.deals,
        "seats": schedule.seats,
        "seed": schedule.seed,
        "rules": schedule.house.names(),
        "par": _par(schedule),
        "moves": tally.moves,
        "decisions": sum(score.decisions for score in tally.scores),
        "moves_per_core_s": round(tally.moves / tally.cpu_seconds) if tally.cpu_seconds else 0,
    }
    if schedule.duel:
        challenger, field = tally.scores
        names = {"challenger": schedule.entrants[0], "field": schedule.entrants[1]}
        return {**names, **_figures(schedule, challenger), "field_mistakes": field.slips.total(), **common}
    ranking = [
        {"strategy": schedule.entrants[index], **_figures(schedule, tally.scores[index])} for index in _ranked(tally)
    ]
    return {"ranking": ranking, **common}


def as_text(schedule: Schedule, tally: Tally) -> str:
    heading = ngettext(
        "{deals} deal at {seats} seats, seed {seed}. Par is {par:.2f} points a round; intervals are 95%.",
        "{deals} deals at {seats} seats, seed {seed}. Par is {par:.2f} points a round; intervals are 95%.",
        tally.deals,
    ).format(deals=tally.deals, seats=schedule.seats, seed=schedule.seed, par=_par(schedule))
    names = labels(schedule)
    if schedule.duel:
        names[1] = f"{schedule.seats - 1} × {names[1]}"
    rows = [("", _("strategy"), _("points a round"), _("ms a move"), _("99% within"), _("mistakes"))]
    for rank, index in enumerate(range(2) if schedule.duel else _ranked(tally), 1):
        score = tally.scores[index]
        points = f"{score.points:.2f} ± {score.ci95(schedule.seats):.2f}" if score.by_deal else "-"
        times = f"{score.think_ms_mean:.2f}", f"{score.think_ms_p99:.2f}"
        rows.append(("" if schedule.duel else str(rank), names[index], points, *times, str(score.slips.total())))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(width) if at == 1 else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    return "\n".join([heading, *lines])


def as_record(schedule: Schedule, tally: Tally) -> bytes:
    from blondes_node.match.record import record_of
    from blondes_node.match.record_file import write_record
    from blondes_node.wire.convert import result_message

    short, names, results = labels(schedule), {}, []
    for kept in tally.kept:
        # An entrant may have several seats. They are numbered from its first place in the lineup.
        order = [(kept.turned + place) % schedule.seats for place in range(schedule.seats)]
        ids = [""] * schedule.seats
        for place, seat in enumerate(order):
            entrant = kept.entrants[seat]
            ids[seat] = f"{entrant}/{sum(kept.entrants[other] == entrant for other in order[:place])}"
            names[ids[seat]] = short[entrant]
        results.append(result_message(kept.round, ids, *schedule.cards(kept.deal)))
    return write_record(record_of(results, dict(sorted(names.items())), schedule.house, arena=True))


class Progress:
    """On standard error: the first mistakes as they come and, in a terminal, a bar."""

    def __init__(self, schedule: Schedule, tally: Tally) -> None:
        self._schedule, self._tally = schedule, tally
        self._shown = [0] * len(schedule.entrants)
        self._started, self._drawn = time.monotonic(), 0

    def show(self) -> None:
        for index, score in enumerate(self._tally.scores):
            for mistake in score.mistakes[self._shown[index] :]:
                self.erase()
                print(word_mistake(mistake), file=sys.stderr)
            self._shown[index] = len(score.mistakes)
        if sys.stderr.isatty():
            done, deals = self._tally.deals, self._schedule.deals
            line = f"[{'#' * (_BAR_COLUMNS * done // deals):{_BAR_COLUMNS}}] {done}/{deals}"
            if done:
                minutes, seconds = divmod(round((time.monotonic() - self._started) * (deals - done) / done), 60)
                line += "  " + _("{time} left").format(time=f"{minutes}:{seconds:02}")
            if done > 1 and self._schedule.duel:
                line += f"  {self._tally.scores[0].points:.2f}"
            self._draw(line[: shutil.get_terminal_size().columns - 1])

    def erase(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"{line:{self._drawn}}", end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)


def _par(schedule: Schedule) -> float:
    return (schedule.seats - 1) / 2


def _ranked(tally: Tally) -> list[int]:
    return sorted(range(len(tally.scores)), key=lambda index: -tally.scores[index].points)


def _figures(schedule: Schedule, score: Score) -> dict[str, Any]:
    return {
        "points": round(score.points, 4),
        "ci95": round(score.ci95(schedule.seats), 4),
        "deals": len(score.by_deal),
        "think_ms_mean": round(score.think_ms_mean, 3),
        "think_ms_p99": round(score.think_ms_p99, 3),
        "mistakes": score.slips.total(),
        **{slip.value: score.slips[slip] for slip in Slip},
    }
