"""Kills a busy host at random moments. Each time its journal must open, and hold every acknowledged move."""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from tests.support.crashes import kill_a_busy_host


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--tables", type=int, default=10, help="each with three players who move at once")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally = asyncio.run(kill_a_busy_host(Path(folder), args.kills, args.tables, args.seed))
    print(f"{tally.kills} kills: the file opened every time.")
    print(f"{tally.acknowledged:,} moves acknowledged, {len(tally.lost)} lost.", *sorted(tally.lost))
    return 1 if tally.lost else 0
