"""The node under test, as its own process, and what Linux says of it."""

import asyncio
import contextlib
import json
import os
import sys
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from blondes.v1.table_pb2 import TableSummary
from blondes_client.sdk.listing import Listing

TICK_MILLISECONDS = 10


@dataclass(frozen=True)
class Host:
    pid: int
    listings: list[Listing]
    start_up_seconds: float

    def memory_mib(self, field: str) -> float:
        """VmRSS is now, and VmHWM the peak."""
        return round(int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024, 1)


def cpu_milliseconds(pid: int) -> int:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11:13]
    return (int(user) + int(system)) * TICK_MILLISECONDS


def stolen_milliseconds() -> int:
    return int(Path("/proc/stat").read_text().split()[8]) * TICK_MILLISECONDS


@contextlib.asynccontextmanager
async def child(*arguments: str, home: Path) -> AsyncIterator[asyncio.subprocess.Process]:
    """A Python module that runs for as long as the block."""
    environment = {**os.environ, "BLONDES_HOME": str(home)}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", *arguments, stdout=asyncio.subprocess.PIPE, env=environment
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


@contextlib.asynccontextmanager
async def dedicated(home: Path, tables: int, *flags: str) -> AsyncIterator[Host]:
    began = time.perf_counter()
    command = ("host", "--dedicated", "--json", "--interface", "127.0.0.1", "--port", "0", "--pace", "0")
    async with child("blondes", *command, "--tables", str(tables), *flags, home=home) as process:
        assert process.stdout
        listings = []
        for _ in range(tables):
            line = json.loads(await process.stdout.readline())
            summary = TableSummary(id=line["table_id"], name=line["table"])
            listings.append(Listing(summary, line["pin"], (line["address"],), "", line["address"], line["invite"]))
        start_up = time.perf_counter() - began
        results = asyncio.create_task(_drain(process.stdout))
        try:
            yield Host(process.pid, listings, start_up)
        finally:
            results.cancel()
            await asyncio.wait([results])


async def _drain(output: asyncio.StreamReader) -> None:
    while await output.read(2**16):
        pass
