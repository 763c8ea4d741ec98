"""Whole matches, played with the main button alone."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.support.browsers import drivers
from tests.support.browsers.evening import TABLE
from tests.support.needs import need
from tests.support.openssh import ssh_options
from tests.support.releases import install
from tests.support.terminal import ENTER, Terminal

pytestmark = pytest.mark.long

ERASE_LINE = "\x15"


def standings(evening):
    assert evening.party.wait() == 0, evening.party
    return {each["name"]: each["matches"] for each in evening.party.json_lines()[-1]["standings"]}


def test_a_name_and_one_tap_seat_a_guest_in_a_page_that_is_not_a_secure_context(evening):
    evening.throw()
    bea, ada = evening.friend("Bea"), evening.phone("Ada")

    ada.scan(evening.phone_url)
    ada.type("#name", "Ada")
    ada.tap()

    ada.sees(screen="waiting", link="live")
    bea.until(lambda: bea.players.get("Ada", {}).get("connected"))
    assert bea.players["Ada"]["sleeps"]
    assert ada.run("return [isSecureContext, location.hash, document.cookie]") == [False, "", ""]


def test_two_small_phones_play_two_matches_by_touch_and_keep_the_podium_when_the_party_ends(evening):
    evening.throw(guests=2, bots=3, matches=2)
    phones = [evening.phone("Ada", (320, 568)), evening.phone("Zoé", (412, 915), language="fr")]

    def spend_the_evening(phone):
        phone.sit(evening.phone_url)
        phone.run("addEventListener('touchstart', (event) => { window.touched = event.isTrusted }, true)")
        phone.play_until(screen="podium")
        phone.tap()
        phone.sees(lambda now: now["screen"] != "podium")
        phone.play_until(screen="podium", link="ended")

    with ThreadPoolExecutor() as guests:
        list(guests.map(spend_the_evening, phones))

    assert standings(evening).items() >= {"Ada": 2, "Zoé": 2}.items()
    for phone, language in zip(phones, ("en", "fr"), strict=True):
        phone.sees(screen="podium", link="ended", go=False)
        assert phone.run("return [window.touched, document.documentElement.lang]") == [True, language]


def test_an_owner_starts_from_her_laptop_and_plays_with_the_enter_key(evening):
    evening.throw(bots=2, matches=1)
    ada = evening.phone("Ada", (1280, 800), touch=False)
    ada.scan(evening.door)
    ada.type("#name", "Ada", Keys.ENTER)
    ada.sees(screen="waiting", go=True)

    def pressed_on_to_the_podium():
        if (now := ada.now)["go"] and now["screen"] != "podium":
            ActionChains(ada.driver).send_keys(Keys.ENTER).perform()
        return now["screen"] == "podium"

    ada.until(pressed_on_to_the_podium)
    assert standings(evening)["Ada"] == 1


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_another_engine_plays_a_match_with_a_reload_in_it(evening, engine):
    need(*drivers.PROGRAMS[engine])
    evening.throw(guests=1, bots=4, matches=1)
    ada = evening.browser("Ada", engine).sit(evening.phone_url)
    hand = ada.play_until(screen="trick", turn=True)["hand"]

    ada.reload()

    ada.sees(turn=True, hand=hand)
    ada.play_until(screen="podium")
    assert standings(evening)["Ada"] == 1


def test_phones_a_terminal_an_ssh_guest_a_bot_and_the_first_release_share_a_table(evening, tmp_path):
    need("ssh")
    old, lan = install("1.0.0"), evening.lan
    evening.throw(guests=6, seats=6, matches=1)
    phones = [evening.phone(name).sit(evening.phone_url) for name in ("Ada", "Bea")]
    bot = evening.keeper("Robot")
    attic = lan.machine()
    env = {"PYTHONPATH": old.search_path}
    elder = evening.blondes(attic, "bot", TABLE, "--name", "Elder", env=env)
    typist = evening.terminal("Cléo")
    share = evening.blondes(lan.machine(), "share", "--json")
    program, *words = share.next_json()["ssh"].split()
    guest = Terminal(*ssh_options(tmp_path), *words, program=program, prefix=lan.machine().prefix)
    question = evening.stack.enter_context(guest).wait_for("What do your friends call you?")
    guest.press(ERASE_LINE, "Dora", ENTER)
    guest.wait_until_gone(question)
    guest.wait_for(TABLE)
    guest.press_until(ENTER, "  code ")

    with ThreadPoolExecutor(4) as players:
        matches = [players.submit(phone.play_until, screen="podium") for phone in phones]
        matches += [players.submit(terminal.play_until, "The party is over") for terminal in (typist, guest)]
        for match in matches:
            match.result()

    assert standings(evening) == dict.fromkeys(("Ada", "Bea", "Robot", "Elder", "Cléo", "Dora"), 1)
    assert (bot.wait(), elder.wait()) == (0, 0)
    evening.blondes(attic, "--version", env=env).wait_for_text("1.0.0")
