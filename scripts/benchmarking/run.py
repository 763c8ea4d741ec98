"""One run of our node, with this process as the load. Prints one JSON line."""

import argparse
import asyncio
import contextlib
import json
import math
import os
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarking.host import Host, child, cpu_milliseconds, dedicated, stolen_milliseconds
from benchmarking.players import SEATS, Players, Tally
from blondes.v1 import game_pb2, table_pb2
from blondes_client.app.tuning import tune_for
from blondes_client.cli.frame import run_async
from blondes_node.wire.pin import pin_of

# peers/boardgameio/load.js plays as many.
ROUNDS = 5
WARM_UP = 0.4
# After the deadline, for the moves in flight. A table that has stalled fails the run.
FINISH_SECONDS = 30
START_UPS = 5


@dataclass(frozen=True)
class KeeperProcess:
    keeper: table_pb2.KeeperOffer

    @property
    def contact(self) -> game_pb2.Node:
        return game_pb2.Node(pin=pin_of(self.keeper.certificate), addresses=self.keeper.addresses)

    def offer(self, table_id: str, host: str) -> table_pb2.KeeperOffer:
        return self.keeper


async def load(args: argparse.Namespace, home: Path) -> dict[str, object]:
    tally = Tally()
    async with contextlib.AsyncExitStack() as stack:
        flags = ["--rounds", str(ROUNDS)] + ["--local-keepers"] * (args.keepers > 1)
        host = await stack.enter_async_context(dedicated(home, args.tables + bool(args.nuisance), *flags))
        listings = host.listings[: args.tables]
        nodes: dict[str, list[KeeperProcess]] = {listing.summary.id: [] for listing in listings}
        for _ in range(args.keepers - 1):
            keeper = await stack.enter_async_context(child("benchmarking.keeper", listings[0].pin, *nodes, home=home))
            assert keeper.stdout
            for offered in nodes.values():
                offer = bytes.fromhex((await keeper.stdout.readline()).decode())
                offered.append(KeeperProcess(table_pb2.KeeperOffer.FromString(offer)))
        tables = [Players(tally) for _ in listings]
        for players, listing in zip(tables, listings, strict=True):
            await players.sit(listing, nodes[listing.summary.id])
            for client in players.clients:
                stack.push_async_callback(client.close)
        nuisance = None
        if args.nuisance:
            other = host.listings[-1]
            arguments = (args.nuisance, other.address, other.pin, other.summary.id, str(args.seconds + FINISH_SECONDS))
            nuisance = await stack.enter_async_context(child("tests.support.nuisances", *arguments, home=home))
            assert nuisance.stdout
            await nuisance.stdout.readline()
        figures = await _measure(host, tables, tally, args.seconds, args.every)
        if any(len(players.clients[0].state.table.keepers) != args.keepers for players in tables):
            raise RuntimeError("a keeper was left out")
        if nuisance and nuisance.returncode is not None:
            raise RuntimeError("the nuisance stopped early")
    asked = {"rounds": ROUNDS, "keepers": args.keepers, "every": args.every, "nuisance": args.nuisance}
    return {"peer": "blondes", "tables": args.tables, **figures, **asked}


async def _measure(host: Host, tables: list[Players], tally: Tally, seconds: float, every: float) -> dict[str, object]:
    def sample() -> tuple[float, ...]:
        cpu = cpu_milliseconds(host.pid), cpu_milliseconds(os.getpid())
        return time.perf_counter(), *cpu, stolen_milliseconds(), tally.bytes_received, len(tally.latencies)

    deadline = time.perf_counter() + seconds
    playing = asyncio.gather(*(players.play(deadline, every) for players in tables))
    await asyncio.sleep(seconds * WARM_UP)
    before = sample()
    await asyncio.sleep(deadline - time.perf_counter())
    after = sample()
    await asyncio.wait_for(playing, FINISH_SECONDS)
    elapsed, server, load, stolen, received, moves = (end - start for start, end in zip(before, after, strict=True))
    latencies = sorted(tally.latencies[int(before[-1]) : int(after[-1])])
    return {
        "moves": len(latencies),
        "moves_per_s": round(moves / elapsed, 1),
        "latency_p50_ms": round(latencies[int(moves * 0.5)] * 1000, 2),
        "latency_p99_ms": round(latencies[int(moves * 0.99)] * 1000, 2),
        "server_cpu_ms_per_move": round(server / moves, 3),
        "load_cpu_ms_per_move": round(load / moves, 3),
        "server_rss_mib": host.memory_mib("VmHWM"),
        "bytes_per_move_per_client": round(received / moves / SEATS),
        "stolen_cores": round(stolen / 1000 / elapsed, 2),
        "disconnections": tally.disconnections,
    }


async def soak(matches: int, home: Path) -> dict[str, object]:
    """One-round matches at one table, each with five new clients, so that whatever they leave behind adds up."""
    memory = {}
    async with dedicated(home / "used", 1, "--rounds", "1") as host:
        for number in range(1, matches + 1):
            players = Players(Tally())
            await players.sit(host.listings[0])
            await asyncio.wait_for(players.play(math.inf, one_match=True), FINISH_SECONDS)
            await players.leave()
            if number % max(1, matches // 10) == 0:
                memory[number] = host.memory_mib("VmRSS")
    start_ups: dict[str, list[float]] = {"empty": [], "used": []}
    for _ in range(START_UPS):
        for name, times in start_ups.items():
            async with dedicated(home / name, 1) as host:
                times.append(host.start_up_seconds)
    medians = {f"start_up_{name}_s": round(statistics.median(times), 3) for name, times in start_ups.items()}
    return {"peer": "blondes", "matches": matches, "server_rss_mib_after": memory, **medians}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--every", type=float, default=0, help="seconds between a table's moves")
    parser.add_argument("--keepers", type=int, default=1)
    parser.add_argument("--nuisance", default="")
    parser.add_argument("--soak", type=int, default=0)
    args = parser.parse_args()
    # The load has as many connections as the host, and would otherwise be the slower of the two.
    tune_for(args.tables)
    with tempfile.TemporaryDirectory(prefix="blondes-benchmark-") as home:
        print(json.dumps(await (soak(args.soak, Path(home)) if args.soak else load(args, Path(home)))))


if __name__ == "__main__":
    raise SystemExit(run_async(main(), interrupted=1))
