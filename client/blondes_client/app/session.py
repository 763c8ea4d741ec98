"""What a command holds while it runs: its slot in the home folder, its node, and its seats."""

import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import TYPE_CHECKING, Literal

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes_client.home import Slot, claim_slot
from blondes_client.home.known_nodes import known_nodes, remember_nodes
from blondes_client.home.records import Records
from blondes_client.sdk.client import Change, Client
from blondes_client.sdk.finder import Finder, Listing, NoTable
from blondes_client.sdk.search import is_hosted
from blondes_client.sdk.seats import FILE_NAME, Seat, Seats
from blondes_node.discovery import Discovery
from blondes_node.wire.addresses import LOOPBACK, Address
from blondes_node.wire.dial import Unreachable
from blondes_node.wire.invite import Invite
from blondes_node.wire.refusal import Refused
from blondes_node.wire.text import same_key

if TYPE_CHECKING:
    from blondes_node.node import Node

# How long a table in sight, or at a typed address, gets to show up before a saved seat is taken for the one meant.
GLANCE_SECONDS = 0.5


class Session:
    def __init__(self, slot: Slot, discovery: Discovery, node: "Node | None", private: bool) -> None:
        self._slot = slot
        self._private = private
        self._clients: list[Client] = []
        self._met: list[game_pb2.Node] = []
        self.node = node
        self.finder = Finder(discovery, () if private else known_nodes())
        self.seats = Seats(slot.folder / FILE_NAME, private=private)

    @classmethod
    @contextlib.asynccontextmanager
    async def open(
        cls,
        kind: Literal["player", "bot"],
        name: str | None,
        interfaces: Sequence[str] = (),
        *,
        node: bool = True,
        port: int | None = None,
        plaintext: bool = False,
        local_keepers: bool = False,
        default_name: str = "",
        private: bool = False,
    ) -> AsyncIterator["Session"]:
        """`private` listens on loopback only, and advertises nothing. Leaving the block hands hosted matches over."""
        interfaces = [LOOPBACK] if private else interfaces
        async with contextlib.AsyncExitStack() as stack:
            slot = stack.enter_context(claim_slot(kind, name, default_name))
            discovery = Discovery(interfaces)
            stack.push_async_callback(discovery.close)
            if not private:
                await discovery.start()
            session = cls(slot, discovery, None, private)
            stack.push_async_callback(session._close)
            if node:
                from blondes_node.node import Node

                session.node = await Node.start(
                    slot.folder,
                    discovery,
                    name=slot.name,
                    interfaces=interfaces,
                    # The usual port is left for a node that friends may have to type.
                    port=0 if port is None and (private or kind == "bot") else port,
                    plaintext=plaintext,
                    local_keepers=local_keepers,
                )
            yield session

    @property
    def name(self) -> str:
        return self._slot.name

    def rename(self, name: str) -> None:
        self._slot.rename(name)
        if self.node:
            self.node.env.name = self.name
            self.node.advertise()

    def on_trouble(self, callback: Callable[[Exception], None]) -> None:
        """Calls back with a JournalError, or with an AuditFault that the node found in its copy of a match."""
        if self.node:
            self.node.env.on_trouble.append(callback)

    # Seats.

    def unfinished(self) -> list[Seat]:
        """Her seats in matches that have not ended, as far as this machine knows. Newest first."""
        return [seat for seat in self.seats.all() if seat.in_match and not self._is_over(seat)]

    async def seat_for(self, table: str | None, wait: float) -> Seat | Listing:
        """What TABLE means: her own seat in an unfinished match, wherever that is hosted now, or a table in sight."""
        seats = [seat for seat in self.unfinished() if not seat.private]
        if named := next((seat for seat in seats if table and _names(table, seat)), None):
            return await self._unless_replaced(named, table)
        if not seats or table:
            return await self.finder.find(table, wait)
        return await self._unless_replaced(seats[0], None)

    async def join(self, listing: Listing, passphrase: str = "", spectator: bool = False) -> Client:
        if self.node and (seat := self.seats.get(listing.summary.id)) and not spectator:
            self.node.resume(seat.table_id, seat.nodes)
        return self._keep(
            await Client.join(
                listing,
                self.name,
                seats=self.seats,
                finder=self.finder,
                node=self.node,
                passphrase=passphrase,
                spectator=spectator,
            )
        )

    async def resume(self, seat: Seat) -> Client:
        """Returns at once, with the client still searching."""
        if self.node:
            self.node.resume(seat.table_id, seat.nodes)
        return self._keep(Client.rejoin(seat, seats=self.seats, finder=self.finder, node=self.node))

    async def forget(self, seat: Seat) -> None:
        self.seats.forget(seat)

    # Hosting.

    async def host(
        self, table_name: str, settings: game_pb2.Settings, bots: Sequence[str] = (), passphrase: str = ""
    ) -> Client:
        """Opens a table, and joins it by the public service like anybody else."""
        from blondes_node.table.messages import summary
        from blondes_node.table.plan import plan_of

        node = self._own_node()
        table = node.manager.open_table(await plan_of(table_name, settings, bots, passphrase))
        addresses = tuple(reversed(node.contact.addresses))
        return await self.join(Listing(summary(table), node.pin, addresses, self.name, "", ""), passphrase)

    def invites(self, client: Client) -> list[tuple[str, str]]:
        """If this node hosts that table: its address and its invite on each interface, the LAN's first."""
        node = self.node
        if not node or not (table := node.manager.tables.get(client.seat.table_id)):
            return []
        return [
            (
                str(Address(host, node.plaintext_port or node.port)),
                str(Invite.make(Address(host, node.port), table.number, node.pin)),
            )
            for host in node.discovery.hosts
        ]

    def keeps(self, client: Client) -> bool:
        return bool(self.node and self.node.manager.latest(client.seat.table_id))

    async def continue_here(self, client: Client) -> None:
        await self._own_node().continue_here(client.seat.table_id)

    async def host_rematch(self, client: Client) -> None:
        venue = self._own_node().manager
        replica = venue.latest(client.seat.table_id)
        if not replica or not replica.match.over:
            raise Refused(pb.REASON_WRONG_PHASE, "this node does not hold the end of the match")
        venue.host_rematch(replica, client.state.viewer_id)

    def follow_successor(self, client: Client) -> None:
        client.follow_successor()
        if self.node:
            self.node.manager.follow_successor(client.seat.table_id)

    def _own_node(self) -> "Node":
        assert self.node, "this session has no node"
        return self.node

    def _is_over(self, seat: Seat) -> bool:
        replica = self.node.manager.latest(seat.table_id) if self.node else None
        return bool(replica and replica.match.id == seat.match_id and replica.match.over)

    async def _unless_replaced(self, seat: Seat, table: str | None) -> Seat | Listing:
        """A seat whose table nobody hosts gives way to a live table that TABLE also fits."""
        if self.node:
            self.node.resume(seat.table_id, seat.nodes)
        if await is_hosted(seat, self.finder.discovery, self.node.contact if self.node else None):
            return seat
        try:
            listings = await self.finder.find_all(table, GLANCE_SECONDS)
        except (NoTable, Unreachable):
            return seat
        found = listings[0]
        is_hers = found.summary.id == seat.table_id and found.pin in ("", *seat.addresses)
        return seat if is_hers or len(listings) > 1 else found

    def _keep(self, client: Client) -> Client:
        records = Records(self._slot.folder)

        def follow(change: Change) -> None:
            if change.snapshot or (change.message and change.message.update.HasField("table")):
                self._table_changed(client, records)

        client.subscribe(follow)
        follow(Change(snapshot=bool(client.state.viewer_id)))
        self._clients.append(client)
        return client

    def _table_changed(self, client: Client, records: Records) -> None:
        table, node = client.state.table, self.node
        if node:
            # Her client goes to a successor by itself when her own match has no host that works.
            node.manager.joined(table)
        # A keeper has the match in her journal. Anybody else has only what she is shown.
        replica = node.manager.latest(table.id) if node else None
        if not replica or replica.match.id != table.match_id:
            records.follow(client.state)
        met = [each for each in client.seat.nodes if not node or each.pin != node.pin]
        if met != self._met and not self._private:
            self._met = met
            remember_nodes(met)
            for each in met:
                self.finder.remember(each)

    async def _close(self) -> None:
        for client in self._clients:
            await client.close()
        if self.node:
            await self.node.close({client.ended_match for client in self._clients})


def _names(table: str, seat: Seat) -> bool:
    """Whether TABLE is the seat's table by name, or an address or an invite at which it has been hosted."""
    if table == seat.table_id or same_key(table) == same_key(seat.table_name):
        return True
    with contextlib.suppress(ValueError):
        prefix = Invite.parse(table).pin_prefix
        return any(pin.startswith(prefix) for pin in seat.addresses)
    with contextlib.suppress(ValueError):
        address = str(Address.parse(table))
        return any(address in addresses for addresses in seat.addresses.values())
    return False
