"""Weighs a door with nobody at it: its CPU, and what it adds to a start. On loopback, and on Linux only."""

import argparse
import statistics
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from benchmarking.checkout import install
from tests.support.processes import Process, Processes

FLAGS = ("--json", "--port", "0", "--interface", "127.0.0.1")
HOST, PARTY = ("host", "--dedicated", *FLAGS), ("party", "--http-port", "0", *FLAGS)
STARTS = 15
# Longer than a door keeps its line to the host after its last caller.
SETTLE_SECONDS = 8


def busy_seconds(process: Process) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{process.pid}/task").glob("*/schedstat")) / 1e9


def weigh(processes: Processes, seconds: float) -> None:
    host, party = (processes.start(*each, home=processes.folder / each[0]) for each in (HOST, PARTY))
    host.next_json()
    origin = party.next_json()["phone_url"].partition("/#")[0]
    visit = urllib.request.Request(
        f"{origin}/blondes.v1.TableService/Describe", b"{}", {"Content-Type": "application/json"}
    )
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(visit, timeout=30).close()
    time.sleep(SETTLE_SECONDS)
    before = [busy_seconds(each) for each in (host, party)]
    time.sleep(seconds)
    without, with_door = ((busy_seconds(each) - was) / seconds for each, was in zip((host, party), before, strict=True))
    print(f"Idle: {without:.2%} of a core with no door, {with_door:.2%} with one ({with_door / without:.2f}x)")
    for each in (host, party):
        each.end()


def time_starts(processes: Processes, commands: dict[str, tuple[str, ...]]) -> None:
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(STARTS):
        for number, (name, command) in enumerate(commands.items()):
            began = time.monotonic()
            process = processes.spawn(*command, home=processes.folder / f"home-{number}")
            process.next_json()
            times[name].append(time.monotonic() - began)
            process.end()
    first = statistics.median(next(iter(times.values())))
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"To the first line of {name}: {median:.2f} s at the median ({median / first:.2f}x)")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also time a dedicated host of that commit")
    parser.add_argument("--seconds", type=float, default=60, help="of the idle reading (default: 60)")
    args = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("Only Linux tells the CPU time of another process in this way.")
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
        commands: dict[str, tuple[str, ...]] = {}
        if args.against:
            python = install(args.against, Path(old)).python
            commands[f"a dedicated host of {args.against}"] = (python, "-P", "-m", "blondes", *HOST)
        for name, arguments in (("a dedicated host", HOST), ("a party, with its door and ssh", PARTY)):
            commands[name] = (sys.executable, "-P", "-m", "blondes", *arguments)
        time_starts(processes, commands)
        weigh(processes, args.seconds)
    return 0
