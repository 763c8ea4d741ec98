"""A grid of cells to paint on. Whatever falls outside an area is cut, so no size of window can break a screen."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from blondes_client.tui.style import Look, split_ink
from blondes_client.tui.text import Span, cells, clip, width, wrap

Cell = tuple[str, str, str]
"""Its text, its pen and its background."""

ROUND, DOUBLE, DASHED = "╭╮╰╯─│", "╔╗╚╝═║", "╭╮╰╯╌╎"


class _Clickable(NamedTuple):
    columns: range
    rows: range
    run: Callable[[], object]


class Canvas:
    """A window's cells, or an area of them, and what a click on each does."""

    def __init__(self, columns: int, rows: int, look: Look) -> None:
        self.width, self.height, self.look = columns, rows, look
        self.rows: list[list[Cell]] = [[(" ", "text", "back")] * columns for _ in range(rows)]
        self._targets: list[_Clickable] = []
        self._x = self._y = 0
        self._columns, self._lines = range(columns), range(rows)

    def area(self, x: int, y: int, columns: int, rows: int) -> "Canvas":
        """A part of this canvas, with an origin of its own."""
        part = copy.copy(self)
        part._x, part._y, part.width, part.height = self._x + x, self._y + y, max(0, columns), max(0, rows)
        part._columns = range(max(part._x, self._columns.start), min(part._x + columns, self._columns.stop))
        part._lines = range(max(part._y, self._lines.start), min(part._y + rows, self._lines.stop))
        return part

    def middle(self, columns: int, rows: int) -> "Canvas":
        columns, rows = min(columns, self.width), min(rows, self.height)
        return self.area((self.width - columns) // 2, (self.height - rows) // 2, columns, rows)

    def text(self, x: int, y: int, text: str, ink: str = "") -> int:
        """Returns the column after it. An ink without a background keeps the one that is there."""
        found = cells(text)
        start = self._x + x
        first, last = max(start, self._columns.start), min(start + len(found), self._columns.stop)
        if self._y + y in self._lines and first < last:
            pen, back = split_ink(ink)
            row = self.rows[self._y + y]
            _split_wide(row, first, last)
            for column in range(first, last):
                row[column] = (found[column - start], pen, back or row[column][2])
            if not found[first - start]:
                row[first] = (" ", *row[first][1:])
            if last - start < len(found) and not found[last - start]:
                row[last - 1] = (" ", *row[last - 1][1:])
        return x + len(found)

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        """Ends with an ellipsis if they do not fit."""
        for text, ink in spans:
            x = self.text(x, y, clip(text, self.width - x), ink)
        return x

    def centre(self, y: int, text: str | Sequence[Span], ink: str = "") -> None:
        spans = [(text, ink)] if isinstance(text, str) else text
        self.spans(max(0, (self.width - sum(width(part) for part, _ in spans)) // 2), y, spans)

    def right(self, y: int, text: str, ink: str = "") -> int:
        """Returns the column at which it starts."""
        x = self.width - width(text)
        self.text(x, y, text, ink)
        return x

    def paragraph(self, y: int, text: str, ink: str = "", *, centred: bool = False) -> int:
        """Returns the row after it."""
        for line in wrap(text, self.width):
            self.text((self.width - width(line)) // 2 if centred else 0, y, line, ink)
            y += 1
        return y

    def fill(self, back: str) -> None:
        if self._columns:
            blank = [(" ", "text", back)] * len(self._columns)
            for y in self._lines:
                _split_wide(self.rows[y], self._columns.start, self._columns.stop)
                self.rows[y][self._columns.start : self._columns.stop] = blank

    def frame(self, title: str = "", ink: str = "line", lines: str = ROUND, margin: int = 1) -> "Canvas":
        """Draws a border, and returns the inside less a margin."""
        top_left, top_right, bottom_left, bottom_right, across, down = tuple(lines)
        self.text(0, 0, top_left + across * (self.width - 2) + top_right, ink)
        for y in range(1, self.height - 1):
            self.text(0, y, down, ink)
            self.text(self.width - 1, y, down, ink)
        self.text(0, self.height - 1, bottom_left + across * (self.width - 2) + bottom_right, ink)
        if title:
            self.text(2, 0, f" {clip(title, self.width - 6)} ", "gold bold" if ink == "line" else f"{ink} bold")
        return self.area(1 + margin, 1, self.width - 2 - 2 * margin, self.height - 2)

    def pixels(self, x: int, y: int, picture: Sequence[str], colours: Mapping[str, str]) -> None:
        """Two pixels to a cell. A letter that has no colour lets the background through."""
        for line in range(0, len(picture), 2):
            if self._y + y + line // 2 not in self._lines:
                continue
            row = self.rows[self._y + y + line // 2]
            for column, (upper, lower) in enumerate(zip(picture[line], picture[line + 1], strict=True), self._x + x):
                if column in self._columns and (upper in colours or lower in colours):
                    _split_wide(row, column, column + 1)
                    top, bottom = colours.get(upper, row[column][2]), colours.get(lower, row[column][2])
                    row[column] = (" ", "text", top) if top == bottom else ("▄", bottom, top)

    def fade(self) -> None:
        """Turns what is painted into a silhouette, for a dialog to stand out against."""
        first, last = self._columns.start, self._columns.stop
        for y in self._lines:
            self.rows[y][first:last] = map(_faded, self.rows[y][first:last])

    def on_click(self, run: Callable[[], object]) -> None:
        self._targets.append(_Clickable(self._columns, self._lines, run))

    def forget_clicks(self) -> None:
        self._targets.clear()

    def target(self, x: int, y: int) -> Callable[[], object] | None:
        return next((each.run for each in reversed(self._targets) if x in each.columns and y in each.rows), None)


@lru_cache(maxsize=4096)
def _faded(cell: Cell) -> Cell:
    text, pen, back = cell
    pen = "line" if text != "▄" else pen if pen == "back" else "shade"
    return text, pen, back if back == "back" else "shade"


def _split_wide(row: list[Cell], first: int, last: int) -> None:
    """Blanks the half of a wide character that painting from `first` to `last` would leave behind."""
    if not row[first][0]:
        row[first - 1] = (" ", *row[first - 1][1:])
    if last < len(row) and not row[last][0]:
        row[last] = (" ", *row[last][1:])
