"""A lobby with no screen: a JSON line whenever the list of tables changes."""

import asyncio
import time

from blondes_client.cli.frame import print_json, run_async
from blondes_client.sdk.finder import Finder
from blondes_node.discovery import Discovery


async def main():
    discovery = Discovery()
    await discovery.start()
    async with Finder(discovery).browse() as finder:

        def show():
            print_json({"time": time.monotonic(), "addresses": [listing.address for listing in finder.tables]})

        finder.subscribe(show)
        show()
        await asyncio.Event().wait()


if __name__ == "__main__":
    run_async(main())
