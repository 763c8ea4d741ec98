"""Who sits where, with which cards. All of it follows from the seed and the deal's number."""

from dataclasses import dataclass, field
from random import Random

from blondes_node.rules import DECK, Cards, HouseRules, split_deck


@dataclass(frozen=True)
class Schedule:
    entrants: tuple[str, ...]
    """Strategies. In a duel: the challenger, then the field."""
    duel: bool
    deals: int
    seats: int = 5
    seed: int = 0
    house: HouseRules = field(default_factory=HouseRules)
    move_limit: float = 0.0
    """Seconds; 0 means none."""
    keep: int = 0
    """How many of the first entrant's worst rounds to keep."""

    def cards(self, deal: int) -> tuple[tuple[Cards, ...], Cards]:
        """The hands, by seat, and the cards that stay face down."""
        return split_deck(self._rng("cards", deal).sample(DECK, len(DECK)), self.seats)

    def lineup(self, deal: int) -> list[int]:
        """The entrants at this deal's table. They move round it, so that each plays every hand."""
        if self.duel:
            return [0] + [1] * (self.seats - 1)
        # In as many deals as there are entrants, each one gets the same number of seats.
        count = len(self.entrants)
        order = self._rng("order", deal // count).sample(range(count), count)
        lineup = [order[(deal + place) % count] for place in range(self.seats)]
        self._rng("lineup", deal).shuffle(lineup)
        return lineup

    def luck(self, deal: int) -> Random:
        """For the players. It tells nothing of the cards."""
        return self._rng("luck", deal)

    def _rng(self, purpose: str, number: int) -> Random:
        return Random(f"{purpose} {self.seed} {number}")
