"""Shares a plan's deals among referees, one for each core."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from blondes_client.arena.referee import Referee
from blondes_client.arena.schedule import Schedule
from blondes_client.arena.tally import Score, Tally
from blondes_client.bots.loading import BadBot, split
from blondes_client.locale import _, language
from blondes_node.runtime.worker import Worker, WorkerDied
from blondes_node.strategies import NAMES

# Long enough to pay for a batch's trip, short enough for the bar to move and for the cores to end together.
BATCH_SECONDS = 0.15
# For a referee to flush whatever files its bots wrote.
EXIT_SECONDS = 2.0


def cores() -> int:
    return len(affinity(0)) if (affinity := getattr(os, "sched_getaffinity", None)) else os.cpu_count() or 1


async def find_entrants(typed: Sequence[str], skipped: Callable[[BadBot], None]) -> list[str]:
    """A folder or a file stands for every bot in it. In a folder, a file that does not load is left out."""
    entrants: list[str] = []
    async with _referee() as referee:
        for text in typed:
            folder = Path(text).expanduser()
            if text not in NAMES and folder.is_dir():
                before = len(entrants)
                for path in sorted(folder.glob("[!_.]*.py")):
                    try:
                        entrants += await referee.call("read_file", path)
                    except BadBot as error:
                        skipped(error)
                if len(entrants) == before:
                    raise BadBot(_("There is no bot in the folder {path}.").format(path=folder))
            elif text in NAMES or split(text)[1]:
                entrants.append(text)
            else:
                # With none in the file, loading it says what it lacks.
                entrants += await referee.call("read_file", split(text)[0]) or [text]
    return list(dict.fromkeys(entrants))


class Contest:
    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.tally = Tally([Score() for _ in schedule.entrants])
        self._dealt = 0

    async def play(self, jobs: int, progress: Callable[[], None]) -> None:
        """Raises BadBot. If it is cancelled, `tally` holds the deals that were finished."""
        jobs = min(jobs, self.schedule.deals)
        try:
            async with asyncio.TaskGroup() as referees:
                for _job in range(jobs):
                    referees.create_task(self._work(jobs, progress))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _work(self, jobs: int, progress: Callable[[], None]) -> None:
        clock, size = asyncio.get_running_loop().time, 1
        async with _referee() as referee:
            await referee.call("prepare", self.schedule)
            while left := self.schedule.deals - self._dealt:
                start, started = self._dealt, clock()
                self._dealt += min(size, max(1, left // jobs))
                self.tally.add(await referee.call("play", range(start, self._dealt)), self.schedule.keep)
                size = size * 2 if clock() - started < BATCH_SECONDS else max(1, size // 2)
                size = min(size, self.schedule.deals)
                progress()


@asynccontextmanager
async def _referee() -> AsyncIterator[Worker]:
    referee, patience = Worker(Referee, language()), 0.0
    try:
        yield referee
        patience = EXIT_SECONDS
    except WorkerDied:
        raise BadBot(_("A bot crashed its process or could not be stopped, so the arena cannot go on.")) from None
    finally:
        referee.close(patience)
