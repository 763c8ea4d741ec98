"""What trials on a LAN of namespaces need, and how they are reported."""

import os
import shutil
import statistics
import sys
from collections.abc import Sequence


def require_root(programs: Sequence[str]) -> None:
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("This script makes network namespaces: run it as root, on Linux.")
    if missing := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"This script needs {', '.join(missing)}.")


def meets(what: str, seconds: Sequence[float], worst: float, median: float | None = None) -> bool:
    """Prints one figure beside its targets."""
    met = max(seconds) <= worst and (median is None or statistics.median(seconds) <= median)
    targets = (f"median {median:g} s, " if median else "") + f"worst {worst:g} s"
    figures = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s over {len(seconds)} trials"
    print(f"{what}: {figures} (target: {targets}) {'met' if met else 'MISSED'}", flush=True)
    return met
