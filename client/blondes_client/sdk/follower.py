"""Keeps a seat's stream open wherever its table goes: through drops, takeovers and successors."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import count
from typing import NamedTuple, Protocol

import grpc

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.finder import Finder
from blondes_client.sdk.lines import Lines
from blondes_client.sdk.search import Found, Search, back_at, find_rival, hints_for, seen_at
from blondes_client.sdk.seats import Seat, Seats
from blondes_client.sdk.sit_stream import Metadata, SitStream, refusal_in
from blondes_client.sdk.state import State
from blondes_node.match import features
from blondes_node.runtime.private_files import saves_done
from blondes_node.runtime.subscribers import Subscribers
from blondes_node.runtime.tasks import Tasks
from blondes_node.wire.dial import Connection
from blondes_node.wire.refusal import RUN_KEY, TABLE_KEY, TOKEN_KEY, Refused

_logger = logging.getLogger(__name__)

# After that, another node may well be the host.
JOIN_SECONDS = 2.0
# Longer than any takeover that is going to succeed.
STALLED_SECONDS = 4.0
RETRY_SECONDS = 0.2

PASSING = (
    pb.REASON_NOT_HOST,
    pb.REASON_MOVED,
    pb.REASON_NO_SUCH_TABLE,
    pb.REASON_UNKNOWN_TOKEN,
    pb.REASON_TOO_SLOW,
    pb.REASON_TOO_MANY,
)
"""Refusals after which the client tries again."""
STILL_HERS = (*PASSING, pb.REASON_REPLACED, pb.REASON_MISSING_FEATURE, pb.REASON_UNSPECIFIED)
"""Refusals after which her saved seat is worth keeping."""
MOVED_ON = (pb.REASON_TABLE_CLOSED, pb.REASON_TABLE_FULL, pb.REASON_MATCH_UNDER_WAY, pb.REASON_WRONG_PASSPHRASE)
"""How a link ends when the table has moved on without her, as opposed to removing or replacing her."""
_NOT_TWICE = ("chat", "nudge", "add_bot", "renew_ticket")
"""Actions that would happen again if they were sent again."""


class Link(Enum):
    SEARCHING = auto()
    CONNECTED = auto()
    ENDED = auto()


class Change(NamedTuple):
    message: pb.SitResponse | None = None
    """None if only `link`, `stalled` or `missing` changed."""
    events: Sequence[game_pb2.Event] = ()
    snapshot: bool = False
    old_host: game_pb2.Keeper | None = None
    """Set if another node now hosts."""


class OwnNode(Protocol):
    """The node that runs beside this client, and offers to keep its matches."""

    @property
    def contact(self) -> game_pb2.Node: ...

    def offer(self, table_id: str, host: str) -> pb.KeeperOffer: ...


class Follower:
    """The part of `Client` that runs by itself."""

    def __init__(
        self,
        seat: Seat,
        seats: Seats,
        finder: Finder | None,
        node: OwnNode | None,
        passphrase: str,
        listed: Sequence[str] | None = None,
    ) -> None:
        self.seat = seat
        self.state = State()
        self.link = Link.SEARCHING
        self.ending: Refused | None = None
        """Why the link ended, unless this program ended it."""
        self.stalled = False
        """The host says so, or none was found after a fair try."""
        self.missing: list[game_pb2.Keeper] = []
        """While stalled, the keepers that do not answer."""
        self.ended_match = ""
        """The id of the last match that she saw end."""
        self.on_set_aside: Subscribers[[str]] = Subscribers()
        """Told the id of the successor that she was playing, as it gives way. Her seat in the real match follows."""
        self._seats = seats
        self._discovery = finder.discovery if finder else None
        self._lines = Lines(seat.table_id, self._discovery)
        self._node = node
        self._passphrase = passphrase
        self._features = features.KNOWN if listed is None else listed
        self._run_word = secrets.token_hex(8)
        self._connection: Connection | None = None
        self._stream: SitStream | None = None
        self._tasks = Tasks(self._failed)
        self._host_stalled = asyncio.Event()
        self._subscribers: Subscribers[[Change]] = Subscribers()
        self._numbers = count(1)
        self._unanswered: dict[int, tuple[pb.SitRequest, asyncio.Future[Refused | None]]] = {}
        self._rematch_of = ""
        self._shunned = ""
        self._going_back = False

    def subscribe(self, callback: Callable[[Change], None]) -> Callable[[], None]:
        """Calls back after each change, with `state` as that change left it. Returns the function that stops that."""
        return self._subscribers.add(callback)

    async def act(self, action: pb.Action) -> None:
        """Returns once the table has taken it, however many reconnections that takes. Raises Refused."""
        if self.link is Link.ENDED:
            raise self._why_ended()
        if self.link is not Link.CONNECTED and action.WhichOneof("kind") in _NOT_TWICE:
            raise Refused(pb.REASON_NOT_HOST)
        if action.HasField("configure"):
            self.state.check_features(features.needed_by(action.configure.settings))
        request = pb.SitRequest(number=next(self._numbers), action=action)
        outcome: asyncio.Future[Refused | None] = asyncio.get_running_loop().create_future()
        self._unanswered[request.number] = request, outcome
        if self._stream and self.link is Link.CONNECTED:
            self._stream.send(request)
        try:
            if refusal := await outcome:
                raise refusal
        finally:
            del self._unanswered[request.number]

    def follow_successor(self) -> None:
        """Leaves this match for `state.table.successor`. The two never merge."""
        table = self.state.table
        if table.HasField("successor") and self._stream:
            self._shunned = table.match_id
            self.seat.addresses.setdefault(table.successor.host.pin, hints_for(table.successor.host, self._discovery))
            self._stream.hang_up()

    async def close(self) -> None:
        """Disconnects, and keeps her place."""
        await self._tasks.close()
        await self._lines.aclose()
        if self.link is not Link.ENDED and self.seat.in_match:
            self._save(self.seat)
        self._end(None)
        await saves_done()

    async def _enter(self, connection: Connection, timeout: float) -> Connection:
        """Joins, which also tells a new host of her node. The connection is closed if that fails."""
        seat = self.seat
        request = pb.JoinRequest(
            table=seat.table_id,
            name=seat.name,
            token=seat.token,
            passphrase=self._passphrase,
            spectator=seat.spectator,
            features=self._features,
            moves=True,
            player_key=self._seats.player_key(seat),
        )
        if self._node and (host := connection.pin or self.state.table.host.node.pin):
            request.keeper.CopyFrom(self._node.offer(seat.table_id, host))
        try:
            joined = await connection.tables.Join(request, timeout=connection.round_trip.allow(timeout))
        except BaseException as error:
            await connection.close()
            if isinstance(error, grpc.aio.AioRpcError) and (refusal := refusal_in(error)):
                raise refusal from None
            raise
        if joined.table_id in ("", seat.table_id):
            return connection
        # Her node has yet to be told to expect a match of that table.
        self._move_to(joined.table_id, connection)
        return await self._enter(connection, timeout)

    def _move_to(self, table_id: str, connection: Connection) -> None:
        """To another table of the party, at the same host."""
        before, addresses = self.seat, self.seat.addresses.get(connection.pin, [str(connection.address)])
        self._seats.forget(before)
        fresh = replace(before, table_id=table_id, in_match=False, match_id="", match_number=0, epoch=0)
        self._save(replace(fresh, addresses={connection.pin: addresses}))

    async def _run(self, joined: Connection | None) -> None:
        found: Found | None = None
        while True:
            began = time.monotonic()
            try:
                found = joined or found or await self._search()
                if isinstance(found, Connection):
                    found = await self._sit(found, joined=joined is not None)
                else:
                    self._learn(found)
                    found = None
            except Refused as refusal:
                found = None
                if refusal.reason not in PASSING:
                    self._end(refusal)
                    await self._lines.aclose()
                    return
            except grpc.RpcError:
                found = None
            joined = None
            if not found and time.monotonic() - began < RETRY_SECONDS:
                await asyncio.sleep(RETRY_SECONDS)

    def _failed(self, fault: Exception) -> None:
        _logger.error("The link to the table failed", exc_info=fault)
        self._end(Refused(pb.REASON_UNSPECIFIED, repr(fault)))

    async def _sit(self, connection: Connection, joined: bool) -> Found | None:
        """Until the stream ends. While its host is stalled, looks for a better one, and returns that if there is."""
        # Any host of her match has a player's token already, so her stream need not wait a round trip for her Join.
        if not joined and not (self.state.me and self.seat.in_match):
            joined = bool(await self._enter(connection, JOIN_SECONDS))
        self._connection = connection
        self._host_stalled.clear()
        stream = self._stream = SitStream(connection, self._metadata(), self._heard)
        rival, moved = self._tasks.start(self._find_rival(connection.pin)), False
        try:
            if not joined:
                await self._enter(connection, JOIN_SECONDS)
            either: list[asyncio.Future[Refused | None] | asyncio.Task[Found]] = [stream.ended, rival]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if rival.done():
                return rival.result()
            refusal = stream.ended.result()
            if moved := bool(refusal and refusal.reason == pb.REASON_MOVED):
                self.seat.in_match = False
                return connection
            if refusal:
                raise refusal
            return None
        finally:
            rival.cancel()
            stream.hang_up()
            self._stream = self._connection = None
            self._lost()
            if not moved:
                await connection.close()

    async def _find_rival(self, host: str) -> Found:
        def heirs() -> dict[str, list[str]]:
            pins = {keeper.node.pin for keeper in self.state.table.keepers if keeper.in_reach} - {host}
            return {pin: addresses for pin, addresses in self.seat.addresses.items() if pin in pins}

        return await find_rival(host, self._host_stalled, self._lines, heirs, self._new_search)

    async def _search(self) -> Found:
        search = self._new_search()

        def suits(pin: str, answer: pb.LocateResponse) -> bool:
            return not self._shunned or answer.match_id != self._shunned or search.has_lasted(STALLED_SECONDS)

        return await search.find(suits, lambda: self._take_stock(search))

    def _new_search(self) -> Search:
        own = self._node.contact if self._node else None
        return Search(self.seat, self._lines, self._discovery, own, self.seat.match_id or self.ended_match)

    def _learn(self, news: pb.LocateResponse) -> None:
        if news.HasField("set_aside_for"):
            played = self.seat.match_id or self.ended_match
            self._save(back_at(news.set_aside_for, self.seat, self._discovery))
            self.ended_match, self._going_back = "", True
            self.on_set_aside.tell(played)
        else:
            self._heard(pb.SitResponse(snapshot=news.result))

    def _take_stock(self, search: Search) -> None:
        """Says who is missing once no host has been found for a while. Raises Refused if none ever will be."""
        if not search.has_lasted(STALLED_SECONDS):
            return
        seat, answers = self.seat, search.answers
        if seat.in_match and any(
            answer and answer.over and answer.match_id == seat.match_id for answer in answers.values()
        ):
            raise Refused(pb.REASON_TABLE_CLOSED, "the match ended while this player was away")
        if answers.keys() >= seat.addresses.keys() - {""} and answers and not any(answers.values()):
            raise Refused(pb.REASON_TABLE_CLOSED, "its host no longer knows the table")
        keepers = self.state.table.keepers or [game_pb2.Keeper(node=node) for node in seat.nodes if node.pin]
        missing = [keeper for keeper in keepers if keeper.node.pin not in answers and not keeper.left]
        if not self.stalled or missing != self.missing:
            self.stalled, self.missing = True, missing
            self._subscribers.tell(Change())

    def _heard(self, message: pb.SitResponse) -> None:
        kind, state = message.WhichOneof("kind"), self.state
        if kind == "update":
            update = message.update
            state.apply_update(update)
            if update.HasField("table"):
                self._table_changed()
            change = Change(message, update.events)
        elif kind == "snapshot":
            change = self._heard_snapshot(message)
        else:
            change = Change(message)
            if kind == "heartbeat":
                self._host_says_stalled(message.heartbeat.stalled)
        for outcome in message.outcomes:
            self._answer(outcome.number, Refused(outcome.reason, outcome.detail) if outcome.reason else None)
        self._subscribers.tell(change)

    def _heard_snapshot(self, message: pb.SitResponse) -> Change:
        before, wish = self.state.table.host, self.state.wish
        self.state.apply_snapshot(message.snapshot)
        table = self.state.table
        if self.link is not Link.CONNECTED and self._stream:
            self.link, self._shunned = Link.CONNECTED, ""
            for request, _ in self._unanswered.values():
                self._stream.send(request)
            if table.phase == game_pb2.PHASE_FINISHED and table.match_id == self._rematch_of:
                self._stream.send(pb.SitRequest(action=pb.Action(rematch=pb.Rematch())))
            # A new host, or one started again, has not heard that she wants a seat.
            if wish and not (self.state.me or self.state.wish):
                self._stream.send(pb.SitRequest(action=pb.Action(ask_seat=wish)))
        self._table_changed()
        moved = before.node.pin not in ("", table.host.node.pin) and not self._going_back
        self._going_back &= self.link is not Link.CONNECTED
        return Change(message, snapshot=True, old_host=before if moved else None)

    def _table_changed(self) -> None:
        table, me = self.state.table, self.state.me
        if table.phase == game_pb2.PHASE_FINISHED:
            self.ended_match = table.match_id
        self._host_says_stalled(table.stalled)
        seat = seen_at(table, self.seat, self._connection, self._discovery)
        seat.name, seat.spectator = me.name if me else seat.name, me is None
        if seat != self.seat:
            self._save(seat)

    def _save(self, seat: Seat) -> None:
        self.seat = seat
        if not seat.spectator:
            self._seats.save(seat)

    def _host_says_stalled(self, stalled: bool) -> None:
        if stalled:
            self._host_stalled.set()
        else:
            self._host_stalled.clear()
        self.stalled = stalled
        self.missing = [each for each in self.state.table.keepers if stalled and not (each.in_reach or each.left)]

    def _lost(self) -> None:
        for number, (request, _) in list(self._unanswered.items()):
            if request.action.WhichOneof("kind") in _NOT_TWICE:
                self._answer(number, Refused(pb.REASON_NOT_HOST))
        if self.link is Link.CONNECTED:
            self.link = Link.SEARCHING
            # Told later, so that a link which ends is not first said to be lost.
            asyncio.get_running_loop().call_later(0.01, self._tell_if_searching)

    def _tell_if_searching(self) -> None:
        if self.link is Link.SEARCHING:
            self._subscribers.tell(Change())

    def _end(self, ending: Refused | None) -> None:
        if self.link is Link.ENDED:
            return
        self.link, self.ending = Link.ENDED, ending
        if ending and ending.reason not in STILL_HERS:
            self._seats.forget(self.seat)
        for number in list(self._unanswered):
            self._answer(number, self._why_ended())
        self._subscribers.tell(Change())

    def _why_ended(self) -> Refused:
        return self.ending or Refused(pb.REASON_LEFT, "this client is closed")

    def _answer(self, number: int, refusal: Refused | None) -> None:
        if (waiting := self._unanswered.get(number)) and not waiting[1].done():
            waiting[1].set_result(refusal)

    def _metadata(self) -> Metadata:
        return (TABLE_KEY, self.seat.table_id), (TOKEN_KEY, self.seat.token), (RUN_KEY, self._run_word)
