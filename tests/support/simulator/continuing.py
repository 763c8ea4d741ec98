""" "Continue here", by the node's own coroutine, with the other keepers' replies already on their way."""

import asyncio

from blondes_node.hosting import recovery


def continue_here(player, parent):
    run, party = player.laptop.run, player.laptop.party
    replies = {pin: _fetch(player, party.by_pin[pin], parent.match.id) for pin in parent.pins}

    present = [party.by_pin[pin] for pin, reply in replies.items() if reply]
    fit = [reply for reply in replies.values() if reply and not reply.unfit and not reply.HasField("successor")]
    if len(fit) <= len(replies) // 2:
        party.forks.enlist(present)
        party.forks.look()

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
    return keeper.run.manager.answer_fetch(replica)
