import pytest

from blondes.v1 import table_pb2 as pb
from blondes_node.wire.text import clean, cut, same_key, unique_name
from tests.support.tables import refused

INVISIBLE = [
    *"\u115f\u1160\u3164\uffa0\u2800\u034f\u17b4\u180b\u180e\u200b\u200d\u2060\u2065\u00ad\ufe0f\ufeff\ufffc\uffff",
    *"\U0001d159\U000e0041\U000e0100\U000e0fff\U0010ffff",
]
MARKS = ["\u0301", "\u20dd", "\u093e", "\u0301 \u0308"]
REAL = [
    "Zoé",
    "李",
    "김민수",
    "محمد",
    "می\u200cخواهم",
    "अनु",
    "น้ำ",
    "⠁⠃",
    "❤\ufe0f",
    "👩\u200d👩\u200d👧",
    "🇫🇷",
    "1\ufe0f\u20e3",
    "\U0001fae8",
    "?",
]


@pytest.mark.parametrize("nothing", [*INVISIBLE, *MARKS, " ".join(INVISIBLE + MARKS)], ids=ascii)
def test_a_text_that_shows_nothing_is_empty(nothing):
    assert clean(nothing) == clean(nothing * 3) == ""


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_name_in_any_script_or_an_emoji_stays_as_it_is(name):
    assert clean(name) == unique_name(name, set(REAL) - {name}) == name


def test_names_that_differ_only_by_invisible_characters_are_the_same():
    for each in INVISIBLE:
        for name in (f"{each}Marie", f"Ma{each}rie", f"Marie {each}"):
            assert same_key(name) == "marie", ascii(name)
    assert unique_name("Jean\u2800Paul", ["Jean Paul"]) == "Jean\u2800Paul 2"


def test_a_text_is_not_cut_down_to_what_shows_nothing():
    assert cut("\u3164" * 24 + "Ada", 24) == ""


async def test_a_name_or_a_chat_line_that_shows_nothing_is_refused_and_a_hidden_twin_is_numbered(party):
    listing = await party.table(await party.node())
    marie, raw = await party.join(listing, "Marie"), await party.raw(listing)

    for nothing in ("\u3164", "\u2800\u2800", "\ufe0f", "\u0301"):
        with refused(pb.REASON_MALFORMED):
            await raw.join(nothing)
        with refused(pb.REASON_MALFORMED):
            await marie.chat(nothing)
    assert (await raw.join("Marie\ufe0f")).name == "Marie\ufe0f 2"


def test_a_table_name_that_shows_nothing_is_refused(processes):
    host = processes.start("host", "--dedicated", "--table", "\u3164", "--interface", "127.0.0.1")

    assert host.wait() == 2 and "1 to 64 characters" in host.stderr
