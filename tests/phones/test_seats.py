"""Getting in, being kept out, and getting a seat back."""

import pytest

pytestmark = pytest.mark.long


def test_the_newest_tab_has_the_seat_and_the_older_stays_quiet_until_she_asks(evening, ada_to_play):
    ada, bea = ada_to_play()
    hand = ada.now["hand"]

    older = ada.new_tab()
    ada.scan(evening.phone_url)
    ada.sees(link="live", turn=True, hand=hand)
    newer = ada.driver.current_window_handle
    ada.driver.switch_to.window(older)
    ada.sees(screen="ended")
    ada.driver.switch_to.window(newer)
    ada.move()
    hand = ada.sees(turn=True)["hand"]

    ada.driver.switch_to.window(older)
    ada.sees(screen="ended")
    ada.tap("#take-back")
    ada.sees(link="live", turn=True, hand=hand)
    assert len(bea.players) == 3


def test_a_second_scan_in_the_same_tab_keeps_the_seat_even_with_no_storage(evening, ada_to_play):
    ada, _bea = ada_to_play(storage=False)
    hand = ada.now["hand"]

    ada.scan(evening.phone_url)

    ada.until(lambda: "#" not in ada.driver.current_url)
    ada.sees(link="live", turn=True, hand=hand)


def test_with_no_token_she_picks_her_name_and_the_owner_confirms_with_one_tap(evening):
    evening.throw(guests=3)
    owner = evening.phone("Bea").sit(evening.phone_url)
    cleo = evening.friend("Cléo", None)
    ada = evening.phone("Ada").sit(evening.phone_url)
    hand = ada.sees(lambda now: now["hand"])["hand"]
    ada.lock()
    cleo.until(lambda: not cleo.players["Ada"].get("connected"))

    again = evening.phone("Ada")
    again.scan(evening.phone_url)
    again.type("#name", "Ada")
    again.tap("#watch")
    again.tap(f"[data-claim='{cleo.players['Ada']['id']}']")
    owner.tap("[data-give-seat]")

    again.sees(link="live", hand=hand)
    again.reload()
    again.sees(link="live", hand=hand)
    assert cleo.players.keys() == {"Ada", "Bea", "Cléo"}


def test_whoever_was_removed_or_has_left_is_not_seated_again_by_a_reload(evening):
    evening.throw()
    bea = evening.friend("Bea")
    ada = evening.phone("Ada").sit(evening.phone_url)

    bea.act(remove={"id": bea.until(lambda: bea.players.get("Ada"))["id"]})
    ada.sees(screen="ended")
    ada.reload()
    ada.sees(screen="ended")

    ada.tap("#start-over")
    ada.give_name()
    bea.until(lambda: "Ada" in bea.players)
    ada.leave()
    ada.sees(screen="ended")
    bea.until(lambda: "Ada" not in bea.players)
    ada.reload()
    ada.sees(screen="welcome", link="outside")
    assert len(bea.seen("playerJoined")) == 2


def test_a_spectator_whom_the_table_forgot_while_she_slept_is_back_without_a_word(evening):
    evening.throw(guests=1, bots=2)
    evening.friend("Bea", None).until(lambda: evening.friends["Bea"].round)
    dora = evening.phone("Dora")
    dora.scan(evening.phone_url)
    dora.type("#name", "Dora")
    dora.tap("#watch")
    dora.sees(link="live", round=1, hand=[])

    dora.lock()
    evening.party.kill()
    evening.throw(guests=1, bots=2)
    dora.unlock()

    witness = evening.friend("Cléo", spectator=True)
    witness.until(lambda: {each["name"] for each in witness.table["spectators"]} == {"Cléo", "Dora"})
    dora.sees(link="live", round=1, hand=[])


def test_the_ticket_stands_for_the_passphrase_until_it_is_renewed(evening):
    evening.throw(passphrase="open sesame")
    assert "sesame" not in evening.phone_url + evening.tv_url
    bea = evening.friend("Bea")
    evening.phone("Ada").sit(evening.phone_url)

    bea.act(renewTicket={})
    late = evening.phone("Cléo")
    late.scan(evening.phone_url)
    late.give_name()
    late.type("#passphrase", "open barley")
    before = late.text
    late.tap()
    late.until(lambda: late.now["link"] == "outside" and late.text != before, "a word about the wrong passphrase")
    assert "Cléo" not in bea.players

    late.type("#passphrase", "open sesame")
    late.tap()
    late.sees(screen="waiting", link="live")


def test_a_typed_address_waits_for_a_table_and_offers_a_choice_among_several(evening):
    evening.blondes(evening.laptop, "share", "--json", "--http-port", 8000).next_json()
    ada = evening.phone("Ada")
    ada.scan(door := f"http://{evening.laptop.address}:8000")
    ada.sees(link="seeking", go=False)

    for name in ("Attic", "Cellar"):
        evening.blondes(evening.lan.machine(), "host", "--dedicated", "--json", "--table", name).next_json()

    def offered_both():
        """A page that has taken the first table to appear keeps to it, so each look is a new one."""
        ada.sees(lambda now: now["link"] != "seeking")
        if ada.now["link"] == "choosing":
            return True
        ada.scan("about:blank")
        ada.scan(door)

    ada.until(offered_both)
    ada.tap_on("Cellar")
    ada.give_name()

    ada.sees(screen="waiting", link="live")
    assert "Cellar" in ada.driver.title
