"""Plays a whole evening at one `blondes party`, on loopback: who is seated, how soon, and who meets whom.

The guests are SDK clients in this process. Each plays her lowest cards, and asks for another match at once.
"""

import argparse
import asyncio
import os
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from pathlib import Path

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from blondes_client.sdk.client import Client
from blondes_client.sdk.listing import describe, listings_of
from blondes_node.wire.dial import dial
from blondes_node.wire.invite import Invite
from measure.trials import meets
from tests.support.evenings import in_match, playing
from tests.support.processes import DEADLINE_SECONDS, Processes
from tests.support.tables import finished

TARGET_SECONDS = 2.0
RANDOM_EVENINGS = 2000

Tables = Sequence[Sequence[str]]


@dataclass
class MatchSeen:
    """One of the evening's matches, as its guests saw it."""

    tables: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    dealt_at: list[float] = field(default_factory=list)
    podium_at: list[float] = field(default_factory=list)


async def attend(guest: Client, matches: Sequence[MatchSeen]) -> None:
    for number, seen in enumerate(matches, 1):
        await guest.until(in_match(number))
        seen.dealt_at.append(time.monotonic())
        seen.tables[guest.state.table.party.table_number].append(guest.seat.name)
        await guest.until(finished)
        seen.podium_at.append(time.monotonic())
        if number < len(matches):
            await guest.rematch()


async def play_evening(invite: Invite, guests: int, matches: Sequence[MatchSeen]) -> None:
    connection = await dial([str(invite.address)], invite.pin_prefix, DEADLINE_SECONDS)
    (listing,) = listings_of(await describe(connection, DEADLINE_SECONDS), connection, (), ())
    await connection.close()
    clients = [await Client.join(listing, f"Guest {number}") for number in range(1, guests + 1)]
    attending = [asyncio.create_task(attend(each, matches)) for each in clients]
    async with playing(clients):
        _, waiting = await asyncio.wait(attending, timeout=DEADLINE_SECONDS * len(matches))
    assert not waiting, f"Of {guests} guests, the matches dealt in {[len(each.dealt_at) for each in matches]}"
    await asyncio.gather(*attending)
    await asyncio.gather(*(each.leave() for each in clients))


def pairs_met_again(evening: Iterable[Tables]) -> int:
    met = Counter(pair for tables in evening for table in tables for pair in combinations(sorted(table), 2))
    return sum(times > 1 for times in met.values())


def shuffled(tables: Tables, rng: random.Random) -> Tables:
    people = [person for table in tables for person in table]
    rng.shuffle(people)
    return [[people.pop() for _ in table] for table in tables]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guests", type=int, default=40)
    parser.add_argument("--matches", type=int, default=5)
    parser.add_argument("--evenings", type=int, default=3)
    args = parser.parse_args()
    if args.guests < 3 or args.matches < 2 or args.evenings < 1:
        parser.error("it takes three guests, two matches and one evening")

    waits: list[float] = []
    for _ in range(args.evenings):
        matches = [MatchSeen() for _ in range(args.matches)]
        with tempfile.TemporaryDirectory() as folder, Processes(folder) as processes:
            party = processes.start(
                *("party", "--json", "--guests", args.guests, "--matches", args.matches, "--pace", 0, "--rounds", 1),
                *("--interface", "127.0.0.1"),
                home=Path(folder) / "home",
            )
            asyncio.run(play_evening(Invite.parse(party.next_json()["invite"]), args.guests, matches))
            standings = party.next_json(lambda line: line["event"] == "party_ended")["standings"]
            assert party.wait() == 0, party
        assert [each["matches"] for each in standings] == [args.matches] * args.guests, standings
        evening = [list(match.tables.values()) for match in matches]
        sizes = sorted({len(table) for tables in evening for table in tables})
        print(f"All {args.guests} guests played all {args.matches} matches, at tables of {sizes}.")
        rng = random.Random(0)
        chance = statistics.mean(
            pairs_met_again(shuffled(tables, rng) for tables in evening) for _ in range(RANDOM_EVENINGS)
        )
        print(f"  Pairs who met twice or more: {pairs_met_again(evening)}. Seated at random: {chance:.1f}.", flush=True)
        waits += [max(after.dealt_at) - max(before.podium_at) for before, after in pairwise(matches)]
    return 0 if meets("From the last podium to the last deal", waits, worst=TARGET_SECONDS) else 1
