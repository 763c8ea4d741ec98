"""`blondes history`: matches, evenings, one evening or the champions; in words, as JSON or as CSV."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

from blondes_client.cli.frame import print_json
from blondes_client.cli.options import FOR_EVER, between
from blondes_client.cli.spreadsheet import Verbatim, print_csv
from blondes_client.locale import _, ngettext
from blondes_client.locale.command import command
from blondes_client.locale.failure import Failure
from blondes_node.wire.text import clean

if TYPE_CHECKING:
    from blondes_client.app.history import Outcome, Played
    from blondes_client.app.past_evenings import PastEvening

Facts = dict[str, object]

# At two lines each, they fit a terminal of 24.
SHOWN_MATCHES = 10

_MATCH_COLUMNS = (
    *("number", "match", "started", "table", "evening_match", "table_number", "rounds", "finished", "set_aside"),
    *("fault", "place", "name", "score", "house_bot"),
)
_EVENING_COLUMNS = ("number", "evening", "started", "name", "over", "matches", "players", "brune", "blonde")
_STANDING_COLUMNS = ("place", "name", "points", "matches", "wins", "ranked")
_CHAMPION_COLUMNS = ("place", "name", "evenings_won", "rounds_as_brune", "rounds_as_blonde", "rounds")


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group().add_argument
    what("--evenings", action="store_true", help=_("list the parties that were thrown from this machine"))
    what(
        "--evening",
        type=between(1, FOR_EVER),
        nargs="?",
        const=1,
        metavar="N",
        help=_("the standings and matches of number N in that list (default: the latest)"),
    )
    what(
        "--champions", action="store_true", help=_("the table of all time: evenings won, rounds as Brune and as Blonde")
    )
    how_many = parser.add_mutually_exclusive_group().add_argument
    how_many("--all", action="store_true", help=_("list every match or evening, not just the latest ones"))
    how_many("--last", type=between(1, FOR_EVER), metavar="N", help=_("list only the latest N matches or evenings"))
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help=_("print one JSON object a line"))
    form("--csv", action="store_true", help=_("print CSV, for a spreadsheet"))


def run(args: argparse.Namespace) -> int:
    most = args.last or (FOR_EVER if args.all or args.json or args.csv else SHOWN_MATCHES)
    if args.champions:
        _champions(args)
    elif args.evening:
        _evening(args)
    elif args.evenings:
        _evenings(args, most)
    else:
        _matches(args, most)
    return 0


def title_of(played: "Played") -> str:
    from blondes_client.app.history import SHORT_ID_CHARACTERS
    from blondes_client.tui.history_words import match_title

    return f"{clean(played.id[:SHORT_ID_CHARACTERS])}  {match_title(played)}"


def facts_of(played: "Played") -> Facts:
    party = {"evening": played.evening_id, "evening_match": played.evening_match, "table_number": played.table_number}
    facts = {"match": played.id, "table": played.table, "started_at": played.started_at}
    return facts | {key: value for key, value in party.items() if value}


def _matches(args: argparse.Namespace, most: int) -> None:
    from blondes_client.app.history import History

    with History() as history:
        listed = list(islice(history, most + 1))
        shown = listed[:most]
        matches = (
            (number, played, match) for number, played in enumerate(shown, 1) if (match := history.outcome(played.id))
        )
        if args.csv:
            print_csv(_MATCH_COLUMNS, (row for each in matches for row in _match_rows(*each)))
        for number, played, match in matches:
            if args.json:
                print_json(_match_facts(number, played, match))
            else:
                _show_match(f"{number:>{len(str(len(shown)))}}", played, match)
    _complain(history.flaws, history.troubles)
    if args.json or args.csv:
        return
    if len(listed) > most:
        print(_("There are older matches: --all lists them."))
    if shown:
        print(_("“{command} export 1 > match.json” saves one, to verify or replay it.").format(command=command()))
    else:
        print(_("No match has been played on this machine yet."))


def _evenings(args: argparse.Namespace, most: int) -> None:
    from blondes_client.app.past_evenings import PastEvenings
    from blondes_client.tui.history_words import evening_summary, evening_title

    listed = list(islice(evenings := PastEvenings(), most + 1))
    shown = list(enumerate(listed[:most], 1))
    if args.csv:
        rows = (_evening_facts(number, each) | _started(each.record.started_at) for number, each in shown)
        print_csv(_EVENING_COLUMNS, rows)
    elif args.json:
        for each in shown:
            print_json(_evening_facts(*each))
    elif shown:
        for number, evening in shown:
            print(f"{number:>{len(str(len(shown)))}}  {evening_title(evening)} ({evening_summary(evening)})")
        if len(listed) > most:
            print(_("There are older evenings: --all lists them."))
        print(_("“{command} history --evening 1” has the standings and the matches of one.").format(command=command()))
    else:
        print(_("No party thrown from this machine has finished a match yet."))
    _complain(evenings.flaws)


def _evening(args: argparse.Namespace) -> None:
    from blondes_client.app.history import SHORT_ID_CHARACTERS
    from blondes_client.app.past_evenings import PastEvenings
    from blondes_client.tui.history_words import evening_ranking, evening_summary, evening_title, place_in_evening

    evening = next(islice(evenings := PastEvenings(), args.evening - 1, None), None)
    _complain(evenings.flaws)
    if evening is None:
        sentence = _("There is no evening {number}: “{command} history --evenings” lists them.")
        raise Failure(sentence.format(number=args.evening, command=command()))
    if args.csv:
        print_csv(_STANDING_COLUMNS, _standings(evening))
    elif args.json:
        print_json(_evening_facts(args.evening, evening))
    else:
        print(
            f"{evening_title(evening)} ({evening_summary(evening)})",
            "",
            *evening_ranking(evening).lines(),
            "",
            sep="\n",
        )
        for result in evening.results:
            where = place_in_evening(result.match_number, result.table_number)
            podium = ", ".join(clean(each.name) for each in result.podium)
            print(f"{clean(result.match_id[:SHORT_ID_CHARACTERS])}  {where}  {podium}")


def _champions(args: argparse.Namespace) -> None:
    from blondes_client.app.champions import ChampionCount
    from blondes_client.tui.history_words import champions_ranking

    champions = (count := ChampionCount()).run()
    rows = [{"place": place, **asdict(her)} for place, her in enumerate(champions, 1)]
    if args.csv:
        print_csv(_CHAMPION_COLUMNS, rows)
    elif args.json:
        for row in rows:
            print_json(row)
    elif champions:
        print(*champions_ranking(champions).lines(), sep="\n")
    else:
        print(_("Nobody has finished a round on this machine yet."))
    _complain(count.flaws, count.troubles)


def _complain(flaws: Iterable[str], troubles: Sequence[Exception] = ()) -> None:
    for sentence in flaws:
        print(sentence, file=sys.stderr)
    if troubles:
        raise troubles[0]


def _show_match(number: str, played: "Played", match: "Outcome") -> None:
    from blondes_client.tui.history_words import match_ending

    record, margin = match.record, " " * len(number)
    rounds = ngettext("{count} round", "{count} rounds", len(record.rounds)).format(count=len(record.rounds))
    print(f"{number}  {title_of(played)} ({rounds}, {match_ending(match)})")
    print(f"{margin}  " + ", ".join(f"{name} {record.scores[name]}" for name in record.podium))
    if match.fault:
        print(f"{margin}  " + _("AUDIT FAILED. {fault}").format(fault=match.accusation))


def _match_facts(number: int, played: "Played", match: "Outcome") -> Facts:
    record = match.record
    return {
        "number": number,
        **facts_of(played),
        "rounds": len(record.rounds),
        "finished": match.finished,
        "set_aside": match.set_aside,
        "scores": {name: record.scores[name] for name in (*record.podium, *record.scores)},
        "fault": match.fault and match.fault.kind.name.lower(),
    }


def _match_rows(number: int, played: "Played", match: "Outcome") -> Iterator[Facts]:
    """One for each player. Dropped places come last, and have no place."""
    facts, record = _match_facts(number, played, match) | _started(played.started_at), match.record
    places = {name: place for place, name in enumerate(record.podium, 1)}
    for name in {**places, **record.scores}:
        hers = {"place": places.get(name), "name": name, "score": record.scores[name], "house_bot": name in record.bots}
        yield facts | hers


def _evening_facts(number: int, evening: "PastEvening") -> Facts:
    return {
        "number": number,
        "evening": evening.record.id,
        "name": evening.record.name,
        "started_at": evening.record.started_at,
        "over": evening.over,
        "matches": evening.matches,
        "players": len(evening.standings),
        "brune": evening.brune or None,
        "blonde": evening.blonde or None,
        "standings": _standings(evening),
        "results": [
            {
                "match": result.match_id,
                "evening_match": result.match_number,
                "table_number": result.table_number,
                "podium": [each.name for each in result.podium],
            }
            for result in evening.results
        ],
    }


def _standings(evening: "PastEvening") -> list[Facts]:
    return [
        {"place": place, **{key: getattr(each, key) for key in _STANDING_COLUMNS[1:]}}
        for place, each in enumerate(evening.standings, 1)
    ]


def _started(seconds: int) -> Facts:
    from blondes_client.tui.history_words import local_time

    return {"started": Verbatim(local_time(seconds))}
