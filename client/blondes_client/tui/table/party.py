"""What is said only at a party: who is still awaited, when the next match starts, and that it is over."""

import math

from blondes.v1 import game_pb2 as pb
from blondes_client.locale.formality import _, ngettext
from blondes_client.tui import words
from blondes_client.tui.table import standings
from blondes_client.tui.table.sitting import Sitting
from blondes_client.tui.text import Span


def progress(sitting: Sitting) -> str:
    party, guests = sitting.table.party, len(sitting.guests)
    match = _("Match {number}").format(number=party.match_number) + f"/{party.matches}" * bool(party.matches)
    people = ngettext("{count} guest", "{count} guests", guests).format(count=guests)
    return " · ".join(filter(None, (match, people, what_is_left(party), _("locked") * sitting.table.locked)))


def what_is_left(party: pb.Party) -> str:
    if party.over or not party.matches:
        return ""
    if party.match_number >= party.matches:
        return _("the final") if party.final else _("the last match")
    return _("the final comes next") if party.final else ""


def awaited_guests(sitting: Sitting) -> str:
    """Empty unless the first match is to start by itself."""
    party, people = sitting.table.party, len(sitting.guests)
    if party.standings or people >= party.guests:
        return ""
    text = _("Guests: {count} of {guests}. The match starts by itself when all have come.")
    return text.format(count=people, guests=party.guests)


def still_playing(sitting: Sitting) -> str:
    """Empty once the other tables have finished."""
    others = (each for each in sitting.tables if each.number != sitting.table.party.table_number)
    numbers = [str(each.number) for each in others if each.round or each.phase == pb.PHASE_UNSPECIFIED]
    text = ngettext("Table {numbers} is still playing.", "Tables {numbers} are still playing.", len(numbers))
    return text.format(numbers=words.listed(numbers)) if numbers else ""


def countdown(sitting: Sitting) -> str:
    """Empty until somebody has asked for the next match."""
    if sitting.seating:
        return _("The next match starts in a moment.")
    if (left := sitting.next_match_in) is None:
        return ""
    if sitting.shell.plain or not left:
        return _("The next match starts in a moment.")
    sitting.shell.refresh_in(left % 1 or 1.0)
    return _("The next match starts in {seconds} s.").format(seconds=math.ceil(left))


def waiting_for_start(sitting: Sitting) -> str:
    starter = sitting.table.party.organiser_id or sitting.table.owner_id
    name = next((each.name for _number, each in sitting.everybody if each.id == starter), _("the organiser"))
    return _("Waiting for {name} to start the match…").format(name=name)


def adrift() -> str:
    return _("The organiser's laptop is gone: the evening goes on when it is back.")


def farewell_prompt(sitting: Sitting) -> Span:
    if sitting.throws:
        return _("The party is over."), "gold bold"
    return _("The party is over: thank you for coming! Press q to leave."), "gold bold"


def final_standings(table: pb.Table) -> list[str]:
    ranking = table.party.standings
    honours = standings.honours(ranking) if table.party.over else []
    return [table.name, *standings.in_words(ranking), *honours] if ranking else []
