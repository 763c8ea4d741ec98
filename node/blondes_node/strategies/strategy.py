"""What every player answers."""

from typing import Protocol

from blondes_node.rules import Cards, Play, View

Choice = Play | Cards | None
"""A play, the cards to give back, or a pass."""


class Strategy(Protocol):
    def play(self, view: View) -> Play | None:
        """One of `view.legal`, or None to pass."""

    def give_back(self, view: View, count: int) -> list[int]:
        """The `count` cards of her hand that she returns for the tribute."""
