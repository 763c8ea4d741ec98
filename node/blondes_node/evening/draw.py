"""How many tables a party needs, and who sits at which."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeVar

from blondes_node.rules import MIN_PLAYERS

Who = TypeVar("Who")

PREFERRED_SIZES = (4, 5)
# For each person who may be moved. Forty are then seated in a few hundredths of a second.
SWAPS_A_PERSON = 150


def table_sizes(players: int, seats: int) -> list[int]:
    """As even as can be, the largest first. A size is under three only if `seats` leaves no other way."""
    fewest = -(-players // seats)
    if fewest <= 1:
        return [players]
    counts = range(fewest, max(fewest, players // MIN_PLAYERS) + 1)
    layouts = ([players // count + (table < players % count) for table in range(count)] for count in counts)
    return min(layouts, key=lambda sizes: sum(size not in PREFERRED_SIZES for size in sizes))


def draw_tables(
    fixed: Mapping[int, Sequence[Who]], others: Sequence[Who], met: Callable[[Who, Who], int], random: Random
) -> dict[int, list[Who]]:
    """Adds the others to the tables of `fixed`, evenly, and so that people meet whom they have not yet met."""
    tables = {number: list(people) for number, people in fixed.items()}
    at: dict[Who, list[Who]] = {}
    for person in random.sample(others, len(others)):
        at[person] = min(tables.values(), key=len)
        at[person].append(person)
    everybody = [person for table in tables.values() for person in table]
    # Squared, so that a third meeting counts for more than two second ones.
    cost = {person: {other: met(person, other) ** 2 for other in everybody if other != person} for person in others}

    def cost_at(person: Who, table: list[Who], instead_of: Who) -> int:
        hers = cost[person]
        return sum([hers[other] for other in table if other != instead_of])

    for _ in range(SWAPS_A_PERSON * len(others) if len(tables) > 1 else 0):
        one, other = random.choice(others), random.choice(others)
        here, there = at[one], at[other]
        if here is there:
            continue
        # A swap that changes nothing is made too: it leads out of dead ends.
        if cost_at(one, there, other) + cost_at(other, here, one) <= cost_at(one, here, one) + cost_at(
            other, there, other
        ):
            here[here.index(one)], there[there.index(other)] = other, one
            at[one], at[other] = there, here
    return tables
