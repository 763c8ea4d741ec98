"""The waiting room of a party of several tables: who is where, the standings, and what the next match waits for."""

from functools import partial

from blondes.v1 import table_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui import keys
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.pane import Pane, Shortcut
from blondes_client.tui.style import CALL_TO_ACT
from blondes_client.tui.table import latecomer, owner, party
from blondes_client.tui.table.overview import PartyOverview
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span


class HallStage(Pane):
    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._overview = sitting, PartyOverview(sitting)

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(min(120, canvas.width - 2), canvas.height)
        story_rows = 1 + (canvas.height > 24) * 2
        self._overview.draw(canvas.area(0, 0, canvas.width + 1, canvas.height - story_rows))
        self._sitting.story.draw(canvas.area(0, canvas.height - story_rows, canvas.width, story_rows))

    def describe(self) -> list[str]:
        return self._overview.describe()

    def prompt(self) -> Span:
        sitting = self._sitting
        news = party.still_playing(sitting) or party.countdown(sitting) or party.awaited_guests(sitting)
        if not (sitting.me or sitting.organises):
            wait = latecomer.wait_in_words(sitting) or _("You sit out: press a to play the next match.")
            return f"{news} {wait}".strip(), "info"
        if news:
            return news, "text bold"
        if sitting.steers:
            return _("Press Enter to draw the tables and start, once everybody has come."), CALL_TO_ACT
        return party.waiting_for_start(sitting), "text bold"

    def shortcuts(self) -> list[Shortcut]:
        sitting = self._sitting
        if not (sitting.steers and sitting.connected) or party.still_playing(sitting):
            return []
        start = partial(sitting.shell.once, partial(sitting.act, start=pb.Start()))
        waits = bool(party.countdown(sitting) or party.awaited_guests(sitting))
        return [
            *[Shortcut(keys.ENTER, _("start"), start)] * (not waits),
            Shortcut("d", _("start now"), start, waits),
            Shortcut("r", _("settings"), sitting.run(owner.configure), False),
        ]

    def press(self, key: str) -> bool:
        return self._overview.press(key) or super().press(key)
