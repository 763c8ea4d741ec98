"""Real nodes and clients in the test's own process, on loopback and without mDNS.

Use it as `async with Party(tmp_path) as party`, or by the `party` fixture.
"""

import asyncio
import contextlib
import secrets
from itertools import count

import grpc
import pytest

from blondes.v1 import game_pb2, table_pb2
from blondes_client.sdk.client import Client, Link
from blondes_client.sdk.listing import Listing
from blondes_client.sdk.sit_stream import refusal_in
from blondes_node.discovery import Discovery
from blondes_node.node import Node, TableRequest
from blondes_node.table.messages import summary
from blondes_node.wire.dial import dial
from blondes_node.wire.refusal import TABLE_KEY, TOKEN_KEY, Refused

LOOPBACK = ["127.0.0.1"]
DEADLINE_SECONDS = 30
NAMES = ("Ada", "Bea", "Cléo", "Dora", "Eve", "Flo")


async def eventually(condition, seconds=DEADLINE_SECONDS):
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


async def until(client, condition):
    async with asyncio.timeout(DEADLINE_SECONDS):
        await client.until(condition)


def listening():
    return Discovery(LOOPBACK)


def finished(state):
    return state.table.phase == game_pb2.PHASE_FINISHED


def lowest_action(decision, hand):
    """The first legal answer to a decision."""
    action = table_pb2.Action(decision_id=decision.id)
    if decision.HasField("give_back"):
        action.give_back.cards.extend(hand.cards[: decision.give_back.count])
    elif decision.HasField("call_round"):
        action.call_round.SetInParent()
    elif decision.turn.legal:
        action.play.CopyFrom(decision.turn.legal[0])
    else:
        action.pass_turn.SetInParent()
    return action


async def play_until(clients, condition):
    """Makes the players' decisions, one at a time, until all are level and the condition holds of the first."""
    answered = set()

    def level():
        return len({_progress(c.state) for c in clients if c.link is not Link.ENDED and c.state.round}) <= 1

    def due():
        return next((c for c in clients if c.state.decision and c.state.decision.id not in answered), None)

    changed = asyncio.Event()
    with contextlib.ExitStack() as stack:
        for client in clients:
            stack.callback(client.subscribe(lambda change: changed.set()))
        async with asyncio.timeout(2 * DEADLINE_SECONDS):
            while not (level() and condition(clients[0].state)):
                if level() and (client := due()):
                    answered.add(client.state.decision.id)
                    with contextlib.suppress(Refused):
                        await client.act(lowest_action(client.state.decision, client.state.hand))
                else:
                    changed.clear()
                    await changed.wait()


def _progress(state):
    gifts = sum(exchange.done for exchange in state.round.exchanges)
    return state.table.match_id, len(state.results), state.round.number, gifts, len(state.moves)


@contextlib.contextmanager
def refused(reason):
    """Expects that reason, from the SDK or from a raw call."""
    with pytest.raises((Refused, grpc.aio.AioRpcError)) as caught:
        yield
    error = caught.value
    refusal = error if isinstance(error, Refused) else refusal_in(error)
    assert refusal, error
    assert refusal.name == table_pb2.Reason.Name(reason)


class Raw:
    """A viewer with nothing but the generated stub, as a third party's client has."""

    def __init__(self, connection, table_id):
        self.connection = connection
        self.stub = connection.tables
        self.table_id = table_id
        self.token = secrets.token_hex(16)

    @property
    def metadata(self):
        return (TABLE_KEY, self.table_id), (TOKEN_KEY, self.token)

    async def join(self, name, **fields):
        return await self.stub.Join(table_pb2.JoinRequest(table=self.table_id, name=name, token=self.token, **fields))

    def watch(self):
        return self.stub.Watch(table_pb2.WatchRequest(), metadata=self.metadata)

    async def act(self, action):
        await self.stub.Act(table_pb2.ActRequest(action=action), metadata=self.metadata)

    async def leave(self):
        await self.stub.Leave(table_pb2.LeaveRequest(), metadata=self.metadata)


class Party:
    def __init__(self, folder):
        self.folder = folder
        self.nodes = []
        self._numbers = count(1)
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        await self._stack.aclose()
        await asyncio.gather(*(node.stop() for node in self.nodes))

    async def node(self, name="", *, folder=None, port=0, **options):
        folder = folder or self.folder / f"node-{next(self._numbers)}"
        options.setdefault("local_keepers", True)
        node = await Node.start(folder, Discovery(LOOPBACK), name=name, port=port, **options)
        node.folder = folder
        self.nodes.append(node)
        return node

    async def crash(self, node):
        """Stops a node with no hand-over."""
        self.nodes.remove(node)
        await node.stop()

    async def quit(self, node):
        self.nodes.remove(node)
        await node.close()

    async def table(self, node, *, name="Salon", dedicated=False, bots=(), passphrase="", **settings):
        """Opens a table, by default of three seats and one round with no waits, and returns its listing."""
        settings = game_pb2.Settings(**{"seats": 3, "rounds": 1, "pace": 0, **settings})
        request = TableRequest(name, settings, bots, passphrase)
        table_id = ((await node.open_dedicated(request))[0] if dedicated else await node.open_table(request)).id
        table = await eventually(lambda: node._manager.tables.get(table_id))
        return Listing(summary(table), node.pin, tuple(node.contact.addresses), node._env.name, "", "")

    async def join(self, listing, name, **options):
        return await self._stack.enter_async_context(await Client.join(listing, name, **options))

    async def rejoin(self, seat, **options):
        return await self._stack.enter_async_context(Client.rejoin(seat, **options))

    async def raw(self, listing):
        connection = await dial(listing.addresses, listing.pin)
        self._stack.push_async_callback(connection.close)
        return Raw(connection, listing.summary.id)

    async def match(self, players=3, *, keepers=1, **settings):
        """A match just dealt. The first `keepers` players have nodes, and the first hosts."""
        nodes = [await self.node(name) for name in NAMES[:keepers]]
        self.listing = await self.table(nodes[0], **{"seats": players + len(settings.get("bots", ())), **settings})
        clients = [
            await self.join(self.listing, name, node=nodes[index] if index < keepers else None)
            for index, name in enumerate(NAMES[:players])
        ]
        await clients[0].act(table_pb2.Action(start=table_pb2.Start()))
        for client in clients:
            await until(client, lambda state: state.round)
        return nodes, clients


@pytest.fixture
async def party(tmp_path):
    async with Party(tmp_path) as party:
        yield party
