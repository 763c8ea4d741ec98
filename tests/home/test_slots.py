import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest.mock import patch

import pytest

from blondes_client.home import claim_slot, home_folder, slot_folders
from blondes_client.locale.failure import Failure
from blondes_client.sdk.seats import FILE_NAME, Seat, Seats


def seated(slot, in_match, long_ago=False):
    with patch("time.time", return_value=1e9) if long_ago else nullcontext():
        Seats(slot.folder / FILE_NAME).save(Seat("id", "Table", slot.name, in_match=in_match))
    return slot


def released(*slots):
    for slot in slots:
        slot.release()
    return slots


def test_the_home_is_the_platforms_data_folder_unless_blondes_home_says_otherwise(home, monkeypatch):
    assert home_folder() == home
    monkeypatch.setenv("BLONDES_HOME", "")
    assert home_folder().name == "blondes"


def test_copies_started_at_once_get_distinct_slots_and_names():
    with ThreadPoolExecutor(3) as pool:
        slots = list(pool.map(lambda _: claim_slot("bot", None, "Bot"), range(3)))

    assert sorted(slot.name for slot in slots) == ["Bot", "Bot 2", "Bot 3"]
    assert sorted(slot.folder for slot in slots) == slot_folders()


def test_two_copies_with_one_name_never_share_a_slot():
    with claim_slot("player", "Marie") as first, claim_slot("player", "Marie") as second:
        assert first.folder != second.folder


def test_a_named_bot_gets_its_own_slot_back_whatever_started_meanwhile():
    ada, _bea = released(claim_slot("bot", "Adèle"), claim_slot("bot", "Bea"))

    with claim_slot("bot", None, "Bot") as unnamed, claim_slot("bot", "adele") as again:
        assert (unnamed.name, again.folder) == ("Bot", ada.folder)


def test_a_restarted_copy_takes_the_slot_that_is_in_a_match():
    slots = [claim_slot("bot", None, "Bot") for _ in range(3)]
    released(slots[0], seated(slots[1], in_match=True, long_ago=True), seated(slots[2], in_match=False))

    again = [claim_slot("bot", None, "Bot") for _ in range(3)]

    assert [slot.name for slot in again] == ["Bot 2", "Bot 3", "Bot"]


def test_a_player_who_changes_her_name_keeps_her_idle_slot():
    (before,) = released(seated(claim_slot("player", "Marie"), in_match=False, long_ago=True))

    with claim_slot("player", "Manon") as after:
        assert (after.folder, after.name) == (before.folder, "Manon")


def test_another_player_of_the_same_home_does_not_take_a_dropped_players_seat():
    playing = seated(claim_slot("player", "Marie"), in_match=True, long_ago=True)
    waiting = seated(claim_slot("player", "Manon"), in_match=False)
    released(playing, waiting)

    with claim_slot("player", "Paul") as paul:
        assert paul.folder not in (playing.folder, waiting.folder)


def test_a_player_who_gives_no_name_resumes_under_her_last_one():
    with claim_slot("player", None, "root") as slot:
        slot.rename("Cléo")

    assert claim_slot("player", None, "root").name == "Cléo"


def test_a_bot_never_takes_a_players_slot():
    (player,) = released(claim_slot("player", "Marie"))

    assert claim_slot("bot", "Marie").folder != player.folder


def test_a_name_never_becomes_a_path(home):
    assert claim_slot("bot", "../../CON").folder == home / "slots" / "bot-1"


def test_damaged_notes_do_not_cost_a_player_her_slot():
    (slot,) = released(claim_slot("player", "Marie"))
    (slot.folder / "slot.json").write_bytes(b"\xff[")
    (slot.folder / "seats.json").write_text("{")

    assert claim_slot("player", "Marie").folder == slot.folder


def test_a_slot_is_held_by_a_live_process_and_freed_by_its_death(processes):
    hold = "from blondes_client.home import *; s = claim_slot('bot', 'Ada'); print('held'); import time; time.sleep(60)"
    holder = processes.spawn(sys.executable, "-uc", hold)
    holder.wait_for_text("held")
    (held,) = slot_folders()

    with claim_slot("bot", "Ada") as meanwhile:
        holder.kill()
        assert meanwhile.folder != held
        assert claim_slot("bot", "Ada").folder == held


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Été", 1), ("Été", 1)),
        (("Été", 1), ("ETE", 1)),
        (("Cup", 3), ("cup", 5)),
        (("Cup", 1), ("Cup", 2)),
        (("Cup", 3), ("Cup 3", 1)),
        (("x" * 63 + "a", 2), ("x" * 63 + "b", 2)),
    ],
)
def test_two_dedicated_hosts_of_one_home_never_have_a_table_name_in_common(one, other):
    for (name, tables), (rival, its_tables) in ((one, other), (other, one)):
        with claim_slot("dedicated", name, tables=tables), pytest.raises(Failure, match="already runs"):
            claim_slot("dedicated", rival, tables=its_tables)


def test_dedicated_hosts_with_other_tables_run_side_by_side():
    with claim_slot("dedicated", "Cup", tables=3) as cup, claim_slot("dedicated", "Cup 4") as other:
        assert cup.folder != other.folder
