"""A party's standings: in words, and in as many columns as it takes to see everybody."""

import math
from collections.abc import Sequence

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _, ngettext
from blondes_client.tui import words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span, clip, width

# A place, ten letters of a name and the points. From the second width on, wins and matches fit too.
_NARROW_COLUMNS, _WIDE_COLUMNS = 19, 52
_GAP = 2


def laureates(standings: Sequence[pb.PartyStanding]) -> list[pb.PartyStanding]:
    """The Brune of the evening, then its Blonde if that is somebody else."""
    ranked = [each for each in standings if each.ranked]
    return [*ranked[:1], *ranked[1:][-1:]]


def honours(standings: Sequence[pb.PartyStanding]) -> list[str]:
    titles = _("{name} is the Brune of the evening!"), _("{name} is its Blonde.")
    return [text.format(name=each.name) for text, each in zip(titles, laureates(standings), strict=False)]


def in_words(standings: Sequence[pb.PartyStanding]) -> list[str]:
    lines = []
    for place, each in enumerate(standings, 1):
        totals = f"{words.points(round(each.points))}, {_record(each)}"
        text = _("{place}. {name}: {totals}") if each.ranked else _("{name}: {totals}, too few to be ranked")
        lines.append(text.format(place=place, name=each.name, totals=totals))
    return lines


def in_columns(sitting: Sitting, columns: int, rows: int) -> list[list[Span]]:
    """Rows of that width: no more than `rows`, if names can still be read."""
    count = len(sitting.standings)
    across = max(1, min(math.ceil(count / max(1, rows)), (columns + _GAP) // _NARROW_COLUMNS))
    down, room = math.ceil(count / across), min(_WIDE_COLUMNS, (columns + _GAP) // across - _GAP)
    return [
        [span for index in range(row, count, down) for span in (*_cell(sitting, index, room), (" " * _GAP, ""))][:-1]
        for row in range(down)
    ]


def draw_leaders(canvas: Canvas, sitting: Sitting) -> None:
    """The first few, and herself on the last row if she is not among them."""
    shown = list(range(len(sitting.standings)))[: canvas.height]
    hers = next((index for index, each in enumerate(sitting.standings) if _is_hers(sitting, each)), 0)
    for y, index in enumerate(shown if hers in shown else [*shown[:-1], hers]):
        canvas.spans(0, y, _cell(sitting, index, canvas.width))


def _is_hers(sitting: Sitting, standing: pb.PartyStanding) -> bool:
    """Names are unique at a party, and outlast a change of id."""
    her = sitting.me or sitting.client.state.watching
    return her is not None and her.name == standing.name


def _record(standing: pb.PartyStanding) -> str:
    text = ngettext("{wins} in {count} match", "{wins} in {count} matches", standing.matches)
    return text.format(wins=words.wins(standing.wins), count=standing.matches)


def _cell(sitting: Sitting, index: int, columns: int) -> list[Span]:
    standing = sitting.standings[index]
    record = f"  {_record(standing):<26}" if columns >= _WIDE_COLUMNS else ""
    room = columns - 7 - width(record)
    name, hers = clip(standing.name, room), _is_hers(sitting, standing)
    return [
        (f"{index + 1 if standing.ranked else '-':>2}{'▶' if hers else ' '}", "gold bold" if hers else "dim"),
        (name + " " * (room - width(name)), "gold bold" if hers else "" if standing.ranked else "dim"),
        (f"{round(standing.points):>4}", "bold" if standing.ranked else "dim"),
        (record, "dim"),
    ]
