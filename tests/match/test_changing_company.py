"""The records of matches in which somebody is dealt in late, or a place is dropped."""

import json
import random
from dataclasses import replace

import pytest

from blondes.v1 import game_pb2
from blondes.v1 import table_pb2 as pb
from blondes.v1.journal_pb2 import Entry, Member, Opening
from blondes_client.app.recorder import Recorder
from blondes_client.home.records import Records
from blondes_client.locale.faults import word_fault
from blondes_node import rules
from blondes_node.match.audit import AuditFault, Fault
from blondes_node.match.features import CHANGING_COMPANY
from blondes_node.match.match import fold_journal
from blondes_node.match.record import record_of, verify
from blondes_node.match.record_file import read_record, write_record
from blondes_node.runtime.private_files import saves_done
from blondes_node.storage.history import record_of_match
from tests.support.evenings import play_out
from tests.support.journals import play
from tests.support.rounds import NAMES, USUAL, sealed_result
from tests.support.tables import until

ZOE, YSE = Member(id="zoe", name="Zoé"), Member(id="yse", name="Ysé")
# Ada and Bea are people. Cléo and Dora are house bots.
MEMBERS = [Member(id=name, name=name, house_bot="lowest" * (seat > 1)) for seat, name in enumerate(NAMES[:4])]
CHANGES = {3: {"arrivals": [ZOE]}, 4: {"departures": ["Dora"]}}


def entries_of(changes=CHANGES, seed=0, **settings):
    opening = Opening(match_id="first", members=MEMBERS, settings=game_pb2.Settings(rounds=5, **settings))
    return play(opening, random.Random(seed), changes)


def until_deal(entries, number):
    deals = [position for position, entry in enumerate(entries, 1) if Entry.FromString(entry).HasField("deal")]
    return entries[: deals[number - 1]]


def checked(match):
    record = record_of_match(match)
    assert read_record(write_record(record)) == record
    verify(record, require_proofs=True)
    return record


RECORD = record_of_match(fold_journal(entries_of()))


def fault_in(record):
    with pytest.raises(AuditFault) as raised:
        verify(record)
    return raised.value


def then_seated(reseat, rounds=4):
    """Its first rounds, and one more that is honestly dealt and played by whoever `reseat` seats."""
    last = RECORD.rounds[rounds - 1]
    seats = reseat(list(rules.next_seating(last.player_ids, last.finish)))
    results = [*RECORD.rounds[:rounds], sealed_result(random.Random(0), seats, rounds + 1, match_id="first")]
    names = {name: name for name in (*RECORD.scores, *seats)}
    return record_of(results, names, USUAL, replace(RECORD.heading, rounds=rounds + 1), RECORD.bots)


def without(name):
    return lambda order: [each for each in order if each != name]


@pytest.mark.parametrize("target", [None, 12])
@pytest.mark.parametrize(
    "changes",
    [
        CHANGES,
        {2: {"departures": ["Cléo"]}},
        {3: {"arrivals": [ZOE, YSE], "departures": ["Cléo", "Dora"]}},
        {2: {"arrivals": [Member(id="other", name="Dora")], "departures": ["Dora"]}},
    ],
)
def test_the_record_has_the_scores_and_the_podium_of_the_match(changes, target):
    for seed in range(3):
        match = fold_journal(entries_of(changes, seed, house_rules=game_pb2.HouseRules(target_score=target)))

        record = checked(match)

        names = dict(zip(match.members, record.scores, strict=True))
        assert record.scores == {names[each]: score for each, score in match.scores.items()}
        assert record.podium == tuple(map(names.get, match.podium))


def test_it_is_in_format_2_and_its_draw_is_of_the_first_round():
    document = json.loads(write_record(RECORD))

    assert (document["format"], document["features"]) == ("blondes-match/2", [CHANGING_COMPANY])
    assert [len(round["seats"]) for round in document["rounds"]] == [4, 4, 5, 4, 4]
    assert [each["name"] for each in document["draw"]] == list(NAMES[:4])
    assert set(document["scores"]) - set(RECORD.podium) == {"Dora"}
    assert RECORD.scores_at(2, over=False)["Zoé"] == min(RECORD.scores_at(1, over=True).values()) > 0


def test_a_latecomer_whose_first_round_never_ended_is_not_in_it_and_it_stays_in_format_1():
    match = fold_journal(until_deal(entries_of(), 3))

    record = checked(match)

    assert "zoe" in match.scores and list(record.scores) == list(NAMES[:4])
    assert json.loads(write_record(record))["format"] == "blondes-match/1"


