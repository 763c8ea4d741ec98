"""The keys that work on every stage of a table, and the menu that lists them."""

from collections.abc import Callable, Sequence
from functools import partial

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui.pane import Shortcut
from blondes_client.tui.screens.dialogs import Menu, Page, Pick
from blondes_client.tui.screens.help import show_help
from blondes_client.tui.screens.options import Options
from blondes_client.tui.table import inviting, owner
from blondes_client.tui.table.claims import claim_shortcuts
from blondes_client.tui.table.scores import score_sheet
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.table.talk import talk
from blondes_client.tui.widgets.choices import Choice


def table_shortcuts(
    sitting: Sitting, leave: Callable[[], object], join_successor: Callable[[], object]
) -> list[Shortcut]:
    shell, table, me, run = sitting.shell, sitting.table, sitting.me, sitting.run
    live, public = sitting.connected, not sitting.private
    playing, steers = live and sitting.in_match, live and sitting.owner and sitting.in_match
    waiting = table.phase == game_pb2.PHASE_WAITING
    fridge = pb.StandIn(active=not (me and me.stand_in))
    pause = pb.Pause(paused=not table.paused)
    asked = any(each.wants_seat for each in table.spectators)
    may_ask = live and not me and not table.party.over
    may_invite = table.id and public and not table.party.over and (sitting.laptop or table.doors)
    offered = [
        (table.HasField("successor"), Shortcut("j", _("join the others"), join_successor)),
        (may_ask, Shortcut("a", _("ask for a seat"), partial(sitting.act, ask_seat=pb.AskSeat()), not sitting.owner)),
        (steers and table.spectators, Shortcut("g", _("give a seat"), run(owner.give_seat), asked)),
        (may_invite and sitting.inviting and not waiting, Shortcut("i", _("QR code"), run(inviting.invite))),
        (live and public, Shortcut("t", _("talk"), run(talk))),
        (
            playing and me,
            Shortcut("f", _("play for me") if fridge.active else _("I am back"), partial(sitting.act, stand_in=fridge)),
        ),
        (table.id, Shortcut("s", _("scores"), run(_show_scores))),
        (playing and public, Shortcut("n", _("nudge"), partial(sitting.act, nudge=pb.Nudge()))),
        (steers, Shortcut("p", _("pause") if pause.paused else _("go on"), partial(sitting.act, pause=pause))),
        (steers and public, Shortcut("", _("give an idle seat to a stand-in"), run(owner.call_stand_in))),
        (steers and public, Shortcut("", _("remove somebody"), run(owner.remove))),
        (may_invite and not sitting.inviting, Shortcut("i", _("invite friends"), run(inviting.invite), False)),
        (live and sitting.owner and public and table.ticket, Shortcut("", _("new QR code"), run(owner.renew_ticket))),
        (sitting.inviting, Shortcut("u", _("stop inviting"), run(inviting.stop_inviting), not sitting.organises)),
        (True, Shortcut("o", _("options"), run(_show_options), False)),
        (True, Shortcut("q", _("quit"), leave)),
        (True, Shortcut("?", _("help"), lambda: sitting.spawn(show_help(shell)))),
    ]
    return [*claim_shortcuts(sitting), *(shortcut for able, shortcut in offered if able)]


class TableMenu(Menu[Callable[[], object]]):
    def __init__(self, sitting: Sitting, shortcuts: Callable[[], list[Shortcut]]) -> None:
        super().__init__(sitting.shell, _("Menu"))
        self._shortcuts = shortcuts

    def offers(self) -> Sequence[Choice]:
        return [
            Choice(each.label[0].upper() + each.label[1:], partial(self.finish, each.run), key=each.key)
            for each in self._shortcuts()
        ]


async def confirm_leaving(sitting: Sitting) -> bool | None:
    """True to give her place up, False to keep it for later, None to stay."""
    if sitting.table.party.over:
        return True
    notes = inviting.who_depends_on_this_laptop(sitting)
    hosting = sitting.hosts and not sitting.alone
    options: list[tuple[str, str, bool | None]]
    if not sitting.table.id:
        return False
    if sitting.in_match and hosting:
        notes.append(_("You host this table: another laptop takes it over if it can."))
    if sitting.in_match and sitting.me:
        options = [
            (_("Step away"), _("your seat is kept"), False),
            (_("Leave for good"), _("a bot takes your seat"), True),
        ]
        if sitting.alone:
            options = [(_("Stop for now"), _("you can resume later"), False), (_("Give this match up"), "", True)]
    else:
        if hosting and sitting.table.phase == game_pb2.PHASE_WAITING:
            notes.append(_("You host this table: it closes when you leave."))
        if not notes:
            return True
        options = [(_("Leave"), "", True)]
    pick = Pick(sitting.shell, _("Leave the table?"), [*options, (_("Stay"), "", None)], " ".join(notes))
    return await sitting.shell.show(pick)


async def _show_options(sitting: Sitting) -> None:
    await sitting.shell.show(Options(sitting.shell, hosts=bool(sitting.laptop)))


async def _show_scores(sitting: Sitting) -> None:
    await sitting.shell.show(Page(sitting.shell, _("Scores"), partial(score_sheet, sitting), columns=60))
