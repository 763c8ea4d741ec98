"""A node that only keeps matches, for players in the load process: `keeper HOST_PIN TABLE_ID...` prints its offers."""

import asyncio
import sys

from blondes_client.app.session import Session
from blondes_client.cli.frame import run_async


async def keep(host: str, *table_ids: str) -> None:
    async with Session.open("bot", "Keeper", ["127.0.0.1"]) as session:
        assert session.node
        for table_id in table_ids:
            print(session.node.offer(table_id, host).SerializeToString().hex(), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    run_async(keep(*sys.argv[1:]))
