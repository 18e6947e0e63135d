"""Reading a repository runs none of its configured programs, and changes nothing in it."""

import os

import pytest

from memvet.probe import git as safe
from memvet.probe.memory_in_git import last_changed, log_history
from tests.support.folders import contents, write
from tests.support.processes import git, run

COMMANDS = [
    ["status", "--porcelain"],
    ["diff", "HEAD"],
    ["log", "-p"],
    ["show", "HEAD"],
    ["ls-files", "--modified", "--others"],
]


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "repository"
    write(folder, {"a.txt": "one\n", "b.txt": "same\n"})
    git("init", "-q", cwd=folder)
    git("add", ".", cwd=folder)
    git("commit", "-qm", "First", cwd=folder)
    write(folder, {"a.txt": "two\n", ".gitattributes": "* filter=a=b.c diff=x\n"})
    os.utime(folder / "b.txt", (1, 1))
    return folder


@pytest.fixture
def program(tmp_path):
    """Leaves `ran` beside itself."""
    write(tmp_path, {"program": f"#!/bin/sh\ntouch '{tmp_path}/ran'\nexit 1\n"})
    (tmp_path / "program").chmod(0o755)
    return tmp_path / "program"


def plain_git_runs(program, *arguments, cwd):
    run("git", *arguments, home=program.parent, cwd=cwd)
    return program.with_name("ran").exists()


@pytest.mark.parametrize(
    "key",
    [
        "core.fsmonitor",
        "diff.external",
        "diff.x.command",
        "diff.x.textconv",
        "filter.a=b.c.clean",
        "filter.a=b.c.process",
    ],
)
def test_configured_programs_do_not_run(repository, program, key):
    git("config", key, program, cwd=repository)
    git("config", "filter.a=b.c.required", "true" if key.startswith("filter") else "false", cwd=repository)
    assert [safe.run(str(repository), command)["status"] for command in COMMANDS] == [0] * len(COMMANDS)
    assert not program.with_name("ran").exists()
    assert plain_git_runs(program, "diff", "HEAD", cwd=repository)


def test_the_filters_of_a_repository_that_lies_bare_inside_another_do_not_run(repository, program):
    """Git takes such a folder for a repository of its own, though it has no .git."""
    write(inner := repository / "inner", {"a.txt": "one\n", ".gitattributes": "*.txt filter=x\n"})
    git("init", "-q", "--bare", cwd=inner)
    for command in (("config", "core.bare", "false"), ("config", "core.worktree", inner), ("add", "a.txt")):
        git(*command, cwd=inner)
    git("commit", "-qm", "First", cwd=inner)
    git("config", "filter.x.clean", program, cwd=inner)
    write(inner, {"a.txt": "two\n"})
    assert safe.edited(str(inner)) == ["a.txt"]
    assert not program.with_name("ran").exists()
    assert plain_git_runs(program, "diff", "HEAD", "--", cwd=inner)


def test_hooks_do_not_run(repository, program):
    (repository / ".git/hooks").mkdir(exist_ok=True)
    (repository / ".git/hooks/post-index-change").symlink_to(program)
    assert safe.run(str(repository), ["add", "a.txt"])["status"] == 0
    assert not program.with_name("ran").exists()
    assert plain_git_runs(program, "add", ".gitattributes", cwd=repository)


def test_a_partial_clone_fetches_nothing(repository, program, tmp_path):
    git("config", "uploadpack.allowFilter", "true", cwd=repository)
    git("clone", "-q", "--filter=blob:none", "--no-checkout", repository.as_uri(), "clone", cwd=tmp_path)
    git("config", "remote.origin.uploadpack", program, cwd=tmp_path / "clone")
    git("config", "protocol.file.allow", "always", cwd=tmp_path / "clone")
    assert safe.output(str(tmp_path / "clone"), "log", "-p") is None
    assert not program.with_name("ran").exists()
    assert plain_git_runs(program, "log", "-p", cwd=tmp_path / "clone")


def test_nothing_is_written(repository):
    before = contents(repository)
    for command in COMMANDS:
        safe.run(str(repository), command)
    assert contents(repository) == before


def test_inherited_variables_are_ignored(repository, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    monkeypatch.setenv("GIT_INDEX_FILE", "/nowhere")
    assert safe.output(str(repository), "ls-files") == "a.txt\nb.txt\n"


def test_a_missing_git_is_a_status(repository, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert safe.run(str(repository), ["status"])["status"] == 127


def test_a_large_text_is_still_compared_line_by_line(repository):
    """Taken for binary, a touched file would count as changed, and a line added to the log as a rewrite."""
    for lines in (400_000, 400_001):
        write(repository, {"log.md": "- a line\n" * lines})
        git("add", "log.md", cwd=repository)
        git("commit", "-qm", "Log", cwd=repository, date="2026-01-01")
    os.utime(repository / "log.md", (2_000_000_000, 2_000_000_000))
    assert log_history(str(repository))["rewrites"] == []
    assert last_changed(str(repository), ["log.md"], since=1_900_000_000) == {}
