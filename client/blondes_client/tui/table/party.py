"""What is said only at a party: who is still awaited, when the next match starts, and that it is over."""

import math

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _
from blondes_client.tui.table.scores import standing_line
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span


def awaited_guests(sitting: Sitting) -> str:
    """Empty unless the first match is to start by itself."""
    table = sitting.table
    people = sum(not player.house_bot for player in table.players)
    if table.standings or people >= table.party.guests:
        return ""
    text = _("Guests: {count} of {guests}. The match starts by itself when all have come.")
    return text.format(count=people, guests=table.party.guests)


def countdown(sitting: Sitting) -> str:
    """Empty until somebody has asked for the next match."""
    if (left := sitting.next_match_in) is None:
        return ""
    if sitting.shell.plain or not left:
        return _("The next match starts in a moment.")
    sitting.shell.refresh_in(left % 1 or 1.0)
    return _("The next match starts in {seconds} s.").format(seconds=math.ceil(left))


def farewell_prompt(sitting: Sitting) -> Span:
    if sitting.organises:
        return _("The party is over. The game closes once the guests have the result."), "gold bold"
    return _("The party is over: thank you for coming! Press q to leave."), "gold bold"


def final_standings(table: pb.Table) -> list[str]:
    lines = [
        _("{place}. {name}: {totals}").format(place=place, name=each.name, totals=standing_line(each))
        for place, each in enumerate(table.standings, 1)
    ]
    return [table.name, *lines] if lines else []
