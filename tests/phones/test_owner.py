"""What an owner on a phone does for the others in mid-match."""

import pytest

pytestmark = pytest.mark.long


def test_the_owner_calls_a_stand_in_gives_a_bots_seat_away_and_renews_the_code(evening):
    evening.throw(bots=1, rounds=3)
    ada = evening.phone("Ada").sit(evening.phone_url)
    bea = evening.friend("Bea", None)
    ada.tap()
    ada.sees(round=1)
    cleo = evening.friend("Cléo", None, spectator=True)
    cleo.act(askSeat={})

    ada.open("people")
    ada.tap("[data-give]")
    cleo.until(lambda: "Cléo" in cleo.players or cleo.table["spectators"][0].get("promisedPlayerId"))
    ada.tap("[data-stand-in]")
    bea.until(lambda: bea.players["Bea"].get("standIn"))
    ada.close_sheet()

    old = bea.table["ticket"]
    ada.open("menu", "invite")
    ada.tap("[data-renew]")
    bea.until(lambda: bea.table["ticket"] != old)
    ada.until(lambda: ada.run("return qr.dataset.url").endswith(bea.table["ticket"]), "the new code")
