"""A round trip of 600 ms between any two machines. scripts/measure/takeover.py times it, with losses too."""

import time

import pytest

from tests.support.lan.network import LAG_PROGRAMS
from tests.support.needs import need

ROUND_TRIP_MILLISECONDS = 600

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def _wirefilter():
    need(*LAG_PROGRAMS)


def test_when_the_wifi_turns_bad_nobody_is_deposed_a_dropped_player_returns_and_a_dead_host_is_replaced(party):
    ada, bea, _, plain = party.open_table(3, plain=1, hold=None, flags=("--think", 0.2))
    party.lan.slow_down(ROUND_TRIP_MILLISECONDS)
    party.play_on(5)
    assert {(line["epoch"], line["stalled"]) for each in party.players for line in each.lines if line["round"]} == {
        (1, False)
    }

    for dropped in (bea, plain):
        struck = dropped.suffer("cut")
        dropped.sees(since=struck, link="SEARCHING")
        time.sleep(max(0, struck + 5 - time.monotonic()))
        dropped.recover("cut")
        dropped.sees(since=struck, snapshot=True, host="Ada")
        party.whole_again()

    assert party.lose_host("kill", "all")[0] is ada


def test_on_bad_wifi_a_table_is_found_and_joined_starts_with_all_its_keepers_and_is_handed_over(party):
    for _ in range(3):
        party.player()
    party.lan.slow_down(ROUND_TRIP_MILLISECONDS)

    ada, *_ = party.open_table(3, hold="all")
    assert ada.now["keepers"] == ["Ada", "Bea", "Cléo"]

    party.lose_host("quit", "all")
    assert (ada.process.wait(), ada.process.stderr) == (0, "")


def test_on_bad_wifi_the_only_other_keeper_gets_the_vote_and_the_share_of_a_host_who_quits(party):
    party.open_table(2, bots=1, hold="all")
    party.lan.slow_down(ROUND_TRIP_MILLISECONDS)

    party.lose_host("quit", "all")


def test_on_bad_wifi_a_wait_that_runs_out_still_hears_a_host_who_has_begun_to_answer(party):
    ada, laptop = party.player(), party.lan.machine()
    party.lan.slow_down(ROUND_TRIP_MILLISECONDS)
    ada.start("--host", 3).sees(connected=["Ada"])

    tables = party.blondes(laptop, "tables", "--json", "--wait", 4)

    assert tables.next_json()["table"] == "Kitchen"
