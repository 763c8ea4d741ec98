"""A keeper whose disk has lost writes that it had synced. tests/storage damages real files."""

import pytest

from blondes.v1.keeper_pb2 import Ballot
from tests.support.simulator.bench import Bench

A_WHILE = 5


def match_of(keepers):
    bench = Bench(keepers)
    return bench, *bench.machines


def play(bench, host, *keepers, moves=3):
    for _ in range(moves):
        host.propose()
        bench.settle(host, *keepers)
    return list(host.log.entries)


def test_a_host_that_lost_entries_does_not_resume_and_the_others_go_on_with_all_of_them():
    bench, ada, bea, cleo = match_of(3)
    played = play(bench, ada, bea)

    ada.restart(lost=2)
    assert not ada.replica.hosting
    bench.run(A_WHILE, bench.machines)

    assert bea.replica.serving and ada.replica.fit
    assert all(each.saved.entries[: len(played)] == played for each in (ada, bea, cleo))


def test_it_does_not_resume_after_a_second_restart_either():
    bench, ada, bea, _ = match_of(3)
    play(bench, ada, bea)
    ada.restart(lost=2)
    ada.sync()

    ada.restart()

    assert not ada.replica.hosting and not ada.replica.fit


@pytest.mark.parametrize("damaged", [0, 1], ids=["the host", "her guest"])
def test_the_table_stalls_while_the_only_other_keeper_lacks_what_was_forgotten(damaged):
    bench, ada, bea, cleo = match_of(3)
    played = play(bench, ada, bea)
    forgetful, whole = (ada, bea) if damaged == 0 else (bea, ada)
    forgetful.restart(lost=3)

    bench.run(A_WHILE, [forgetful, cleo])
    assert [each.replica.lost_host and not each.replica.hosting for each in (forgetful, cleo)] == [True, True]

    bench.run(A_WHILE, [forgetful, cleo, whole])
    assert cleo.log.entries[: cleo.log.final][: len(played)] == played


def test_it_votes_for_a_keeper_that_has_all_that_it_forgot():
    bench, ada, bea, cleo = match_of(3)
    played = play(bench, ada, bea, cleo)
    bea.restart(lost=2)

    bench.run(A_WHILE, [bea, cleo])

    assert cleo.replica.serving and bea.saved.entries[: len(played)] == played


def test_the_host_sends_again_what_a_keeper_had_acknowledged_and_can_then_spare_the_other():
    bench, ada, bea, cleo = match_of(3)
    play(bench, ada, bea, cleo)
    bea.restart(lost=2)

    bench.run(1, [ada, bea])
    played = play(bench, ada, bea)

    assert (ada.log.final, bea.saved.entries, ada.replica.epoch) == (len(played), played, 1)


def test_a_vote_that_the_disk_lost_is_not_cast_again():
    _, ada, bea, cleo = match_of(3)
    ballot = Ballot(last_epoch=1, length=len(cleo.log))
    cleo.hear(bea, 2, ballot=ballot)
    cleo.sync()
    cleo.restart(lost=2)

    cleo.hear(ada, 2, ballot=ballot)
    cleo.sync()

    assert cleo.sent("vote") == []
