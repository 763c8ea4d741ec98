"""One list of house rules feeds the flags, the wire and the words, and one function says what beats what."""

from dataclasses import fields
from random import Random

import pytest

from blondes.v1 import game_pb2
from blondes_client.locale.house_rules import WORDINGS
from blondes_node import rules
from blondes_node.match.audit import AuditFault, audit_play
from blondes_node.rules import HouseRules, Play, cards, trick
from blondes_node.rules.house import SPELLINGS, SWITCHES
from blondes_node.wire.convert import house_rules_from, house_rules_message, result_message
from tests.support.rounds import play_out


def test_every_house_rule_has_its_words_and_its_field_on_the_wire():
    assert set(WORDINGS) == set(SPELLINGS)
    assert set(game_pb2.HouseRules.DESCRIPTOR.fields_by_name) == {field.name for field in fields(HouseRules)}


@pytest.mark.parametrize("name", [*SWITCHES, "target-score=12"])
def test_a_house_rule_crosses_the_wire_unchanged(name):
    sent = house_rules_message(HouseRules.parse([name])).SerializeToString()
    assert house_rules_from(game_pb2.HouseRules.FromString(sent)).names() == [name]


def test_legal_plays_moves_forced_passes_and_the_audit_all_ask_what_beats_what(monkeypatch):
    hands, aside = rules.split_deck(Random(1).sample(rules.DECK, len(rules.DECK)), 5)
    with monkeypatch.context() as patch:
        for module in (cards, trick):
            patch.setattr(module, "ranks_that_beat", lambda to_beat, house, moves: frozenset(range(1, to_beat.rank)))
        position = rules.Round(HouseRules(), 1, ((2, 9), (4,), (5,)), turn=0, to_beat=Play(10, 1), holder=2)
        assert rules.view_of(position, 0).legal == (Play(2, 1), Play(9, 1))
        assert not rules.pass_is_forced(position) and rules.pass_is_forced(position._replace(to_beat=Play(1, 1)))
        result = result_message(play_out(rules.begin_round(hands, 1, HouseRules()), Random(1)), "abcde", hands, aside)
        audit_play(result, HouseRules())

    with pytest.raises(AuditFault):
        audit_play(result, HouseRules())
