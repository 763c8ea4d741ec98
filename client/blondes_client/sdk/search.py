"""Looks for a table's host: asks its keepers, wherever they now are."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk import choice
from blondes_client.sdk.lines import Lines
from blondes_client.sdk.seats import Seat
from blondes_client.sdk.state import IN_MATCH
from blondes_node.discovery import Discovery
from blondes_node.runtime.tasks import Tasks, first_of
from blondes_node.wire.addresses import MAX_ADDRESSES, usable_hints
from blondes_node.wire.dial import Connection, Unreachable
from blondes_node.wire.line import PATIENT_SECONDS, Pace

# Quick at first, since a hand-over takes a few hundredths of a second.
FIRST_ASK_SECONDS, LATER_ASK_SECONDS = 0.03, 0.2
# Her own node and the old host know the heir. Everybody calling everybody at once would only slow the hand-over.
LIKELIEST_FIRST_SECONDS = 0.2
# The keepers get this long before another match is taken for her own.
KEEPERS_FIRST_SECONDS = 1.0
# Longer than a connection takes on poor Wi-Fi.
STRANGERS_SECONDS = 3.0
# Every node in the room has to read the question, and one that comes back announces itself anyway.
EAGER_BROWSE_SECONDS, PATIENT_BROWSE_SECONDS = 1.0, 7.0
# A large party.
MAX_NODES = 64

# Every change to the table repeats the keepers' addresses.
_usable = lru_cache(maxsize=256)(usable_hints)

Found = Connection | pb.LocateResponse
"""The best host that suits, or else an answer with news of her match."""


class Search:
    """`own` is her own node, which may well be the next host. It also asks what became of `match_id`."""

    def __init__(
        self, seat: Seat, lines: Lines, discovery: Discovery | None, own: game_pb2.Node | None, match_id: str = ""
    ) -> None:
        self._question = choice.question(seat, match_id)
        self._seat = seat
        self._lines = lines
        self._discovery = discovery
        self._addresses = {pin: list(addresses) for pin, addresses in seat.addresses.items()}
        self._likeliest = list(seat.addresses)[:1]
        if own:
            self._addresses[own.pin] = list(own.addresses)
            self._likeliest.append(own.pin)
        self._began = time.monotonic()
        self._browsed_at = -math.inf
        self._asked: set[str] = set()
        self._tasks = Tasks()
        self._pace = Pace()
        self._sightings = dict(discovery.sightings) if discovery else {}
        self._news = asyncio.Event()
        self.answers: dict[str, pb.LocateResponse | None] = {}
        """The last word of each node that is answering. None if it knows nothing of the table."""

    @property
    def age(self) -> float:
        return time.monotonic() - self._began

    def has_lasted(self, seconds: float) -> bool:
        """Whether the nodes have had what would be that long on a good link."""
        return self.age > self._lines.allow(seconds)

    async def find(self, suits: Callable[[str, pb.LocateResponse], bool], meanwhile: Callable[[], None]) -> Found:
        """`meanwhile` is called while there is nothing to return, and may raise."""
        unsubscribe = self._discovery.subscribe(self._notice_announcements) if self._discovery else lambda: None
        try:
            while True:
                self._ask(self._addresses if self.age >= LIKELIEST_FIRST_SECONDS else self._likeliest)
                self._browse()
                if news := choice.news_in(map(self.answers.get, self._addresses), self._question):
                    return news
                if (pin := self._best(suits)) is not None and (connection := self._lines[pin].take()):
                    return connection
                meanwhile()
                self._news.clear()
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LATER_ASK_SECONDS if self._pace.eager else PATIENT_SECONDS):
                        await self._news.wait()
        finally:
            unsubscribe()
            await self._tasks.close()

    def _best(self, suits: Callable[[str, pb.LocateResponse], bool]) -> str | None:
        seat, strangers = self._seat, self._takes_strangers()
        answers = {pin: each for pin, each in self.answers.items() if each and (strangers or pin in self._addresses)}
        if (best := choice.best_host(seat, answers, suits)) is None:
            return None
        # Her own match may be going on at a node that has yet to answer.
        doubtful = seat.in_match and (answers[best].stalled or answers[best].match_id != seat.match_id)
        waiting = not self.has_lasted(KEEPERS_FIRST_SECONDS) and not self.answers.keys() >= seat.addresses.keys()
        return None if doubtful and waiting else best

    def _takes_strangers(self) -> bool:
        """Whoever claims to host gets her token, so that is a last resort, for a match that started without her.

        Once she has seen a match's keepers, every host that can follow is one of them, or is named by one.
        """
        known = any(self.answers.get(pin) for pin in self._addresses)
        return not self._seat.in_match and not known and self.has_lasted(STRANGERS_SECONDS)

    def _browse(self) -> None:
        if not self._discovery:
            return
        if self._takes_strangers():
            self._ask(self._discovery.sightings)
        pause = EAGER_BROWSE_SECONDS if self._pace.eager else PATIENT_BROWSE_SECONDS
        if time.monotonic() - self._browsed_at > pause:
            self._browsed_at = time.monotonic()
            self._discovery.ask()

    def _notice_announcements(self) -> None:
        """A node announces itself when it starts, moves, or opens a table."""
        before, self._sightings = self._sightings, dict(self._discovery.sightings if self._discovery else {})
        if any(self._sightings.get(pin) != before.get(pin) for pin in self._asked):
            self._hurry()

    def _hurry(self) -> None:
        self._pace.hurry()
        for pin in self._asked:
            self._lines[pin].hurry()

    def _ask(self, pins: Iterable[str]) -> None:
        for pin in pins:
            if pin not in self._asked and len(self._asked) < MAX_NODES:
                self._asked.add(pin)
                self._lines[pin].hurry()
                self._tasks.start(self._keep_asking(pin))

    async def _keep_asking(self, pin: str) -> None:
        while True:
            try:
                self._heard(pin, await self._lines.locate(pin, lambda: self._addresses.get(pin, []), self._question))
            except Unreachable:
                self.answers.pop(pin, None)
            else:
                await self._pace.pause(min(LATER_ASK_SECONDS, FIRST_ASK_SECONDS * (1 + self.age)))

    def _heard(self, pin: str, answer: pb.LocateResponse | None) -> None:
        if pin not in self.answers or answer != self.answers[pin]:
            # A keeper that is back, or an election: the host may be known in a moment.
            self._hurry()
        if self._pace.eager:
            self._news.set()
        self.answers[pin] = answer
        if answer and answer.host.pin and pin in self._addresses:
            hints = hints_for(answer.host, self._discovery)
            known = self._addresses.get(answer.host.pin, [])
            self._addresses[answer.host.pin] = usable_hints([*hints, *known])
            self._ask([answer.host.pin])


async def find_rival(
    host: str,
    stalled: asyncio.Event,
    lines: Lines,
    heirs: Callable[[], Mapping[str, Sequence[str]]],
    new_search: Callable[[], Search],
) -> Found:
    """Whenever that host is stalled, looks for one that is not. Meanwhile it keeps the lines to its heirs ready."""

    def give_up_if_resumed() -> None:
        if not stalled.is_set():
            raise InterruptedError

    while True:
        await first_of(stalled.wait(), lines.keep_ready(heirs))
        with contextlib.suppress(InterruptedError):
            return await new_search().find(lambda pin, answer: pin != host and not answer.stalled, give_up_if_resumed)


def seen_at(table: game_pb2.Table, seat: Seat, connection: Connection | None, discovery: Discovery | None) -> Seat:
    """The seat, with all that a search needs to know of the table that came over that connection."""
    addresses = {keeper.node.pin: hints_for(keeper.node, discovery) for keeper in (table.host, *table.keepers)}
    if connection:
        others = addresses.get(connection.pin, [])
        addresses[connection.pin] = list(dict.fromkeys([str(connection.address), *others]))[:MAX_ADDRESSES]
    return replace(
        seat,
        table_name=table.name,
        in_match=table.phase in IN_MATCH,
        match_id=table.match_id,
        match_number=table.match_number,
        epoch=table.epoch,
        addresses=addresses,
    )


def back_at(real: game_pb2.Successor, seat: Seat, discovery: Discovery | None) -> Seat:
    """The seat in the real match, with where to look for it, once its successor is set aside."""
    addresses = {real.host.pin: hints_for(real.host, discovery), **seat.addresses}
    return replace(choice.back_in(real, seat), addresses=addresses)


def hints_for(node: game_pb2.Node, discovery: Discovery | None) -> list[str]:
    hints = list(_usable(tuple(node.addresses)))
    return discovery.within_reach(hints) if discovery else hints


async def is_hosted(seat: Seat, discovery: Discovery | None, own: game_pb2.Node | None) -> bool:
    """Whether the keepers lead at once to a host of that seat's table."""
    async with contextlib.aclosing(Lines(seat.table_id, discovery)) as lines:
        try:
            async with asyncio.timeout(KEEPERS_FIRST_SECONDS):
                found = await Search(seat, lines, discovery, own).find(lambda pin, answer: True, lambda: None)
        except TimeoutError:
            return False
    if isinstance(found, Connection):
        await found.close()
    return True
