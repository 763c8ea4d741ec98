"""The players that answer at once."""

from random import Random

from blondes_node.rules import TOP_RANK, Play, View

# From this rank up, a set is worth more as several winners than as one.
_HIGH_RANK = 8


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
        return self._rng.choice(view.legal if view.to_beat is None else (*view.legal, None))


class Casual(Lowest):
    """Plays like somebody on her second evening: she keeps her low sets whole, and counts no cards."""

    def play(self, view: View) -> Play | None:
        hand = view.hand
        if view.to_beat is None:
            if len(set(hand)) == 2 and hand[-1] == TOP_RANK:
                return view.legal[-1]  # Nothing beats it, so she leads again and is out.
            return super().play(view)
        whole = (play for play in view.legal if hand.count(play.rank) == play.count)
        high = (play for play in view.legal if play.rank >= _HIGH_RANK)
        return next(whole, None) or next(high, None)

    def give_back(self, view: View, count: int) -> list[int]:
        hand = view.hand
        return sorted(hand, key=lambda rank: (rank >= _HIGH_RANK, rank + 3 * hand.count(rank), rank))[:count]
