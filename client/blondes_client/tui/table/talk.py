"""Talking at the table."""

from blondes_client.locale.formality import N_, _
from blondes_client.tui import keys
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.screens.dialogs import Ask
from blondes_client.tui.shell import Shell
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span
from blondes_node.wire.text import MAX_CHAT_CHARACTERS

PHRASES = (
    N_("Well played!"),
    N_("Ouch."),
    N_("As you wish, Madame la Brune."),
    N_("That wig looks great!"),
    N_("Who shuffled these?"),
    N_("Back in a minute."),
    N_("One more match?"),
)


class Talk(Ask):
    """It keeps to the bottom of the screen, so that the table stays in sight."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, _("Say something"), "", MAX_CHAT_CHARACTERS)
        self._phrase: int | None = None

    def draw(self, canvas: Canvas) -> None:
        box = canvas.area(0, canvas.height - 3, canvas.width, 3).middle(100, 3)
        box.fill("panel")
        self.draw_field(box.frame(self.title))

    def describe(self) -> list[str]:
        return [self.title, *(f"{number}. {_(phrase)}" for number, phrase in enumerate(PHRASES, 1))]

    def prompt(self) -> Span:
        return _("Type, or pick a quick phrase with ↑ and ↓. Enter sends it."), "dim"

    def plain_prompt(self) -> str:
        return _("Type your message, or a phrase's number.")

    def press(self, key: str) -> bool:
        if key not in (keys.UP, keys.DOWN, keys.TAB):
            return super().press(key)
        first, step = (len(PHRASES) - 1, -1) if key == keys.UP else (0, 1)
        self._phrase = first if self._phrase is None else (self._phrase + step) % len(PHRASES)
        self.value = _(PHRASES[self._phrase])
        return True

    def hear(self, line: str) -> bool:
        numbered = {str(number): _(phrase) for number, phrase in enumerate(PHRASES, 1)}
        return super().hear(numbered.get(line, line))


async def talk(sitting: Sitting) -> None:
    if text := await sitting.shell.show(Talk(sitting.shell)):
        await sitting.client.chat(text)
