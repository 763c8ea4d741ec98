"""The asynchronous client: a place at a table, and all that can be done from it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterable, Sequence

import grpc

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.sdk.finder import Finder, Listing
from blondes_client.sdk.follower import STILL_HERS, Change, Follower, Link, OwnNode
from blondes_client.sdk.seats import Seat, Seats
from blondes_client.sdk.state import State
from blondes_node.rules import Play
from blondes_node.runtime.private_files import saves_done
from blondes_node.runtime.tasks import poll_until
from blondes_node.wire.convert import play_message
from blondes_node.wire.dial import Connection, Unreachable, dial
from blondes_node.wire.refusal import Refused

__all__ = ["Change", "Client", "Link", "OwnNode"]

# The table has just answered, so it is worth waiting for. A Join may queue behind other people's passphrases.
FIRST_JOIN_SECONDS = 10.0
FIRST_JOIN_TRIES = 3
LEAVE_SECONDS = 2.0


class Client(Follower):
    """Made by `join` or `rejoin`."""

    @classmethod
    async def join(
        cls,
        listing: Listing,
        name: str,
        *,
        seats: Seats | None = None,
        finder: Finder | None = None,
        node: OwnNode | None = None,
        passphrase: str = "",
        spectator: bool = False,
        features: Sequence[str] | None = None,
        token: str = "",
    ) -> "Client":
        """Sits down, or takes her seat back, and returns with the first snapshot. Raises Refused or Unreachable.

        `features` are by default this version's. A program that only follows `legal`, and audits nothing, gives ["*"].
        `token` is by default random. A saved seat keeps its own.
        """
        seats, summary = seats or Seats(), listing.summary
        seat = None if spectator else seats.get(summary.id)
        # Anybody can list a table with that id. Only her match's keepers get its token, or can displace it.
        unproven = bool(seat and seat.in_match and listing.pin and listing.pin not in seat.addresses)
        seat = None if unproven else seat
        if seat is None:
            seat = Seat(summary.id, summary.name, name, spectator=spectator, private=seats.private)
            seat.token = token if token and not unproven else seat.token
        seat.name = name
        seat.addresses = {listing.pin: [], **seat.addresses} | {listing.pin: list(listing.addresses)}
        client = cls(seat, seats, finder, node, passphrase, features)
        if not unproven:
            client._save(seat)
            # The token first, or a crash could leave her seated with no way back.
            await saves_done()
        connection = await client._knock(listing)
        client._tasks.start(client._run(connection))
        try:
            async with asyncio.timeout(connection.round_trip.allow(FIRST_JOIN_SECONDS)):
                await client.until(lambda state: state.viewer_id)
        except BaseException as error:
            await client.close()
            if isinstance(error, TimeoutError):
                raise Unreachable(listing.addresses) from None
            raise
        return client

    @classmethod
    def rejoin(
        cls,
        seat: Seat,
        *,
        seats: Seats | None = None,
        finder: Finder | None = None,
        node: OwnNode | None = None,
        passphrase: str = "",
    ) -> "Client":
        """Starts looking for a saved seat's table, and returns at once."""
        client = cls(seat, seats or Seats(), finder, node, passphrase)
        client._tasks.start(client._run(None))
        return client

    async def __aenter__(self) -> "Client":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def changes(self) -> AsyncIterator[Change]:
        """A snapshot of how things stand now, then every change until the link ends. `state` may be further on."""
        queue: asyncio.Queue[Change] = asyncio.Queue()
        if self.state.viewer_id:
            queue.put_nowait(Change(pb.SitResponse(snapshot=self.state.snapshot()), snapshot=True))
        unsubscribe = self.subscribe(queue.put_nowait)
        try:
            while self.link is not Link.ENDED or not queue.empty():
                yield await queue.get()
        finally:
            unsubscribe()

    async def until(self, condition: Callable[[State], object]) -> None:
        """Waits for the condition to be true of `state`. Raises Refused if the link ends first."""
        met: asyncio.Future[None] = asyncio.get_running_loop().create_future()

        def check(change: Change) -> None:
            try:
                if met.done():
                    return
                if condition(self.state):
                    met.set_result(None)
                elif self.link is Link.ENDED:
                    met.set_exception(self._why_ended())
            except Exception as error:
                met.set_exception(error)

        unsubscribe = self.subscribe(check)
        try:
            check(Change())
            await met
        finally:
            unsubscribe()

    async def play(self, play: Play | None, decision_id: str | None = None) -> None:
        """None passes. With no id, these three answer the decision in `state`."""
        if play is None:
            await self.act(pb.Action(decision_id=self._decision(decision_id), pass_turn=pb.Pass()))
        else:
            await self.act(pb.Action(decision_id=self._decision(decision_id), play=play_message(play)))

    async def give_back(self, cards: Iterable[int], decision_id: str | None = None) -> None:
        await self.act(pb.Action(decision_id=self._decision(decision_id), give_back=game_pb2.Cards(cards=cards)))

    async def call_round(self, decision_id: str | None = None) -> None:
        await self.act(pb.Action(decision_id=self._decision(decision_id), call_round=pb.CallRound()))

    async def rematch(self) -> None:
        """The wish is made again if another node comes to host the rematch."""
        self._rematch_of = self.state.table.match_id or self._rematch_of
        await self.act(pb.Action(rematch=pb.Rematch()))

    async def chat(self, text: str) -> None:
        await self.act(pb.Action(chat=pb.Chat(text=text)))

    async def leave(self) -> None:
        """Gives up her place for good. If the host is out of reach, a stand-in takes it instead."""
        # Having just been given a result, she is a moment away from the host, who would keep her place.
        await poll_until(lambda: self.link is not Link.SEARCHING or self.stalled or self.seat.in_match, LEAVE_SECONDS)
        if self._connection and self.link is Link.CONNECTED:
            # In a task: the stream ends first, and closing its channel would cancel whoever waits for the call.
            await asyncio.wait([self._tasks.start(self._say_goodbye(self._connection))])
        await self.close()
        self.ending = None
        self._seats.forget(self.seat)
        await saves_done()

    async def _say_goodbye(self, connection: Connection) -> None:
        with contextlib.suppress(grpc.RpcError):
            timeout = connection.round_trip.allow(LEAVE_SECONDS)
            await connection.tables.Leave(pb.LeaveRequest(), metadata=self._metadata(), timeout=timeout)

    async def _knock(self, listing: Listing) -> Connection:
        for tries_left in reversed(range(FIRST_JOIN_TRIES)):
            try:
                return await self._enter(
                    await dial(listing.addresses, listing.pin, FIRST_JOIN_SECONDS), FIRST_JOIN_SECONDS
                )
            except Refused as refusal:
                if refusal.reason not in STILL_HERS or not self.seat.match_number:
                    self._seats.forget(self.seat)
                raise
            except grpc.RpcError:
                if not tries_left:
                    break
        raise Unreachable(listing.addresses)

    def _decision(self, decision_id: str | None) -> str:
        if decision_id is None and self.state.decision:
            return self.state.decision.id
        return decision_id or ""
