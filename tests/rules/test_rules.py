"""The rules of docs/rules.md, each as a test that reads like it."""

import pytest

from blondes_node import rules
from blondes_node.rules import HouseRules, Move, Play, Title, TrickWon, WentOut

BRUNE, CHATAIN, AUBURN, ROUSSE, BLONDE = range(5)
PASS = None
USUAL = HouseRules()
FIVE_HANDS = [(1, 2, 3, 9), (2, 4, 4, 8), (3, 5, 7, 7), (1, 6, 8, 10), (1, 5, 9, 10)]
SIX_HANDS = [*FIVE_HANDS[:4], (2, 2, 6, 7), FIVE_HANDS[4]]


def at_the_lead(*hands, house=USUAL):
    """The tribute is over, and the Blonde is to lead."""
    return rules.Round(house, 1, tuple(map(tuple, hands)), turn=len(hands) - 1)


def five_players(house=USUAL):
    return at_the_lead(*[range(1, 11)] * 5, house=house)


def after(round, *plays):
    """Each in turn passes, plays one card of a rank, or makes a Play."""
    for play in plays:
        round, _ = rules.move(round, round.turn, Play(play, 1) if isinstance(play, int) else play)
    return round


def turns(round):
    return [move.seat for move in round.moves]


def draw(players, *decks):
    return rules.draw_for_titles(players, iter(decks).__next__)


# Players and titles


def test_the_titles_run_from_the_darkest_hair_to_the_lightest_and_players_sit_in_that_order():
    names = ["BRUNE", "CHATAIN", "AUBURN", "ROUSSE", "VENITIENNE", "BLONDE"]
    assert [title.name for title in rules.view_of(at_the_lead(*SIX_HANDS), 0).titles] == names


def test_three_to_six_play():
    assert list(rules.TITLES) == [3, 4, 5, 6]


def test_three_players_are_the_brune_the_chatain_and_the_blonde():
    assert rules.TITLES[3] == (Title.BRUNE, Title.CHATAIN, Title.BLONDE)


@pytest.mark.parametrize(("players", "added"), [(4, Title.ROUSSE), (5, Title.AUBURN), (6, Title.VENITIENNE)])
def test_four_add_the_rousse_five_the_auburn_and_six_the_venitienne(players, added):
    assert rules.TITLES[players] == tuple(sorted([*rules.TITLES[players - 1], added]))


# Cards


def test_the_deck_is_five_of_each_rank_from_1_to_10():
    assert sorted(rules.DECK) == sorted([1, 2, 3, 4, 5, 6, 7, 8, 9, 10] * 5)


@pytest.mark.parametrize(("players", "size", "face_down"), [(3, 16, 2), (4, 12, 2), (5, 10, 0), (6, 8, 2)])
def test_all_hands_are_the_same_size_and_what_is_left_stays_face_down(players, size, face_down):
    hands, aside = rules.split_deck(rules.DECK, players)
    assert [len(hand) for hand in hands] == [size] * players
    assert len(aside) == face_down


@pytest.mark.parametrize(("rank", "count"), [(0, 1), (11, 1), (5, 0), (5, 6), ("5", 1), (5, 2.0), (5.0, 2), (None, 1)])
def test_a_play_that_no_deck_holds_is_malformed_and_not_merely_illegal(rank, count):
    with pytest.raises(rules.MalformedPlay):
        Play(rank, count)


# The first titles


def test_each_player_draws_a_card_and_the_highest_is_the_brune():
    assert draw("ABC", [4, 9, 2]) == [("B", (9,)), ("A", (4,)), ("C", (2,))]


def test_players_who_tie_draw_again_and_that_settles_only_the_order_among_themselves():
    assert draw("ABCD", [5, 6, 5, 4], [1, 10]) == [("B", (6,)), ("C", (5, 10)), ("A", (5, 1)), ("D", (4,))]


def test_two_ties_are_settled_apart_and_a_tie_may_come_again():
    drawn = draw("ABCD", [7, 7, 3, 3], [2, 2, 2, 9], [1, 4])
    assert drawn == [("B", (7, 2, 4)), ("A", (7, 2, 1)), ("D", (3, 9)), ("C", (3, 2))]


# The tribute


def test_the_blonde_gives_her_two_highest_cards_to_the_brune():
    round = rules.begin_round(FIVE_HANDS, 2, USUAL)
    assert (round.hands[BLONDE], round.hands[BRUNE]) == ((1, 5), (1, 2, 3, 9, 9, 10))


def test_the_brune_gives_back_two_of_her_choice():
    round = rules.give_back(rules.begin_round(FIVE_HANDS, 2, USUAL), BRUNE, [3, 1])
    assert (round.hands[BLONDE], round.hands[BRUNE]) == ((1, 1, 3, 5), (2, 9, 9, 10))


