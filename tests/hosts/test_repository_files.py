"""The files that other tools read from this repository, tried with those tools."""

import pytest

from tests.support.accounts import Account
from tests.support.components import missing
from tests.support.folders import index, memory
from tests.support.processes import ROOT, run

pytestmark = pytest.mark.integration

ACTIONLINT = ROOT / ".integration/actionlint/bin/actionlint"


def test_actionlint_accepts_the_workflows(home):
    if not ACTIONLINT.exists():
        missing("scripts/components/actionlint has not been run")
    workflows = list(ROOT.glob(".github/workflows/*.yml"))
    assert workflows
    done = run(ACTIONLINT, *workflows, home=home)
    assert done.returncode == 0, done.stdout + done.stderr


def test_pre_commit_stops_a_commit_that_breaks_the_memory_folder(machine):
    user = Account(machine)
    revision = user.sh("""
        git config --global user.name test && git config --global user.email test@localhost
        cp -r /opt/src memvet && cd memvet && git init -q && git add . && git commit -qm release && git rev-parse HEAD
    """)
    old = memory("old", type="project", created="2020-01-01", event_date="2020-01-01")
    config = f"repos: [{{repo: {user.home}/memvet, rev: '{revision}', hooks: [{{id: memvet}}]}}]\n"
    user.write(
        {"notes/.pre-commit-config.yaml": config, "notes/MEMORY.md": index(project=["old.md"]), "notes/old.md": old}
    )
    user.sh("cd notes && git init -q && /opt/env/bin/pre-commit install && git add . && git commit -m 'Old but sound'")

    done = user.run("cd notes && git rm -q old.md && git commit -m 'Leave the index behind'")
    assert done.returncode == 1
    assert "old.md" in done.stderr
    assert user.sh("git -C notes log --format=%s") == "Old but sound"

    user.sh("""
        cd notes && git reset -q --hard && mkdir memory && git mv *.md memory
        sed -i 's/id: memvet/&, args: [--memory-dir=memory]/' .pre-commit-config.yaml
        git commit -am 'Move to a folder'
    """)
    user.sh("sed -i 's/args: ./&--select=stale-project, /' notes/.pre-commit-config.yaml")
    assert "days old" in user.run("git -C notes commit -am 'Choose the rules'").stderr
