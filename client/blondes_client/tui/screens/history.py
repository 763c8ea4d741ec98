"""Who is champion: the table of all time, past evenings and past matches. Files are read in a thread."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from blondes_client.app.champions import ChampionCount
from blondes_client.app.history import History
from blondes_client.app.past_evenings import PastEvening, PastEvenings
from blondes_client.locale.command import command
from blondes_client.locale.errors import explain
from blondes_client.locale.failure import Failure
from blondes_client.locale.formality import _
from blondes_client.tui import history_words as words
from blondes_client.tui.canvas import Canvas
from blondes_client.tui.screens.dialogs import Menu, Page, tell, wait_for
from blondes_client.tui.screens.replay import Replay
from blondes_client.tui.shell import Shell
from blondes_client.tui.text import Span
from blondes_client.tui.widgets.choices import Choice
from blondes_node.match.record import Record
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.text import clean

# Each match on a page is folded, which takes about 10 ms.
PAGE_ROWS = 15
# A screen reader says each of these.
PROGRESS_SECONDS = 2.0

_COLUMNS = 80


class _Row(NamedTuple):
    label: str
    detail: str
    open: Callable[[], Coroutine[object, object, None]]
    hint: str = ""


class _Rows(Menu[None]):
    """It stays under whatever a row opens, so that she comes back to the same row."""

    def __init__(self, shell: Shell, title: str, rows: Sequence[_Row], text: str = "") -> None:
        super().__init__(shell, title, text)
        self._rows = rows
        self._opening: asyncio.Task[object] | None = None

    def offers(self) -> Sequence[Choice]:
        return [
            Choice(row.label, partial(self._open, row), row.detail, hint=row.hint, id=str(index))
            for index, row in enumerate(self._rows)
        ]

    def draw(self, canvas: Canvas) -> None:
        self.choices.draw(self.box(canvas, len(self._rows), _COLUMNS))

    def _open(self, row: _Row) -> None:
        if not self._opening or self._opening.done():
            self._opening = self.spawn(row.open())


async def show_history(shell: Shell) -> None:
    rows = [
        _Row(_("Champions"), _("the table of all time"), partial(_champions, shell)),
        _Row(_("Evenings"), _("their standings and matches"), partial(_evenings, shell)),
        _Row(_("Matches"), _("to replay"), partial(_matches, shell)),
    ]
    await shell.show(_Rows(shell, _("Who is champion"), rows))


async def _champions(shell: Shell) -> None:
    count = ChampionCount()

    def report() -> None:
        if count.done < count.total:
            text = _("Counted {done} of {total} matches. Next time, only new ones are counted.")
            shell.notify(text.format(done=count.done, total=count.total))

    try:
        async with Tasks() as tasks:
            tasks.repeat(report, PROGRESS_SECONDS)
            champions = await wait_for(shell, _("Counting the rounds…"), asyncio.to_thread(count.run))
    finally:
        count.stopped = True
    if champions is not None:
        lines = (
            words.champions_lines(champions) if champions else [_("Nobody has finished a round on this machine yet.")]
        )
        await _show_table(shell, _("Champions"), lines, "--champions", _complaints(count.flaws, count.troubles))


async def _evenings(shell: Shell, first: int = 0) -> None:
    def read() -> tuple[list[PastEvening], str]:
        return list(islice(evenings := PastEvenings(), first, first + PAGE_ROWS + 1)), _complaints(evenings.flaws)

    if found := await wait_for(shell, _("Reading…"), asyncio.to_thread(read)):
        listed, complaints = found
        rows = [
            _Row(words.evening_title(each), words.evening_ending(each), partial(_evening, shell, each, number))
            for number, each in enumerate(listed[:PAGE_ROWS], first + 1)
        ]
        if len(listed) > PAGE_ROWS:
            rows.append(_Row(_("Older ones"), "", partial(_evenings, shell, first + PAGE_ROWS)))
        nothing = _("No party thrown from this machine has finished a match yet.")
        await _show_rows(shell, _("Evenings"), rows, complaints, nothing)


async def _evening(shell: Shell, evening: PastEvening, number: int) -> None:
    standings = partial(_show_table, shell, _("Standings"), words.standings_lines(evening), f"--evening {number}")
    rows = [_Row(_("Standings"), "", standings)]
    for result in evening.results:
        where, names = words.place_in_evening(result.match_number, result.table_number), result.podium
        podium = ", ".join(clean(each.name) for each in names)
        rows.append(
            _Row(where.capitalize(), podium, partial(_replay, shell, result.match_id), _("Press Enter to replay it."))
        )
    await shell.show(_Rows(shell, words.evening_title(evening), rows, words.evening_summary(evening)))


async def _matches(shell: Shell, first: int = 0) -> None:
    def read() -> tuple[list[_Row], str]:
        rows = []
        with History() as history:
            listed = list(islice(history, first, first + PAGE_ROWS + 1))
            for played in listed[:PAGE_ROWS]:
                if match := history.outcome(played.id):
                    scores = ", ".join(f"{name} {match.record.scores[name]}" for name in match.record.podium)
                    replay = partial(_replay, shell, played.id)
                    rows.append(_Row(words.match_title(played), words.match_ending(match), replay, scores))
        if len(listed) > PAGE_ROWS:
            rows.append(_Row(_("Older ones"), "", partial(_matches, shell, first + PAGE_ROWS)))
        return rows, _complaints(history.flaws, history.troubles)

    if found := await wait_for(shell, _("Reading…"), asyncio.to_thread(read)):
        await _show_rows(shell, _("Matches"), *found, _("No match has been played on this machine yet."))


async def _replay(shell: Shell, match_id: str) -> None:
    def read() -> Record:
        with History() as history:
            match = history.outcome(match_id)
        if match is None:
            raise history.troubles[0] if history.troubles else Failure(_("That match is no longer on this machine."))
        if match.fault:
            raise Failure(_("AUDIT FAILED. {fault}").format(fault=match.accusation))
        if not match.record.rounds:
            raise Failure(_("This record has no finished round, so there is nothing to replay."))
        return match.record

    if record := await wait_for(shell, _("Reading…"), asyncio.to_thread(read)):
        await shell.show(Replay(shell, record))


async def _show_rows(shell: Shell, title: str, rows: Sequence[_Row], complaints: str, nothing: str) -> None:
    await (shell.show(_Rows(shell, title, rows, complaints)) if rows else tell(shell, title, complaints or nothing))


async def _show_table(shell: Shell, title: str, lines: Sequence[str], option: str, complaints: str = "") -> None:
    export = _("For a spreadsheet: {command}").format(command=f"{command()} history {option} --csv")
    inks = chain(["dim", "gold bold"], repeat(""))
    page: list[Span] = [*zip(lines, inks, strict=False), ("", ""), (export, "dim")]
    await shell.show(Page(shell, title, lambda: [(complaints, "bad")] * bool(complaints) + page, columns=_COLUMNS))


def _complaints(flaws: Sequence[str], troubles: Sequence[Exception] = ()) -> str:
    """The first: the command line names them all."""
    return next((each for each in chain(flaws, map(explain, troubles)) if each), "")
