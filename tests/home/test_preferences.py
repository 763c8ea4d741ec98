import codecs
import random

import pytest

from blondes_client.home import Preferences
from blondes_client.locale import set_language

SETTINGS = '# À moi\nname = "Cléo"\nlanguage = "fr"\nbell = false\n'


@pytest.fixture
def path(home):
    return home / "settings.toml"


def read(preferences):
    return preferences.name, preferences.language, preferences.get("bell", True), preferences.trouble


@pytest.mark.parametrize(
    "data",
    [
        SETTINGS.encode(),
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.encode("cp1252"),
        SETTINGS.encode("utf-16"),
        SETTINGS.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + SETTINGS.replace("\n", "\r\n").encode("utf-16-be"),
        SETTINGS.replace("\n", "\r\n").encode(),
        SETTINGS.replace("\n", "\r").encode(),
        SETTINGS.replace("é", "e\u0301").rstrip().encode(),
        "\n  Name='  Cléo '\nLANGUAGE = \"Français\"  # oui\nBell=false\n\n".encode(),
        SETTINGS.replace('"fr"', '"fr_FR.UTF-8"').encode(),
        SETTINGS.replace(" = ", "\u00a0=\u202f").encode(),
    ],
    ids=range(12),
)
def test_settings_read_the_same_however_an_editor_saved_them(path, data):
    path.write_bytes(data)
    preferences = Preferences.load()
    assert read(preferences) == ("Cléo", "fr", False, None)

    preferences.name = "Zoé"
    preferences.save()
    assert read(Preferences.load()) == ("Zoé", "fr", False, None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'language = "fr"\nname = Marie\n', "line 2 (name = Marie) should look like"),
        ("name = “Marie”".encode(), "straight quotes"),
        (b'name = "Marie', 'line 1 (name = "Marie)'),
        (b'name = "Ada"\nname = "Bea"\n', 'line 2 (name = "Bea") repeats'),
        (b'name = "Ada"\nName = "Bea"\n', "“name” is set twice"),
        (b"name = 7\n", "the name must be in quotes"),
        (b'language = "klingon"\n', 'must be one of "fr", "en"'),
        (b"\x81\x8d\x90", "not text"),
        (b"#" * 100_000, "too large"),
        (b"a = " + b"[" * 5000, "line 1"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_explained_and_never_overwritten(path, data, cause):
    path.write_bytes(data)
    preferences = Preferences.load()
    assert cause in preferences.trouble
    assert str(path) in preferences.trouble

    preferences.name = "Zoé"
    preferences.save()
    assert preferences.name == "Zoé"
    assert path.read_bytes() == data


def test_trouble_is_told_in_the_language_chosen_afterwards(path):
    path.write_text("name = Marie")
    preferences = Preferences.load()
    set_language("fr")

    assert "la ligne 1" in preferences.trouble


def test_saving_keeps_comments_unknown_keys_and_edits_made_meanwhile(path):
    preferences = Preferences.load()
    path.write_text(SETTINGS + "[future]\nkey = 1\n", "utf-8")
    preferences.set("plain", True)
    preferences.save()

    assert set(SETTINGS.splitlines()) | {"[future]", "key = 1"} < set(path.read_text("utf-8").splitlines())
    assert Preferences.load().get("plain", False) is True


def test_a_name_full_of_quotes_stays_a_name():
    preferences = Preferences.load()
    preferences.name = 'a"\\ language = "fr'
    preferences.save()

    assert read(Preferences.load()) == ('a"\\ language = "fr', None, True, None)


def test_a_value_of_another_type_gives_the_default(path):
    path.write_text('bell = "no"\nrounds = true\npace = 2\n')
    preferences = Preferences.load()

    assert [preferences.get("bell", True), preferences.get("rounds", 5), preferences.get("pace", 1.0)] == [True, 5, 2.0]


def test_preferences_in_memory_touch_no_file(home):
    preferences = Preferences()
    preferences.name = "Zoé"
    preferences.save()

    assert (preferences.name, list(home.iterdir())) == ("Zoé", [])


def test_a_mangled_file_is_either_saved_whole_or_left_untouched(path):
    rng = random.Random(1)
    pieces = [*(bytes([c]) for c in b"\"'\\=[]{}.#,\n\r\0\xff\x81 "), b"name", b"[name]\n", b"1979-05-27", b"\\ud800"]
    outcomes = set()
    for _ in range(400):
        data = bytearray(SETTINGS.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data))
            data[start : start + rng.randint(0, 3)] = rng.choice(pieces)
        path.write_bytes(data)
        preferences = Preferences.load()
        language = preferences.language
        preferences.name = "Zoé"
        preferences.save()

        outcomes.add(preferences.trouble is None)
        if preferences.trouble:
            assert path.read_bytes() == data
            assert min(preferences.trouble) >= " ", data
        else:
            again = Preferences.load()
            assert (again.name, again.language, again.trouble) == ("Zoé", language, None), data
    assert outcomes == {True, False}
