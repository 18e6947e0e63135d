import os
from contextlib import ExitStack, closing

import pytest

from memvet.host.remote_host import RemoteHost
from tests.support.components import missing
from tests.support.machine import DEBIAN, WHEELS, booted, fill_opt


@pytest.fixture(scope="session")
def opt(tmp_path_factory):
    if not (DEBIAN.is_dir() and WHEELS.is_dir() and os.geteuid() == 0):
        missing("test machines need root, and what scripts/integration installs")
    folder = tmp_path_factory.mktemp("opt")
    fill_opt(folder)
    return folder


@pytest.fixture(scope="module")
def machine(opt):
    with booted(opt) as machine:
        yield machine


@pytest.fixture
def behind():
    """A host at the far end of a shell script."""
    with ExitStack() as hosts:
        yield lambda script, timeout=60: hosts.enter_context(closing(RemoteHost("far", ["sh", "-c", script], timeout)))
