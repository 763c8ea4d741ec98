"""A keeper that is who it says, but has bugs."""

from random import Random

import grpc
import pytest

from blondes.v1 import keeper_pb2 as pb
from blondes_node.server import meter
from blondes_node.server.links import signed_text
from tests.support import nuisances
from tests.support.tables import finished, play_until

Code = grpc.StatusCode


async def as_the_guest(party):
    """A match of two keepers, and the means to call its host in the other's name."""
    (host, guest), clients = await party.match(3, keepers=2)
    identity, match_id = guest.identity, clients[0].state.table.match_id
    signature = identity.sign(signed_text(match_id, guest.pin, host.pin))
    caller = pb.Caller(match_id=match_id, certificate=identity.certificate, signature=signature, port=guest.port)
    stub = (await party.raw(party.listing)).connection.keepers
    return host, clients, stub, caller


async def status_of(call):
    try:
        await call
    except grpc.aio.AioRpcError as error:
        return error.code()
    return Code.OK


async def test_entries_that_no_host_can_have_are_refused_and_the_match_goes_on(party, caplog):
    host, clients, stub, caller = await as_the_guest(party)
    copy = host._manager.replicas[caller.match_id].log
    own, length = list(copy.entries), len(copy)

    for message in (
        pb.KeeperMessage(ending=pb.Ending()),
        pb.KeeperMessage(ending=pb.Ending(entries=own)),
        pb.KeeperMessage(ending=pb.Ending(entries=[*own, b""])),
        pb.KeeperMessage(ending=pb.Ending(entries=[*own, b"\xff"])),
        pb.KeeperMessage(ending=pb.Ending(entries=[b"", *own])),
        pb.KeeperMessage(epoch=1, append=pb.Append(previous_length=length, previous_epoch=1)),
        pb.KeeperMessage(epoch=2, append=pb.Append(entries=[b""])),
        pb.KeeperMessage(epoch=2, append=pb.Append(previous_length=length, previous_epoch=1, entries=[b"\xff"])),
    ):
        assert (
            await status_of(stub.Deliver(pb.DeliverRequest(caller=caller, messages=[message]))) == Code.INVALID_ARGUMENT
        )

    await play_until(clients, finished)
    assert clients[0].state.table.epoch == 1 and not caplog.records


@pytest.mark.parametrize("seed", range(3))
async def test_its_nonsense_is_never_an_internal_error_changes_nothing_final_and_spares_the_next_table(
    party, seed, monkeypatch
):
    monkeypatch.setattr(meter, "CALL_BURST", 10**6)
    host, _, stub, caller = await as_the_guest(party)
    copy, rng = host._manager.replicas[caller.match_id].log, Random(seed)
    final = copy.entries[: copy.final]
    listing = await party.table(host, name="Cave", dedicated=True)
    neighbours = [await party.join(listing, "Zoé") for _ in range(3)]

    statuses = set()
    for _ in range(300):
        request = pb.DeliverRequest(caller=caller, messages=[nuisances.nonsense(pb.KeeperMessage(), rng)])
        nuisances.nonsense(request.hints.add(), rng, (host.pin,))
        # Its hints and successors must send nobody anywhere.
        request.hints[0].ClearField("addresses")
        if request.messages[0].HasField("successor"):
            request.messages[0].successor.host.ClearField("addresses")
        statuses.add(await status_of(stub.Deliver(request)))

    assert statuses == {Code.OK, Code.INVALID_ARGUMENT}
    assert copy.entries[: len(final)] == final
    await play_until(neighbours, finished)


async def test_it_cannot_fetch_the_journal_without_limit(party, monkeypatch):
    monkeypatch.setattr(meter, "CALL_BURST", 10)
    monkeypatch.setattr(meter, "CALLS_A_SECOND", 0)
    _, _, stub, caller = await as_the_guest(party)

    statuses = [await status_of(stub.Fetch(pb.FetchRequest(caller=caller))) for _ in range(11)]

    assert statuses == [Code.OK] * 10 + [Code.RESOURCE_EXHAUSTED]
