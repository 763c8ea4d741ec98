import pytest

from tests.support.browsers import drivers
from tests.support.browsers.evening import evening_on_a_lan
from tests.support.lan.network import PROGRAMS
from tests.support.needs import need


@pytest.fixture
def evening(tmp_path):
    """Any exception in a page, or breach of its content security policy, fails the test."""
    need(*PROGRAMS, *drivers.PROGRAMS["chromium"], root=True)
    with evening_on_a_lan(tmp_path) as evening:
        yield evening
        assert [error for phone in evening.chromiums for error in phone.errors] == []


@pytest.fixture
def ada_to_play(evening):
    """Ada on her phone in a trick, and Bea, who owns the table and lets her win. Cléo passes too."""

    def arrange(*flags, rounds=1, **options):
        evening.throw(*flags, guests=3, rounds=rounds)
        bea, _cleo = evening.friend("Bea", "pass"), evening.friend("Cléo", "pass")
        ada = evening.phone("Ada", **options).sit(evening.phone_url)
        ada.play_until(screen="trick", turn=True)
        return ada, bea

    return arrange