def test_the_rousse_gives_her_highest_card_to_the_chatain_who_gives_back_one_of_her_choice():
    round = rules.give_back(rules.begin_round(FIVE_HANDS, 2, USUAL), CHATAIN, [4])
    assert (round.hands[ROUSSE], round.hands[CHATAIN]) == ((1, 4, 6, 8), (2, 4, 8, 10))


def test_the_tribute_is_paid_in_the_first_round_too():
    assert [exchange.paid for exchange in rules.begin_round(FIVE_HANDS, 1, USUAL).exchanges] == [(9, 10), (10,)]


def test_a_card_just_received_may_go_back():
    round = rules.give_back(rules.begin_round(FIVE_HANDS, 1, USUAL), BRUNE, [9, 10])
    assert round.hands[BLONDE] == FIVE_HANDS[BLONDE]


def test_the_two_exchanges_run_at_the_same_time():
    round = rules.begin_round(FIVE_HANDS, 1, USUAL)
    assert [rules.owed(round, seat) for seat in range(5)] == [2, 1, 0, 0, 0]
    brune_first = rules.give_back(rules.give_back(round, BRUNE, [1, 2]), CHATAIN, [2])
    assert brune_first == rules.give_back(rules.give_back(round, CHATAIN, [2]), BRUNE, [1, 2])


def test_only_the_two_players_in_an_exchange_see_its_cards():
    round = rules.give_back(rules.give_back(rules.begin_round(FIVE_HANDS, 1, USUAL), BRUNE, [1, 2]), CHATAIN, [4])

    def seen_by(seat):
        return [each.paid + each.returned for each in rules.view_of(round, seat).exchanges]

    assert seen_by(BRUNE) == seen_by(BLONDE) == [(9, 10, 1, 2), ()]
    assert seen_by(CHATAIN) == seen_by(ROUSSE) == [(), (10, 4)]
    assert seen_by(AUBURN) == seen_by(rules.SPECTATOR) == [(), ()]


def test_without_a_rousse_there_is_one_exchange():
    assert [exchange[:3] for exchange in rules.begin_round(FIVE_HANDS[:3], 1, USUAL).exchanges] == [(2, 0, 2)]


@pytest.mark.parametrize(("players", "rousse"), [(4, 2), (5, 3), (6, 3)])
def test_it_is_the_rousse_who_pays_the_chatain_wherever_she_sits(players, rousse):
    assert rules.begin_round(SIX_HANDS[:players], 1, USUAL).exchanges[1][:3] == (rousse, CHATAIN, 1)


@pytest.mark.parametrize(
    ("seat", "cards", "refusal"),
    [
        (BRUNE, [1], rules.WrongCount(2)),
        (CHATAIN, [2, 4], rules.WrongCount(1)),
        (BRUNE, [1, 1], rules.CardsNotHeld((1, 1))),
        (BLONDE, [1, 5], rules.NothingToGiveBack(BLONDE)),
    ],
)
def test_only_a_receiver_gives_back_as_many_cards_as_she_got_from_those_she_holds(seat, cards, refusal):
    with pytest.raises(rules.IllegalMove) as raised:
        rules.give_back(rules.begin_round(FIVE_HANDS, 1, USUAL), seat, cards)
    assert raised.value == refusal


def test_a_receiver_gives_back_only_once():
    round = rules.give_back(rules.begin_round(FIVE_HANDS, 1, USUAL), CHATAIN, [4])
    with pytest.raises(rules.NothingToGiveBack):
        rules.give_back(round, CHATAIN, [4])


# The lead


def test_the_blonde_leads_the_first_trick_once_both_exchanges_are_over():
    round = rules.give_back(rules.begin_round(FIVE_HANDS, 1, USUAL), BRUNE, [1, 2])
    with pytest.raises(rules.NotYourTurn):
        rules.move(round, BLONDE, Play(1, 1))
    assert rules.give_back(round, CHATAIN, [2]).turn == BLONDE


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5], ids=["one card", "Paire", "Brelan", "Carré", "Quinté"])
def test_a_lead_is_one_card_or_a_set_of_one_rank_and_a_set_in_hand_may_be_split(count):
    round = after(at_the_lead([1], [1], [4, 4, 4, 4, 4, 9]), Play(4, count))
    assert (round.to_beat, round.hands[2]) == (Play(4, count), (4,) * (5 - count) + (9,))


def test_a_leader_may_not_pass():
    with pytest.raises(rules.LeaderMustPlay):
        after(five_players(), PASS)


def test_nobody_plays_cards_that_she_does_not_hold():
    with pytest.raises(rules.CardsNotHeld):
        after(five_players(), Play(4, 2))


