"""Teaches `master` from nothing, and writes its weights."""

import argparse
import os
import time
from pathlib import Path

from _environment import ROOT, enter

enter("train")

WEIGHTS = ROOT / "node/blondes_node/strategies/master/weights.bin"
REPORTS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=20_000, help="batches of rounds to learn from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=1e-3, help="the learning rate, which falls to nothing")
    parser.add_argument("--curiosity", type=float, default=0.08, help="the entropy bonus, which falls to a tenth")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()

    # The matrices are too small to gain from threads, and one thread adds in the same order every time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import numpy as np

    from blondes_node.strategies.master.network import FRACTION_BITS, encode
    from training.lessons import Pupil

    pupil = Pupil(args.seed)
    for lesson in range(1, args.lessons + 1):
        ahead = 1 - (lesson - 1) / args.lessons
        pupil.lesson(args.rate * ahead * min(1, lesson / 50), args.curiosity * (0.1 + 0.9 * ahead))
        if lesson % max(1, args.lessons // REPORTS) == 0 or lesson == args.lessons:
            points = ", ".join(f"{field} {mean:.3f}" for field, mean in pupil.report().items())
            print(f"lesson {lesson}, {time.process_time():.0f} s: {points}", flush=True)
            layers = (np.vstack(layer) for layer in zip(pupil.actor.weights, pupil.actor.biases, strict=True))
            args.out.write_bytes(encode([np.rint(rows * 2**FRACTION_BITS).astype(int).tolist() for rows in layers]))


if __name__ == "__main__":
    main()
