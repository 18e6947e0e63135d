import json
import sys
from textwrap import dedent

import pytest

from tests.support.folders import harness_folder, index, memory, write
from tests.support.processes import ROOT, run

HEADER = "import pytest\nfrom memvet.engine import CannotCheck, NotApplicable, NotVerified, fact, rule\n"


class Suite:
    """A user's own tests, beside a sound memory folder with one memory."""

    def __init__(self, home):
        self.home, self.folder = home, home / ".claude/memvet/rules"
        self.memory = harness_folder(home)
        write(self.memory, {"a.md": memory("a"), "MEMORY.md": index(reference=["a.md"])})

    def has(self, source, name="test_own.py"):
        write(self.folder, {name: HEADER + dedent(source)})

    def pytest(self, *arguments):
        """As from a checkout, whose conftest.py loads the plugin."""
        cache = f"--override-ini=cache_dir={self.home}/cache"
        paths = (
            () if any("::" in str(argument) for argument in arguments) else ("checks/memory/test_links.py", self.folder)
        )
        return run(sys.executable, "-m", "pytest", *paths, cache, *arguments, home=self.home, cwd=ROOT)

    def record(self, *arguments):
        (file := self.home / "report.json").unlink(missing_ok=True)
        done = self.pytest(f"--report-json={file}", *arguments)
        assert file.exists(), done.stdout + done.stderr
        record = json.loads(file.read_text())
        assert record["exit_status"] == done.returncode, done.stdout
        return record


@pytest.fixture
def suite(home):
    return Suite(home)
