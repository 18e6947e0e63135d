import os

import pytest
from hypothesis import settings

from tests.support.processes import INHERITED

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_real_home(tmp_path_factory):
    """No test can reach the developer's home, scheduler or client, not even by forgetting to pass one."""
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ:
            if not name.startswith((*INHERITED, "PYTEST_XDIST", "CI")):
                patch.delenv(name)
        patch.setenv("HOME", str(tmp_path_factory.mktemp("unused-home")))
        patch.chdir(os.environ["HOME"])  # commands take their project from the working folder
        yield


@pytest.fixture
def home(tmp_path):
    """An empty scratch home."""
    (tmp_path / "home").mkdir()
    return tmp_path / "home"
