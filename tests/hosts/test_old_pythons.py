"""A remote host may have any Python from 3.8 on."""

import os
import shlex
from datetime import date
from pathlib import Path

import pytest
import yaml

from memvet import probe
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.errors import CannotCheck
from memvet.host import LOCAL
from memvet.host.remote_host import START
from memvet.probe import places
from tests.support.components import old_python
from tests.support.folders import TODAY
from tests.test_cases import CASES, RULES, lay_out

pytestmark = pytest.mark.integration


def start_with(version):
    """The command that starts the server on an older Python."""
    return START.replace("python3", shlex.quote(str(old_python(version))), 1)


@pytest.mark.parametrize("module", sorted(path.stem for path in Path(probe.__file__).parent.glob("[!_]*.py")))
def test_every_probe_module_loads_on_python_3_8(behind, module):
    def absent():
        """Looking this up fails only after the module has been imported."""

    absent.__module__ = f"memvet.probe.{module}"
    with pytest.raises(RuntimeError, match=f"module 'memvet.probe.{module}' has no attribute 'absent'"):
        behind(start_with("3.8")).call(absent)


@pytest.mark.parametrize("path", sorted(CASES.glob("*/*.yaml")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_case_gives_the_same_result_through_python_3_8(behind, path, home, monkeypatch):
    host = behind(start_with("3.8"))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    lay_out(yaml.safe_load(path.read_bytes()), home)
    rule, options = RULES[path.parent.name], Options(today=date.fromisoformat(TODAY))
    host.name = LOCAL.name
    assert evaluate(rule, Target(options, host)) == evaluate(rule, Target(options))


def test_an_older_python_is_named(behind):
    with pytest.raises(CannotCheck, match=r"python3 is version 3\.6 there, and memvet needs 3\.8"):
        behind(start_with("3.6")).call(places.clock)
