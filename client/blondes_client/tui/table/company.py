"""Being together: talking, and getting friends to the table."""

from blondes_client.locale.errors import explain
from blondes_client.locale.formality import N_, _
from blondes_client.tui import keys
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.screens.dialogs import Ask, Page, Pick, wait_for
from blondes_client.tui.shell import Shell
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span
from blondes_node.wire.invite import BadInvite, Invite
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


def ways_in(sitting: Sitting) -> list[tuple[str, str]]:
    """An address and an invite, each with its label, for each network of the host that is known here."""
    if sitting.laptop and sitting.laptop.private:
        return []
    pairs = sitting.laptop.session.invites(sitting.client) if sitting.laptop else []
    if not pairs:
        try:
            pairs = [(str(Invite.parse(sitting.table.invite).address), sitting.table.invite)]
        except BadInvite:
            return []
    return [way for address, invite in pairs for way in ((_("Address:"), address), (_("Invite:"), invite))]


async def invite(sitting: Sitting) -> None:
    shell, laptop = sitting.shell, sitting.laptop
    if laptop is None:
        return
    try:
        if not (offer := await wait_for(shell, _("Opening the door…"), laptop.share())):
            return
        lines = offer.lines()
        if not shell.plain:
            sitting.story.add(lines[0], "info bold")
    except Exception as error:
        if not (sentence := explain(error)):
            raise
        lines = [sentence]

    def paragraphs() -> list[Span]:
        return [
            (_("Friends who do not have the game"), "gold bold"),
            *((line, "" if index else "bold") for index, line in enumerate(lines)),
            ("", ""),
            (_("Friends who have it, but do not see the table"), "gold bold"),
            *_ways_on_a_page(sitting),
        ]

    await shell.show(Page(shell, _("Invite friends"), paragraphs))


async def stop_inviting(sitting: Sitting) -> None:
    options = [(_("Keep inviting"), "", False), (_("Stop inviting"), "", True)]
    warning = _("The friends who came by ssh play through this laptop, and will be cut off.")
    sure = await sitting.shell.show(Pick(sitting.shell, _("Stop inviting friends?"), options, warning))
    if sure and sitting.laptop:
        await sitting.laptop.stop_sharing()
        sitting.story.add(_("Nobody can come by ssh any more."), "info bold")


async def show_addresses(sitting: Sitting) -> None:
    await sitting.shell.show(Page(sitting.shell, _("Other networks"), lambda: _ways_on_a_page(sitting)))


def _ways_on_a_page(sitting: Sitting) -> list[Span]:
    return [(f"{label:<13}{value}", "bold" * (index < 2)) for index, (label, value) in enumerate(ways_in(sitting))]
