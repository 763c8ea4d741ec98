"""What guests do to a page, and other party games have not survived."""

from concurrent.futures import ThreadPoolExecutor

import pytest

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
    ada.sees(
        turn=True, go=True, moves=bea.until(lambda: bea.round["turn"] == bea.seat_of("Ada") and len(bea.seen("moved")))
    )
    assert (len(own_moves(bea, "Ada")), len(bea.players), bea.table.get("spectators")) == (before + 1, 3, None)


def test_she_turns_the_phone_and_every_card_and_the_button_stay_within_reach(ada_to_play):
    ada, _bea = ada_to_play(size=(320, 568))
    hand = ada.now["hand"]
    within_reach = """
        const cards = Array.from(document.querySelectorAll("#hand [data-rank]"), (card) => card.getBoundingClientRect());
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


@pytest.mark.timeout(400)
def test_twenty_phones_scan_at_once_and_all_get_a_seat_or_watch(evening):
    evening.throw(seats=6)
    bea = evening.friend("Bea")
    phones = [evening.phone(f"Guest {number}") for number in range(20)]

    def come(phone):
        phone.scan(evening.phone_url)
        phone.give_name()
        phone.until(lambda: phone.now.get("link") == "live" or phone.try_to_tap("#watch"), "a seat, or a view")
        phone.sees(link="live", screen="waiting")

    with ThreadPoolExecutor(len(phones)) as guests:
        list(guests.map(come, phones))

    bea.until(lambda: len(bea.players) == 6 and len(bea.table.get("spectators", [])) == 15)
    names = {each["name"] for each in bea.table["players"] + bea.table["spectators"]}
    assert names == {"Bea", *(phone.name for phone in phones)}
