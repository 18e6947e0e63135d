"""Run the checks through pytest from any folder, untouched by the pytest settings that happen to be there."""

import gc
import os
from collections.abc import Sequence
from pathlib import Path

import pytest

from memvet.display import show_progress
from memvet.engine.results import Run
from memvet.errors import CannotCheck
from memvet.plugin.recorder import Recorder
from memvet.resources import resource

_AREAS = {"install": ("install",), "lint": ("memory", "instructions")}
# pytest's own plugins that a run has no use for. Each one that is left out starts it sooner.
_UNUSED = (
    "assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging monkeypatch pastebin "
    "recwarn setuponly setupplan stepwise subtests terminal terminalprogress threadexception tmpdir unittest "
    "unraisableexception"
)


def run_checks(mark: str, arguments: Sequence[str], own_rules: Sequence[Path] = (), html: Path | None = None) -> Run:
    """Run the half of the checks that has this mark. `arguments` are the plugin's options."""
    checks = resource("checks")
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    command = ["-c", os.devnull, f"--rootdir={checks}", "--noconftest", "--disable-plugin-autoload"]
    command += ["--import-mode=importlib", "-p", "memvet.plugin", "-m", mark]
    if html:
        command += ["-p", "pytest_metadata.plugin", "-p", "pytest_html.plugin", f"--html={html}"]
    command += [part for name in _UNUSED.split() for part in ("-p", f"no:{name}")]
    paths = [*(checks / area for area in _AREAS[mark]), *own_rules]
    watcher = _Watcher(paths)
    pytest.main([*command, *arguments], plugins=[watcher])
    gc.freeze()  # or the interpreter takes every parsed file apart on its way out
    if watcher.recorder and watcher.recorder.run:
        return watcher.recorder.run
    reason = watcher.recorder.interruption if watcher.recorder else "pytest did not start"
    raise CannotCheck(reason or f"no {mark} rule was selected")


class _Watcher:
    """Stands in for pytest's terminal: one line that says which rule is running, and is gone at the end."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        self.recorder: Recorder | None = None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.recorder = session.config.pluginmanager.get_plugin("memvet-recorder")
        session.config.args = [str(path) for path in self.paths]

    def pytest_runtest_call(self, item: pytest.Item) -> None:
        show_progress(f"{item.session.items.index(item) + 1}/{len(item.session.items)} {item.name}")

    def pytest_sessionfinish(self) -> None:
        show_progress("")
