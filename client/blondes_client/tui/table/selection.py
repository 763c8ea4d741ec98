"""Which cards of her hand she has picked, for a turn or for the tribute. Positions count from the left of the hand."""

from blondes_client.tui import keys
from blondes_node.rules import Cards, Play


class TurnSelection:
    """Starts on the cheapest legal play. A rank's key may pick an illegal one, so that she is told why."""

    def __init__(self, hand: Cards, legal: tuple[Play, ...], to_beat: Play | None) -> None:
        self.hand, self.legal, self.to_beat = hand, legal, to_beat
        self.play: Play | None = None
        self._typed = False
        self.reset()

    def reset(self) -> None:
        self.play, self._typed = self.legal[0] if self.legal else None, False

    @property
    def picked(self) -> list[int]:
        if self.play is None or self.play.rank not in self.hand:
            return []
        first = self.hand.index(self.play.rank)
        return list(range(first, first + min(self.play.count, self.hand.count(self.play.rank))))

    def press(self, key: str) -> bool:
        if key in keys.RANKS:
            self._type(keys.RANKS[key])
        elif key in (keys.LEFT, keys.RIGHT, keys.HOME, keys.END):
            self._step(key)
        elif key in (keys.UP, keys.DOWN):
            if self.play and (
                other := self._with_count(self.play.rank, self.play.count + (1 if key == keys.UP else -1))
            ):
                self.play = other
        else:
            return False
        return True

    def click(self, position: int) -> bool:
        """Whether she clicked on cards that were picked already, which plays them."""
        if position in self.picked and (self.to_beat or position == self.picked[-1]):
            return True
        rank = self.hand[position]
        self.play = Play(rank, self.to_beat.count if self.to_beat else position - self.hand.index(rank) + 1)
        return False

    def _type(self, rank: int) -> None:
        again = self._typed and self.play is not None and self.play.rank == rank
        more = self._with_count(rank, self.play.count + 1) if again and self.play else None
        self.play, self._typed = more or Play(rank, self.to_beat.count if self.to_beat else 1), True

    def _step(self, key: str) -> None:
        if not self.legal or self.play is None:
            self.reset()
            return
        lower = [play for play in self.legal if play < self.play]
        higher = [play for play in self.legal if play > self.play]
        ends = {keys.HOME: self.legal[0], keys.END: self.legal[-1]}
        self.play = ends.get(key) or ((lower or self.legal)[-1] if key == keys.LEFT else (higher or self.legal)[0])
        self._typed = False

    def _with_count(self, rank: int, count: int) -> Play | None:
        return next((play for play in self.legal if (play.rank, play.count) == (rank, count)), None)


class GiftSelection:
    """Starts on the lowest cards. Picking one too many drops the oldest pick."""

    def __init__(self, hand: Cards, count: int) -> None:
        self.hand, self.count = hand, count
        self.picked = list(reversed(range(count)))
        self.cursor = 0
        self._typed = 0

    @property
    def cards(self) -> list[int]:
        return sorted(self.hand[position] for position in self.picked)

    def press(self, key: str) -> bool:
        if key in keys.RANKS:
            return self.add(keys.RANKS[key])
        if key in (keys.LEFT, keys.RIGHT):
            self.cursor = (self.cursor + (1 if key == keys.RIGHT else -1)) % len(self.hand)
            if self.count == 1:
                self.picked = [self.cursor]
        elif key == keys.SPACE or key == (keys.DOWN if self.cursor in self.picked else keys.UP):
            self.click(self.cursor)
        else:
            return key in (keys.UP, keys.DOWN)
        return True

    def add(self, rank: int) -> bool:
        """Whether she holds such a card. The last ranks typed are the ones given, whatever was picked before."""
        typed = self.picked[len(self.picked) - min(self._typed, self.count - 1) :]
        held = [position for position, card in enumerate(self.hand) if card == rank]
        if held:
            self._pick(next((position for position in held if position not in typed), held[0]))
            self._typed += 1
        return bool(held)

    def click(self, position: int) -> bool:
        self._typed = 0
        if position in self.picked:
            self.picked.remove(position)
            self.cursor = position
        else:
            self._pick(position)
        return False

    def _pick(self, position: int) -> None:
        self.picked = [*(other for other in self.picked if other != position), position][-self.count :]
        self.cursor = position
