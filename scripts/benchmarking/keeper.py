"""A node that only keeps a match, for a player in the load process: `keeper TABLE_ID HOST_PIN` prints its offer."""

import asyncio
import sys

from blondes_client.app.session import Session
from blondes_client.cli.frame import run_async


async def keep(table_id: str, host: str) -> None:
    async with Session.open("bot", "Keeper", ["127.0.0.1"]) as session:
        assert session.node
        print(session.node.offer(table_id, host).SerializeToString().hex(), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    run_async(keep(*sys.argv[1:]))