# The answer


@pytest.mark.parametrize("rank", [6, 7])
def test_an_answer_is_of_a_strictly_higher_rank(rank):
    with pytest.raises(rules.RankTooLow) as raised:
        after(five_players(), 7, rank)
    assert raised.value.to_beat == 7


@pytest.mark.parametrize("count", [1, 3])
def test_an_answer_has_as_many_cards_as_the_lead(count):
    round = after(at_the_lead([1], [9, 9, 9], [1, 7, 7]), Play(7, 2))
    assert rules.view_of(round, CHATAIN).legal == (Play(9, 2),)
    with pytest.raises(rules.WrongCount) as raised:
        after(round, Play(9, count))
    assert raised.value.needed == 2


def test_nobody_is_ever_forced_to_play():
    round = after(five_players(), 1)
    assert rules.view_of(round, CHATAIN).legal
    assert after(round, PASS).hands == round.hands


# Whose turn


def test_nobody_moves_out_of_turn():
    with pytest.raises(rules.NotYourTurn) as raised:
        rules.move(five_players(), BRUNE, Play(5, 1))
    assert raised.value.turn == BLONDE


def test_if_all_pass_the_opening_goes_blonde_chatain_auburn_rousse_brune():
    assert turns(after(five_players(), 1, PASS, PASS, PASS, PASS)) == [BLONDE, CHATAIN, AUBURN, ROUSSE, BRUNE]


def test_if_one_of_them_plays_the_blondes_second_turn_comes_before_the_brunes_first():
    round = after(five_players(), 1, PASS, 2, PASS, PASS, PASS)
    assert turns(round) == [BLONDE, CHATAIN, AUBURN, ROUSSE, BLONDE, BRUNE]


def test_the_chatain_goes_first_only_after_the_opening_lead():
    second_lead = after(five_players(), 1, PASS, PASS, PASS, PASS, 2)
    assert (second_lead.holder, second_lead.turn) == (BLONDE, BRUNE)


def test_a_player_who_passed_may_play_again_once_somebody_else_has():
    round = after(five_players(), 1, PASS, 2, PASS, PASS, PASS, 3)
    assert round.moves[1] == Move(CHATAIN, PASS)
    assert round.moves[-1] == Move(CHATAIN, Play(3, 1))


def test_the_opening_trick_of_the_rules_page_goes_as_it_says():
    round = after(at_the_lead([1, 1], [2, 9, 9], [1, 2, 6, 6], [4, 4], [3, 3, 5, 5]), Play(3, 2), PASS, Play(6, 2))
    round = after(round, PASS, PASS, PASS, Play(9, 2), PASS, PASS, PASS, PASS)
    assert turns(round) == [BLONDE, *[CHATAIN, AUBURN, ROUSSE, BLONDE, BRUNE] * 2]
    assert (round.turn, round.to_beat) == (CHATAIN, None)


def test_the_turn_skips_whoever_is_out_of_cards():
    round = after(at_the_lead([3, 9], [2], [4, 9], [1, 5, 9]), 1, 2, 4, 5, 9)
    assert (turns(round), round.turn) == ([3, 1, 2, 3, 0], 2)


# The end of a trick


def test_when_all_the_others_have_passed_whoever_played_highest_clears_the_trick_and_leads_anything():
    round, events = rules.move(after(five_players(), 1, PASS, 9, PASS, PASS, PASS), CHATAIN, PASS)
    assert events[-1] == TrickWon(AUBURN, Play(9, 1))
    assert (round.turn, round.to_beat, round.passed) == (AUBURN, None, ())
    assert after(round, 1).to_beat == Play(1, 1)


def test_if_her_last_cards_win_the_trick_the_next_seat_that_has_cards_leads():
    round = after(at_the_lead([3, 4], [8], [2, 2], [1, 5]), 1, 8, PASS, PASS, PASS)
    assert (round.finish, round.to_beat, round.turn) == ((1,), None, 2)


def test_the_lead_goes_past_every_seat_that_is_out_and_round_the_table():
    round = after(at_the_lead([3, 4], [2, 2], [8], [1]), 1, PASS, 8, PASS, PASS)
    assert (round.finish, round.to_beat, round.turn) == ((3, 2), None, 0)


def test_last_cards_may_still_be_beaten():
    round = after(at_the_lead([3, 4], [2, 6], [5]), 5, 6)
    assert (round.finish, round.holder) == ((2,), 1)


def test_a_pass_is_forced_only_by_what_everybody_can_see():
    assert rules.pass_is_forced(after(five_players(), 10))
    assert rules.pass_is_forced(after(at_the_lead([1], [9], [1, 2, 2]), Play(2, 2)))
    assert not rules.pass_is_forced(after(at_the_lead([1], [1, 1], [1, 9]), 9))
    assert not rules.pass_is_forced(five_players())


