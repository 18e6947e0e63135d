"""The recipes of docs/sharing.md for a second laptop and a teammate, with two homes and real git."""

import json
import shutil

import pytest

from tests.edit.driver import Driver, prose
from tests.edit.projects import folder_of, native, project
from tests.support.folders import harness_folder, memory_dir_of, write
from tests.support.processes import git, memvet


def succeeds(cli, *arguments):
    done = memvet(*arguments, f"--today={cli.today}", home=cli.home)
    assert done.returncode == 0, done.stdout + done.stderr


def commit(folder):
    git("add", "--all", cwd=folder)
    git("commit", "-qm", "Update memory", cwd=folder)


def published(folder, remote):
    git("init", "-q", "--bare", "-b", "main", remote, cwd=folder)
    git("init", "-q", cwd=folder)
    git("checkout", "-qB", "main", cwd=folder)
    commit(folder)
    git("remote", "add", "origin", remote, cwd=folder)
    git("push", "-qu", "origin", "main", cwd=folder)


@pytest.mark.parametrize(
    ("way", "days"), [("--no-rebase", ["2027-03-01"] * 2), ("--rebase", ["2027-03-04", "2027-03-02"])]
)
def test_two_laptops_that_save_ack_and_lint_merge_cleanly(tmp_path, way, days):
    one, two = (Driver(tmp_path / name, harness_folder(tmp_path / name)) for name in ("one", "two"))
    one.new("stale", "--event-date=2026-01-01", type="project")
    published(one.folder, tmp_path / "remote")
    shutil.rmtree(two.folder)
    git("clone", "-q", tmp_path / "remote", memory_dir_of(two.home), cwd=tmp_path)
    for cli, cli.today in zip((one, two), days, strict=True):
        for type in ("user", "project"):
            assert cli.new(f"{type} on {cli.home.name}", type=type).status == 0
        succeeds(cli, "ack", "--all", f"--reason=Seen on {cli.home.name}")
        succeeds(cli, "weekly")
        commit(cli.folder)
    for cli in (one, two, one):
        git("pull", "-q", "--no-edit", way, cwd=cli.folder)
        git("push", "-q", cwd=cli.folder)
        cli.today = "2027-03-05"
        assert (cli.findings(notes=True), git("status", "--porcelain", cwd=cli.folder)) == ([], "")
    assert one.read("MEMORY.md").count("](") == one.read("log.md").count("- added") == 5
    assert "lint-reports" not in git("ls-files", cwd=one.folder)

    one.ok("retire", "user on two", "--reason=Over")
    commit(one.folder)
    git("push", "-q", cwd=one.folder)
    git("pull", "-q", way, cwd=two.folder)
    assert two.findings() == []


def test_teammates_share_a_projects_memory_through_its_repository(tmp_path):
    one, two = (Driver(tmp_path / name, harness_folder(tmp_path / name)) for name in ("one", "two"))
    project(one.home, "shop", {"a.md": native("a"), "MEMORY.md": "- [a](a.md) — on a\n"})
    ours, theirs = (cli.home / "Development/shop" for cli in (one, two))
    write(ours, {".gitignore": ".claude/settings.local.json\n"})
    published(ours, tmp_path / "remote")
    git("clone", "-q", tmp_path / "remote", theirs, cwd=tmp_path)
    for root in (ours, theirs):
        write(root, {".claude/settings.local.json": json.dumps({"autoMemoryDirectory": f"{root}/.claude/memory"})})
    write(folder_of(two.home, theirs), {"b.md": native("b"), "MEMORY.md": "- [b](b.md) — on b\n"})
    for cli, root in ((one, ours), (two, theirs)):
        cli.ok("adopt", "--yes", "shop")
        assert cli.new(cli.home.name, "--project=shop", type="feedback").status == 0
        commit(root)
    for root in (ours, theirs, ours):
        git("pull", "-q", "--rebase", cwd=root)
        git("push", "-q", cwd=root)
    succeeds(one, "lint")
    succeeds(two, "lint")
    assert (ours / ".claude/memory/MEMORY.md").read_text().count("](") == 4
    assert prose("a") in (theirs / ".claude/memory/a.md").read_text()
