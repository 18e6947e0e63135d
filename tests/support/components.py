"""Find the real components that integration tests need."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.support.processes import ROOT


def missing(reason):
    """Skip a test whose component is not there. Under .ci/run that fails it: see no_skips.py."""
    pytest.skip(reason)


@cache
def old_python(version):
    """An old Python, from scripts/components/pythons, pyenv or the PATH."""
    folders = [ROOT / f".integration/pythons/{version}/bin", *Path(sys.base_prefix).parent.glob(f"{version}.*/bin")]
    for python in (Path(folder, f"python{version}") for folder in [*folders, *os.get_exec_path()]):
        if os.access(python, os.X_OK) and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return missing(f"Python {version} is not installed; run scripts/components/pythons")
