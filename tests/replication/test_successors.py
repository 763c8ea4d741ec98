"""Which of a match and its successor is the real one: a test for each rule in docs/failover.md."""

import asyncio

import pytest

from blondes.v1 import game_pb2, journal_pb2, table_pb2
from blondes.v1.journal_pb2 import Entry
from blondes_client.sdk import choice
from blondes_client.sdk.seats import Seat
from blondes_node.hosting import recovery
from blondes_node.table import messages
from blondes_node.table.dealer import vacancy
from blondes_node.table.roster import Viewer, hash_token
from blondes_node.table.stream import Stream
from tests.support.simulator.bench import PLAYERS, TABLE, Bench
from tests.support.tables import lowest_action

# Longer than a takeover, or than the wait before a successor is offered.
A_WHILE = 7


def match_of(keepers):
    bench = Bench(keepers, with_table=True)
    return bench, *bench.machines


def continue_here(bench, host, *present):
    """She presses the key, with these keepers in reach. Returns her node's latest match."""

    async def fetch(pin, match_id):
        keeper = next((each.keeper for each in present if each.pin == pin), None)
        return keeper and keeper.answer_fetch(keeper.kept_with(host.pin, match_id))

    async def locate(node, table_id):
        return next((each.keeper.locate(table_id) for each in present if each.pin == node.pin), None)

    host.fetch, host.locate = fetch, locate
    asyncio.run(recovery.continue_here(host.keeper, TABLE))
    bench.run(0.5, (host, *present))
    return host.keeper.latest(TABLE)


def go_on_alone(bench, alone, others):
    bench.run(A_WHILE, alone, others)
    fork = continue_here(bench, *alone)
    assert fork.match.opening.continues and fork.match.round
    return fork


def locate(machine, match_id):
    return machine.keeper.answer_locate(table_pb2.LocateRequest(table_id=TABLE, match_id=match_id))


def is_back(machine):
    return machine.keeper.latest(TABLE) is machine.replica and not machine.replica.successor


def assert_taken(refusal):
    assert refusal is None


def sit(host, *names):
    table = host.keeper.tables[TABLE]
    for name in names:
        table.attach(table.join(name, hash_token(name), False, (), None), Stream(lambda: None))


@pytest.mark.parametrize("keepers", range(3, 8))
def test_a_match_with_a_quorum_outlasts_a_successor_even_if_nobody_has_moved(keepers):
    bench, *others, alone = match_of(keepers)
    fork = go_on_alone(bench, [alone], others)

    for _ in range(A_WHILE * 10):
        bench.run(0.1, bench.machines)
        assert not any(each.replica.offered for each in others)

    assert is_back(alone) and TABLE not in alone.keeper.tables
    assert alone.log.entries == others[0].log.entries
    assert locate(alone, fork.match.id).set_aside_for.match_id == "first"


def test_a_host_that_went_on_alone_comes_back_as_a_keeper_of_whoever_took_over():
    bench, ada, *others = match_of(3)
    go_on_alone(bench, [ada], others)

    bench.run(A_WHILE, bench.machines)

    assert is_back(ada) and ada.replica.host in {each.pin for each in others}


def test_the_match_that_was_set_aside_stays_on_disk_and_is_never_resumed():
    bench, *others, cleo = match_of(3)
    fork = go_on_alone(bench, [cleo], others)
    bench.run(A_WHILE, bench.machines)

    cleo.restart()
    bench.run(A_WHILE, [cleo])

    assert is_back(cleo) and not cleo.keeper.tables
    assert cleo.disk.load(fork.match.id).entries == fork.log.entries


def test_a_keeper_that_restarts_at_its_successor_still_learns_that_the_match_went_on():
    bench, ada, bea, cleo = match_of(3)
    go_on_alone(bench, [cleo], [ada, bea])
    ada.propose()
    bench.run(1, [ada, bea])
    cleo.restart()

    # Bea hosts nothing and asks nothing, so it is Cléo who has to call.
    bea.keeper.tick = lambda: None
    bench.run(3, [bea, cleo])

    assert is_back(cleo)


def test_a_successor_of_a_successor_gives_way_too():
    bench, *others, dora, eva = match_of(5)
    first = go_on_alone(bench, [dora, eva], others)
    bench.run(A_WHILE, [eva], others)
    second = continue_here(bench, eva)
    assert second.match.opening.parent_id == first.match.id

    bench.run(A_WHILE, [eva, *others])
    bench.run(A_WHILE, [dora, eva])

    assert is_back(dora) and is_back(eva)
    assert all(locate(eva, fork.match.id).set_aside_for.match_id == "first" for fork in (first, second))


def test_a_stalled_match_that_went_on_gets_its_keeper_back_and_resumes():
    bench, ada, bea, cleo = match_of(3)
    go_on_alone(bench, [cleo], [ada, bea])
    move = ada.propose()
    bench.run(1, [ada, bea])
    bench.run(A_WHILE, [bea], [cleo])

    bench.run(A_WHILE, [bea, cleo])

    assert is_back(cleo) and move in cleo.log.entries[: cleo.log.final]
    assert any(each.replica.serving for each in (bea, cleo))


def test_a_keeper_still_knows_after_a_restart_that_the_match_went_on():
    bench, ada, bea, cleo = match_of(3)
    go_on_alone(bench, [cleo], [ada, bea])
    for _ in range(2):
        ada.propose()
        bench.settle(ada, bea)
    bea.restart()

    bench.run(A_WHILE, [bea, cleo])

    assert is_back(cleo) and cleo.log.entries[: len(ada.log)] == ada.log.entries


