import pytest

from tests.support.folders import harness_folder
from tests.upkeep.driver import Driver


@pytest.fixture
def folder(home):
    return harness_folder(home)


@pytest.fixture
def cli(home, folder):
    return Driver(home, folder)
