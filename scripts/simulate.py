"""Plays seeded matches on the real table and replication code, under faults. docs/failover.md says what it checks."""

import argparse
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import nullcontext

from _environment import ROOT, enter

enter()
sys.path.insert(0, str(ROOT))

from tests.support.simulator.party import Party
from tests.support.simulator.planted import PLANTED
from tests.support.simulator.promises import Broken

# About every half minute.
SEEDS_A_PROGRESS_LINE = 500


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0, metavar="K")
    parser.add_argument("--seeds", type=int, default=300, metavar="N")
    parser.add_argument("--trace", action="store_true", help="print every fault, message and final entry")
    parser.add_argument("--plant", choices=PLANTED, metavar="FAULT", help=f"break the code: {', '.join(PLANTED)}")
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds is at least 1")

    seen: Counter[str] = Counter()
    began = time.process_time()
    with PLANTED[args.plant]() if args.plant else nullcontext():
        for done, seed in enumerate(range(args.first_seed, args.first_seed + args.seeds), 1):
            try:
                seen += Party(seed, print if args.trace else None).play()
            except Broken as broken:
                if args.trace:
                    traceback.print_exception(broken)
                replay = f"--first-seed {seed} --seeds 1 --trace" + (f" --plant {args.plant}" if args.plant else "")
                print(f"Seed {seed} FAILED the check that {broken}\nReplay it: python3 scripts/simulate.py {replay}")
                return 1
            if done % SEEDS_A_PROGRESS_LINE == 0 and done < args.seeds:
                print(f"{done} seeds passed so far", flush=True)
    print(f"{args.seeds} seeds from {args.first_seed} passed, in {time.process_time() - began:.1f} s of CPU. They met:")
    for what, count in sorted(seen.items()):
        print(f"{count:>12,}  {what}")
    return 0


if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A trace is mostly read through head or less.
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
