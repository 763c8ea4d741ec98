"""Times a phone that loses the laptop which serves its page and hosts its table. Needs root, and Chromium.

Each trial is a new party, with bots on other laptops as keepers. It runs from the fault, which comes in her turn, until
her page has moved to another door with the same hand, she has tapped, and her move is drawn. She then reloads.
"""

import argparse
import random
import time

from measure.trials import meets, require_root
from tests.support.browsers import drivers
from tests.support.browsers.evening import FAULTS, evening_on_a_lan
from tests.support.lan.network import PROGRAMS

KEEPERS = ("Bea", "Cléo", "Dora", "Eve")
# A fault may fall anywhere between two heartbeats.
MAX_PAUSE_SECONDS = 1.0


def trial(fault: str) -> float:
    with evening_on_a_lan() as evening:
        evening.throw(guests=1 + len(KEEPERS), rounds=5)
        for name in KEEPERS:
            evening.keeper(name)
        ada = evening.phone("Ada").sit(evening.phone_url)
        hand = ada.play_until(screen="trick", turn=True)["hand"]
        ada.knows_doors(1 + len(KEEPERS))
        time.sleep(1 + random.uniform(0, MAX_PAUSE_SECONDS))

        struck = time.monotonic()
        evening.strike(fault)
        ada.sees(lambda now: now["origin"] != evening.door, link="live", turn=True, hand=hand)
        ada.move()
        seconds = time.monotonic() - struck

        hand = ada.sees(turn=True)["hand"]
        ada.reload()
        ada.sees(link="live", turn=True, hand=hand)
        return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20, help="SIGKILL, SIGSTOP or unplugged, in turn (default: 20)")
    args = parser.parse_args()
    require_root(PROGRAMS + drivers.PROGRAMS["chromium"])

    seconds: dict[str, list[float]] = {}
    for number in range(args.trials):
        fault = FAULTS[number % len(FAULTS)]
        seconds.setdefault(fault, []).append(trial(fault))
        print(f"{number + 1:3} {fault:6} {seconds[fault][-1]:.2f} s, seat kept, reload works", flush=True)
    for fault, some in seconds.items():
        meets(fault.capitalize(), some, worst=8)
    return 0 if meets("Play goes on", [each for some in seconds.values() for each in some], worst=8, median=4) else 1
