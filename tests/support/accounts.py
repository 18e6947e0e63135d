"""The users of a test machine, and the memory folders that they keep."""

import json
import shlex
from itertools import count
from pathlib import Path

from tests.support.folders import index, memory, memory_dir_of
from tests.support.machine import MEMVET

_numbers = count(1)

AWKWARD_FOLDER = """it's 100% "$HOME" é"""  # each of shell, systemd and cron gives some of this a meaning

# Each kind of fault makes its rule ask the host something else.
FAULTS = {"stale-project", "orphan", "broken-link", "dead-reference"}
_MEMORIES = {
    "MEMORY.md": index(project=["old.md"], reference=["code.md"]),
    "log.md": "# Memory log\n",
    "_templates/project.md": "",
    "old.md": memory("old", "The rollout is half done.", "project", created="2020-01-01", event_date="2020-01-01"),
    "code.md": memory("code", "Billing is in `lib/billing.py`, next to `lib/app.py`.", created="2020-06-01"),
    "unlisted.md": "\ufeff" + memory("café", "See [this](nowhere.md).", created="2020-01-01").replace("\n", "\r\n"),
    "latin-1.md": b"caf\xe9",
}
_REPOSITORY = """
    git init -q Development/shop && cd Development/shop
    git config user.name test && git config user.email test@localhost
    commit() { git add . && GIT_AUTHOR_DATE=$1T12:00Z GIT_COMMITTER_DATE=$1T12:00Z git commit -qm "$1"; }
    mkdir lib && echo 'pay = 1' >lib/billing.py && echo 'run = 1' >lib/app.py && commit 2020-01-01
    rm lib/billing.py && commit 2021-01-01
"""


class Account:
    """A new user who is not root. `profile` is shell that runs before each of their commands."""

    def __init__(self, machine):
        self.machine = machine
        self.name = f"user{next(_numbers)}"
        self.home = Path("/home", self.name)
        self.memory_dir = memory_dir_of(self.home)
        self.profile = ""
        machine.add_user(self.name)

    def run(self, script, *arguments):
        return self.machine.run(f"{self.profile}\n{script}", *arguments, user=self.name)

    def sh(self, script, *arguments):
        return self.machine.sh(f"{self.profile}\n{script}", *arguments, user=self.name)

    def write(self, files):
        self.machine.write(self.name, files)

    def remember(self, files):
        self.machine.write(self.name, files, self.memory_dir)

    def with_faults(self):
        """A memory folder that has the FAULTS, and the repository that it is about."""
        self.remember(_MEMORIES)
        self.sh(_REPOSITORY)
        return self

    def move_claude_dir(self, name):
        self.profile += f"\nexport CLAUDE_CONFIG_DIR={shlex.quote(str(self.home / name))}"
        self.memory_dir = self.home / name / self.memory_dir.relative_to(self.home / ".claude")

    def install(self, *options):
        self.sh(f'{MEMVET} install --python=/opt/env/bin/python "$@"', *options)
        return self

    def lint_report(self):
        """The newest of the weekly reports, which are named after their dates."""
        return max(self.machine.path(self.memory_dir).glob("lint-reports/????-??-??.md")).read_text()

    def report(self, *arguments):
        return report_of(self.run(f'{MEMVET} "$@" --format=json', *arguments))


def report_of(done):
    """The exit status and the JSON report of a finished command."""
    assert done.stdout.startswith("{"), done.stdout + done.stderr
    return done.returncode, json.loads(done.stdout)


def outcome(report, host):
    """All that a report says about one host, without the host's name."""
    return {
        part: [
            {key: value for key, value in row.items() if key != "host"} for row in report[part] if row["host"] == host
        ]
        for part in ("findings", "results")
    }


def failing(report):
    """By rule, a message of each one that fails."""
    return {found["rule"]: found["message"] for found in report["findings"] if found["severity"] != "note"}


def statuses(report):
    return {result["rule"]: result["status"] for result in report["results"]}
