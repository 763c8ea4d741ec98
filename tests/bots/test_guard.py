import sys

import pytest

from blondes_client import Bot, Play
from blondes_client.bots.guard import Guard
from blondes_client.bots.mistakes import word_mistake
from blondes_client.locale import speaking
from tests.strategies.positions import view_with

ANSWERING = view_with([2, 5, 5, 9, 9], Play(4, 2))
LEADING = view_with([2, 2, 5])


class Told(Bot):
    def __init__(self, answer):
        self.answer = answer

    def play(self, view):
        return self.answer()

    def give_back(self, view, count):
        return self.answer()

    def on_chat(self, name, text):
        self.answer()


def guarded(answer):
    mistakes = []
    return Guard(Told(answer), mistakes.append), mistakes


async def later():
    return None


def forever():
    return forever()


@pytest.mark.parametrize(
    "answer",
    [
        lambda: Play(2, 1),
        lambda: Play(10, 2),
        lambda: Play(11, 2),
        lambda: (5, 2),
        lambda: "pass",
        later,
        sys.exit,
        forever,
    ],
)
def test_a_bad_move_is_replaced_and_the_message_names_the_file_the_position_and_the_legal_moves(answer):
    guard, mistakes = guarded(answer)
    assert guard.play(ANSWERING) == Play(5, 2)
    [message] = map(word_mistake, mistakes)
    assert message.startswith(f"{__file__}:")
    assert "seat 0, hand (2, 5, 5, 9, 9), to beat Play(4, 2)" in message
    assert "Legal moves: Play(5, 2), Play(9, 2), None (pass)" in message
    assert "bot_guard" not in message and len(message.splitlines()) < 50


def test_a_leader_that_passes_is_told_so_in_her_language():
    guard, mistakes = guarded(lambda: None)
    assert guard.play(LEADING) == Play(2, 2)
    with speaking("fr"):
        assert "Coups permis : Play(2, 1), Play(2, 2), Play(5, 1)\n" in word_mistake(mistakes[0]).replace("\xa0", " ")


@pytest.mark.parametrize("answer", [None, Play(9, 2)])
def test_a_legal_move_goes_through(answer):
    guard, mistakes = guarded(lambda: answer)
    play = guard.play(ANSWERING)
    assert play == answer and not mistakes


@pytest.mark.parametrize("answer", [[9], [9, 9, 5], [2, 2], [2, "5"], [2.0, 5.0], None, 5, iter(int, 1)])
def test_a_bad_gift_is_replaced_by_the_lowest_cards(answer):
    guard, mistakes = guarded(lambda: answer)
    assert guard.give_back(ANSWERING, 2) == [2, 5]
    assert "a list of 2 cards of the hand" in word_mistake(mistakes[0])


def test_a_gift_may_be_any_sequence():
    guard, mistakes = guarded(lambda: (9, 2))
    assert guard.give_back(ANSWERING, 2) == [9, 2] and not mistakes


def test_a_hook_that_raises_is_reported_and_stops_nothing():
    guard, mistakes = guarded(lambda: {}["word"])
    guard.tell("on_chat", "Ada", "hello")
    assert "Told.on_chat raised KeyError: 'word'" in word_mistake(mistakes[0])
