"""The words: a sentence for everything that can go wrong, and tu or vous."""

import re
from pathlib import Path

import polib
import pytest

from blondes.v1 import table_pb2
from blondes_client import locale
from blondes_client.locale import formality
from blondes_client.locale.errors import REASONS, explain, what_beats
from blondes_client.sdk.finder import NoTable
from blondes_node.rules import BadHouseRule, LeaderMustPlay, Play
from blondes_node.storage.saved import JournalError, Trouble
from blondes_node.wire.addresses import BadAddress, PortTaken
from blondes_node.wire.dial import Unreachable, WrongPin
from blondes_node.wire.identity import DamagedIdentity
from blondes_node.wire.invite import BadInvite
from blondes_node.wire.refusal import Refused

ERRORS = [
    *map(Refused, [*table_pb2.Reason.values(), 999]),
    *(JournalError(kind, Path("journal")) for kind in Trouble),
    LeaderMustPlay(),
    BadHouseRule("x\x1b[2J"),
    BadAddress("1.2.3\n"),
    BadInvite("x" * 5000),
    Unreachable(),
    Unreachable(["127.0.0.1:1"]),
    WrongPin(["127.0.0.1:1"]),
    NoTable(),
    NoTable("x", address="127.0.0.1:1"),
    PortTaken(80),
    DamagedIdentity(Path("identity")),
]
FRENCH = Path(locale.__file__).parent / "fr" / "tui.po"


def test_every_reason_of_the_protocol_has_words_of_its_own():
    assert set(REASONS) == set(table_pb2.Reason.values()) - {table_pb2.REASON_UNSPECIFIED}


def test_every_foreseen_error_gets_one_sentence_in_each_language():
    for error in ERRORS:
        english = explain(error)
        with locale.speaking("fr"):
            french = explain(error)
        assert english != french
        for sentence in (english, french):
            assert re.fullmatch(r"[^\x00-\x1f{}|]{10,260}\.", sentence), error
            assert ". " not in sentence


def test_an_unforeseen_error_is_not_passed_off_as_the_players_fault():
    assert explain(KeyError("x")) is None


def test_a_wrong_move_is_explained_in_the_games_own_words():
    assert what_beats(Play(7, 2)) == "A Paire is on the table: play two cards higher than 7."


@pytest.mark.parametrize(("formal", "verb"), [(False, "joue "), (True, "jouez ")])
def test_the_brune_is_told_vous_and_everybody_else_tu(formal, verb):
    token = formality.formal.set(formal)
    try:
        with locale.speaking("fr"):
            assert verb in what_beats(Play(7, 2))
    finally:
        formality.formal.reset(token)


def test_no_message_that_has_both_forms_still_says_tu_to_the_brune():
    both = [
        form for entry in polib.pofile(FRENCH) for form in (entry.msgstr, *entry.msgstr_plural.values()) if "|" in form
    ]
    assert len(both) > 40
    for message in both:
        assert not formality.says_tu(re.sub(r"\[[^|]*\|([^\]]*)\]", r"\1", message)), message


@pytest.mark.parametrize(
    ("text", "tu"),
    [
        ("Tu triches", True),
        ("à TOI", True),
        ("t’as vu ?", True),
        ("têtu, statue", False),
        ("that's it", False),
        ("don't", False),
    ],
)
def test_tu_is_heard_as_a_word_only(text, tu):
    assert formality.says_tu(text) is tu
