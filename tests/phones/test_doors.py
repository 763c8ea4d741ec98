"""The laptop that served the page is lost, moves, or is upgraded."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import blondes_client
from tests.support.browsers.evening import FAULTS
from tests.support.releases import install

pytestmark = pytest.mark.long


@pytest.mark.parametrize("fault", FAULTS)
def test_her_trick_goes_on_at_another_door_and_so_does_the_tv(evening, fault):
    evening.throw(guests=3)
    keepers = [evening.keeper(name) for name in ("Bea", "Cléo")]
    ada, tv = evening.phone("Ada", storage=fault != "freeze"), evening.tv()
    tv.scan(evening.tv_url)
    before = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)
    for page in (ada, tv):
        page.knows_doors(3)

    evening.strike(fault)

    ada.sees(lambda now: now["origin"] != evening.door, link="live", turn=True, hand=before["hand"])
    assert "#" not in ada.driver.current_url
    ada.reload()
    ada.sees(link="live", turn=True, hand=before["hand"], moves=before["moves"])
    ada.move()
    tv.sees(lambda now: now["origin"] != evening.door and now["moves"] > before["moves"], link="live")
    ada.play_until(screen="podium")
    tv.sees(screen="podium")
    assert [keeper.wait() for keeper in keepers] == [0, 0]


def test_a_tap_at_a_frozen_door_is_played_once_at_the_next_and_her_choices_go_with_her(evening):
    evening.throw(guests=3)
    for name in ("Bea", "Cléo"):
        evening.keeper(name)
    ada = evening.phone("Ada")
    before = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)
    ada.knows_doors(3)
    ada.run("localStorage['blondes.preferences'] = JSON.stringify({ language: 'fr' })")

    evening.strike("freeze")
    ada.tap()

    ada.sees(lambda now: now["origin"] != evening.door and now["moves"] > before["moves"], link="live")
    assert ada.run("return document.documentElement.lang") == "fr"


def test_the_page_says_that_the_table_is_stalled_until_the_keepers_return(evening):
    evening.throw(guests=3)
    keepers = [evening.keeper(name) for name in ("Bea", "Cléo")]
    ada = evening.phone("Ada")
    before = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)
    ada.knows_doors(3)

    for keeper in keepers:
        keeper.send_signal(signal.SIGSTOP)
    assert ada.sees(link="stalled")["status"] != before["status"]
    for keeper in keepers:
        keeper.send_signal(signal.SIGCONT)

    ada.move()


def test_when_the_hosts_address_changes_she_types_the_new_one_and_keeps_her_seat(evening):
    evening.throw(guests=1, bots=2)
    ada = evening.phone("Ada")
    hand = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)["hand"]

    evening.laptop.plug("10.77.0.200/24")
    ada.sees(link="reconnecting")
    ada.type("#address", "10.77.0.200:8000\n")

    ada.sees(origin="http://10.77.0.200:8000", link="live", turn=True, hand=hand)
    ada.move()


def test_when_the_hosts_address_changes_and_others_keep_the_match_she_does_nothing(evening):
    evening.throw(guests=3)
    for name in ("Bea", "Cléo"):
        evening.keeper(name)
    ada = evening.phone("Ada")
    hand = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)["hand"]
    ada.knows_doors(3)

    evening.laptop.plug("10.77.0.200/24")

    ada.sees(lambda now: now["origin"] != evening.door, link="live", turn=True, hand=hand)
    ada.move()


def test_an_old_page_reloads_itself_once_when_the_host_is_upgraded_and_she_keeps_her_seat(evening, tmp_path):
    older = Path(shutil.copytree(Path(blondes_client.__file__).parent, tmp_path / "older" / "blondes_client"))
    with (older / "door" / "static" / "page.js").open("a") as script:
        script.write("window.older = true;")
    evening.throw(guests=1, bots=2, env={"PYTHONPATH": older.parent})
    ada = evening.phone("Ada")
    hand = ada.sit(evening.phone_url).play_until(screen="trick", turn=True)["hand"]
    assert ada.run("return window.older")

    evening.party.kill()
    ada.sees(link="reconnecting")
    evening.throw(guests=1, bots=2)

    ada.until(lambda: ada.now.get("link") == "live" and not ada.run("return window.older"), "the new page")
    ada.sees(turn=True, hand=hand)
    ada.move()


def test_her_wish_for_another_match_is_repeated_at_the_next_host(evening):
    evening.throw(guests=2, bots=1)
    bea, ada = evening.terminal("Bea"), evening.phone("Ada").sit(evening.phone_url)
    with ThreadPoolExecutor() as others:
        match = others.submit(bea.play_until)
        ada.play_until(screen="podium")
        match.result()
    ada.tap()
    ada.sees(screen="waiting")

    evening.strike("kill")

    bea.wait_for("go on without her")
    bea.press("c")

    ada.sees(lambda now: now["origin"] != evening.door and now["screen"] in ("waiting", "tribute", "trick"))


def test_a_phone_plays_at_a_host_that_runs_the_first_release_through_a_friends_door(evening):
    table = ("--table", "Attic", "--seats", 3, "--bots", 2, "--rounds", 1, "--pace", 0, "--matches", 1)
    env = {"PYTHONPATH": install("1.0.0").search_path}
    host = evening.blondes(evening.lan.machine(), "host", "--dedicated", "--json", *table, env=env)
    evening.blondes(evening.laptop, "share", "--json", "--http-port", 8000).next_json()

    evening.phone("Ada").sit(f"http://{evening.laptop.address}:8000").play_until(lambda now: host.returncode == 0)

    assert "Ada" in host.next_json(lambda line: line.get("event") == "match_ended")["scores"]
