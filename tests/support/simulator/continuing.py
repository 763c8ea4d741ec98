""" "Continue here", by the node's own coroutine, with the other keepers' replies already on their way."""

import asyncio
from contextlib import suppress
from unittest.mock import patch

from blondes_node.hosting import recovery
from tests.support.simulator.promises import Broken, Promise


def go_on_without_leavers(laptop):
    """What a node does every second. The node decides whether to try, and the try then takes simulated time."""
    manager = laptop.run.manager

    async def tried(manager, table_id, only_with=()):
        if parent := manager.latest(table_id):
            continue_here(laptop, parent, only_with, by_itself=True)

    for replica in [each for each in manager.replicas.values() if each.lost_host and not each.match.over]:
        with patch.object(recovery, "continue_here", tried), suppress(StopIteration):
            recovery.StallWatcher(manager)._go_on_without_leavers(replica).send(None)


def continue_here(laptop, parent, only_with=(), by_itself=False):
    run, party = laptop.run, laptop.party
    replies = {pin: _fetch(laptop, party.by_pin[pin], parent.match.id) for pin in parent.pins}

    present = [party.by_pin[pin] for pin, reply in replies.items() if reply]
    fit = [reply for reply in replies.values() if reply and not reply.unfit and not reply.HasField("successor")]
    absent = [party.by_pin[pin] for pin, reply in replies.items() if not reply]
    awaited = [each.name for each in absent if by_itself and not (each.player and each.player.has_left)]
    if len(fit) <= len(replies) // 2 and not awaited:
        party.forks.enlist(present)
        party.forks.look()

    async def fetch(pin, match_id):
        return replies.get(pin) if match_id == parent.match.id else None

    async def locate(node, table_id):
        keeper = party.by_pin[node.pin]
        return keeper.run.manager.locate(table_id) if laptop.reaches(keeper) else None

    def decide():
        run.fetch, run.locate = fetch, locate
        before = parent.successor
        loop = asyncio.new_event_loop()
        try:
            loop.run_until_complete(recovery.continue_here(run.manager, party.table_id, only_with))
        finally:
            loop.close()
        if by_itself and parent.successor and not before and parent.successor.host.pin == run.identity.pin:
            party.clock.note(f"{laptop.name} goes on without the leavers")
            party.seen["stalls ended without leavers"] += 1
            if awaited:
                raise Broken(Promise.WAITS, f"{laptop.name} goes on without {awaited}, who never left")

    # A keeper that does not answer is waited for, and the replies of the others grow old meanwhile.
    run.call_later(0.01 if all(replies.values()) else party.rng.choice((0.01, 2.0)), decide)


def _fetch(laptop, keeper, match_id):
    """What KeeperService.Fetch answers."""
    if not laptop.reaches(keeper) or not (replica := keeper.run.manager.kept_with(laptop.identity.pin, match_id)):
        return None
    return keeper.run.manager.answer_fetch(replica)
