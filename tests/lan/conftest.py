import pytest

from tests.support.lan.network import PROGRAMS
from tests.support.lan.party import party_on_a_lan
from tests.support.needs import need


@pytest.fixture
def party(tmp_path):
    need(*PROGRAMS, root=True)
    with party_on_a_lan(tmp_path) as party:
        yield party


@pytest.fixture
def lan(party):
    return party.lan
