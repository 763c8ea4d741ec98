"""The promise, the shuffle and the opening draw: functions of the round secret that need only SHA-256."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import chain, count
from typing import TypeVar

from blondes_node.rules import DECK, Cards, draw_for_titles, split_deck

Who = TypeVar("Who")

# Too long to guess, and the size that the Shamir library splits.
SECRET_BYTES = 16


def promise_of(match_id: str, number: int, secret: bytes) -> bytes:
    """Binds the host to this secret, for this round of this match alone."""
    return sha256(f"blondes/1 promise {secret.hex()} {number} {match_id}".encode()).digest()


def deal_hands(secret: bytes, players: int) -> tuple[tuple[Cards, ...], Cards]:
    """The hands by seat, and the cards that stay face down."""
    return split_deck(shuffled_deck(secret, "deal"), players)


def opening_draw(secret: bytes, players: Sequence[Who]) -> list[tuple[Who, tuple[int, ...]]]:
    """The players, given in the order in which they joined, in title order with the cards that they drew."""
    decks = (shuffled_deck(secret, f"draw-{number}") for number in count(1))
    return draw_for_titles(players, decks.__next__)


def shuffled_deck(secret: bytes, purpose: str) -> list[int]:
    """Fisher and Yates's shuffle. Decks made for different purposes tell nothing of each other."""
    deck, stream = list(DECK), _stream(secret, purpose)
    for size in range(len(deck), 1, -1):
        # Bytes from the last, incomplete run of `size` values would favour the low positions.
        fair = 256 - 256 % size
        while (byte := next(stream)) >= fair:
            pass
        chosen, last = byte % size, size - 1
        deck[chosen], deck[last] = deck[last], deck[chosen]
    return deck


def _stream(secret: bytes, purpose: str) -> Iterator[int]:
    prefix = f"blondes/1 {purpose} {secret.hex()}"
    return chain.from_iterable(sha256(f"{prefix} {block}".encode()).digest() for block in count())
