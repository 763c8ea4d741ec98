import random

import pytest

from blondes_node import rules
from blondes_node.deal import promise_of
from blondes_node.match.audit import AuditFault, Fault, audit_round, steps
from tests.support.rounds import NAMES, USUAL, sealed_result


def honest(players=4, seed=0, house=USUAL):
    return sealed_result(random.Random(seed), NAMES[:players], house=house)


def fault_in(result, house=USUAL):
    with pytest.raises(AuditFault) as raised:
        audit_round(result, house)
    return raised.value


def numbers_in(message):
    """A setter, and the present value, for every number anywhere in the message."""
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.type == field.TYPE_UINT32 and hasattr(value, "extend"):
            yield from ((lambda new, i=i, value=value: value.__setitem__(i, new), v) for i, v in enumerate(value))
        elif field.type == field.TYPE_UINT32:
            yield (lambda new, name=field.name: setattr(message, name, new)), value
        elif field.type == field.TYPE_MESSAGE:
            for inner in value if hasattr(value, "extend") else [value] if message.HasField(field.name) else []:
                yield from numbers_in(inner)


@pytest.mark.parametrize("players", rules.TITLES)
@pytest.mark.parametrize("house", [USUAL, rules.HouseRules(True, True, True), rules.HouseRules(second_last_pays=True)])
def test_an_honest_round_passes_and_can_be_stepped_through(players, house):
    result = honest(players, house=house)
    audit_round(result, house)
    walk = list(steps(result, house))
    assert [list(hand) for hand in walk[0].round.hands] == [hand.cards for hand in result.dealt]
    assert [step.events[0].seat for step in walk if step.events] == [move.seat for move in result.moves]
    assert list(walk[-1].round.finish) == result.finish


@pytest.mark.parametrize("secret", ["00" * 16, "00", "not hex", "é"])
def test_another_secret_breaks_the_promise(secret):
    result = honest()
    result.secret = secret
    assert fault_in(result).kind is Fault.SECRET


def test_a_promise_from_another_match_is_worth_nothing():
    result = honest()
    result.match_id = "another"
    assert fault_in(result).kind is Fault.SECRET


def test_a_new_secret_with_its_own_promise_does_not_give_the_hands():
    result = honest()
    result.secret, result.promise = "00" * 16, promise_of(result.match_id, 1, bytes(16)).hex()
    assert fault_in(result).kind is Fault.HAND


def test_a_card_swapped_with_one_left_face_down_is_found_in_its_hand():
    result = honest()
    dealt = tuple(result.dealt[2].cards)
    result.dealt[2].cards[0], result.aside[1] = result.aside[1], dealt[0]
    fault = fault_in(result)
    assert (fault.kind, fault.seat, fault.expected) == (Fault.HAND, 2, dealt)


def test_a_blonde_who_kept_her_highest_cards_is_named():
    result = honest()
    result.exchanges[0].paid[:] = result.dealt[3].cards[:2]
    fault = fault_in(result)
    assert (fault.kind, fault.seat, fault.expected) == (Fault.TRIBUTE, 3, tuple(result.dealt[3].cards[-2:]))


def test_an_illegal_move_is_named_with_the_rules_own_reason():
    result = honest()
    result.moves[0].ClearField("play")
    fault = fault_in(result)
    assert (fault.kind, fault.move, fault.seat, type(fault.refusal)) == (Fault.MOVE, 1, 3, rules.LeaderMustPlay)


def test_moves_that_stop_early_or_run_on_are_faults():
    short, long = honest(), honest()
    del short.moves[-1]
    long.moves.add(seat=long.finish[-1])
    assert (fault_in(short).kind, fault_in(long).kind) == (Fault.CUT_SHORT, Fault.MOVE)


def test_a_round_is_judged_by_the_house_rules_of_its_table():
    assert fault_in(honest(), rules.HouseRules(brune_answers_first=True)).kind is Fault.MOVE
    assert fault_in(honest(), rules.HouseRules(no_first_tribute=True)).kind is Fault.TRIBUTE


@pytest.mark.parametrize("field", ["player_ids", "dealt", "aside", "exchanges", "moves", "finish", "points", "secret"])
def test_no_part_of_a_result_may_be_left_out(field):
    result = honest()
    result.ClearField(field)
    assert fault_in(result).round == 1


def test_every_number_in_a_result_is_checked():
    result = honest()
    numbers = list(numbers_in(result))
    assert len(numbers) > 150
    for change, old in numbers:
        for wrong in (old + 11, 2**32 - 1):
            change(wrong)
            fault_in(result)
        change(old)
    audit_round(result, USUAL)
