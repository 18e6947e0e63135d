import pytest

from tests.support.installed import Installed


@pytest.fixture
def harness(home):
    return Installed(home)
