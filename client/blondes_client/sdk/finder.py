"""Finds tables: those in sight, and the one that somebody named by its name, its address or its invite."""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence

from blondes.v1 import game_pb2, table_pb2
from blondes_client.home.known_nodes import MAX_KNOWN_NODES
from blondes_client.locale.command import command
from blondes_client.locale.failure import Failure, quote
from blondes_client.locale.formality import _
from blondes_client.sdk.listing import Listing, describe, listings_of, take_turns
from blondes_client.sdk.probe import FIRST_ANSWER_SECONDS, Probe
from blondes_node.discovery import Discovery
from blondes_node.discovery.presence import ROLL_CALL_SECONDS
from blondes_node.runtime.subscribers import Subscribers
from blondes_node.runtime.tasks import Tasks, poll_until
from blondes_node.wire.addresses import Address, BadAddress, ip_of, unwrap
from blondes_node.wire.dial import Unreachable, WrongPin, dial
from blondes_node.wire.invite import BadInvite, Invite, looks_like_invite
from blondes_node.wire.pin import is_pin
from blondes_node.wire.shares import in_turns
from blondes_node.wire.text import same_key

__all__ = ["AmbiguousTable", "Finder", "Listing", "NoTable", "read_target"]

# However short the wait, nodes that are already in sight get this long to tell their news.
GLANCE_SECONDS = 0.3
# Any node may host a namesake, so its first answer is waited for. It never comes if its port is blocked.
NAMESAKE_SECONDS = 1.5
# The most that a node which has begun to answer can add to a wait.
SLOW_ANSWER_SECONDS = 6.0
# Multicast is slow and lossy on Wi-Fi, so a lobby repeats its question, but not often.
ASK_SECONDS = 3.0
# A bot that is started just before its host should not wait long for it.
RETRY_SECONDS = 0.25
MAX_LISTED_TABLES = 10

_MEANT_AS_ADDRESS = re.compile(r"\d+\.\d+\.\d|^\[[0-9a-f]*:", re.IGNORECASE)


class NoTable(Failure):
    """No table in sight fits `table`, which is None if any would have done. `address` answered, if one was given."""

    def __init__(self, table: str | None = None, in_sight: Sequence[Listing] = (), address: str = "") -> None:
        super().__init__(table)
        self.table = table
        self.in_sight = list(in_sight)
        self.address = address

    def sentence(self) -> str:
        if self.address:
            text = _("The game at {address} has no such table open: ask its host for a fresh invite.")
        elif self.table and self.in_sight:
            text = _("No table named “{table}” is in sight: choose among {tables}.")
        else:
            text = _(
                "No table is in sight: open one with “{command} host”, or give the address or the invite that "
                "your host's screen shows."
            )
        tables = ", ".join(quote(each.summary.name) for each in self.in_sight[:MAX_LISTED_TABLES])
        return text.format(address=self.address, table=quote(self.table or ""), tables=tables, command=command())


class AmbiguousTable(Failure):
    """Several tables fit."""

    def __init__(self, choices: Sequence[Listing]) -> None:
        super().__init__([choice.summary.name for choice in choices])
        self.choices = list(choices)

    def sentence(self) -> str:
        choices = (f"{quote(t.summary.name)} ({t.invite or t.address})" for t in self.choices[:MAX_LISTED_TABLES])
        return _("Several tables fit: give the name or the invite of one of {tables}.").format(
            tables=", ".join(choices)
        )


