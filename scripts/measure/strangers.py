"""Simple bots that `master` never met in training, for the arena's `--field scripts/measure/strangers.py:Miser`."""

from blondes_client import Bot, Play, View


def _lowest_set(view: View) -> Play:
    return Play(view.hand[0], view.hand.count(view.hand[0]))


class Timid(Bot):
    """Never answers."""

    def play(self, view: View) -> Play | None:
        return view.legal[0] if view.to_beat is None else None


class Middling(Bot):
    """Takes the middle one of its legal plays."""

    def play(self, view: View) -> Play | None:
        return view.legal[len(view.legal) // 2] if view.legal else None


class Miser(Bot):
    """Answers only when that costs two ranks or less."""

    def play(self, view: View) -> Play | None:
        if view.to_beat is None:
            return _lowest_set(view)
        return view.legal[0] if view.legal and view.legal[0].rank <= view.to_beat.rank + 2 else None


class Blocker(Bot):
    """Plays low, until a rival is down to three cards. Then it answers as high as it can."""

    def play(self, view: View) -> Play | None:
        if view.to_beat is None:
            return _lowest_set(view)
        danger = any(0 < left <= 3 for seat, left in enumerate(view.cards_left) if seat != view.seat)
        return view.legal[-1 if danger else 0] if view.legal else None


class Moody(Bot):
    """Passes one time in three for no reason, and gives back any cards."""

    def play(self, view: View) -> Play | None:
        if view.to_beat is None:
            return _lowest_set(view)
        return view.legal[0] if view.legal and self.rng.random() > 1 / 3 else None

    def give_back(self, view: View, count: int) -> list[int]:
        return self.rng.sample(view.hand, count)
