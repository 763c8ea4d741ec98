"""Past matches, past evenings and the champions in words, for the lobby's screens and for `blondes history` alike."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from blondes_client.locale import _, ngettext
from blondes_client.tui.text import width
from blondes_node.wire.text import clean

if TYPE_CHECKING:
    from blondes_client.app.champions import Champion
    from blondes_client.app.history import Outcome, Played
    from blondes_client.app.past_evenings import PastEvening


def local_time(seconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
    except (OSError, OverflowError, ValueError):
        return "????-??-?? ??:??"  # It came from another laptop's clock.


def place_in_evening(match_number: int, table_number: int) -> str:
    """A player who was no keeper knows only the table."""
    sentence = _("match {match}, table {table}") if match_number else _("table {table}")
    return sentence.format(match=match_number, table=table_number)


def match_title(played: "Played") -> str:
    title = f"{local_time(played.started_at)}  {clean(played.table)}"
    return f"{title}, {place_in_evening(played.evening_match, played.table_number)}" if played.table_number else title


def match_ending(match: "Outcome") -> str:
    if match.set_aside:
        return _("set aside: the others played on")
    if match.finished:
        return _("won by {name}").format(name=match.record.podium[0])
    if match.abandoned:
        return _("given up")
    return _("continued in another match") if match.continued else _("unfinished")


def evening_title(evening: "PastEvening") -> str:
    return f"{local_time(evening.record.started_at)}  {clean(evening.record.name)}"


def evening_ending(evening: "PastEvening") -> str:
    return _("won by {name}").format(name=evening.brune) if evening.brune else _("not over")


def evening_summary(evening: "PastEvening") -> str:
    people = ngettext("{count} player", "{count} players", len(evening.standings)).format(count=len(evening.standings))
    matches = ngettext("{count} match", "{count} matches", evening.matches).format(count=evening.matches)
    return f"{people}, {matches}, {evening_ending(evening)}"


class Ranking(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[tuple[str, Sequence[object], str]]
    """Best first: a name, a figure for each heading, and a remark."""

    def lines(self) -> list[str]:
        """In columns. The first has the headings."""
        digits = len(str(len(self.rows)))
        cells = [("", *self.headings)]
        for place, (name, figures, _remark) in enumerate(self.rows, 1):
            cells.append((f"{place:>{digits}}. {name}", *map(str, figures)))
        first, *others = (max(map(width, column)) for column in zip(*cells, strict=True))
        remarks = ["", *(row[-1] for row in self.rows)]
        return [
            "  ".join([name + " " * (first - width(name)), *map(str.rjust, numbers, others), remark]).rstrip()
            for (name, *numbers), remark in zip(cells, remarks, strict=True)
        ]

    def sentences(self) -> list[str]:
        """For a narrow window, or to be read aloud."""
        return [
            f"{place}. {name} ({', '.join(map('{} {}'.format, self.headings, figures))}) {remark}".rstrip()
            for place, (name, figures, remark) in enumerate(self.rows, 1)
        ]


def evening_ranking(evening: "PastEvening") -> Ranking:
    titles = {evening.blonde: _("Blonde of the evening"), evening.brune: _("Brune of the evening")}
    rows = [
        (
            clean(each.name),
            (round(each.points), each.matches, each.wins),
            titles.get(clean(each.name), "" if each.ranked else _("under half the matches")),
        )
        for each in evening.standings
    ]
    return Ranking((_("Points"), _("Matches"), _("Won")), rows)


def champions_ranking(champions: Sequence["Champion"]) -> Ranking:
    rows = [
        (her.name, (her.evenings_won, her.rounds_as_brune, her.rounds_as_blonde, her.rounds), "") for her in champions
    ]
    return Ranking((_("Evenings won"), _("As Brune"), _("As Blonde"), _("Rounds")), rows)