class Finder:
    """`known` are nodes played with before, the latest first. They are tried even where multicast is blocked."""

    def __init__(self, discovery: Discovery, known: Iterable[game_pb2.Node] = ()) -> None:
        self.discovery = discovery
        self._known: dict[str, list[str]] = {}
        self._probes: dict[str, Probe] = {}
        self._probed_since: dict[str, float] = {}
        self._browsers = 0
        self._tasks = Tasks()
        self._subscribers: Subscribers[[]] = Subscribers()
        for node in reversed(list(known)):
            self.remember(node)

    @property
    def tables(self) -> list[Listing]:
        """The live tables, in an order that does not change as players come and go.

        Addresses take turns, so that one with thousands of tables pushes nobody else's out of a short list.
        """
        listings = (listing for probe in self._probes.values() for listing in probe.listings)
        return take_turns(sorted(listings, key=_usual_order))

    @property
    def nodes(self) -> list[table_pb2.DescribeResponse]:
        """The live nodes. This process's own is among them, with the pin `discovery.pin`."""
        replies = (probe.reply for probe in self._probes.values() if probe.reply)
        senders = {pin: sighting.sender for pin, sighting in self.discovery.sightings.items()}
        by_name = sorted(replies, key=lambda reply: (reply.name, reply.node.pin))
        return in_turns(by_name, lambda reply: senders.get(reply.node.pin, reply.node.pin))

    def remember(self, node: game_pb2.Node) -> None:
        if is_pin(node.pin):
            self._known[node.pin] = list(dict.fromkeys([*node.addresses, *self._known.pop(node.pin, [])]))
            if len(self._known) > MAX_KNOWN_NODES:
                del self._known[next(iter(self._known))]
            self._aim()

    def subscribe(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Calls back when `tables` or `nodes` change. Returns the function that stops that."""
        return self._subscribers.add(callback)

    @contextlib.asynccontextmanager
    async def browse(self) -> AsyncIterator["Finder"]:
        """Nodes are probed, and `tables` and `nodes` filled, only while somebody is inside this."""
        self._browsers += 1
        if self._browsers == 1:
            self._tasks.repeat(self._ask_the_room, ASK_SECONDS)
        unsubscribe = self.discovery.subscribe(self._aim)
        try:
            yield self
        finally:
            unsubscribe()
            self._browsers -= 1
            if self._browsers == 0:
                self._probes, self._probed_since = {}, {}
                await self._tasks.close()

    async def hear_out(self) -> None:
        """Waits for the nodes that have begun to answer, which takes seconds on bad Wi-Fi."""
        await poll_until(lambda: not any(probe.on_its_way for probe in self._probes.values()), SLOW_ANSWER_SECONDS)

    async def find(self, table: str | None, wait: float) -> Listing:
        """The one table with that name, id, address or invite, or the only one in sight. Waits `wait` seconds for it.

        Raises NoTable, AmbiguousTable, Unreachable, WrongPin, BadInvite or BadAddress.
        """
        found = await self.find_all(table, wait)
        if len(found) > 1:
            raise AmbiguousTable(found)
        return found[0]

    async def find_all(self, table: str | None, wait: float) -> list[Listing]:
        """As `find`, but gives every table that fits. Never empty."""
        deadline = time.monotonic() + wait
        if table is None or not table.strip():
            return await self._in_sight(None, deadline)
        try:
            target = read_target(table)
        except (BadInvite, BadAddress):
            if named := await self._namesakes(table):
                return named
            raise
        if target is None:
            return await self._in_sight(table, deadline)
        if isinstance(target, Address) and ip_of(target.host) is None and target.host != "localhost":
            # "Room:12" may be either.
            return await self._namesakes(table) or await self._at(table, target, deadline)
        return await self._at(table, target, deadline)

    async def _namesakes(self, table: str) -> list[Listing]:
        with contextlib.suppress(NoTable):
            return await self._in_sight(table, time.monotonic() + ROLL_CALL_SECONDS)
        return []

    async def _in_sight(self, table: str | None, deadline: float) -> list[Listing]:
        def matches() -> list[Listing]:
            found = (each for probe in self._probes.values() for each in _fitting(table, probe.listings))
            return take_turns(sorted(found, key=_usual_order))

        changed = asyncio.Event()
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self.subscribe(changed.set))
            await stack.enter_async_context(self.browse())
            roll_call = (await stack.enter_async_context(Tasks())).start(self.discovery.call_roll())
            # However short the wait, the room gets the time to answer once.
            deadline = max(
                deadline, self.discovery.listening_since + ROLL_CALL_SECONDS, time.monotonic() + GLANCE_SECONDS
            )
            with contextlib.suppress(TimeoutError):
                while True:
                    async with asyncio.timeout(deadline - time.monotonic()):
                        while not matches():
                            changed.clear()
                            await changed.wait()
                    await asyncio.sleep(GLANCE_SECONDS)
                    await roll_call
                    await poll_until(self._all_have_answered, NAMESAKE_SECONDS)
                    await self.hear_out()
                    if found := matches():
                        return found
            await self.hear_out()
            if found := matches():
                return found
            raise NoTable(table, self.tables)

    def _all_have_answered(self) -> bool:
        """Of the advertised nodes, all but those that have had their time."""
        now = time.monotonic()
        silent = (pin for pin, probe in self._probes.items() if pin in self.discovery.sightings and not probe.reply)
        return all(now - self._probed_since[pin] >= NAMESAKE_SECONDS for pin in silent)

    async def _at(self, table: str, target: Address | Invite, deadline: float) -> list[Listing]:
        while True:
            try:
                return await self._ask(table, target)
            except (Unreachable, NoTable) as failure:
                if isinstance(failure, WrongPin):
                    # Waiting will not change a certificate, but mDNS may yet show the right node elsewhere.
                    deadline = min(deadline, self.discovery.listening_since + ROLL_CALL_SECONDS)
                if time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def _ask(self, table: str, target: Address | Invite) -> list[Listing]:
        if isinstance(target, Invite):
            sightings = self.discovery.sightings.values()
            seen = [address for s in sightings if s.pin.startswith(target.pin_prefix) for address in s.addresses]
            connection = await dial([str(target.address), *seen], target.pin_prefix)
        else:
            connection = await dial([str(target)], "")
        try:
            reply = await describe(connection, FIRST_ANSWER_SECONDS)
        finally:
            await connection.close()
        hints = self.discovery.within_reach(reply.node.addresses)
        listings = listings_of(reply, connection, hints, self.discovery.hosts)
        found = [t for t in listings if isinstance(target, Address) or t.summary.number == target.table_number]
        if not found:
            raise NoTable(table, listings, str(connection.address))
        return found

    def _ask_the_room(self) -> None:
        self._aim()
        self.discovery.ask()

    def _aim(self) -> None:
        if not self._browsers:
            return
        sightings = self.discovery.sightings
        wanted = {pin: hints for pin, known in self._known.items() if (hints := self.discovery.within_reach(known))}
        for pin, sighting in sightings.items():
            wanted[pin] = list(dict.fromkeys([*sighting.addresses, *wanted.get(pin, [])]))
        for pin, addresses in wanted.items():
            if pin not in self._probes:
                self._probes[pin] = Probe(pin, self.discovery, self._subscribers.tell, self._tasks)
                self._probed_since[pin] = time.monotonic()
            self._probes[pin].aim(addresses, sightings[pin].revision if pin in sightings else "")
        for pin in self._probes.keys() - wanted.keys():
            # A goodbye proves nothing either: the node is dropped once it has also stopped answering.
            if reply := self._probes[pin].reply:
                self._probes[pin].aim(self.discovery.within_reach(reply.node.addresses), "")
            else:
                self._probes.pop(pin).task.cancel()
                del self._probed_since[pin]


def _usual_order(listing: Listing) -> tuple[str, str, int]:
    return listing.host_name, listing.pin, listing.summary.number


def _fitting(table: str | None, listings: list[Listing]) -> list[Listing]:
    """Of one node's tables, those with that name or id. Failing that, "Arena" fits "Arena 1", "Arena 2" and so on."""
    key = same_key(table or "")
    named = [t for t in listings if not table or t.summary.id == table or same_key(t.summary.name) == key]
    numbered = (t for t in listings if t.summary.dedicated and same_key(t.summary.name) == f"{key} {t.summary.number}")
    return named or (several if len(several := list(numbered)) > 1 else [])


def read_target(table: str) -> Address | Invite | None:
    """None for a table's name. Raises BadInvite or BadAddress for what was plainly meant as one."""
    with contextlib.suppress(BadInvite):
        return Invite.parse(table)
    with contextlib.suppress(BadAddress):
        return Address.parse(table)
    if _MEANT_AS_ADDRESS.search(unwrap(table)):
        raise BadAddress(table)
    # A table's id has an invite's length, but no invite is all hexadecimal.
    if looks_like_invite(table) and not re.fullmatch("[0-9a-f]+", table):
        raise BadInvite(table)
    return None
