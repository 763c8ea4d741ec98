"""Gives the commands the costliest settings, records and notes that we could make, and reports the worst of each."""

import argparse
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from blondes_client.home.settings_file import MAX_SETTINGS_BYTES
from blondes_node.match.record_file import MAX_RECORD_BYTES
from measure.costs import cost_of
from tests.support import monsters

TARGET_SECONDS, TARGET_MIB = 2, 200
# It reads every note of its slot, finds no table, and ends.
BOT = ("bot", "nowhere", "--wait", "0", "--interface", "127.0.0.1")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", action="store_true", help="print every file's figures")
    each = parser.parse_args().each
    met = [
        _worst("settings.toml", monsters.SETTINGS, MAX_SETTINGS_BYTES, ("rules",), each),
        _worst("match.json", monsters.RECORDS, MAX_RECORD_BYTES, ("verify", "match.json"), each),
        _worst("slots/bot-1/records/a.json", monsters.RECORDS, MAX_RECORD_BYTES, ("history",), each),
        *(
            _worst(name, monsters.NOTES, MAX_RECORD_BYTES, BOT, each)
            for name in ("known-nodes.json", "slots/bot-1/seats.json", "slots/bot-1/slot.json")
        ),
    ]
    return 0 if all(met) else 1


def _worst(
    name: str, files: Mapping[str, Callable[[int], bytes]], size: int, command: tuple[str, ...], each: bool
) -> bool:
    costs = {}
    for kind, make in files.items():
        with tempfile.TemporaryDirectory() as home:
            (path := Path(home, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(make(size))
            cost = costs[kind] = cost_of(Path(home), *command)
        assert "Traceback" not in cost.complaint and "went wrong" not in cost.complaint, (name, kind, cost)
        if each:
            print(f"  {kind}: {cost.seconds:.2f} s, {cost.mib:.0f} MiB. {cost.complaint[:130]!r}", flush=True)
    slow, large = max(costs, key=lambda kind: costs[kind].seconds), max(costs, key=lambda kind: costs[kind].mib)
    met = costs[slow].seconds <= TARGET_SECONDS and costs[large].mib <= TARGET_MIB
    figures = f"at worst {costs[slow].seconds:.2f} s ({slow}) and {costs[large].mib:.0f} MiB ({large})"
    print(f"{name}, {len(costs)} files, `{command[0]}`: {figures} {'met' if met else 'MISSED'}", flush=True)
    return met
