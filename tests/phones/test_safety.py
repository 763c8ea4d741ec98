"""What the page does with strangers' text, and whom it talks to."""

import json
from urllib.parse import quote

import pytest

pytestmark = pytest.mark.long

NAME, LINE, TABLE = "<img src=x id=planted>", "<b id=planted>{name}</b> [tu|vous] &amp;", "<i id=planted>Salon</i>"


def test_markup_in_names_and_chat_stays_text_and_nothing_is_asked_of_another_host(evening):
    evening.throw(guests=2, bots=1, table=TABLE)
    mallory = evening.friend(NAME, "pass")
    ada, tv = evening.phone("Ada", language="fr"), evening.tv()
    for page in (ada, tv):
        script = "new MutationObserver(() => { window.planted ||= Boolean(document.getElementById('planted')) })"
        watch = f"{script}.observe(document, {{ childList: true, subtree: true }})"
        page.devtools("Page.addScriptToEvaluateOnNewDocument", source=watch)
    tv.scan(evening.tv_url)
    tv.reads(NAME)
    ada.sit(evening.phone_url)

    mallory.act(chat={"text": LINE})
    ada.reads(LINE)
    ada.say(LINE)
    mallory.until(lambda: [said["text"] for said in mallory.seen("said")] == [LINE, LINE])
    ada.play_until(screen="podium")

    for page in (ada, tv):
        page.sees(screen="podium")
        page.reads(NAME)
        assert page.run("return window.planted") is False
        assert page.origins_asked() == {evening.door}


def test_a_forged_or_broken_fragment_leads_only_to_the_welcome(evening):
    evening.throw()
    ada = evening.phone("Ada")
    place = {"tableId": "../x", "token": "a\nb", "wanted": True, "doors": ["javascript:alert(1)", 7]}
    forged = {"place": place, "preferences": {"language": {"a": 1}, "name": 3}, "answer": "no"}

    for fragment in ("!" + quote(json.dumps(forged)), "!%", "!null", "no-such-table.ticket", "<b>"):
        ada.scan("about:blank")
        ada.scan(f"{evening.door}/#{fragment}")
        ada.sees(screen="welcome", link="outside", origin=evening.door)

    ada.give_name()
    ada.sees(screen="waiting", link="live")
