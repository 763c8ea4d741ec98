"""Weighs a stalled table against one that waits for a move, and times its resumption. Needs root.

Five keepers and a plain client, each a real process in a network namespace. Three keepers go, the host among them or
not. Killed, their machines refuse connections; cut off, they are silent.
"""

import argparse
import random
import time

from measure.terminal import cpu_seconds
from measure.trials import require_root
from tests.support.lan.network import PROGRAMS
from tests.support.lan.party import Player, party_on_a_lan

# A process is counted in hundredths of a second, and the machine's speed drifts.
MAX_RATIO = 1.25
# Everybody looks eagerly for the first seconds of a stall.
SETTLE_SECONDS = 17


def shares(players: list[Player], seconds: float) -> list[float]:
    before = [cpu_seconds(player.process.pid) for player in players]
    time.sleep(seconds)
    return [(cpu_seconds(player.process.pid) - was) / seconds for player, was in zip(players, before, strict=True)]


def measure(fault: str, host_stays: bool, seconds: float) -> bool:
    with party_on_a_lan() as party:
        ada, bea, cleo, dora, eve, plain = party.open_table(5, "--clock", 0, plain=1)
        roles = {"host": ada, "keeper": bea} if host_stays else {"keeper": bea, "other keeper": cleo}
        roles["plain client"] = plain
        gone = [cleo if host_stays else ada, dora, eve]
        time.sleep(3)
        waiting = shares(list(roles.values()), seconds)
        for player in gone:
            player.suffer(fault)
        time.sleep(SETTLE_SECONDS + random.uniform(0, 2))
        assert all(player.now["stalled"] for player in roles.values()), party
        stalled = shares(list(roles.values()), seconds)
        back = time.monotonic()
        for player in gone:
            player.recover(fault)
        resumed = max(player.sees(since=back, link="CONNECTED", stalled=False)["time"] for player in roles.values())
    print(f"Three keepers {'killed' if fault == 'kill' else 'cut off'}, {'not ' * host_stays}the host among them:")
    for role, before, after in zip(roles, waiting, stalled, strict=True):
        print(f"  {role:13} waiting {before:.2%} of a core, stalled {after:.2%} ({after / before:.2f}x)")
    print(f"  play resumes {resumed - back:.2f} s after they are started again or mended", flush=True)
    return sum(stalled) <= MAX_RATIO * sum(waiting)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each reading (default: 30)")
    seconds = max(5, parser.parse_args().seconds)
    require_root(PROGRAMS)
    met = [measure(fault, host_stays, seconds) for fault in ("kill", "cut") for host_stays in (True, False)]
    print(f"Target: at most {MAX_RATIO}x for the three together: {'met' if all(met) else 'MISSED'}")
    return 0 if all(met) else 1
