"""A list to choose from, by arrows, by letter, by mouse or, line by line, by number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from blondes_client.tui import keys
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.text import clip, width


@dataclass(frozen=True)
class Choice:
    label: str
    run: Callable[[], object]
    detail: str = ""
    key: str = ""
    hint: str = ""
    """What the prompt says while it is selected."""
    adjust: Callable[[int], object] | None = None
    """What the left and right arrows do."""
    id: str = ""
    """Keeps it selected while the list around it changes. By default its label."""
    ink: str = ""

    @property
    def name(self) -> str:
        return self.id or self.label


class Choices:
    """The list is asked for afresh each time. Until she moves, the first is preselected."""

    def __init__(self, source: Callable[[], Sequence[Choice]]) -> None:
        self._source = source
        self._chosen = ""
        self._scroll = 0

    def current(self) -> tuple[Sequence[Choice], int]:
        choices = self._source()
        names = [choice.name for choice in choices]
        return choices, names.index(self._chosen) if self._chosen in names else 0

    @property
    def selected(self) -> Choice | None:
        choices, index = self.current()
        return choices[index] if choices else None

    @property
    def moved(self) -> bool:
        return bool(self._chosen)

    def take(self) -> None:
        if choice := self.selected:
            choice.run()

    def press(self, key: str) -> bool:
        choices, index = self.current()
        if not choices:
            return False
        steps = {keys.UP: -1, keys.DOWN: 1, keys.TAB: 1, keys.HOME: -index, keys.END: -1 - index}
        if key in steps:
            self._chosen = choices[(index + steps[key]) % len(choices)].name
        elif key in (keys.LEFT, keys.RIGHT, keys.SPACE) and (adjust := choices[index].adjust):
            adjust(-1 if key == keys.LEFT else 1)
        elif choice := next((each for each in choices if each.key and each.key == key.lower()), None):
            choice.run()
        else:
            return False
        return True

    def hear(self, line: str) -> bool:
        choices = self._source()
        if line.isdecimal() and len(line) < 4 and 1 <= int(line) <= len(choices):
            choices[int(line) - 1].run()
            return True
        return keys.is_letter(line) and self.press(line)

    def describe(self) -> list[str]:
        return [
            f"{number}. {choice.label}" + f" ({choice.detail})" * bool(choice.detail)
            for number, choice in enumerate(self._source(), 1)
        ]

    def draw(self, canvas: Canvas, part: slice = slice(None)) -> None:
        """One row each. A screen may draw the parts of one list in different places."""
        choices, index = self.current()
        shown = range(len(choices))[part]
        if index in shown and len(shown) > canvas.height:
            place = shown.index(index)
            self._scroll = min(max(self._scroll, place - canvas.height + 1), place)
        first = min(self._scroll, max(0, len(shown) - canvas.height))
        keyed = any(choice.key for choice in choices[part])
        for y, position in enumerate(shown[first : first + canvas.height]):
            self._draw_row(canvas.area(0, y, canvas.width, 1), choices[position], position == index, keyed)
        for y, mark, more in ((0, "↑", first), (canvas.height - 1, "↓", first + canvas.height < len(shown))):
            if more:
                canvas.right(y, mark, "gold")

    def _draw_row(self, row: Canvas, choice: Choice, selected: bool, keyed: bool) -> None:
        row.on_click(partial(self._click, choice))
        if selected:
            row.fill("select")
            row.text(0, 0, "▶", "gold")
        x = row.text(2, 0, f"{choice.key:<3}", "gold bold") if keyed else 2
        detail = f"◀ {choice.detail} ▶" if choice.adjust and selected else choice.detail + "  " * bool(choice.adjust)
        detail = clip(detail, max(row.width // 2, row.width - x - width(choice.label) - 3))
        end = row.right(0, f"{detail} ", "text" if selected or choice.adjust else "dim")
        row.text(x, 0, clip(choice.label, end - x - 1), f"{choice.ink} bold" if selected else choice.ink)

    def _click(self, choice: Choice) -> None:
        self._chosen = choice.name
        choice.run()
