import json
import random
from dataclasses import replace

import pytest

from blondes.v1 import game_pb2 as pb
from blondes_node import rules
from blondes_node.match.audit import AuditFault, Fault
from blondes_node.match.record import record_of, verify
from blondes_node.match.record_file import MAX_RECORD_BYTES, BadRecord, Flaw, load_record, read_record, write_record
from tests.support.rounds import USUAL, match_record, sealed_result

RECORD = match_record()
TEXT = write_record(RECORD).decode()


def document():
    return json.loads(TEXT)


def read(document):
    return read_record(json.dumps(document).encode())


def fault_in(document, **options):
    with pytest.raises(AuditFault) as raised:
        verify(read(document), **options)
    return raised.value


def refusal_of(data):
    with pytest.raises(BadRecord) as raised:
        read_record(data)
    return raised.value


def bare():
    """Only the keys that every record has."""
    keys = ("seats", "dealt", "aside", "exchanges", "moves", "finish")
    rounds = [{key: round[key] for key in keys} for round in document()["rounds"]]
    return {"format": "blondes-match/1", "rounds": rounds, "scores": document()["scores"]}


@pytest.mark.parametrize("players", rules.TITLES)
@pytest.mark.parametrize("house", [USUAL, rules.HouseRules(True, True, True, True, target_score=6)])
def test_a_match_is_read_back_as_it_was_written_and_passes(players, house):
    record = match_record(players, players, house=house)
    assert read_record(write_record(record)) == record
    verify(record, require_proofs=True)


def test_an_outsider_can_follow_every_card_of_a_record_with_no_rules_engine():
    for round in document()["rounds"]:
        hands = round["dealt"]
        for transfer in round["exchanges"]:
            for card in transfer["cards"]:
                hands[transfer["from"]].remove(card)
                hands[transfer["to"]].append(card)
        for move in round["moves"]:
            for card in move["cards"]:
                hands[move["seat"]].remove(card)
        assert [seat for seat, hand in enumerate(hands) if hand] == round["finish"][-1:]
        assert any(move["cards"] == [] for move in round["moves"])


def test_a_record_keeps_who_chose_each_move_and_which_places_were_bots():
    record = replace(match_record(), bots={"Bea": "casual"})
    for move, actor in zip(record.rounds[0].moves, (pb.ACTOR_STAND_IN, pb.ACTOR_CLOCK, pb.ACTOR_TABLE), strict=False):
        move.actor = actor
    written = write_record(record)
    assert [move.get("by") for move in json.loads(written)["rounds"][0]["moves"][:4]] == [
        "stand-in",
        "clock",
        "table",
        None,
    ]
    assert read_record(written) == record


def test_names_stay_text_whatever_they_hold():
    names = dict(zip(RECORD.scores, ['"cards": {', "cards", "💃 \\n", "cards"], strict=True))
    record = record_of(RECORD.rounds, names, USUAL, RECORD.heading)
    assert list(record.scores) == ['"cards": {', "cards", "💃 \\n", "cards 2"]
    assert read_record(write_record(record)) == record
    verify(record)


@pytest.mark.parametrize("played", [0, 1])
def test_an_unfinished_match_has_a_record_of_its_finished_rounds(played):
    names = {name: name for name in RECORD.scores}
    record = record_of(RECORD.rounds[:played], names, USUAL, replace(RECORD.heading, finished=False))
    verify(read_record(write_record(record)))
    assert sum(record.scores.values()) == 6 * played


def test_a_match_that_carried_on_from_a_stalled_one_passes_and_says_so():
    first = RECORD.rounds[0]
    second = sealed_result(random.Random(1), rules.next_seating(first.player_ids, first.finish), 2, match_id="later")
    heading = replace(RECORD.heading, match_id="later", rounds=2)
    record = record_of([first, second], {name: name for name in RECORD.scores}, USUAL, heading)
    verify(read_record(write_record(record)))
    assert record.heading.continues == (first.match_id,)
    with pytest.raises(AuditFault, match="OTHER_MATCH"):
        verify(replace(record, heading=heading))


def test_the_arenas_rounds_stand_alone_and_need_no_proofs():
    results = [sealed_result(random.Random(seed), "abc") for seed in range(4)]
    for result in results:
        result.match_id = result.promise = result.secret = ""
    record = read_record(write_record(record_of(results, dict.fromkeys("abc", "lowest"), USUAL, arena=True)))
    verify(record)
    assert (record.sealed, list(record.scores)) == (False, ["lowest", "lowest 2", "lowest 3"])


def test_a_record_with_only_the_required_keys_passes_as_unsealed_unless_proofs_are_required():
    verify(read(bare()))
    assert not read(bare()).sealed
    assert fault_in(bare(), require_proofs=True).kind is Fault.NO_PROOF


@pytest.mark.parametrize("arena", [False, True])
@pytest.mark.parametrize("kept", ["match", "draw", "a proof"])
def test_a_match_cannot_dodge_the_audit_by_dropping_its_proofs(kept, arena):
    stripped = bare() | {"arena": arena}
    if kept == "a proof":
        stripped["rounds"][2] = document()["rounds"][2]
    else:
        stripped[kept] = document()[kept]
    assert fault_in(stripped).kind is Fault.NO_PROOF


