"""What guests do to a page, and other party games have not survived."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.browsers.namespaces import inside

pytestmark = pytest.mark.long

SIDEWAYS, UNDER_A_KEYBOARD = (568, 320), (320, 250)


def own_moves(friend, name):
    seat = friend.round["playerIds"].index(friend.players[name]["id"])
    return [move for move in friend.seen("moved") if move["seat"] == seat and move["actor"] == "ACTOR_PLAYER"]


@pytest.mark.parametrize("storage", [True, False], ids=["with storage", "storage refused"])
def test_she_reloads_in_her_turn_in_the_tribute_and_on_the_podium(ada_to_play, storage):
    ada, bea = ada_to_play(rounds=2, storage=storage)
    her_id = bea.players["Ada"]["id"]
    assert ada.run("try { return Boolean(localStorage) } catch { return false }") == storage

    for moment in ({"screen": "trick", "turn": True}, {"screen": "tribute", "turn": True}, {"screen": "podium"}):
        before = ada.play_until(**moment)
        ada.run("window.old = true")
        ada.reload()
        ada.sees(**moment, link="live", hand=before["hand"], go=True)
        assert not ada.run("return window.old")

    assert (len(bea.players), bea.players["Ada"]["id"]) == (3, her_id)


def test_back_stays_at_the_table_from_her_very_first_tap(evening):
    evening.throw()
    ada = evening.phone("Ada").sit(evening.phone_url)

    ada.driver.back()

    ada.sees(screen="waiting", link="live")


def test_one_press_of_back_stays_at_the_table_and_after_two_she_comes_forward_to_her_seat(ada_to_play):
    ada, bea = ada_to_play()
    hand = ada.now["hand"]

    ada.driver.back()
    ada.sees(link="live", turn=True, hand=hand)
    ada.driver.back()
    bea.until(lambda: not bea.players["Ada"].get("connected"))
    ada.driver.forward()

    ada.sees(link="live", turn=True, hand=hand)
    ada.move()


def test_a_double_tap_takes_one_seat_and_makes_one_move(evening):
    evening.throw(guests=3)
    bea, _cleo = evening.friend("Bea", "pass"), evening.friend("Cléo", "pass")
    ada = evening.phone("Ada")
    ada.scan(evening.phone_url)
    ada.type("#name", "Ada")
    ada.tap_twice()
    ada.play_until(screen="trick", turn=True)
    ada.move()
    ada.sees(turn=True)
    bea.until(lambda: bea.round["turn"] == bea.seat_of("Ada"))
    before = len(own_moves(bea, "Ada"))

    ada.tap_twice()

    bea.until(lambda: len(own_moves(bea, "Ada")) > before)
    bea.until(lambda: bea.round["turn"] == bea.seat_of("Ada"))
    ada.sees(turn=True, go=True, moves=len(bea.seen("moved")))
    assert (len(own_moves(bea, "Ada")), len(bea.players), bea.table.get("spectators")) == (before + 1, 3, None)


def test_she_turns_the_phone_and_every_card_and_the_button_stay_within_reach(ada_to_play):
    ada, _bea = ada_to_play(size=(320, 568))
    hand = ada.now["hand"]
    within_reach = """
        const cards = [...document.querySelectorAll("#hand [data-rank]")].map((card) => card.getBoundingClientRect());
        const seen = ({ left, right, top }) => left > -4 && right < innerWidth + 4 && top > 0 && top < innerHeight - 20;
        return cards.every(seen) && document.documentElement.scrollWidth <= innerWidth && innerWidth;
    """

    for size in ((320, 568), SIDEWAYS, (320, 568)):
        ada.resize(*size)
        ada.until(lambda size=size: ada.run(within_reach) == size[0] and ada.aim("#go"), f"all to fit in {size}")
        ada.sees(turn=True, hand=hand)
    ada.resize(*SIDEWAYS)
    ada.play_until(screen="podium")


def test_the_keyboard_leaves_the_name_field_in_sight_and_its_enter_key_seats_her(evening):
    evening.throw()
    ada = evening.phone("Ada", (320, 568))
    ada.scan(evening.phone_url)
    ada.tap("#name")

    ada.resize(*UNDER_A_KEYBOARD)

    in_sight = """
        const { top, bottom } = document.activeElement.getBoundingClientRect();
        return document.activeElement.id === "name" && innerHeight < 300 && top >= 0 && bottom <= innerHeight;
    """
    ada.until(lambda: ada.run(in_sight), "the field to be in sight")
    ada.type("#name", "Ada\n")
    ada.sees(screen="waiting", link="live")


def test_two_guests_who_type_one_name_each_get_a_seat_and_a_hand(evening):
    evening.throw(guests=3)
    bea = evening.friend("Bea", None)
    phones = [evening.phone("Ada").sit(evening.phone_url) for _ in range(2)]

    hands = [phone.sees(lambda now: now["hand"])["hand"] for phone in phones]
    phones[1].reload()

    phones[1].sees(hand=hands[1])
    assert bea.players.keys() == {"Bea", "Ada", "Ada 2"} and hands[0] != hands[1]


def test_twenty_phones_scan_at_once_and_all_get_in(evening):
    """Two are browsers. The others, each at her own address, make the same requests at a fraction of the cost."""
    evening.throw(seats=6)
    bea = evening.friend("Bea")
    phones = [evening.phone(name) for name in ("Ada", "Cléo")]
    others = [evening.lan.machine(f"Guest {number}") for number in range(18)]

    def come(phone):
        phone.sit(evening.phone_url).sees(screen="waiting")

    def come_by_script(machine):
        with inside(machine):
            fetch = build_opener(ProxyHandler({})).open
            files = re.findall(r'"(/static/[^"]+)"', fetch(evening.door).read().decode())
            assert len(files) == 2 and all(fetch(evening.door + path).read() for path in files)
        evening.friend(machine.name, machine=machine)

    with ThreadPoolExecutor(20) as guests:
        list(chain(guests.map(come, phones), guests.map(come_by_script, others)))

    def present():
        tables = bea.table["party"]["tables"]
        return sorted(
            each["name"] for table in tables for each in table.get("players", []) + table.get("spectators", [])
        )

    bea.until(lambda: present() == sorted(["Bea", *(guest.name for guest in phones + others)]))
