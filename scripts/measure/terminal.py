"""Measures the real terminal through a pseudo-terminal, on loopback. Linux only. Exits 1 if a target is missed."""

import argparse
import os
import re
import secrets
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tests.support.terminal import ENTER, LEFT, PODIUM, RIGHT, Terminal

LOBBY_SECONDS, KEY_SECONDS, IDLE_SHARE = 1.0, 0.030, 0.02
LOBBY_WORDS = {"en": b"Play against bots", "fr": b"Jouer contre des robots"}
SIZES = ((80, 24), (140, 44))
# A frame is whole once the terminal has been silent for this long.
QUIET_SECONDS = 0.1

Start = Callable[..., Terminal]


def time_to_lobby(start: Start, language: str) -> float:
    began = time.monotonic()
    with start(language=language) as player:
        while LOBBY_WORDS[language] not in player.raw:
            if player.returncode is not None or time.monotonic() - began > 60:
                sys.exit(f"No lobby: {player}")
            time.sleep(0.005)
        return time.monotonic() - began


def key_times(start: Start, size: tuple[int, int], keys: int) -> list[float]:
    """From writing an arrow key to the last byte of the frame that moves the selection."""
    flags = ("--seats", "3", "--bots", "2", "--pace", "0", "--rounds", "50", "--rule", "no-first-tribute")
    with start("host", "--table", secrets.token_hex(4), *flags, size=size) as player:
        player.press_until(ENTER, "Played this round")
        while not (player.play_until("Your turn to lead", *PODIUM) and player.text.count("╭") > 5):
            player.press(ENTER)
            time.sleep(0.3)
        time.sleep(1)
        times = []
        for index in range(keys):
            before, pressed = player.text, time.monotonic()
            player.press((RIGHT, LEFT)[index % 2])
            time.sleep(QUIET_SECONDS)
            while player.changed_at < pressed or time.monotonic() - player.changed_at < QUIET_SECONDS / 2:
                if time.monotonic() - pressed > 5:
                    sys.exit(f"The key never reached the screen: {player}")
                time.sleep(0.01)
            times.append(player.changed_at - pressed)
            if player.text == before:
                sys.exit(f"The key changed nothing: {player}")
        return times


def idle_shares(start: Start, seconds: float) -> dict[str, float]:
    """Five keepers in a match whose clock is running, while nobody plays."""
    flags = ("--seats", "5", "--pace", "0", "--clock", "3600", "--local-keepers", "--rule", "no-first-tribute")
    with ExitStack() as stack:
        host = stack.enter_context(start("host", "--table", secrets.token_hex(4), "--name", "Ada", *flags))
        host.wait_for("127.0.0.1:")
        address = re.findall(r"127\.0\.0\.1:\d+", host.text)[0]
        guests = [
            stack.enter_context(start("join", address, "--name", name)) for name in ("Bea", "Cléo", "Dora", "Eve")
        ]
        host.press_until(ENTER, "2 laptops to spare")
        time.sleep(3)
        before, began = [cpu_seconds(each.pid) for each in (host, *guests)], time.monotonic()
        time.sleep(seconds)
        spent = [cpu_seconds(each.pid) - was for each, was in zip((host, *guests), before, strict=True)]
        shares = [each / (time.monotonic() - began) for each in spent]
        return {"the host of five keepers": shares[0], "the busiest guest": max(shares[1:])}


def cpu_seconds(pid: int) -> float:
    if sys.platform != "linux":
        sys.exit("Only Linux tells the CPU time of another process in this way.")
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def report(what: str, figures: str, met: bool) -> bool:
    print(f"{'ok    ' if met else 'MISSED'} {what}: {figures}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=10, help="how often to open the lobby")
    parser.add_argument("--keys", type=int, default=200, help="keys to press at each size")
    parser.add_argument("--idle", type=float, default=30, help="seconds to wait for a turn")
    args = parser.parse_args()
    if args.starts < 1 or args.keys < 2 or args.idle < 1:
        parser.error("it takes at least one start, two keys and one second")
    with tempfile.TemporaryDirectory() as folder:

        def start(*arguments: str, size: tuple[int, int] = SIZES[0], language: str = "en") -> Terminal:
            home = Path(tempfile.mkdtemp(dir=folder))
            (home / "settings.toml").write_text("guide = false")
            # As on a player's machine, Python may keep its compiled modules.
            env = {"PYTHONDONTWRITEBYTECODE": None}
            return Terminal(*arguments, "--lang", language, "--interface", "127.0.0.1", home=home, size=size, env=env)

        print(f"       the first start, which may compile: {time_to_lobby(start, 'fr'):.2f} s")
        met = []
        for language in LOBBY_WORDS:
            starts = [time_to_lobby(start, language) for _ in range(args.starts)]
            figures = f"median {statistics.median(starts):.2f} s, worst {max(starts):.2f} s"
            met.append(report(f"command to lobby, in a new home ({language})", figures, max(starts) <= LOBBY_SECONDS))
        for size in SIZES:
            times = key_times(start, size, args.keys)
            slow = statistics.quantiles(times, n=100, method="inclusive")[-1]
            figures = f"median {statistics.median(times) * 1000:.1f} ms, 99th percentile {slow * 1000:.1f} ms"
            met.append(report(f"key to screen at {size[0]}x{size[1]}", figures, slow <= KEY_SECONDS))
        for who, share in idle_shares(start, args.idle).items():
            met.append(report(f"waiting for a turn, {who}", f"{share:.2%} of a core", share < IDLE_SHARE))
    return 0 if all(met) else 1
