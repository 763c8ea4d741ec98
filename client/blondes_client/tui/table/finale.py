"""The end of a party: the Brune of the evening, its Blonde, and everybody's place."""

from blondes_client.locale.formality import _
from blondes_client.tui import keys
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.pane import Pane, Shortcut, roomy
from blondes_client.tui.style import tint
from blondes_client.tui.table import party, standings
from blondes_client.tui.table.overview import PartyOverview
from blondes_client.tui.table.podium import PodiumStage
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span
from blondes_client.tui.widgets import portraits
from blondes_node.rules import Title

# The last match keeps its podium for this long first. Multiplied by the pace.
PODIUM_SECONDS = 5.0


class FinaleStage(Pane):
    def __init__(self, sitting: Sitting, podium: PodiumStage) -> None:
        self._sitting, self._podium = sitting, podium
        self._standings = PartyOverview(sitting, with_tables=False)
        self._wants_podium: bool | None = None

    def draw(self, canvas: Canvas) -> None:
        if self._shows_podium:
            self._podium.draw(canvas)
            return
        ranking = self._sitting.standings
        canvas = canvas.middle(min(100, canvas.width - 2), max(21, min(32, len(ranking) + 10)))
        honours, y = standings.honours(ranking), 0
        if roomy(canvas.area(0, 0, canvas.width + 2, canvas.height)) and honours:
            y, half = portraits.FULL_ROWS + 3, canvas.width // len(honours)
            for index, (text, title) in enumerate(zip(honours, (Title.BRUNE, Title.BLONDE), strict=False)):
                column = canvas.area(index * half, 0, half, y)
                portraits.draw_seated(column, 0, title, index)
                column.paragraph(portraits.FULL_ROWS, text, f"{tint(title)} bold", centred=True)
        else:
            for text in honours:
                y = canvas.paragraph(y, text, "gold bold")
        below = canvas.area(0, y, canvas.width + 1, canvas.height - y)
        self._standings.draw(below.middle(54, below.height) if len(ranking) < below.height else below)

    def describe(self) -> list[str]:
        last_match = self._podium.describe() if self._sitting.table.podium else []
        return [*last_match, *standings.honours(self._sitting.standings), *self._standings.describe()]

    def prompt(self) -> Span:
        return party.farewell_prompt(self._sitting)

    def shortcuts(self) -> list[Shortcut]:
        if not self._sitting.table.podium or self._sitting.shell.plain:
            return []
        return [Shortcut(keys.ENTER, _("standings") if self._shows_podium else _("last match"), self._turn_over)]

    def press(self, key: str) -> bool:
        return self._standings.press(key) or super().press(key)

    @property
    def _shows_podium(self) -> bool:
        if not self._sitting.table.podium:
            return False
        if self._wants_podium is not None:
            return self._wants_podium
        if (left := PODIUM_SECONDS * min(1.0, self._sitting.show_time) - self._podium.age) > 0:
            self._sitting.shell.refresh_in(left)
        return left > 0

    def _turn_over(self) -> None:
        self._wants_podium = not self._shows_podium
