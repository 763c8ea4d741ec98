"""The rules of Les blondes: pure values and functions, with no I/O, no clock and no randomness of their own."""

from blondes_node.rules.cards import (
    COPIES,
    DECK,
    RANKS,
    TOP_RANK,
    Cards,
    Play,
    hand_size,
    legal_plays,
    ranks_that_beat,
    split_deck,
)
from blondes_node.rules.house import HouseRules
from blondes_node.rules.refusals import (
    BadHouseRule,
    CardsNotHeld,
    IllegalMove,
    LeaderMustPlay,
    MalformedPlay,
    NothingToGiveBack,
    NotYourTurn,
    RankTooLow,
    WrongCount,
)
from blondes_node.rules.round import Event, Exchange, Move, Round, TrickWon, WentOut
from blondes_node.rules.scoring import DEFAULT_ROUNDS, match_is_over, next_seating, podium, points
from blondes_node.rules.titles import MAX_PLAYERS, MIN_PLAYERS, TITLES, Title, draw_for_titles
from blondes_node.rules.tribute import begin_round, give_back, owed, tributes_due
from blondes_node.rules.trick import check_play, move, pass_is_forced
from blondes_node.rules.view import SPECTATOR, View, view_of

__all__ = [
    "COPIES",
    "DECK",
    "DEFAULT_ROUNDS",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "RANKS",
    "SPECTATOR",
    "TITLES",
    "TOP_RANK",
    "BadHouseRule",
    "Cards",
    "CardsNotHeld",
    "Event",
    "Exchange",
    "HouseRules",
    "IllegalMove",
    "LeaderMustPlay",
    "MalformedPlay",
    "Move",
    "NotYourTurn",
    "NothingToGiveBack",
    "Play",
    "RankTooLow",
    "Round",
    "Title",
    "TrickWon",
    "View",
    "WentOut",
    "WrongCount",
    "begin_round",
    "check_play",
    "draw_for_titles",
    "give_back",
    "hand_size",
    "legal_plays",
    "match_is_over",
    "move",
    "next_seating",
    "owed",
    "pass_is_forced",
    "podium",
    "points",
    "ranks_that_beat",
    "split_deck",
    "tributes_due",
    "view_of",
]
