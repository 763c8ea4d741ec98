"""A phone locks between turns, and may wake much later."""

import pytest

pytestmark = pytest.mark.long


def asleep(friend, name):
    return friend.players[name].get("sleeps") and not friend.players[name].get("connected")


def test_a_locked_phone_is_shown_asleep_and_waited_for_longer_than_a_lost_laptop(evening, ada_to_play):
    ada, bea = ada_to_play()
    hand = ada.now["hand"]

    ada.lock()
    bea.until(lambda: asleep(bea, "Ada"))
    evening.friends["Cléo"].close()
    bea.until(lambda: bea.players["Cléo"].get("standIn"), "the stand-in for a guest who dropped later")

    assert not bea.players["Ada"].get("standIn")
    ada.unlock()
    ada.sees(link="live", turn=True, hand=hand)
    ada.move()


def test_a_phone_that_falls_silent_is_dropped_by_the_door_says_so_and_comes_back_with_her_tap(ada_to_play):
    ada, bea = ada_to_play()
    before = ada.now

    ada.machine.cut()
    ada.tap()

    assert ada.sees(link="reconnecting", hand=before["hand"])["status"] != before["status"]
    bea.until(lambda: asleep(bea, "Ada"))
    ada.machine.mend()
    ada.sees(lambda now: now["moves"] > before["moves"], link="live")


def test_a_phone_wakes_after_the_round_and_after_the_match_and_shows_where_things_stand(evening, ada_to_play):
    ada, bea = ada_to_play(rounds=2)
    stand_in = {"active": True, "playerId": bea.players["Ada"]["id"]}

    def sleep_until(condition):
        ada.lock()
        bea.until(lambda: asleep(bea, "Ada"))
        bea.act(standIn=stand_in)
        bea.until(condition)
        ada.unlock()

    bea.last_round = 1
    sleep_until(lambda: bea.round["number"] == 2)
    ada.sees(link="live", round=2)

    bea.last_round = 2
    sleep_until(lambda: bea.table["phase"] == "PHASE_FINISHED")
    ada.sees(link="live", screen="podium", go=True)


def test_a_laptops_tab_in_the_background_stays_connected(evening):
    evening.throw()
    bea = evening.friend("Bea")
    ada = evening.phone("Ada", touch=False).sit(evening.phone_url)

    ada.driver.minimize_window()
    ada.until(lambda: ada.run("return document.hidden"))
    evening.friend("Cléo")

    ada.until(lambda: "Cléo" in ada.run("return document.body.textContent"))
    assert bea.players["Ada"]["connected"]
