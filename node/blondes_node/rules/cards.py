"""The cards, and the sets in which they are played."""

from collections.abc import Iterable
from dataclasses import dataclass

from blondes_node.rules.refusals import CardsNotHeld, MalformedPlay

RANKS = range(1, 11)
TOP_RANK = RANKS[-1]
COPIES = 5
DECK = tuple(rank for rank in RANKS for _ in range(COPIES))

Cards = tuple[int, ...]
"""Ranks, lowest first."""


@dataclass(frozen=True, slots=True, order=True)
class Play:
    """`count` cards of one `rank`."""

    rank: int
    count: int

    def __post_init__(self) -> None:
        # 2.0 is in a range, but cannot count cards. Any kind of integer will do, since bots may use NumPy's.
        whole = hasattr(self.rank, "__index__") and hasattr(self.count, "__index__")
        if not whole or self.rank not in RANKS or self.count not in range(1, COPIES + 1):
            raise MalformedPlay(self.rank, self.count)

    @property
    def cards(self) -> Cards:
        return (self.rank,) * self.count


# Every play, built once: PLAYS[rank][count - 1].
PLAYS = {rank: tuple(Play(rank, count) for count in range(1, COPIES + 1)) for rank in RANKS}


def hand_size(players: int) -> int:
    return len(DECK) // players


def split_deck(deck: Iterable[int], players: int) -> tuple[tuple[Cards, ...], Cards]:
    """Cuts a shuffled deck into the hands, by seat, and the cards that stay face down."""
    cards, size = tuple(deck), hand_size(players)
    hands = tuple(tuple(sorted(cards[seat * size : (seat + 1) * size])) for seat in range(players))
    return hands, tuple(sorted(cards[players * size :]))


def without(hand: Cards, cards: Cards) -> Cards:
    left = list(hand)
    for card in cards:
        if card not in left:
            raise CardsNotHeld(cards)
        left.remove(card)
    return tuple(left)
