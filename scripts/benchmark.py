"""Measures a dedicated node as shipped, in turns with the baselines if their folder is given. Linux only.

By default: moves a second at 1, 10 and 50 tables. docs/performance.md gives the method and the figures.
"""

from _environment import ROOT, enter

enter("dev")

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarking import report
from benchmarking.report import Run

TABLES = (1, 10, 50)
NUISANCES = ("floods", "never-reads", "opens-streams", "talks-nonsense")
# A baseline installs itself on its first run.
RUN_LIMIT_SECONDS = 900


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--peers", type=Path, metavar="FOLDER", help="holds boardgameio/run and grpc-floor/run")
    add("--json", action="store_true", help="print a JSON line for each run, and nothing else")
    add("--runs", type=int, default=5, help="of each kind; figures are their medians (default: 5)")
    add("--seconds", type=int, default=5, help="of each run; the first 40%% is not measured (default: 5)")
    add("--chart", type=Path, metavar="FILE", help="draw the moves a second as an SVG file")
    add = parser.add_argument_group("instead of the default runs").add_argument
    add("--keepers", action="store_true", help="one table with five keepers, and with one")
    add("--crowd", type=int, nargs="+", metavar="TABLES", help="that many tables, with one move every 2 s each")
    add("--soak", type=int, metavar="MATCHES", help="that many matches in a row: memory, and start-up afterwards")
    add("--nuisances", action="store_true", help="a table's latency beside each kind of misbehaving client")
    args = parser.parse_args()
    if sys.platform != "linux":
        parser.exit(1, "The benchmark reads /proc, so it needs Linux.\n")
    if args.peers and not (args.peers / "boardgameio" / "run").exists():
        parser.error(f"{args.peers} has no boardgameio/run")

    runs: list[Run] = []
    limit = RUN_LIMIT_SECONDS + (args.soak or 0)
    for command in _commands(args):
        done = subprocess.run(command, stdout=subprocess.PIPE, env=_environment(), timeout=limit)
        if done.returncode:
            parser.exit(1, f"This run failed: {' '.join(command)}\n")
        runs.append(json.loads(done.stdout.splitlines()[-1]))
        print(json.dumps(runs[-1]) if args.json else report.line(runs[-1]), flush=True)
    print(report.summary(runs), file=sys.stderr if args.json else sys.stdout)
    if args.chart:
        args.chart.write_text(report.chart(runs), encoding="utf-8")
    return 0


def _commands(args: argparse.Namespace) -> Iterator[list[str]]:
    """Every kind once, then every kind again, so that a change in the machine's mood touches them all."""
    seconds = str(args.seconds)
    ours = [sys.executable, "-m", "benchmarking.run"]
    if args.soak:
        yield [*ours, "--soak", str(args.soak)]
    for _ in range(args.runs):
        if args.keepers:
            yield from ([*ours, "--seconds", seconds, "--keepers", keepers] for keepers in ("1", "5"))
        for tables in args.crowd or ():
            yield [*ours, "--tables", str(tables), "--seconds", str(max(args.seconds, 20)), "--every", "2"]
        if args.nuisances:
            paced = [*ours, "--seconds", seconds, "--every", "0.01"]
            yield paced
            yield from ([*paced, "--nuisance", nuisance] for nuisance in NUISANCES)
        if args.soak or args.keepers or args.crowd or args.nuisances:
            continue
        for count in map(str, TABLES):
            yield [*ours, "--tables", count, "--seconds", seconds]
            if args.peers:
                for peer, mode in (("boardgameio", "flatfile"), ("boardgameio", "memory"), ("grpc-floor", "stream")):
                    yield ["bash", str(args.peers / peer / "run"), count, mode, seconds]


def _environment() -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": os.pathsep.join((str(ROOT / "scripts"), str(ROOT))), "GRPC_VERBOSITY": "NONE"}


if __name__ == "__main__":
    sys.exit(main())
