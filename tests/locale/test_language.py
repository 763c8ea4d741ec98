import asyncio
import contextvars
import plistlib
import sys

import pytest

from blondes_client.locale import _, default_language, language, set_language, speaking
from blondes_client.locale.system import mac_languages


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the desktop's own language counts too")
@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "fr_FR.UTF-8"}, "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "en_GB"}, "en"),
        ({"LANG": "fr_CA", "LC_ALL": "C.UTF-8"}, "fr"),
        ({"LANGUAGE": "br:fr:en"}, "fr"),
        ({"LANG": "de_DE"}, "en"),
        ({}, "en"),
    ],
)
def test_the_default_language_is_the_first_of_the_systems_that_the_game_speaks(monkeypatch, variables, expected):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))

    assert default_language() == expected


def test_a_macs_languages_are_read_from_its_preferences(tmp_path):
    path = tmp_path / "preferences.plist"
    assert mac_languages(path) == []
    path.write_bytes(plistlib.dumps({"AppleLanguages": ["fr-FR", "en-FR"]}, fmt=plistlib.FMT_BINARY))
    assert mac_languages(path) == ["fr-FR", "en-FR"]


async def test_guests_in_one_process_each_keep_their_language():
    async def guest(code, then):
        with speaking(code):
            await asyncio.sleep(0)
            first = _("commands")
            contextvars.copy_context().run(set_language, then)  # As a key handler would.
            await asyncio.sleep(0)
            return first, _("commands")

    assert await asyncio.gather(guest("fr", "en"), guest("en", "fr")) == [
        ("commandes", "commands"),
        ("commands", "commandes"),
    ]
    assert language() == "en"


def test_an_empty_or_unknown_message_stays_as_it_is():
    set_language("fr")

    assert list(map(_, ["", "Zugzwang"])) == ["", "Zugzwang"]
