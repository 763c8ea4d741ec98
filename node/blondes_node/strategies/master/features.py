"""The network's inputs and outputs. Training compiles this too, so it is written like `memory`."""

from collections.abc import MutableSequence, Sequence

from blondes_node.rules import COPIES, MAX_PLAYERS, TOP_RANK
from blondes_node.strategies.master import memory as m
from blondes_node.strategies.master.memory import ROW, Memory

# The outputs: the pass, each play, then each rank that can be given back (one card at a time).
PASS = 0
GIVE = TOP_RANK * COPIES
CHOICES = GIVE + ROW

_SEATS = MAX_PLAYERS
_HELD = COPIES + 1
_SIZES = 19  # A hand of 16, plus a tribute of 2, or none.

# The inputs are facts that hold or do not. Each line is where a family of them starts.
_HAND = 0
_UNSEEN = _HAND + ROW * _HELD
_THREATS = _UNSEEN + ROW * _HELD
_TO_BEAT = _THREATS + ROW * 4
_RANK = _TO_BEAT + GIVE + 1
_COUNT = _RANK + ROW
_TITLE = _COUNT + _HELD
_STILL_IN = _TITLE + (_SEATS + 1) * _SEATS
_SIZE = _STILL_IN + (_SEATS + 1) * (_SEATS + 1)
_SETS = _SIZE + _SIZES
_SHORTEST = _SETS + ROW * 4
_SURPRISED = _SHORTEST + _SIZES
_RULES = _SURPRISED + 6 * 8
_OWED = _RULES + 8
_RIVALS = _OWED + 3

# For each rival who still has cards, in the order of play.
_LEFT = 0
_STANCE = _LEFT + _SIZES
_SEAT = _STANCE + 4
_LEAD = _SEAT + _SEATS * 2
_HABITS = _LEAD + ROW
_MAY_HOLD = _HABITS + 4 * 3
_HOLDS = _MAY_HOLD + ROW * 4
_REACH = _HOLDS + ROW
_SLACK = _REACH + 3 * ROW
_RIVAL = _SLACK + 10

FACTS = _RIVALS + (_SEATS - 1) * _RIVAL
MAX_TRUE_FACTS = 3 * TOP_RANK + 12 + (_SEATS - 1) * (2 * TOP_RANK + 9)


def choice_of(rank: int, count: int) -> int:
    return (rank - 1) * COPIES + count if count else PASS


def cards_of(choice: int) -> tuple[int, int]:
    """The rank and count of a play, or two zeros for the pass."""
    return ((choice - 1) // COPIES + 1, (choice - 1) % COPIES + 1) if choice else (0, 0)


def describe(memory: Memory, hand: Sequence[int], seat: int, owed: int, facts: MutableSequence[int]) -> int:
    """Writes the facts that hold for this seat, and returns how many. `hand` is a count by rank."""
    players = memory[m.PLAYERS]
    found = _describe_hand(memory, hand, facts)
    rivals, surprises, shortest = 0, 0, _SIZES - 1
    for step in range(1, players):
        other = (seat + step) % players
        surprises += memory[m.SURPRISES + other]
        if memory[m.LEFT + other]:
            found = _describe_rival(memory, hand, seat, other, _RIVALS + rivals * _RIVAL, facts, found)
            shortest = min(shortest, memory[m.LEFT + other])
            rivals += 1
    opening = memory[m.MOVES] < players and not memory[m.BRUNE_FIRST]
    for fact in (
        _TO_BEAT + choice_of(memory[m.RANK], memory[m.COUNT]),
        _RANK + memory[m.RANK],
        _COUNT + memory[m.COUNT],
        _TITLE + players * _SEATS + seat,
        _STILL_IN + players * (_SEATS + 1) + rivals,
        _SHORTEST + shortest,
        _SURPRISED + min(surprises, 5) * 8 + min(memory[m.MOVES] // 8, 7),
        _RULES + memory[m.LOCKS_OUT] + 2 * memory[m.TRIBUTE] + 4 * int(opening),
        _OWED + owed,
    ):
        facts[found] = fact
        found += 1
    return found


def _describe_hand(memory: Memory, hand: Sequence[int], facts: MutableSequence[int]) -> int:
    found, size, sets, losers = 0, 0, 0, 0
    for rank in range(1, ROW):
        facts[found] = _HAND + rank * _HELD + hand[rank]
        facts[found + 1] = _UNSEEN + rank * _HELD + COPIES - memory[m.PLAYED + rank] - hand[rank]
        found += 2
        if hand[rank]:
            threats = 0
            for higher in range(rank + 1, ROW):
                threats += int(COPIES - memory[m.PLAYED + higher] - hand[higher] >= hand[rank])
            facts[found] = _THREATS + rank * 4 + min(threats, 3)
            found += 1
            size += hand[rank]
            sets += 1
            losers += int(threats > 0)
    facts[found] = _SIZE + size
    facts[found + 1] = _SETS + losers * 4 + min(sets - losers, 3)
    return found + 2


def _describe_rival(
    memory: Memory, hand: Sequence[int], seat: int, other: int, start: int, facts: MutableSequence[int], found: int
) -> int:
    left, partner = memory[m.LEFT + other], memory[m.PARTNER + seat] == other
    room, single, paire, brelan = 0, 0, 0, 0
    for rank in range(1, ROW):
        unseen = COPIES - memory[m.PLAYED + rank] - hand[rank]
        if not unseen:
            continue
        known = memory[m.KNOWN + seat * ROW + rank]
        most = min(memory[m.AT_MOST + other * ROW + rank], left, unseen if partner else unseen - known)
        if partner and rank > memory[m.CEILING + seat]:
            most = 0
        if partner and known:
            most = max(most, known)
            facts[found] = start + _HOLDS + rank
            found += 1
        if most < min(unseen, left, 4):
            facts[found] = start + _MAY_HOLD + rank * 4 + most
            found += 1
        room += most
        single = rank if most >= 1 else single
        paire = rank if most >= 2 else paire
        brelan = rank if most >= 3 else brelan
    for fact in (
        _LEFT + left,
        _STANCE + memory[m.PASSED + other] + 2 * int(memory[m.HOLDER] == other),
        _SEAT + other * 2 + int(partner),
        _LEAD + memory[m.LAST_LEAD + other],
        _HABITS + min(memory[m.SURPRISES + other], 3) * 3 + min(memory[m.SPLITS + other], 2),
        _REACH + single,
        _REACH + ROW + paire,
        _REACH + 2 * ROW + brelan,
        _SLACK + max(0, min((room - left + 3) // 2, 9)),
    ):
        facts[found] = start + fact
        found += 1
    return found
