"""Measures a dedicated node as shipped: alone, or in turns with the baselines or an earlier commit. Linux only.

By default: moves a second at 1, 10 and 50 tables. docs/performance.md gives the method and the figures.
"""

from _environment import ROOT, enter

enter("dev")

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarking import against, report
from benchmarking.checkout import Checkout
from benchmarking.report import Run

TABLES = (1, 10, 50)
# The same four processes keep every table, where a party's laptops keep one each. At 50 they did not keep up.
MAX_KEPT_TABLES = 10
NUISANCES = ("floods", "never-reads", "opens-streams", "talks-nonsense")
OUR_PEERS = ROOT / "scripts" / "benchmarking" / "peers"
PEERS = (("boardgameio", "flatfile"), ("boardgameio", "memory"), ("grpc-floor", "stream"))


def main() -> int:
    args = _arguments()
    if args.against:
        coming = against.runs_in_turns(args.against, args.tables, args.runs, args.seconds)
        line, summary = against.line, against.summary
    else:
        coming = (Checkout().run(command, args.soak or args.seconds) for command in _commands(args))
        line, summary = report.line, report.summary
    runs: list[Run] = []
    for run in coming:
        runs.append(run)
        print(json.dumps(run) if args.json else line(run), flush=True)
    print(summary(runs), file=sys.stderr if args.json else sys.stdout)
    if args.chart:
        args.chart.write_text(report.chart(runs), encoding="utf-8")
    return 0


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    peers = "also the baselines: ours, or those of a folder with boardgameio/run and grpc-floor/run"
    add("--peers", type=Path, nargs="?", const=OUR_PEERS, metavar="FOLDER", help=peers)
    add("--keepers", action="store_true", help=f"also with five keepers, at up to {MAX_KEPT_TABLES} tables")
    add("--tables", type=int, nargs="+", default=TABLES, metavar="N", help="the sizes to run (default: 1 10 50)")
    add("--json", action="store_true", help="print a JSON line for each run, and nothing else")
    add("--runs", type=int, default=5, help="of each kind; figures are their medians (default: 5)")
    add("--seconds", type=int, default=5, help="of each run; the first 40%% is not measured (default: 5)")
    add("--chart", type=Path, metavar="FILE", help="draw the moves a second as an SVG file")
    add = parser.add_argument_group("instead of the default runs").add_argument
    add("--against", metavar="COMMIT", help="the host's and the arena's speed, in turns with that commit's")
    add("--crowd", type=int, nargs="+", metavar="TABLES", help="that many tables, with one move every 2 s each")
    add("--soak", type=int, metavar="MATCHES", help="that many matches in a row: memory, and start-up afterwards")
    add("--nuisances", action="store_true", help="a table's latency beside each kind of misbehaving client")
    args = parser.parse_args()
    if sys.platform != "linux":
        parser.exit(1, "The benchmark reads /proc, so it needs Linux.\n")
    if min(args.runs, args.seconds, *args.tables) < 1:
        parser.error("--runs, --seconds and --tables are at least 1")
    if args.against and any((args.peers, args.keepers, args.chart, args.crowd, args.soak, args.nuisances)):
        parser.error("--against goes only with --tables, --runs, --seconds and --json")
    for peer, _ in PEERS:
        if args.peers and not (args.peers / peer / "run").exists():
            parser.error(f"{args.peers} has no {peer}/run")
    return args


def _commands(args: argparse.Namespace) -> Iterator[list[str]]:
    """Every kind once, then every kind again, so that a change in the machine's mood touches them all."""
    seconds, ours = str(args.seconds), Checkout().load
    if args.soak:
        yield ours("--soak", str(args.soak))
    for _ in range(args.runs):
        for tables in args.crowd or ():
            yield ours("--tables", str(tables), "--seconds", str(max(args.seconds, 20)), "--every", "2")
        if args.nuisances:
            paced = ours("--seconds", seconds, "--every", "0.01")
            yield paced
            yield from ([*paced, "--nuisance", nuisance] for nuisance in NUISANCES)
        if (args.soak or args.crowd or args.nuisances) and not args.keepers:
            continue
        for count in map(str, args.tables):
            yield ours("--tables", count, "--seconds", seconds)
            if args.keepers and int(count) <= MAX_KEPT_TABLES:
                yield ours("--tables", count, "--seconds", seconds, "--keepers", "5")
            if args.peers:
                yield from (["bash", str(args.peers / peer / "run"), count, mode, seconds] for peer, mode in PEERS)


if __name__ == "__main__":
    sys.exit(main())
