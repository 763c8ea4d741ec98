import os

import pytest

from blondes.v1 import table_pb2
from blondes_client.guests.ssh.guest import MAX_GUESSES_A_MINUTE_AN_ADDRESS, SeatCodes, SshGuest
from blondes_client.locale.failure import Failure
from blondes_client.sdk.seats import Seat
from blondes_node.server import admission
from tests.support.tables import refused, until


@pytest.fixture
def folder(home):
    return home / "guests"


async def test_a_code_typed_any_way_gives_her_seat_and_hand_back_even_after_a_restart(party, finder, folder):
    listing = await party.table(await party.node(), dedicated=True, bots=["lowest"] * 2)
    zoe = SshGuest("here", finder, SeatCodes(folder))
    zoe.rename("Zoé")
    async with await zoe.join(listing) as before:
        await until(before, lambda state: state.decision)

    back = SshGuest("elsewhere", finder, SeatCodes(folder))
    async with await back.reclaim(f" {zoe.code[:3].lower()} {zoe.code[3:]} ") as after:
        await until(after, lambda state: state.decision)

    assert (back.name, back.code, after.state.viewer_id) == ("Zoé", zoe.code, before.state.viewer_id)
    assert after.state.hand == before.state.hand


async def test_guessing_codes_stops_that_address_and_no_other(party, finder, folder, home):
    listing, codes = await party.table(await party.node()), SeatCodes(folder)
    zoe, guesser = SshGuest("hers", finder, codes), SshGuest("his", finder, codes)
    await (await zoe.join(listing)).close()

    for guess in ["", "AAAAAA", "../slots/player-1/seats", "*", "é" * 6][:MAX_GUESSES_A_MINUTE_AN_ADDRESS]:
        with pytest.raises(Failure, match="No seat has this code"):
            await guesser.reclaim(guess)

    with pytest.raises(Failure, match="wait a minute"):
        await SshGuest("his", finder, codes).reclaim(zoe.code)
    await (await SshGuest("hers", finder, codes).reclaim(zoe.code)).close()


async def test_a_wrong_passphrase_counts_as_a_guess_and_leaves_no_code_behind(party, finder, folder, monkeypatch):
    monkeypatch.setattr("blondes_client.guests.ssh.guest.MAX_GUESSES_A_MINUTE_AN_ADDRESS", 1)
    listing = await party.table(await party.node(), passphrase="sésame")
    guest = SshGuest("here", finder, SeatCodes(folder))

    with refused(table_pb2.REASON_WRONG_PASSPHRASE):
        await guest.join(listing, "orge")
    with pytest.raises(Failure, match="wait a minute"):
        await guest.join(listing, "blé")
    assert (guest.code, list(folder.iterdir())) == ("", [])


@pytest.mark.parametrize("still_running", [False, True])
async def test_the_codes_of_an_earlier_party_are_forgotten(party, finder, folder, still_running):
    zoe = SshGuest("here", finder, SeatCodes(folder))
    await (await zoe.join(await party.table(await party.node()))).close()
    (saved,), running = folder.iterdir(), SeatCodes(folder)
    assert running.recognise(zoe.code)
    os.utime(saved, (1e9, 1e9))

    assert (running if still_running else SeatCodes(folder)).recognise(zoe.code) is None
    assert not saved.exists()


async def test_one_guests_wrong_passphrases_only_delay_another(party, finder, folder, monkeypatch):
    monkeypatch.setattr(admission, "GUESS_BURST", 1)
    monkeypatch.setattr(admission, "GUESSES_A_SECOND", 0.5)
    listing, codes = await party.table(await party.node(), passphrase="sésame"), SeatCodes(folder)
    with refused(table_pb2.REASON_WRONG_PASSPHRASE):
        await SshGuest("his", finder, codes).join(listing, "orge")

    async with await SshGuest("hers", finder, codes).join(listing, "sésame") as client:
        assert client.state.me


def test_a_code_is_not_logged_when_its_file_is_damaged_or_cannot_be_written(folder, caplog):
    codes, path = SeatCodes(folder), folder / "seat-ACDEFG.json"
    folder.mkdir()
    path.write_text("{")

    seats = codes.seats("ACDEFG")
    path.mkdir()
    seats.save(Seat("table", "Salon", "Zoé"))

    assert len(caplog.records) == 2 and "ACDEFG" not in caplog.text
