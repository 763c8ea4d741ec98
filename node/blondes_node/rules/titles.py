"""The hair colours, and the draw that gives the first ones."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TypeVar

Who = TypeVar("Who")


class Title(IntEnum):
    BRUNE = 1
    CHATAIN = 2
    AUBURN = 3
    ROUSSE = 4
    VENITIENNE = 5
    BLONDE = 6


TITLES = {
    3: (Title.BRUNE, Title.CHATAIN, Title.BLONDE),
    4: (Title.BRUNE, Title.CHATAIN, Title.ROUSSE, Title.BLONDE),
    5: (Title.BRUNE, Title.CHATAIN, Title.AUBURN, Title.ROUSSE, Title.BLONDE),
    6: tuple(Title),
}
"""By the number of players, then by seat."""

MIN_PLAYERS, MAX_PLAYERS = min(TITLES), max(TITLES)


def draw_for_titles(players: Sequence[Who], shuffled: Callable[[], Sequence[int]]) -> list[tuple[Who, tuple[int, ...]]]:
    """The players in title order, each with the cards that she drew. Every draw is from a newly shuffled deck."""
    drawn: list[tuple[int, ...]] = [()] * len(players)
    # Only those who tied so far share a history, so a further card orders nobody but them.
    while tied := [index for index, cards in enumerate(drawn) if drawn.count(cards) > 1]:
        for index, card in zip(tied, shuffled(), strict=False):
            drawn[index] += (card,)
    return sorted(zip(players, drawn, strict=True), key=lambda pair: pair[1], reverse=True)