def test_without_proofs_a_changed_card_still_spoils_the_deck():
    changed = bare()
    changed["rounds"][1]["dealt"][0][0] += 1
    assert fault_in(changed) == AuditFault(Fault.DECK, 2)


@pytest.mark.parametrize(
    ("change", "kind", "round"),
    [
        (lambda d: d["draw"][2].update(cards=[3]), Fault.DRAW, 1),
        (lambda d: d["draw"].reverse(), Fault.DRAW, 1),
        (lambda d: d.pop("draw"), Fault.DRAW, 1),
        (lambda d: d["rounds"][0]["seats"].reverse(), Fault.DRAW, 1),
        (lambda d: d["rounds"][1]["seats"].reverse(), Fault.SEATING, 2),
        (lambda d: d["rounds"].pop(1), Fault.OTHER_MATCH, 2),
        (lambda d: d["match"].update(id="another"), Fault.OTHER_MATCH, 1),
        (lambda d: d["rounds"].pop(), Fault.LENGTH, 0),
        (lambda d: d["match"].update(length=2), Fault.LENGTH, 0),
        (lambda d: d["rounds"][2]["finish"].reverse(), Fault.FINISH, 3),
        (lambda d: d["rounds"][2].update(finish=[0, 0, 9]), Fault.FINISH, 3),
        (lambda d: d["rounds"][0]["exchanges"].pop(), Fault.TRIBUTE, 1),
        (lambda d: d["rounds"][0]["exchanges"].append({"from": 1, "to": 0, "cards": [1]}), Fault.TRIBUTE, 1),
        (lambda d: d["rounds"][0]["moves"][0].update(cards=[3, 4]), Fault.MOVE, 1),
        (lambda d: d["scores"].update(Ada=99), Fault.SCORE, 0),
        (lambda d: d["scores"].update(Zoé=0), Fault.SCORE, 0),
        (lambda d: d["scores"].pop("Bea"), Fault.SCORE, 0),
    ],
)
def test_a_change_to_the_match_around_its_rounds_is_found(change, kind, round):
    changed = document()
    change(changed)
    fault = fault_in(changed)
    assert (fault.kind, fault.round) == (kind, round)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_record_that_went_through_windows_reads_the_same(encoding, newline):
    assert read_record(TEXT.replace("\n", newline).encode(encoding)) == RECORD


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("  ", "\xa0 "),
        TEXT.replace("Chez Ada", "Chez\r\nAda"),
        TEXT.replace("é", "e\u0301", 2),
        "\ufeff\ufeff\n" + TEXT + "\r\n\x1a",
        json.dumps(document() | {"comment": ["from a later version"]}, sort_keys=True),
        json.dumps(json.loads(TEXT, parse_int=float)),
    ],
    ids=["no-break spaces", "wrapped", "decomposed", "marks at the ends", "rewritten", "floats"],
)
def test_a_record_that_went_through_other_programs_reads_the_same(text):
    assert read_record(text.encode()) == RECORD


@pytest.mark.parametrize(
    ("text", "flaw", "where"),
    [
        (" \r\n", Flaw.EMPTY, ""),
        ('{\n"format": oops', Flaw.NOT_JSON, "2:11"),
        ("[" * 100_000, Flaw.NOT_JSON, ""),
        ("9" * 5000, Flaw.NOT_JSON, ""),
        ("[]", Flaw.NOT_A_RECORD, ""),
        (TEXT.replace("match/1", "match/3"), Flaw.NEWER, "blondes-match/3"),
        (TEXT.replace('"finish"', '"end"'), Flaw.MISSING, "rounds[0].finish"),
        (TEXT.replace('"seat": 3', '"seat": true'), Flaw.BAD_VALUE, "rounds[0].moves[0].seat"),
        (TEXT.replace('"seat": 3', '"seat": -3'), Flaw.BAD_VALUE, "rounds[0].moves[0].seat"),
        (TEXT.replace('"draw"', '"house_rules": ["jokers"], "draw"'), Flaw.BAD_VALUE, "house_rules"),
        (TEXT.replace('"scores": {', '"scores": {"Ada ": 50,'), Flaw.REPEATED, "Ada"),
    ],
    ids=lambda value: value.name if isinstance(value, Flaw) else "",
)
def test_what_is_not_a_record_is_refused_with_the_cause(text, flaw, where):
    assert refusal_of(text.encode()) == BadRecord(flaw, where)


def test_a_file_is_read_up_to_the_limit_and_refused_past_it(tmp_path):
    path = tmp_path / "record.json"
    path.write_bytes(TEXT.encode().ljust(MAX_RECORD_BYTES))
    assert load_record(path) == RECORD
    path.write_bytes(TEXT.encode().ljust(MAX_RECORD_BYTES + 1))
    with pytest.raises(BadRecord, match="TOO_BIG"):
        load_record(path)


def test_a_record_from_when_names_could_be_invisible_still_passes():
    first, second, *_ = document()["scores"]
    text = TEXT.replace(f'"{first}"', '"\u3164"').replace(f'"{second}"', '"\u2800"')

    verify(read_record(text.encode()), require_proofs=True)