# The end of the round


def test_the_round_ends_as_soon_as_only_one_player_has_cards():
    round, events = rules.move(after(at_the_lead([9, 10], [2], [1]), 1), CHATAIN, Play(2, 1))
    assert events == (Move(CHATAIN, Play(2, 1)), WentOut(CHATAIN, 2))
    assert (round.over, round.turn, round.finish) == (True, None, (2, 1, 0))


def test_the_first_out_is_the_next_brune_and_the_last_is_the_next_blonde():
    assert rules.next_seating(["Ada", "Bea", "Cléo", "Dora"], [2, 0, 3, 1]) == ("Cléo", "Ada", "Dora", "Bea")


# The match


def test_a_round_gives_one_point_less_than_there_are_players_to_the_first_out_and_so_down_to_0():
    assert rules.points([2, 0, 4, 1, 3]) == (3, 1, 4, 0, 2)
    assert rules.points([1, 2, 0]) == (0, 2, 1)


def test_a_match_is_five_rounds_unless_the_host_chooses_otherwise():
    assert [rules.match_is_over({"Ada": 99}, played, rules.DEFAULT_ROUNDS, USUAL) for played in (4, 5)] == [False, True]
    assert rules.match_is_over({"Ada": 0}, 2, 2, USUAL)


def test_most_points_wins_and_fewest_is_the_blonde_whoever_lost_the_last_round():
    assert rules.podium({"Ada": 3, "Bea": 7, "Cléo": 5}, last_round=["Ada", "Cléo", "Bea"]) == ("Bea", "Cléo", "Ada")


def test_the_place_in_the_last_round_breaks_a_tie():
    assert rules.podium({"Ada": 6, "Bea": 6, "Cléo": 3}, last_round=["Cléo", "Bea", "Ada"]) == ("Bea", "Ada", "Cléo")


# House rules


def test_house_rules_are_all_off_by_default():
    assert HouseRules().names() == []


def test_pass_locks_out_keeps_whoever_passed_out_of_that_trick_and_no_other():
    round = after(five_players(HouseRules(pass_locks_out=True)), 1, PASS, 2, 3, 4, 5)
    assert round.turn == AUBURN
    round = after(round, PASS, PASS, PASS)
    assert (round.to_beat, round.turn) == (None, BRUNE)
    assert after(round, 1).turn == CHATAIN


def test_pass_locks_out_gives_the_trick_at_once_to_the_last_player_left_in_it():
    round = after(five_players(HouseRules(pass_locks_out=True)), 1, PASS, PASS, PASS, 2, PASS)
    assert (round.to_beat, round.turn) == (None, BRUNE)


def test_brune_answers_first_gives_the_brune_the_turn_after_the_opening_lead():
    assert after(five_players(HouseRules(brune_answers_first=True)), 1).turn == BRUNE


def test_no_first_tribute_spares_the_first_round_alone():
    house = HouseRules(no_first_tribute=True)
    first = rules.begin_round(FIVE_HANDS, 1, house)
    assert (first.hands, first.turn) == (tuple(FIVE_HANDS), BLONDE)
    assert len(rules.begin_round(FIVE_HANDS, 2, house).exchanges) == 2


def test_second_last_pays_makes_the_venitienne_pay_at_six_and_changes_nothing_at_five():
    house = HouseRules(second_last_pays=True)
    assert rules.begin_round(SIX_HANDS, 1, house).exchanges[1][:3] == (4, CHATAIN, 1)
    assert rules.begin_round(FIVE_HANDS, 1, house).exchanges[1][:3] == (ROUSSE, CHATAIN, 1)


def test_target_score_ends_the_match_when_somebody_reaches_it_whatever_the_number_of_rounds():
    house = HouseRules(target_score=10)
    assert rules.match_is_over({"Ada": 10, "Bea": 2}, played=3, rounds=5, rules=house)
    assert not rules.match_is_over({"Ada": 9, "Bea": 9}, played=7, rounds=5, rules=house)


def test_house_rules_are_read_as_people_type_them():
    house = HouseRules.parse([" Pass_Locks_Out", "target-score = 12"])
    assert house == HouseRules(pass_locks_out=True, target_score=12) == HouseRules.parse(house.names())


@pytest.mark.parametrize(
    "text", ["", "jokers", "target-score", "target-score=0", "target-score=x", "pass-locks-out=no"]
)
def test_anything_else_is_not_a_house_rule(text):
    with pytest.raises(rules.BadHouseRule):
        HouseRules.parse([text])
