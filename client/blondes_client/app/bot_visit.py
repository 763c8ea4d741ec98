"""A bot's visit to a table, from looking for a seat to leaving it."""

import asyncio
import contextlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from blondes.v1 import table_pb2 as pb
from blondes_client.app.session import Session
from blondes_client.bots.mind import Mind
from blondes_client.bots.runner import BotRunner, MatchResult
from blondes_client.locale import _
from blondes_client.locale.errors import explain
from blondes_client.locale.failure import Failure
from blondes_client.sdk.client import Client, Link
from blondes_client.sdk.finder import AmbiguousTable, Listing, NoTable, read_target
from blondes_client.sdk.listing import with_free_seats
from blondes_client.sdk.seats import Seat
from blondes_node.runtime.tasks import first_of
from blondes_node.wire.addresses import Address
from blondes_node.wire.dial import Unreachable, WrongPin
from blondes_node.wire.refusal import Refused

RETRY_SECONDS = 0.25
# Longer than a takeover or a drop of the Wi-Fi, however short --wait is.
MIN_PATIENCE_SECONDS = 15.0
# In mid-match it holds on for as long as a dedicated table waits for its players.
MATCH_PATIENCE_SECONDS = 600.0

_NO_SEAT_YET = (
    pb.REASON_TABLE_FULL,
    pb.REASON_MATCH_UNDER_WAY,
    pb.REASON_TOO_MANY,
    pb.REASON_NOT_HOST,
    pb.REASON_NO_SUCH_TABLE,
)


@dataclass(frozen=True)
class Errand:
    table: str | None
    matches: int
    wait: float
    """Seconds."""
    passphrase: str = ""
    any_table: bool = False
    pin: str = ""
    """The start of the pin that the table's host must have."""

    def or_from_environment(self) -> "Errand":
        """With no table named, the one that the conformance kit gives its clients."""
        if self.table is not None:
            return self
        invite, address, pin = (os.environ.get(f"BLONDES_{key}", "").strip() for key in ("INVITE", "ADDRESS", "PIN"))
        return replace(self, table=invite or address or None, pin=pin.lower() if address and not invite else "")


class Visit:
    def __init__(
        self, session: Session, mind: Mind, errand: Errand, tell: Callable[[str], None], warn: Callable[[str], None]
    ) -> None:
        self._session, self._mind, self._errand = session, mind, errand.or_from_environment()
        self._tell, self._warn = tell, warn
        self._results: list[MatchResult] = []
        session.on_trouble(lambda trouble: warn(explain(trouble) or repr(trouble)))
        session.door.on_opened_for_phones.add(lambda: tell(session.door.notice))

    def warn(self, text: str) -> None:
        self._warn(text)

    def match_over(self, result: MatchResult) -> None:
        self._results.append(result)
        if result.scores:
            scores = ", ".join(f"{name} {points}" for name, points in result.scores.items())
            self._tell(_("The match is over: {scores}.").format(scores=scores))
        else:
            self._tell(_("The match ended while {name} was away.").format(name=result.name))

    async def run(self) -> list[MatchResult]:
        while (left := self._errand.matches - len(self._results)) > 0:
            deadline = time.monotonic() + self._errand.wait
            meant = await self._meant() if self._session.unfinished() else None
            client = await (self._session.resume(meant) if isinstance(meant, Seat) else self._free_seat(deadline))
            try:
                await self._play(client, left, deadline)
            finally:
                # Stopped in mid-match, it keeps its place and may be started again.
                finished = len(self._results) >= self._errand.matches
                await (client.close() if client.seat.in_match and not finished else client.leave())
            if client.state.table.party.over:
                break
        if node := self._session.node:
            await node.until_results_given()
        return self._results

    async def _play(self, client: Client, matches: int, deadline: float) -> None:
        runner = BotRunner(client, self._mind, matches, self, partial(self._session.follow_successor, client))
        await first_of(runner.run(), self._watch_link(client, deadline))
        if len(runner.results) < matches and client.ending:
            self._warn(explain(client.ending) or "")

    async def _watch_link(self, client: Client, deadline: float) -> None:
        """Returns when it is better to look for a table afresh, and fails when there is no more hope."""
        while not client.state.viewer_id:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(4 * RETRY_SECONDS):
                    await self._link_is(client, Link.CONNECTED)
                break
            # Its old table may be gone for good, and another opened under that name.
            meant = await self._meant()
            other = isinstance(meant, Listing) and meant.summary.id != client.seat.table_id
            if other and not client.state.viewer_id:
                client.seat.in_match = False
                return
            if time.monotonic() > deadline and client.stalled:
                raise _lost(client)
        self._tell(_("{name} sits at “{table}”.").format(name=client.seat.name, table=client.seat.table_name))
        while True:
            await self._link_is(client, Link.SEARCHING)
            patience = MATCH_PATIENCE_SECONDS if client.seat.in_match else MIN_PATIENCE_SECONDS
            try:
                async with asyncio.timeout(max(patience, self._errand.wait)):
                    await self._link_is(client, Link.CONNECTED)
            except TimeoutError:
                raise _lost(client) from None

    async def _link_is(self, client: Client, link: Link) -> None:
        try:
            await client.until(lambda state: client.link is link)
        except Refused:
            await asyncio.Future()  # The runner says how it ended.

    async def _meant(self) -> Seat | Listing | None:
        """What TABLE means right now: its own seat in an unfinished match, or one table."""
        try:
            return await self._session.seat_for(self._errand.table, 0)
        except (NoTable, AmbiguousTable, Unreachable):
            return None

    async def _free_seat(self, deadline: float) -> Client:
        session, errand, told = self._session, self._errand, False
        async with contextlib.AsyncExitStack() as stack:
            while True:
                listings = await session.finder.find_all(errand.table, max(0.0, deadline - time.monotonic()))
                late = time.monotonic() >= deadline
                for listing in self._worth_trying(listings):
                    try:
                        return await session.join(listing, errand.passphrase)
                    except Refused as refusal:
                        if late or refusal.reason not in _NO_SEAT_YET:
                            raise
                    except Unreachable as error:
                        if late or isinstance(error, WrongPin):
                            raise
                if not told:
                    told = True
                    self._tell(_("No seat is free yet: waiting for one."))
                    await stack.enter_async_context(session.finder.browse())
                await asyncio.sleep(RETRY_SECONDS)

    def _worth_trying(self, listings: list[Listing]) -> list[Listing]:
        errand = self._errand
        if strangers := [each.address for each in listings if not each.pin.startswith(errand.pin)]:
            raise WrongPin(strangers[:1])
        if len(listings) > 1 and not errand.any_table and not _is_address(errand.table):
            raise AmbiguousTable(listings)
        own = [each for each in listings if self._session.seats.get(each.summary.id)]
        free = with_free_seats(each for each in listings if each not in own)
        # Asking at a full table claims a seat that another address has on loan, and the table says why there is none.
        return own + free or listings[:1]


def _is_address(table: str | None) -> bool:
    """An address names a node, and so any of its tables."""
    with contextlib.suppress(ValueError):
        return isinstance(read_target(table or ""), Address)
    return False


def _lost(client: Client) -> Failure:
    sentence = _("Nobody hosts “{table}” any more: start the bot again when the table is back.")
    return Failure(sentence.format(table=client.seat.table_name))
