"""Keeping order: the lock, and muting, removing and barring somebody."""

from collections.abc import Callable, Sequence
from functools import partial

from blondes.v1 import table_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui import words
from blondes_client.tui.screens.dialogs import Menu, Pick
from blondes_client.tui.table.owner import pick_somebody, state_of
from blondes_client.tui.table.sitting import Person, Sitting
from blondes_client.tui.widgets.choices import Choice


class OrderMenu(Menu[Callable[[], object]]):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.shell, _("Keep order"))
        self._sitting = sitting

    def offers(self) -> Sequence[Choice]:
        sitting, table = self._sitting, self._sitting.table
        lock = partial(sitting.act, lock=pb.Lock(locked=not table.locked))
        # A host that runs 1.0.0 lists no features, and can only remove.
        offered: list[tuple[object, str, str, Callable[[], object]]] = [
            (table.host_features, "m", _("Mute somebody, or let her speak"), sitting.run(mute)),
            (True, "x", _("Remove somebody"), sitting.run(remove)),
            (
                table.host_features and sitting.steers,
                "l",
                _("Unlock: let newcomers in") if table.locked else _("Lock: keep newcomers out"),
                lock,
            ),
            (
                table.bars_somebody and sitting.steers,
                "p",
                _("Pardon all who are barred"),
                partial(sitting.act, pardon=pb.Pardon()),
            ),
        ]
        return [Choice(label, partial(self.finish, run), key=key, id=key) for able, key, label, run in offered if able]


async def keep_order(sitting: Sitting) -> None:
    if run := await sitting.shell.show(OrderMenu(sitting)):
        run()


async def mute(sitting: Sitting) -> None:
    text = _("Somebody who is muted cannot talk, nudge or call a break.")
    if who := await pick_somebody(sitting, _("Mute somebody, or let her speak"), _within_reach(sitting), text):
        await sitting.client.act(pb.Action(mute=pb.Mute(id=who.id, muted=not who.muted)))


async def remove(sitting: Sitting) -> None:
    bots: list[tuple[str, str, Person]] = [
        (each.name, state_of(each), each)
        for each in sitting.table.players
        if each.house_bot and not (sitting.in_match or each.left or each.dropped)
    ]
    text = _("A bot takes her place until the end of the match.") if sitting.in_match and not sitting.at_party else ""
    if not (who := await pick_somebody(sitting, _("Remove somebody"), [*bots, *_within_reach(sitting)], text)):
        return
    bar: bool | None = False
    if not words.is_bot(who) and sitting.table.host_features:
        options = [(_("Remove her"), _("she can come back"), False), (_("Remove and bar her"), _("she cannot"), True)]
        bar = await sitting.shell.show(Pick(sitting.shell, who.name, options))
    if bar is not None:
        await sitting.client.act(pb.Action(remove=pb.Remove(id=who.id, bar=bar)))


def _within_reach(sitting: Sitting) -> list[tuple[str, str, Person]]:
    """The other people at her table or, for the organiser, at all of them."""
    here, spared = sitting.table.party.table_number, (sitting.client.state.viewer_id, sitting.table.party.organiser_id)
    options = []
    for number, each in sitting.everybody:
        if each.id not in spared and (number == here or sitting.organises):
            notes = words.table(number) * sitting.several_tables, state_of(each), _("muted") * each.muted
            options.append((each.name, ", ".join(filter(None, notes)), each))
    return options