@pytest.mark.parametrize("leaver", ["a dedicated host that gave up", "1.0.0"])
def test_the_podium_of_a_match_that_went_on_does_not_follow_whoever_left_it_midway(leaver):
    bench, ada, bea, cleo = match_of(3)
    if leaver == "1.0.0":
        cleo.replica.leave_for(game_pb2.Successor(match_id="hers", host=game_pb2.Node(pin=cleo.pin)))
    else:
        cleo.keeper.give_up(cleo.replica)
    bench.run(1, bench.machines)
    table = ada.keeper.tables[TABLE]
    sit(ada, *PLAYERS)

    while not ada.replica.match.over:
        player_id = next(iter(table.awaited()))
        shown = messages.snapshot(table, table.roster.viewers[player_id])
        table.act(table.roster.viewers[player_id], lowest_action(shown.decision, shown.hand), assert_taken)
        bench.settle(ada, bea)
    bench.run(1, bench.machines)

    assert ada.keeper.tables[TABLE] is table


def test_a_keeper_of_a_match_that_cannot_go_on_is_offered_the_successor_but_not_at_once():
    bench, _, bea, cleo = match_of(3)
    bench.run(A_WHILE, [bea], [cleo])
    fork = continue_here(bench, cleo)

    bench.run(3, [bea, cleo])
    assert bea.replica.offered is None and locate(bea, "first").holding
    bench.run(A_WHILE, [bea, cleo])

    assert bea.replica.offered.match_id == fork.match.id and not locate(bea, "first").holding


def test_when_the_wifi_comes_back_for_everybody_the_match_resumes_before_anybody_is_offered_a_successor():
    bench, *others, eva = match_of(5)
    bench.run(A_WHILE, *([each] for each in bench.machines))
    continue_here(bench, eva)

    for _ in range(A_WHILE * 10):
        bench.run(0.1, bench.machines)
        assert not any(each.replica.offered for each in others)

    assert is_back(eva)


def test_continue_here_does_nothing_with_a_majority_in_reach():
    bench, _, bea, cleo = match_of(3)
    bench.run(A_WHILE, [bea], [cleo])

    assert continue_here(bench, bea, cleo) is bea.replica

    bench.run(A_WHILE, [bea, cleo])
    assert any(each.replica.serving for each in (bea, cleo))


def test_a_host_whose_own_player_strays_to_a_successor_goes_on_hosting_the_others():
    bench, ada, bea, cleo = match_of(3)
    fork = go_on_alone(bench, [cleo], [ada, bea])

    ada.keeper.joined(game_pb2.Table(id=TABLE, match_id=fork.match.id, continues_match_id="first"))

    assert ada.replica.serving


def test_a_player_who_saw_her_match_finished_follows_no_successor_of_it():
    bench, ada, bea, cleo = match_of(3)
    go_on_alone(bench, [cleo], [ada, bea])
    answers = {cleo.pin: locate(cleo, "first")}

    def follows(in_match):
        seat = Seat(TABLE, "", "Ada", in_match=in_match, match_id="first", match_number=1)
        return choice.best_host(seat, answers, lambda pin, answer: True)

    assert (follows(in_match=True), follows(in_match=False)) == (cleo.pin, None)


def test_a_match_that_was_given_up_calls_nobody_back():
    bench, ada, bea, cleo = match_of(3)
    fork = go_on_alone(bench, [cleo], [ada, bea])
    ada.replica.propose(Entry(abandon=journal_pb2.Abandon()))
    bench.settle(ada, bea)

    bench.run(A_WHILE, bench.machines)

    assert cleo.keeper.latest(TABLE) is fork


def test_a_late_answer_about_an_earlier_successor_sets_nothing_aside():
    bench, ada, bea, cleo = match_of(3)
    fork = go_on_alone(bench, [cleo], [ada, bea])

    cleo.hear(ada, 0, went_on=game_pb2.JournalEnd(epoch=1, length=1))

    assert cleo.keeper.latest(TABLE) is fork


@pytest.mark.parametrize(
    ("moves", "players", "real"), [(0, 1, False), (len(PLAYERS), 1, False), (len(PLAYERS) + 1, 1, True), (0, 2, True)]
)
def test_of_two_keepers_the_hosts_match_is_real_if_it_has_played_on_or_has_most_of_the_players(moves, players, real):
    bench, ada, bea = match_of(2)
    sit(ada, *PLAYERS[:players])
    go_on_alone(bench, [bea], [ada])
    for _ in range(moves):
        ada.propose()
        ada.sync()

    bench.run(A_WHILE, [ada, bea])

    assert (is_back(bea), ada.replica.offered is None) == (real, real)


def test_of_two_keepers_a_host_who_declines_the_offer_takes_nobody_from_the_successor():
    bench, ada, bea = match_of(2)
    fork = go_on_alone(bench, [bea], [ada])
    bench.run(A_WHILE, [ada, bea])

    for _ in range(10):
        ada.propose()
        bench.run(0.5, [ada, bea])

    assert bea.keeper.latest(TABLE) is fork


def test_a_node_that_crashes_as_it_goes_on_without_leavers_tries_again():
    bench, ada, *leaving = match_of(3)
    for each in leaving:
        ada.replica.propose(vacancy(Viewer(each.player_id, each.player_id), removed=False))
        bench.settle(ada, *leaving)
    ada.fetch = lambda pin, match_id: asyncio.sleep(0)
    bench.run(A_WHILE, [ada])
    asyncio.run(recovery.StallWatcher(ada.keeper).look())
    ada.disk.store(ada.unsynced[0][0])
    ada.restart()
    bench.run(A_WHILE, [ada])
    assert ada.replica.successor and not ada.keeper.tables

    asyncio.run(recovery.StallWatcher(ada.keeper).look())
    bench.run(0.5, [ada])

    assert ada.keeper.tables[TABLE].dealer.match.opening.continues
