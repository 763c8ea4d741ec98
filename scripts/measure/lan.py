"""Times finding a table and getting a seat back, with real processes in network namespaces. Needs root."""

import argparse
import random
import time

from measure.trials import meets, require_root
from tests.support.lan.network import PROGRAMS
from tests.support.lan.party import party_on_a_lan

LINK_DOWN_SECONDS = 10


def measure_lobby(trials: int) -> list[bool]:
    """The host also advertises a VPN's address that leads nowhere, and a Docker one that the guest has too."""
    appear: list[float] = []
    vanish: dict[str, list[float]] = {"killed": [], "silent": []}
    with party_on_a_lan() as party:
        laptop, guest = party.lan.machine(), party.lan.machine()
        for number, machine in enumerate((laptop, guest), 6):
            machine.add_dead_end("tun0", f"10.8.0.{number}/24")
            machine.add_dead_end("docker0", "172.17.0.1/16")
        lobby = party.lobby(guest)
        lobby.next_json()
        for _trial in range(trials):
            for end, seconds in vanish.items():
                host = party.blondes(laptop, "host", "--dedicated", "--json")
                host.next_json()
                listening = time.monotonic()
                appear.append(max(0, lobby.next_json(lambda line: line["addresses"])["time"] - listening))
                time.sleep(random.uniform(1, 2))
                struck = time.monotonic()
                host.kill() if end == "killed" else laptop.cut()
                seconds.append(lobby.next_json(lambda line: not line["addresses"])["time"] - struck)
                host.kill()
                laptop.mend()
    return [
        meets("A new table appears in a running lobby", appear, worst=1),
        *(meets(f"A {end} host's table leaves the list", seconds, worst=3) for end, seconds in vanish.items()),
    ]


def measure_returns(trials: int) -> list[bool]:
    restarts: list[float] = []
    mends: list[float] = []
    with party_on_a_lan() as party:
        _, bea, _ = party.open_table(3, "--clock", 0)
        hand = bea.now["hand"]
        for _trial in range(trials):
            bea.suffer("kill")
            bea.recover("kill")
            restarts.append(bea.sees(since=bea.started_at, snapshot=True, hand=hand)["time"] - bea.started_at)
            party.whole_again()

            bea.suffer("cut")
            # Retries come at fixed times after the cut, so the return must fall anywhere between two of them.
            time.sleep(LINK_DOWN_SECONDS + random.uniform(0, 2))
            mended = time.monotonic()
            bea.recover("cut")
            mends.append(bea.sees(since=mended, snapshot=True, hand=hand)["time"] - mended)
            party.whole_again()
    return [
        meets("From starting again after SIGKILL to her hand", restarts, worst=2),
        meets(f"From the link's return after {LINK_DOWN_SECONDS} s to her hand", mends, worst=2),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5, help="of each kind (default: 5)")
    trials = max(1, parser.parse_args().trials)
    require_root(PROGRAMS)
    return 0 if all(measure_lobby(trials) + measure_returns(trials)) else 1
