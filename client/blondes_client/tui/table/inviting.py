"""Getting friends to the table."""

from blondes_client.locale.errors import explain
from blondes_client.locale.formality import _
from blondes_client.tui.screens.dialogs import Page, Pick, wait_for
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span
from blondes_node.wire.invite import BadInvite, Invite


def ways_in(sitting: Sitting) -> list[tuple[str, str]]:
    """An address and an invite, each with its label, for each network of the host that is known here."""
    if sitting.private:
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
        if not (invitation := await wait_for(shell, _("Opening the door…"), laptop.share())):
            return
        lines = invitation.lines()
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
