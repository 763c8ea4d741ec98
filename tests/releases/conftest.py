import pytest

from tests.support.releases import install


@pytest.fixture(scope="session")
def old():
    """Release 1.0.0 itself."""
    return install("1.0.0")
