"""Where a seated bot thinks: never on the loop that holds its connection."""

import faulthandler
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, cast

from blondes_client.bots.bot import Bot
from blondes_client.bots.guard import Guard, failure, hooks_of
from blondes_client.bots.loading import BadBot, class_of, split
from blondes_client.bots.mistakes import Mistake, word_mistake
from blondes_client.locale import _, language, set_language
from blondes_node.runtime.worker import Worker, WorkerDied
from blondes_node.strategies import NAMES
from blondes_node.strategies.runner import StrategyRunner

# For a bot's process to flush whatever files it wrote.
EXIT_SECONDS = 2.0

Call = tuple[str, tuple[Any, ...]]
"""One of a Bot's methods, and its arguments."""


class Reply(NamedTuple):
    answer: Any = None
    """The last call's, always legal."""
    complaints: Sequence[str] = ()
    """For the bot's author."""
    said: Sequence[str] = ()
    """For the table."""


class Mind(Protocol):
    hooks: frozenset[str]

    async def ask(self, calls: Sequence[Call]) -> Reply: ...

    def close(self) -> None: ...


class Guarded:
    """Makes calls on a bot, in the thread where the bot lives."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._mistakes: list[Mistake] = []
        self._guard = Guard(bot, self._mistakes.append)

    def answer(self, calls: Sequence[Call]) -> Reply:
        answer = None
        for method, arguments in calls:
            if method.startswith("on_"):
                self._guard.tell(method, *arguments)
            else:
                answer = getattr(self._guard, method)(*arguments)
        reply = Reply(answer, [word_mistake(mistake) for mistake in self._mistakes], list(self._bot._unsaid))
        self._mistakes.clear()
        self._bot._unsaid.clear()
        return reply


async def open_mind(strategy: str) -> Mind:
    """Raises BadBot."""
    if strategy in NAMES:
        return _BuiltIn(strategy)
    split(strategy)
    mind = _InAProcess(strategy)
    try:
        await mind.start()
    except BaseException:
        mind.close()
        raise
    return mind


class _BuiltIn:
    def __init__(self, name: str) -> None:
        self.hooks: frozenset[str] = frozenset()
        self._name, self._runner = name, StrategyRunner()

    async def ask(self, calls: Sequence[Call]) -> Reply:
        method, arguments = calls[-1]
        if method.startswith("on_"):
            return Reply()
        return Reply(await getattr(self._runner, method)(self._name, *arguments))

    def close(self) -> None:
        self._runner.close()


class _InAProcess:
    """A user's bot may hold the interpreter for minutes, or crash it."""

    def __init__(self, strategy: str) -> None:
        self.hooks: frozenset[str] = frozenset()
        self._strategy = strategy
        self._worker: Worker | None = None
        self._idle = False

    async def start(self) -> Worker:
        worker = self._worker = Worker(_Resident, language())
        try:
            self.hooks = await worker.call("load", self._strategy)
        except WorkerDied:
            raise BadBot(_("{strategy} ended its process as it was loaded.").format(strategy=self._strategy)) from None
        self._idle = True
        return worker

    async def ask(self, calls: Sequence[Call]) -> Reply:
        try:
            worker = self._worker or await self.start()
            self._idle = False
            reply = cast(Reply, await worker.call("answer", calls))
            self._idle = True
            return reply
        except BadBot as error:
            complaint = str(error)
        except WorkerDied:
            crashed = _("{strategy} ended its process: a legal move is made for it, and it is started again.")
            complaint = crashed.format(strategy=self._strategy)
        self.close()
        return (await _BuiltIn("lowest").ask(calls))._replace(complaints=[complaint])

    def close(self) -> None:
        if self._worker:
            self._worker.close(EXIT_SECONDS if self._idle else 0)
        self._worker, self._idle = None, False


class _Resident:
    """The far end of `_InAProcess`."""

    def __init__(self, code: str) -> None:
        set_language(code)
        faulthandler.enable()

    def load(self, strategy: str) -> frozenset[str]:
        """The hooks that the bot has. Raises BadBot."""
        kind = class_of(strategy)
        try:
            self.answer = Guarded(kind()).answer
        except Exception as error:
            raise BadBot(word_mistake(failure(kind, "__init__", error)).splitlines()[0] + ".") from None
        return hooks_of(kind)
