"""Run the checks through pytest from any folder, untouched by the pytest settings that happen to be there."""

import gc
import os
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from memvet.display import show_progress
from memvet.engine.catalogue import module_at
from memvet.engine.results import Run
from memvet.errors import CannotCheck
from memvet.plugin.outcomes import id_of
from memvet.plugin.recorder import Recorder
from memvet.resources import resource

_AREAS = {"install": ("install",), "lint": ("memory", "instructions")}
_MARKS = {
    "install": "install",
    "lint": "lint or not (install or client or live)",
}  # a plain test with no mark is linted
# Each of pytest's own plugins that is left out starts a run sooner. A user's tests may need the second lot.
_UNUSED = "debugging doctest faulthandler pastebin setuponly setupplan stepwise terminalprogress"
_UNUSED_BY_OUR_RULES = (
    "assertion cacheprovider capture legacypath logging monkeypatch recwarn subtests terminal threadexception tmpdir "
    "unittest unraisableexception"
)


def run_checks(mark: str, arguments: Sequence[str], own_rules: Sequence[Path] = ()) -> Run:
    """Run the half of the checks that has this mark. `arguments` are options of pytest or of its plugins."""
    checks = resource("checks")
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    command = ["-c", os.devnull, f"--rootdir={checks}", "--noconftest", "--disable-plugin-autoload"]
    command += ["--import-mode=importlib", "-p", "memvet.plugin", "-m", _MARKS[mark], *arguments]
    if any(argument.startswith("--html=") for argument in arguments):
        command += ["-p", "pytest_metadata.plugin", "-p", "pytest_html.plugin"]
    unused = f"{_UNUSED} {'cacheprovider' if own_rules else _UNUSED_BY_OUR_RULES}".split()
    unused += [] if any(argument.startswith("--junitxml=") for argument in arguments) else ["junitxml"]
    command += [part for name in unused for part in ("-p", f"no:{name}")]
    watcher = _Watcher([*(checks / area for area in _AREAS[mark]), *own_rules])
    # Only a folder's own conftest.py counts: one above it could be anybody's.
    conftests = [module_at(folder / "conftest.py") for folder in own_rules if (folder / "conftest.py").is_file()]
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):  # standard output is for the report alone
        pytest.main(command, plugins=[watcher, *conftests])
    gc.freeze()  # or the interpreter takes every parsed file apart on its way out
    recorder = watcher.recorder
    if recorder and recorder.run and not recorder.interruption:
        return recorder.run
    raise CannotCheck((recorder.interruption or f"no {mark} rule was selected") if recorder else "pytest did not start")


class _Watcher:
    """Stands in for pytest's terminal: one line that says which rule is running, and is gone at the end."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        self.recorder: Recorder | None = None
        self.done = 0

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.recorder = session.config.pluginmanager.get_plugin("memvet-recorder")
        assert self.recorder
        self.recorder.is_wanted = True
        session.config.args = [str(path) for path in self.paths]

    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self.done += 1
        show_progress(f"{self.done}/{len(item.session.items)} {id_of(item)}")

    def pytest_sessionfinish(self) -> None:
        show_progress("")
