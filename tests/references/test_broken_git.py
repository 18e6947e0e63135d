"""However git is set up or broken, the findings are the same, or the rule says that it could not check."""

import os
import shutil
import sys

import pytest

from tests.support.folders import write
from tests.support.processes import git, run

FOUND = {"src/a.py": "removed-since-written", "old_way()": "removed-since-written"}


@pytest.fixture
def app(place):
    place.commit("app", {"src/a.py": "one\n", "src/b.py": "def old_way(): ...\n", "data.csv": "1\n"})
    place.commit("app", {"src/b.py": ""}, delete=["src/a.py"], date="2026-03-01")
    place.remember("`src/a.py` and `old_way()`", cites="[src/b.py]")
    return place.dev / "app"


def reason(place, rule="dead-reference", **where):
    result = place.result(rule, **where)
    assert (result.status, result.findings) == ("could-not-check", [])
    return result.reason


@pytest.mark.parametrize(
    "setting",
    ["color.diff=always", "color.ui=always", "i18n.logOutputEncoding=UTF-16", "diff.noprefix=true", "core.abbrev=4"],
)
def test_settings_change_nothing(place, app, setting):
    git("config", *setting.split("="), cwd=app)
    assert place.cases() == FOUND


@pytest.mark.parametrize("file", ["HEAD", "config", "index"])
@pytest.mark.parametrize("rule", ["dead-reference", "stale-citation"])
def test_a_damaged_repository(place, app, file, rule):
    write(app, {f".git/{file}": "[damaged"})
    assert "git failed in ~/Development/app: " in reason(place, rule)


def test_a_lost_commit(place, app):
    first = git("rev-parse", "HEAD~", cwd=app)
    (app / ".git/objects" / first[:2] / first[2:]).unlink()
    assert "git failed" in reason(place)


def test_a_lost_file_hides_only_its_own_commit_and_is_reported(place, app):
    blob = git("rev-parse", "HEAD:data.csv", cwd=app)
    commit = place.commit("app", {"data.csv": "2\n"}, date="2026-03-02")
    (app / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert place.cases() == FOUND | {"history": "history-incomplete"}
    assert commit in place.findings()["history"].fix


def test_a_machine_without_git(place, app, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert "git cannot be started" in reason(place)


def test_a_worktree_whose_repository_is_gone_is_a_plain_folder(place, app):
    write(place.dev, {"left/.git": "gitdir: /nowhere/.git/worktrees/left\n", "left/main.py": ""})
    assert place.cases() == FOUND


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder away")
def test_a_foreign_owner(place, app):
    shutil.chown(app, 12345)
    assert "git config --global --add safe.directory" in reason(place)
    place.commit("other", ["main.py"])
    assert place.findings("`main.py` has `do_it()`.", repository="other") == {}


@pytest.mark.parametrize("is_git", [True, False])
def test_a_source_folder_that_cannot_be_read(place, app, is_git):
    """Root reads everything, so the lint runs without that privilege."""
    if not is_git:
        shutil.rmtree(app / ".git")
    (app / "src").chmod(0)
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
    done = run(*as_user, sys.executable, "-m", "memvet", "lint", "--select=dead-reference", home=place.home)
    (app / "src").chmod(0o755)
    assert done.returncode == 2
    assert "~/Development/app/src cannot be read" in done.stdout
