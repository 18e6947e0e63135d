"""Homes that the pooled install of 0.1.0 made, with that release's own code."""

import io
import subprocess
import sys
from contextlib import redirect_stdout

from memvet import __version__
from memvet.commands import upgrading
from tests.support.components import missing
from tests.support.folders import TODAY, memory_dir_of
from tests.support.installs import OPTIONS
from tests.support.processes import ROOT, run

RELEASE = "75bca1e"
# One process runs several commands, and makes sure that it is the release's code that it has imported.
SCRIPT = """
import ast, os, sys, memvet.cli
assert memvet.cli.__file__.startswith(os.environ["PYTHONPATH"])
for command in ast.literal_eval(sys.argv[1]):
    assert memvet.cli.main(command) == 0, command
"""


def unpack_release(folder):
    done = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if done.returncode:
        missing(f"commit {RELEASE} is not in this clone")
    subprocess.run(["tar", "-x", "-C", folder], input=done.stdout, check=True)
    # Its installer takes only an interpreter whose memvet has the same version, and is given this one.
    (init := folder / "memvet/__init__.py").write_text(init.read_text().replace("0.1.0", __version__))
    return folder


class OldHome:
    def __init__(self, release, home):
        self.release, self.home = release, home
        self.shared, self.backups = memory_dir_of(home), home / "backups"

    def run(self, *commands):
        commands = [[*command, f"--today={TODAY}"] for command in commands]
        done = run(sys.executable, "-c", SCRIPT, repr(commands), home=self.home, env={"PYTHONPATH": str(self.release)})
        assert done.returncode == 0, done.stdout + done.stderr

    def pool(self, *commands):
        """Install, adopt every project's memories, and then run some more commands."""
        self.run(["install", OPTIONS[0], "--scheduler=none"], ["adopt", "--yes"], *commands)

    def upgrade(self, mode="apply"):
        """The step that the installer runs, in this process. Returns what it printed."""
        places = (self.home, self.home / ".claude", self.shared, self.backups)
        with redirect_stdout(io.StringIO()) as out:
            assert upgrading.run([*map(str, places), TODAY, mode]) == 0
        return out.getvalue()
