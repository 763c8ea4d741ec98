"""All that is not the main button."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

pytestmark = pytest.mark.long

PICKED = "return Array.from(document.querySelectorAll('#hand [aria-pressed=true]'), (card) => +card.dataset.rank)"


def test_an_owner_on_a_phone_configures_adds_a_bot_removes_starts_and_pauses(evening):
    evening.throw()
    ada = evening.phone("Ada").sit(evening.phone_url)
    bea, _cleo = evening.friend("Bea", None), evening.friend("Cléo")

    ada.open("settings")
    Select(ada.driver.find_elements(By.CSS_SELECTOR, "dialog select")[1]).select_by_value("3")
    ada.tap("dialog [type=checkbox]")
    chosen = {"rounds": 3, "houseRules": {"passLocksOut": True}}
    bea.until(lambda: chosen.items() <= bea.table["settings"].items())
    ada.close_sheet()

    ada.open("bot")
    ada.tap("[data-level=lowest]")
    ada.open("menu", "people")
    ada.tap(f"[data-remove='{bea.players['Cléo']['id']}']")
    ada.tap("dialog .danger")
    bea.until(lambda: [each.get("houseBot", name) for name, each in bea.players.items()] == ["Ada", "Bea", "lowest"])
    ada.close_sheet()

    ada.tap()
    ada.sees(round=1)
    ada.open("menu")
    ada.tap_on("Pause")
    bea.until(lambda: bea.table.get("paused"))
    ada.tap()
    bea.until(lambda: not bea.table.get("paused"))


def test_a_tap_on_a_card_only_picks_it_and_she_may_ask_for_a_hint_nudge_and_call_a_stand_in(evening, ada_to_play):
    ada, bea = ada_to_play()
    ada.move()
    before = ada.sees(turn=True, go=True)

    ada.tap("#hand [data-rank]:last-child")
    ada.until(lambda: set(ada.run(PICKED)) == {before["hand"][-1]}, "her highest rank to be picked")
    assert ada.now["hand"] == before["hand"]
    ada.tap("#hint")
    ada.reads("Hint:")

    bea.habit = evening.friends["Cléo"].habit = None
    ada.play_until(lambda now: ada.aim("#nudge"))
    ada.tap("#nudge")
    bea.until(lambda: [nudge["name"] for nudge in bea.seen("nudged")] == ["Ada"])
    ada.open("menu")
    ada.tap_on("Play for me")
    bea.until(lambda: bea.players["Ada"].get("standIn"))


def test_when_a_reply_is_lost_a_chat_line_is_said_once_and_play_goes_on(ada_to_play):
    ada, bea = ada_to_play()
    ada.open("chat")
    ada.type("#chat-text", "Hello?")
    lose_the_reply = """
        const real = fetch;
        window.fetch = async (address, options) => {
          const response = await real(address, options);
          if (!address.endsWith("/Act")) return response;
          window.fetch = real;
          throw new TypeError("Failed to fetch");
        };
    """
    ada.run(lose_the_reply)

    ada.tap("dialog [type=submit]")
    bea.until(lambda: bea.seen("said"))
    ada.move()
    ada.run(lose_the_reply)
    ada.move()
    ada.move()

    assert [said["text"] for said in bea.seen("said")] == ["Hello?"]
