"""The players that answer at once."""

from random import Random

from blondes_node.rules import TOP_RANK, Play, View

# How `casual` sees a hand: low cards are hard to get rid of, and high ones win the lead with which to do it.
_LOW_RANK, _HIGH_RANK = 6, 8
# A rival with this few cards is about to go out: it is no time to keep anything back.
_DANGER_CARDS = 2


class Lowest:
    """The yardstick: it leads every card of its lowest rank, and answers as cheaply as it can whenever it can."""

    def play(self, view: View) -> Play | None:
        if view.to_beat is None:
            return view.legal[view.hand.count(view.hand[0]) - 1]
        return view.legal[0] if view.legal else None

    def give_back(self, view: View, count: int) -> list[int]:
        return list(view.hand[:count])


class Uniform(Lowest):
    """`random`: every legal play, and the pass when it is allowed, is as likely as any other."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def play(self, view: View) -> Play | None:
        return self._rng.choice(view.choices)


class Casual(Lowest):
    """Like somebody on her second evening: she keeps low sets whole and saves high cards, but counts none."""

    def play(self, view: View) -> Play | None:
        hand = view.hand
        if view.to_beat is None:
            if len(set(hand)) == 2 and hand[-1] == TOP_RANK:
                return view.legal[-1]  # Nothing beats it, so she leads again and is out.
            return super().play(view)
        play = next(
            (play for play in view.legal if play.rank >= _LOW_RANK or hand.count(play.rank) == play.count), None
        )
        if play and play.rank >= _HIGH_RANK and all(left > _DANGER_CARDS for left in view.cards_left if left):
            high_cards_left = sum(rank >= _HIGH_RANK for rank in hand) - play.count
            if high_cards_left < len({rank for rank in hand if rank <= _LOW_RANK}):
                return None
        return play

    def give_back(self, view: View, count: int) -> list[int]:
        hand = view.hand
        return sorted(hand, key=lambda rank: (rank >= _HIGH_RANK, rank + 3 * hand.count(rank), rank))[:count]
