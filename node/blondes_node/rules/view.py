"""What one viewer may know of a round."""

from typing import NamedTuple

from blondes_node.rules.cards import Cards, Play, legal_plays
from blondes_node.rules.house import HouseRules
from blondes_node.rules.round import Exchange, Move, Round
from blondes_node.rules.titles import TITLES, Title

SPECTATOR = -1
"""The seat of a viewer who has none."""


class View(NamedTuple):
    """All that the player in `seat` may know. Whatever is "by seat" starts with the Brune."""

    seat: int
    hand: Cards
    legal: tuple[Play, ...]
    """Her legal plays by rank, then count; a pass is not among them. Empty when it is not her turn."""
    to_beat: Play | None
    """The highest play of this trick. None for a leader, who may not pass."""
    holder: int | None
    """The seat that played `to_beat`."""
    turn: int | None
    """The seat to play. None during the tribute, and once the round is over."""
    cards_left: tuple[int, ...]
    """By seat."""
    passed: tuple[int, ...]
    """The seats that are skipped for having passed."""
    finish: tuple[int, ...]
    """The seats that are out, first out first."""
    moves: tuple[Move, ...]
    """Every play and pass of this round."""
    exchanges: tuple[Exchange, ...]
    """The tribute. Only her own exchange shows its cards."""
    round: int
    """From 1."""
    rules: HouseRules
    scores: tuple[int, ...]
    """The match's points before this round, by seat."""
    names: tuple[str, ...]
    """By seat."""

    @property
    def choices(self) -> tuple[Play | None, ...]:
        """On her turn, all that she may answer: `legal`, then None if she may pass."""
        return self.legal if self.to_beat is None else (*self.legal, None)

    @property
    def players(self) -> int:
        return len(self.cards_left)

    @property
    def titles(self) -> tuple[Title, ...]:
        """By seat."""
        return TITLES[self.players]

    @property
    def played(self) -> Cards:
        """Every card played this round, lowest first."""
        return tuple(sorted(card for move in self.moves if move.play for card in move.play.cards))


def view_of(round: Round, seat: int, scores: tuple[int, ...] = (), names: tuple[str, ...] = ()) -> View:
    """The one place that decides what a viewer may see: bots, screens and the wire are all built from its result."""
    rules, number, hands, exchanges, turn, to_beat, holder, passed, finish, moves = round
    hand = () if seat == SPECTATOR else hands[seat]
    return View(
        seat,
        hand,
        legal_plays(hand, to_beat, rules, moves) if seat == turn else (),
        to_beat,
        holder,
        turn,
        tuple(map(len, hands)),
        passed,
        finish,
        moves,
        tuple([e if seat == e.payer or seat == e.receiver else Exchange(*e[:4]) for e in exchanges]),
        number,
        rules,
        scores or (0,) * len(hands),
        names or ("",) * len(hands),
    )
