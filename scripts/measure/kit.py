"""Times a guest with a bare Python and no internet, from her first command to her seat. Needs root."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from measure.trials import meets, require_root
from tests.support.kits import HERE
from tests.support.lan.network import PROGRAMS, Lan
from tests.support.lan.newcomer import play_from_a_shared_kit
from tests.support.processes import Processes

TARGET_SECONDS = 60
GATHERING_SECONDS = 1800


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kit", type=Path, help="a kit to serve (default: gather this system's, online)")
    parser.add_argument("--trials", type=int, default=3)
    args = parser.parse_args()
    require_root(PROGRAMS)
    os.environ["LANGUAGE"] = "en"
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        kit = args.kit.absolute() if args.kit else Path(scratch, "kit")
        if args.kit is None:
            with Processes(scratch) as processes:
                gathering = processes.start("kit", kit, "--system", HERE.system, home=Path(scratch, "home"))
                if gathering.wait(GATHERING_SECONDS) != 0:
                    sys.exit(gathering.stderr)
        for trial in range(args.trials):
            folder = Path(scratch, f"trial-{trial}")
            folder.mkdir()
            with Lan() as lan, Processes(folder) as processes:
                seconds.append(play_from_a_shared_kit(lan, processes, kit, folder)[0])
    return 0 if meets("From her first command to her first turn", seconds, TARGET_SECONDS) else 1
