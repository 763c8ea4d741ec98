"""Tells a party's guest where she now sits, and when the organiser's laptop goes and comes back."""

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui import words
from blondes_client.tui.table import party
from blondes_client.tui.table.sitting import Sitting


class Usher:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._before = pb.Table()
        self._shown_in = 0
        """The number of the evening's last match for which she was told her company."""

    def explains_new_host(self) -> bool:
        """Whether a change of host is only her going to another table, or back to the organiser's laptop."""
        before, now = self._before, self._sitting.table
        return before.id != now.id or (before.party.adrift and not now.party.adrift)

    def follow(self) -> None:
        sitting, before, now = self._sitting, self._before, self._sitting.table
        self._before = now
        if not sitting.at_party:
            return
        if now.party.adrift and not before.party.adrift:
            text = _("The organiser's laptop is gone: this table finishes its match, and waits for it.")
            sitting.proclaim(text if sitting.in_match else party.adrift())
        elif before.party.adrift and not now.party.adrift:
            sitting.proclaim(_("The organiser's laptop is back: the evening goes on."))
        number = now.party.table_number
        if sitting.several_tables and sitting.in_match and sitting.me and self._shown_in != now.party.match_number:
            self._shown_in = now.party.match_number
            others = [each.name for each in now.players if each.id != sitting.me.id and not each.dropped]
            text = _("You play at table {number}, with {names}.")
            sitting.proclaim(text.format(number=number, names=words.listed(others)))
        elif before.id and before.party.table_number != number:
            sitting.proclaim(_("You are now at table {number}.").format(number=number))