@pytest.mark.parametrize("stalled_in", [3, 4, 5])
def test_it_passes_when_the_match_was_carried_on_from_a_stalled_one(stalled_in):
    stalled = fold_journal(until_deal(entries_of(), stalled_in))
    opening = Opening(
        match_id="later", settings=stalled.opening.settings, members=stalled.members.values(), carried=stalled.results
    )
    match = fold_journal(play(opening, random.Random(1)))

    record = checked(match)

    assert list(record.scores.values()) == [match.scores[each] for each in match.members]
    assert record.heading.continues == ("first",)


def test_a_latecomer_who_is_dealt_in_again_after_a_stall_starts_with_the_lowest_score_of_those_who_then_play():
    stalls = (fold_journal(until_deal(entries_of(seed=seed), 3)) for seed in range(50))
    stalled = next(each for each in stalls if all(each.scores["Dora"] < each.scores[name] for name in NAMES[:3]))
    opening = Opening(
        match_id="later", settings=stalled.opening.settings, members=stalled.members.values(), carried=stalled.results
    )
    match = fold_journal(play(opening, random.Random(1), {3: {"departures": ["Dora"]}}))

    assert checked(match).scores["Zoé"] == match.scores["zoe"]


@pytest.mark.parametrize("reseat", [list, without("Cléo"), lambda order: [*order, "Ysé", "Xénia"]])
def test_a_legal_change_passes(reseat):
    verify(then_seated(reseat))


@pytest.mark.parametrize(
    ("reseat", "kind", "name"),
    [
        (lambda order: ["Ysé", *order], Fault.SEATING, None),
        (lambda order: [*reversed(order), "Ysé"], Fault.SEATING, None),
        (without("Ada"), Fault.DROPPED, "Ada"),
        (lambda order: [*without("Zoé")(order), "Ysé"], Fault.DROPPED, "Zoé"),
        (lambda order: [*order, "Dora"], Fault.RETURNED, "Dora"),
    ],
)
def test_any_other_change_is_a_fault(reseat, kind, name):
    fault = fault_in(then_seated(reseat))

    assert (fault.kind, fault.round, fault.name) == (kind, 5, name)
    assert word_fault(fault).startswith("Round 5: " + (name or ""))


@pytest.mark.parametrize("seats", [["Ada", "Bea"], [*NAMES, "Zoé"]])
def test_a_round_is_still_for_three_to_six(seats):
    record = then_seated(list)
    record.rounds[-1].player_ids[:] = seats
    assert fault_in(record).kind == Fault.PLAYERS


def test_no_change_passes_unless_the_feature_is_listed():
    for edit in ({"format": "blondes-match/1"}, {"features": []}):
        fault = fault_in(read_record(json.dumps(json.loads(write_record(RECORD)) | edit).encode()))
        assert (fault.kind, fault.round) == (Fault.SEATING, 3)


def test_a_latecomers_starting_score_and_a_dropped_places_score_are_checked():
    from_nothing = RECORD.scores["Zoé"] - RECORD.scores_at(2, over=False)["Zoé"]
    no_dora = {name: score for name, score in RECORD.scores.items() if name != "Dora"}
    for name, scores in (("Zoé", {**RECORD.scores, "Zoé": from_nothing}), ("Dora", no_dora)):
        fault = fault_in(replace(RECORD, scores=scores))
        assert (fault.kind, fault.name) == (Fault.SCORE, name)


def test_a_latecomer_has_no_part_in_the_draw():
    assert fault_in(replace(RECORD, draw=(*RECORD.draw, ("Zoé", (1,))))).kind == Fault.DRAW


async def test_a_plain_players_record_and_a_latecomers_are_the_keepers(party, tmp_path):
    (node,), (ada, *others, leaver) = await party.match(4, rounds=2)
    late = await party.join(party.listing, "Zoé", spectator=True)
    await late.act(pb.Action(ask_seat=pb.AskSeat()))
    await ada.act(pb.Action(admit=pb.Admit(spectator_id=late.state.viewer_id)))
    place = leaver.state.viewer_id
    await leaver.leave()
    await ada.act(pb.Action(drop=pb.Drop(player_id=place)))
    shelves = {client: Records(tmp_path / client.state.viewer_id) for client in (ada, late)}
    for client, records in shelves.items():
        recorder = Recorder(records)
        client.subscribe(lambda change, client=client, recorder=recorder: recorder.follow(client.state))

    await play_out([ada, *others, late])

    kept = checked(node.kept(ada.seat.table_id))
    assert (len(kept.scores), len(kept.podium)) == (5, 4)
    for client, records in shelves.items():
        await until(client, lambda state: len(state.results) == 2)
        await saves_done()
        hers = records.get(kept.heading.match_id)
        assert replace(hers, heading=replace(hers.heading, started_at=kept.heading.started_at)) == kept
