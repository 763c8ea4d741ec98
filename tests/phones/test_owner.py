"""What an owner or an organiser on a phone does for the others, and what they see of it."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from tests.support.browsers.guest import invite

pytestmark = pytest.mark.long


@pytest.fixture
def ordinary_table(evening):
    """Its host, on a machine other than the door's."""
    table = ("--table", "Attic", "--seats", 5, "--rounds", 3, "--pace", 0, "--clock", 0)
    host = evening.blondes(evening.lan.machine(), "host", "--dedicated", "--json", *table)
    evening.phone_url = evening.blondes(evening.laptop, "share", "--json", "--http-port", 8000).next_json()["phone_url"]
    return host


def test_two_start_with_one_tap_a_latecomer_is_let_in_with_another_and_the_bot_is_dropped(evening, ordinary_table):
    ada = evening.phone("Ada").sit(evening.phone_url)
    bea = invite(evening, "Bea")
    ada.reads("Add a bot and start")
    ada.tap()
    ada.sees(round=1)

    cleo = invite(evening, "Cléo", "play", spectator=True)
    cleo.act(askSeat={})
    ada.tap("[data-admit]")
    ada.reads("Cléo will play from the next round.")
    ada.open("menu", "people")
    ada.tap("[data-drop]")
    ada.reads("goes at the next deal")
    ada.close_sheet()
    bea.habit = "play"
    ada.play_until(screen="podium")

    on_the_podium = ada.run("return [...document.querySelectorAll('.step .name')].map((each) => each.textContent)")
    assert sorted(on_the_podium) == ["Ada (you)", "Bea", "Cléo"]
    totals = ada.run("return [...document.querySelectorAll('.chart .score')].map((each) => Number(each.textContent))")
    assert sorted(totals) == sorted(each.get("score", 0) for each in bea.table["players"])


def test_a_guest_whose_host_dies_in_the_waiting_room_is_told_and_can_look_elsewhere(evening, ordinary_table):
    ada = evening.phone("Ada").sit(evening.phone_url)

    ordinary_table.kill()

    ada.reads("The host does not answer.")
    ada.tap("#elsewhere")
    ada.sees(screen="welcome")


def test_the_owner_calls_a_stand_in_silences_bars_pardons_locks_and_renews_the_code(evening):
    evening.throw(bots=1, rounds=3)
    ada = evening.phone("Ada").sit(evening.phone_url)
    bea = invite(evening, "Bea")
    ada.tap()
    ada.sees(round=1)
    invite(evening, "Cléo", spectator=True)
    cleo_id = bea.until(lambda: bea.table.get("spectators"))[0]["id"]

    ada.open("menu", "people")
    ada.tap(f"[data-mute='{cleo_id}']")
    bea.until(lambda: bea.table["spectators"][0].get("muted"))
    ada.tap(f"[data-remove='{cleo_id}']")
    ada.tap("[data-bar]")
    bea.until(lambda: bea.table.get("barsSomebody"))
    ada.tap("#pardon")
    bea.until(lambda: not bea.table.get("barsSomebody"))
    ada.tap("dialog [type=checkbox]")
    bea.until(lambda: bea.table.get("locked"))
    ada.tap("[data-stand-in]")
    bea.until(lambda: bea.players["Bea"].get("standIn"))
    ada.close_sheet()

    old = bea.table["ticket"]
    ada.open("menu", "invite")
    ada.tap("[data-renew]")
    bea.until(lambda: bea.table["ticket"] != old)
    ada.until(lambda: ada.run("return qr.dataset.url").endswith(bea.table["ticket"]), "the new code")


def test_a_player_who_is_not_the_owner_calls_a_break_and_ends_it(ada_to_play):
    ada, bea = ada_to_play()

    ada.open("menu")
    ada.tap_on("Pause")
    ada.reads("Ada called it.")
    assert bea.until(lambda: bea.table.get("pausedById")) == bea.players["Ada"]["id"]
    ada.tap()

    bea.until(lambda: not bea.table.get("paused"))


def test_the_organiser_places_herself_calls_the_final_and_sees_who_won_the_evening(evening):
    evening.throw()
    ada = evening.phone("Ada").sit(evening.phone_url)
    bea, *_others = [invite(evening, name, "play") for name in ("Bea", "Cléo", "Dora", "Eva", "Fanny", "Gina")]

    ada.reads("7 guests")
    ada.open("evening")
    Select(ada.driver.find_element(By.CSS_SELECTOR, ".placing select")).select_by_value("2")
    ada.tap("dialog [type=checkbox]")
    bea.until(lambda: bea.table["party"].get("final") and bea.table["party"].get("placed"))
    ada.close_sheet()
    ada.tap()
    ada.reads("You are now at table 2.")
    ada.play_until(lambda now: ada.has(".finale"))

    standings = evening.party.next_json(lambda line: line.get("event") == "party_ended")["standings"]
    honoured = ada.run("return [...document.querySelectorAll('.honour bdi')].map((each) => each.textContent)")
    assert honoured == [standings[0]["name"], standings[-1]["name"]]
