"""Times takeovers and hand-overs among five keepers, each a real process in a network namespace. Needs root.

A trial runs from the fault to the last survivor's snapshot from the new host, and checks that the hands are the same.
All the trials are in one match: the old host comes back as a player before the next.
"""

import argparse
import random
import time

from measure.trials import meets, require_root
from tests.support.lan.network import PROGRAMS
from tests.support.lan.party import FAULTS, MOMENTS, party_on_a_lan

# A fault may fall anywhere between two heartbeats.
MAX_PAUSE_SECONDS = 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=50, help="SIGKILL, SIGSTOP or a cut link (default: 50)")
    parser.add_argument("--quits", type=int, default=9, help="Ctrl-C at the host (default: 9)")
    args = parser.parse_args()
    require_root(PROGRAMS)

    faults = [FAULTS[(n + n // len(MOMENTS)) % len(FAULTS)] for n in range(args.trials)] + ["quit"] * args.quits
    takeovers: list[float] = []
    hand_overs: list[float] = []
    exits: list[float] = []
    with party_on_a_lan() as party:
        party.open_table(5, hold=MOMENTS[0])
        for number, fault in enumerate(faults):
            moment = MOMENTS[number % len(MOMENTS)]
            host, seconds = party.lose_host(fault, moment, random.uniform(0, MAX_PAUSE_SECONDS))
            (hand_overs if fault == "quit" else takeovers).append(seconds)
            if fault == "quit":
                host.process.wait()
                exits.append(time.monotonic() - host.struck_at)
            print(f"{number + 1:3} {fault:5} {moment:8} {seconds:.2f} s", flush=True)
            host.recover(fault)
            party.whole_again()
    results = [meets("Takeover", takeovers, worst=5, median=3)] if takeovers else []
    if hand_overs:
        results += [meets("Hand-over", hand_overs, worst=0.5), meets("Exit after Ctrl-C", exits, worst=3)]
    return 0 if all(results) else 1
