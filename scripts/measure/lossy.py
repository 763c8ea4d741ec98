"""Plays on a bad network, five keepers in namespaces, and fails if the host ever changes.

Needs root, nftables, vde-switch and vde-wirefilter. Between the host and each guest, in each direction, a packet has
a 5% chance of being lost and takes 50 ± 30 ms; between two guests it takes twice that.
"""

import argparse
import itertools
import time

from measure.trials import require_root
from tests.support.lan.network import LAG_PROGRAMS, PROGRAMS
from tests.support.lan.party import party_on_a_lan

LOSS_PERCENT = 5
DELAY_MILLISECONDS = 50
JITTER_MILLISECONDS = 30


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--think", type=float, default=0.5, help="the seconds that each move takes (default: 0.5)")
    args = parser.parse_args()
    require_root(PROGRAMS + LAG_PROGRAMS)

    with party_on_a_lan() as party:
        host, *guests = party.open_table(5, hold=None, flags=("--think", args.think))
        for guest in guests:
            guest.machine.lag(DELAY_MILLISECONDS, JITTER_MILLISECONDS)
        party.lan.lose(LOSS_PERCENT)
        started = time.monotonic()
        while (left := started + 60 * args.minutes - time.monotonic()) > 0:
            time.sleep(min(60, left))
            print(f"{time.monotonic() - started:4.0f} s: round {host.now['round']}, host {party.host.name}", flush=True)
        alive = all(player.process.returncode is None for player in party.players)
        seen = [[line for line in player.lines if line["time"] >= started] for player in party.players]

    takeovers = max(line["epoch"] for lines in seen for line in lines) - 1
    steps = [step for lines in seen for step in itertools.pairwise(lines)]
    moves = sum(max(0, new["moves"] - old["moves"]) for old, new in itertools.pairwise(seen[0]))
    drops = sum(old["link"] == "CONNECTED" != new["link"] for old, new in steps)
    stalls = sum(new["stalled"] and not old["stalled"] for old, new in steps)
    turns_lost = sum({line["round"]: line["moves_made_for_others"] for line in seen[0]}.values())
    print(f"{moves} moves, {takeovers} takeovers, {drops} reconnections, {stalls} stalls, {turns_lost} turns lost")
    return 0 if alive and moves and not takeovers else 1
