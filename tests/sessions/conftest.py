import tempfile
from pathlib import Path

import pytest

from tests.support.claude import Claude
from tests.support.clients import offline_client
from tests.support.installed import Installed


@pytest.fixture
def program():
    with offline_client("claude") as path:
        yield path


@pytest.fixture
def install(program, tmp_path):
    """Install into a home of some name, and return the client of that home."""
    with tempfile.TemporaryDirectory() as temporary:  # short, since the client keeps sockets there
        yield lambda name, *options: Claude(program, Installed(tmp_path / name, *options), Path(temporary))


@pytest.fixture
def claude(install):
    return install("home")


@pytest.fixture
def harness(claude):
    return claude.harness
