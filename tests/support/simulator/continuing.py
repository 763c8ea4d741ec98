""" "Continue here", by the node's own coroutine, with the other keepers' replies already on their way."""

import asyncio

from blondes.v1 import keeper_pb2
from blondes_node.hosting import recovery


def continue_here(player, parent):
    run, party = player.laptop.run, player.laptop.party
    replies = {pin: _fetch(player, party.by_pin[pin], parent.match.id) for pin in parent.pins}

    async def fetch(pin, match_id):
        return replies.get(pin) if match_id == parent.match.id else None

    async def locate(node, table_id):
        keeper = party.by_pin[node.pin]
        return keeper.run.manager.locate(table_id) if player.reaches(keeper) else None

    def decide():
        run.fetch, run.locate = fetch, locate
        loop = asyncio.new_event_loop()
        try:
            loop.run_until_complete(recovery.continue_here(run.manager, party.table_id))
        finally:
            loop.close()

    # A keeper that does not answer is waited for, and the replies of the others grow old meanwhile.
    run.call_later(0.01 if all(replies.values()) else party.rng.choice((0.01, 2.0)), decide)


def _fetch(player, keeper, match_id):
    """What KeeperService.Fetch answers."""
    if not player.reaches(keeper) or not (
        replica := keeper.run.manager.kept_with(player.laptop.identity.pin, match_id)
    ):
        return None
    keeper.run.manager.resume(replica.match.opening.table_id)
    entries = replica.log.entries[: replica.log.synced]
    return keeper_pb2.FetchResponse(entries=entries, successor=replica.successor or replica.offered)
