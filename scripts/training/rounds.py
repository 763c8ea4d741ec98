"""Many rounds at once, each played on until a learning seat has a real choice to make."""

from typing import NamedTuple

import numpy as np

from blondes_node.rules import COPIES, DECK, MAX_PLAYERS
from blondes_node.strategies.master import memory as m
from blondes_node.strategies.master.features import (
    CHOICES,
    FACTS,
    GIVE,
    MAX_TRUE_FACTS,
    PASS,
    cards_of,
    choice_of,
    describe,
)
from training import sparring
from training.compiled import Array, compiled, tight

FIELDS = ("lowest", "one style", "mixed", "itself")
_SHARES = (0.35, 0.73, 0.90)  # Cumulative, of rounds. A round against itself teaches every seat, so few are needed.

# The critic, which only judges moves in training, also sees each rival's cards and habits.
_SECRETS = m.ROW * (COPIES + 1) + 16
CRITIC_FACTS = FACTS + (MAX_PLAYERS - 1) * _SECRETS
_MAX_CRITIC_FACTS = MAX_TRUE_FACTS + (MAX_PLAYERS - 1) * (m.ROW + 4)


class Rounds(NamedTuple):
    memory: Array
    hands: Array
    styles: Array
    owed: Array
    field: Array

    @classmethod
    def empty(cls, count: int) -> "Rounds":
        shapes = (m.SIZE,), (MAX_PLAYERS, m.ROW), (MAX_PLAYERS, sparring.HABITS), (2,), ()
        return cls(*(np.zeros((count, *shape), np.int64) for shape in shapes))


class Decisions(NamedTuple):
    """A row for each decision, in the order in which they came up."""

    round: Array
    seat: Array
    facts: Array
    own_facts: Array
    all_facts: Array
    legal: Array
    legal_count: Array
    choice: Array

    @classmethod
    def empty(cls, count: int) -> "Decisions":
        shapes = (), (), (_MAX_CRITIC_FACTS,), (), (), (CHOICES,), (), ()
        return cls(*(np.zeros((count, *shape), np.int16) for shape in shapes))


@compiled
def seed(number: int) -> None:
    np.random.seed(number)


@compiled
def deal(rounds: Rounds) -> None:
    deck = np.array(DECK)
    for index in range(len(rounds.field)):
        memory, hands = rounds.memory[index], rounds.hands[index]
        players = 5 if np.random.random() < 0.5 else np.random.randint(3, 7)
        size, tribute = len(deck) // players, np.random.random() > 0.05
        m.begin(memory, players, size, np.random.random() < 0.12, np.random.random() < 0.1, tribute)
        hands[:] = 0
        for card in range(size * players):
            other = np.random.randint(card, len(deck))
            deck[card], deck[other] = deck[other], deck[card]
            hands[card // size, deck[card]] += 1
        rounds.owed[index, 0] = _pay(memory, hands, players - 1, 0, 2) if tribute else 0
        rousse = 2 if players == 4 else 4 if players == 6 and np.random.random() < 0.2 else 3
        rounds.owed[index, 1] = _pay(memory, hands, rousse, 1, 1) if tribute and players > 3 else 0
        rounds.field[index] = _seat_field(rounds.styles[index], players)


@compiled
def _pay(memory: Array, hands: Array, payer: int, receiver: int, cards: int) -> int:
    for _ in range(cards):
        rank = m.ROW - 1
        while not hands[payer, rank]:
            rank -= 1
        hands[payer, rank] -= 1
        hands[receiver, rank] += 1
        m.note_paid(memory, payer, receiver, rank)
    return cards


@compiled
def _seat_field(styles: Array, players: int) -> int:
    luck, field = np.random.random(), 0
    for share in _SHARES:
        field += int(luck > share)
    styles[:] = 0
    if field == 1:
        sparring.draw_style(styles[0])
    for seat in range(players):
        for habit in range(sparring.HABITS if field == 1 else 0):
            styles[seat, habit] = styles[0, habit]
        if field == 2 and np.random.random() < 0.8:
            sparring.draw_style(styles[seat])
        styles[seat, sparring.LEARNS] = field == 3 or (field == 2 and np.random.random() < 0.25)
    styles[np.random.randint(players), sparring.LEARNS] = 1
    return field


@tight
def advance(rounds: Rounds, decisions: Decisions, start: int, end: int) -> int:
    """Makes the choices in rows start to end, writes each round's next decision after them, and returns the new end."""
    row = end
    for waiting in range(start, end if end else len(rounds.field)):
        index = decisions.round[waiting] if end else waiting
        memory, hands, owed, legal = rounds.memory[index], rounds.hands[index], rounds.owed[index], decisions.legal[row]
        if end:
            _make(memory, hands, owed, decisions.seat[waiting], decisions.choice[waiting])
        while memory[m.TURN] != m.NOBODY:
            seat = 0 if owed[0] else 1 if owed[1] else memory[m.TURN]
            owes = owed[seat] if seat < 2 else 0
            hand, style = hands[seat], rounds.styles[index, seat]
            count = _list_legal(memory, hand, owes, legal)
            if count == 1:
                _make(memory, hands, owed, seat, legal[0])
            elif not style[sparring.LEARNS]:
                _make(memory, hands, owed, seat, sparring.choose(style, memory, hand, owes, legal, count))
            else:
                facts = decisions.facts[row]
                decisions.round[row], decisions.seat[row], decisions.legal_count[row] = index, seat, count
                decisions.own_facts[row] = found = describe(memory, hand, seat, owes, facts)
                decisions.all_facts[row] = _tell_secrets(memory, hands, rounds.styles[index], seat, facts, found)
                row += 1
                break
    return row


@tight
def _list_legal(memory: Array, hand: Array, owed: int, legal: Array) -> int:
    count = 0
    for rank in range(memory[m.RANK] + 1, m.ROW):
        for cards in range(1, hand[rank] + 1):
            if cards == 1 if owed else memory[m.COUNT] in (0, cards):
                legal[count] = GIVE + rank if owed else choice_of(rank, cards)
                count += 1
    legal[count] = PASS
    return count + int(memory[m.COUNT] > 0)


@tight
def _make(memory: Array, hands: Array, owed: Array, seat: int, choice: int) -> None:
    if choice > GIVE:
        rank, payer = choice - GIVE, memory[m.PARTNER + seat]
        hands[seat, rank] -= 1
        hands[payer, rank] += 1
        owed[seat] -= 1
        m.note_returned(memory, payer, seat, rank)
    else:
        rank, count = cards_of(choice)
        hands[seat, rank] -= count
        m.note_move(memory, rank, count)


@tight
def _tell_secrets(memory: Array, hands: Array, styles: Array, seat: int, facts: Array, found: int) -> int:
    start = FACTS
    for step in range(1, memory[m.PLAYERS]):
        other = (seat + step) % memory[m.PLAYERS]
        if not memory[m.LEFT + other]:
            continue
        for rank in range(1, m.ROW):
            if hands[other, rank]:
                facts[found] = start + rank * (COPIES + 1) + hands[other, rank]
                found += 1
        style = styles[other]
        weak = style[sparring.WHIMS_PERCENT] > 20 or style[sparring.AIMS_HIGH] or style[sparring.LEADS] in (2, 4)
        kind = 2 * int(weak) + 4 * int(style[sparring.SPLITS_FROM] > 0) + 8 * int(style[sparring.HOARDS] > 0)
        facts[found] = start + _SECRETS - 16 + (1 if style[sparring.LEARNS] else kind)
        found += 1
        start += _SECRETS
    return found
