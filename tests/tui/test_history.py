"""The lobby's way into the champions, past evenings and replays."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from blondes.v1.journal_pb2 import Member
from blondes_client.home.counted_rounds import load_counted
from blondes_client.tui import flows, keys
from blondes_client.tui.screens import history
from blondes_node.storage.history import PastMatch
from blondes_node.storage.schema import FILE_NAME
from tests.support.journals import store_matches
from tests.support.past_evenings import store_evening
from tests.support.tables import DEADLINE_SECONDS, eventually
from tests.tui.onlooker import Onlooker
from tests.tui.test_party import opener


@pytest.fixture
def slot(home):
    return home / "slots" / "player-1"


@asynccontextmanager
async def opened(row):
    screen = Onlooker(None, flow=history.show_history)
    try:
        await screen.sees("Who is champion")
        await screen.press(*[keys.DOWN] * ["Champions", "Evenings", "Matches"].index(row), keys.ENTER)
        yield screen
    finally:
        await screen.close()


async def test_an_evening_leads_to_its_standings_and_to_a_replay_and_back(slot):
    await asyncio.to_thread(store_evening, slot)
    async with opened("Evenings") as screen:
        await screen.sees("Chez Ada")
        await screen.press(keys.ENTER)
        await screen.sees("Match 2, table 2")
        await screen.press(keys.ENTER)
        await screen.sees("Brune of the evening")
        assert "history --evening 1 --csv" in screen.text()
        await screen.press(keys.ESCAPE)
        await screen.press(keys.END, keys.ENTER)
        await screen.sees("The cards are dealt.")
        assert "Fanny" in screen.text() and "Bea" not in screen.text()
        await screen.press("q")
        await screen.sees("Match 2, table 2")

        (slot / FILE_NAME).unlink()
        await screen.press(keys.ENTER)
        await screen.sees("That match is no longer on this machine.")


async def test_matches_come_a_page_at_a_time_and_a_replay_follows_the_company(slot, monkeypatch):
    monkeypatch.setattr(history, "PAGE_ROWS", 2)
    members = [Member(id=name, name=name, house_bot="lowest" * (name == "Bot")) for name in ("Ada", "Bea", "Bot")]
    changes = {2: {"arrivals": [Member(id="z", name="Zoé")], "departures": ["Bot"]}}
    store_matches(slot, [0], rounds=2, members=members, changes=changes, table_name="Oldest")
    store_matches(slot, [1, 2])
    async with opened("Matches") as screen:
        await screen.sees("Older ones")
        assert "Oldest" not in screen.text()
        await screen.press(keys.END, keys.ENTER)
        await screen.sees("Oldest")
        await screen.press(keys.ENTER)
        await screen.sees("Round 1/2")
        assert "Zoé" not in screen.text()
        await screen.press("n")
        await screen.sees("The place of Bot is dropped. Zoé is dealt in.")


async def test_the_screen_answers_while_the_champions_are_counted_and_esc_stops_the_count(slot, monkeypatch):
    store_matches(slot, range(3))
    go_on, finishes = threading.Event(), PastMatch.finishes
    monkeypatch.setattr(PastMatch, "finishes", lambda past: go_on.wait(DEADLINE_SECONDS) and finishes(past))
    monkeypatch.setattr(history, "PROGRESS_SECONDS", 0.01)
    async with opened("Champions") as screen:
        await screen.sees("Counted 0 of 3 matches.")
        await screen.press(keys.ESCAPE)
        await eventually(lambda: screen.shell.screens[-1]._opening.done())
        go_on.set()
        await eventually(lambda: len(load_counted()) == 1)

        await screen.press(keys.ENTER)
        await screen.sees("Evenings won")
        assert "Evenings won  As Brune" in screen.text() and "(Evenings won 0," in screen.text(40, 14)


async def test_the_lobby_leads_there_and_back():
    screen = Onlooker(None, flow=lambda shell: flows.lobby(shell, opener("Ada")))
    try:
        await screen.sees("past evenings and matches")
        await screen.press("c")
        await screen.sees("the table of all time")
        await screen.press(keys.ESCAPE)
        await screen.sees("Play against bots")
    finally:
        await screen.close()


@pytest.mark.parametrize("row", ["Champions", "Evenings", "Matches"])
async def test_an_empty_home_says_so(row):
    async with opened(row) as screen:
        await screen.sees("yet.")


async def test_an_evening_that_cannot_be_read_is_named_above_the_others(slot):
    await asyncio.to_thread(store_evening, slot, matches=1)
    (slot / "evenings" / "bad.json").write_text("{")
    async with opened("Evenings") as screen:
        await screen.sees("Chez Ada")
        assert "bad.json cannot be read" in screen.shell.screens[-1].text
