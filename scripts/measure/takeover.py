"""Times takeovers and hand-overs among five keepers, each a real process in a network namespace. Needs root.

A trial runs from the fault to the last survivor's snapshot from the new host, and checks that the hands are the same.
All the trials are in one match: the old host comes back as a player before the next.
With --round-trip, which needs vde-switch and vde-wirefilter, the network turns bad once the match has started.
"""

import argparse
import random
import time

from measure.trials import meets, require_root
from tests.support.lan.network import LAG_PROGRAMS, PROGRAMS
from tests.support.lan.party import FAULTS, MOMENTS, party_on_a_lan

# A fault may fall anywhere between two heartbeats.
MAX_PAUSE_SECONDS = 0.5
# The old host is back at the table before her spare connections are made. A trial is one fault, so it waits for them.
SETTLE_ROUND_TRIPS = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=50, help="SIGKILL, SIGSTOP or a cut link (default: 50)")
    parser.add_argument("--quits", type=int, default=9, help="Ctrl-C at the host (default: 9)")
    parser.add_argument("--round-trip", type=int, default=0, metavar="MS", help="between any two machines")
    parser.add_argument("--loss", type=int, default=0, metavar="PERCENT", help="of the packets, each way")
    args = parser.parse_args()
    require_root(PROGRAMS + LAG_PROGRAMS if args.round_trip else PROGRAMS)

    faults = [FAULTS[(n + n // len(MOMENTS)) % len(FAULTS)] for n in range(args.trials)] + ["quit"] * args.quits
    takeovers: list[float] = []
    hand_overs: list[float] = []
    exits: list[float] = []
    with party_on_a_lan() as party:
        # On a slow network it takes minutes to play on from one moment to the next.
        moments = ("trick",) if args.round_trip else MOMENTS
        party.open_table(5, hold=moments[0])
        if args.round_trip:
            party.lan.slow_down(args.round_trip)
        if args.loss:
            party.lan.lose(args.loss)
        for number, fault in enumerate(faults):
            time.sleep(SETTLE_ROUND_TRIPS * args.round_trip / 1000)
            moment = moments[number % len(moments)]
            host, seconds = party.lose_host(fault, moment, random.uniform(0, MAX_PAUSE_SECONDS))
            (hand_overs if fault == "quit" else takeovers).append(seconds)
            if fault == "quit":
                host.process.wait()
                exits.append(time.monotonic() - host.struck_at)
            print(f"{number + 1:3} {fault:5} {moment:8} {seconds:.2f} s", flush=True)
            host.recover(fault)
            party.whole_again()
    bad = args.round_trip or args.loss
    results = []
    if takeovers:
        results += [meets("Takeover", takeovers, worst=8) if bad else meets("Takeover", takeovers, worst=5, median=2.5)]
    if hand_overs:
        results += [meets("Hand-over", hand_overs, worst=8 if bad else 0.5)]
    # An exit is noticed only after the last snapshot, which on a bad network comes later.
    if exits and not bad:
        results += [meets("Exit after Ctrl-C", exits, worst=3)]
    return 0 if all(results) else 1
