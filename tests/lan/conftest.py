import pytest

from tests.lan.network import PROGRAMS, Lan
from tests.support.needs import need


@pytest.fixture
def lan():
    need(*PROGRAMS, root=True)
    with Lan() as network:
        yield network
