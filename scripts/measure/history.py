"""Lists and exports in a home of 500 matches and in one of 5,000, side by side, then counts and prunes the larger."""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from blondes_client.app.champions import ChampionCount
from measure.costs import cost_of
from tests.support.journals import id_of, store_matches

FEW, MANY = 500, 5000
# Runs of one command differ by about a tenth.
TARGET_RATIO = 1.2
SLOT = Path("slots", "player-1")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="in each match")
    parser.add_argument("--trials", type=int, default=7)
    args = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        store_matches(few / SLOT, range(FEW), args.rounds)
        shutil.copytree(few, many)
        store_matches(many / SLOT, range(FEW, MANY), args.rounds)
        for command in ("history", "history --json --last 10", "export", "export 100", f"export {id_of(0)[:8]}"):
            pairs = [[cost_of(home, *command.split()) for home in (few, many)] for _ in range(args.trials)]
            assert not any(cost.complaint for pair in pairs for cost in pair), pairs
            seconds = [statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1)]
            mib = [statistics.median(pair[side].mib for pair in pairs) for side in (0, 1)]
            ratios += [seconds[1] / seconds[0], mib[1] / mib[0]]
            print(
                f"{command}: {seconds[0]:.2f} s then {seconds[1]:.2f} s (×{ratios[-2]:.2f}), "
                f"{mib[0]:.0f} MiB then {mib[1]:.0f} MiB (×{ratios[-1]:.2f})",
                flush=True,
            )
        # The first count takes longer than `cost_of` waits.
        os.environ["BLONDES_HOME"], began = str(many), time.process_time()
        ChampionCount().run()
        first, cost = time.process_time() - began, cost_of(many, "history", "--champions")
        print(f"history --champions: {first:.0f} s, then {cost.seconds:.2f} s and {cost.mib:.0f} MiB", flush=True)
        journal = many / SLOT / "journal.sqlite"
        before, cost = journal.stat().st_size, cost_of(many, "prune", "--keep", str(FEW), "--yes")
        sizes = f"{before / 1e6:.1f} MB to {journal.stat().st_size / 1e6:.1f} MB"
        print(f"prune --keep {FEW}: {cost.seconds:.1f} s, {cost.mib:.0f} MiB; the journal goes from {sizes}")
    return 0 if max(ratios) <= TARGET_RATIO else 1
