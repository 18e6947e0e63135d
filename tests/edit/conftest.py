import pytest

from tests.edit.driver import Driver
from tests.support.folders import harness_folder


@pytest.fixture
def folder(home):
    return harness_folder(home)


@pytest.fixture
def cli(home, folder):
    return Driver(home, folder)
