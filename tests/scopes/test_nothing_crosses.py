"""Nothing passes between projects or accounts, nor into or out of a project that has turned auto memory off."""

import json
import shutil
import sys

import pytest

from tests.support.folders import contents, memory, write
from tests.support.installed import Installed
from tests.support.processes import git, memvet

OPT_OUTS = [
    ("settings.json", {"autoMemoryEnabled": False}),
    ("settings.local.json", {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}),
]


def leave_a_turn(harness, cwd, **options):
    harness.hook("SessionStart", "earlier", cwd=cwd, **options)
    harness.turn("earlier", "The launch is in May", cwd=cwd, **options)
    harness.hook("SessionEnd", "earlier", cwd=cwd, **options)


def is_quoted(harness, cwd, **options):
    return "in May" in harness.context("SessionStart", "later", cwd=cwd, **options)


@pytest.mark.parametrize(("file", "settings"), OPT_OUTS)
@pytest.mark.parametrize("where", ["Development/shop", "Development/shop/src", "branch"])
def test_a_project_that_opted_out_is_left_alone(two, file, settings, where):
    git("worktree", "add", "-q", two.home / "branch", cwd=two.shop)
    two.configure(flush_every_turns=1)
    two.save("Shared", "A shared kiwi.", "--scope=shared", cwd=two.shop)
    write(two.folder_of(two.shop), {"private.md": memory("private", "A private kiwi.", type="idea")})
    write(two.shop, {f".claude/{file}": json.dumps(settings), "src/a.py": ""})
    before, cwd = contents(two.home / ".claude/projects"), two.home / where

    assert two.index_parts(cwd=cwd) == []
    assert two.turn(prompt="The launch is in May", cwd=cwd) == ""
    written = {"file_path": two.folder_of(two.shop) / "private.md"}
    for event in ("SessionStart", "PreCompact", "PostToolUse", "SessionEnd"):
        assert two.hook(event, cwd=cwd, tool_input=written, source="compact") == ""
    for scope in ("project", "shared"):
        refused = two.save("A", "B.", f"--scope={scope}", cwd=cwd)
        assert (refused.returncode, file in refused.stderr) == (2, True)
    assert two.found("kiwi", "--all-projects", cwd=cwd) == []
    assert two.found("kiwi", "--all-projects", cwd=two.blog) == [("shared", "A shared kiwi.")]
    assert "private" not in two.memvet("lint").stdout
    assert (contents(two.home / ".claude/projects"), two.errors) == (before, [])

    (two.shop / ".claude" / file).unlink()
    assert not is_quoted(two, cwd)


def test_opting_out_in_the_middle_of_a_session_stops_the_next_flush(two):
    two.configure(flush_every_turns=2)
    two.turn()
    write(two.shop, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert two.turn() == ""


def test_a_projects_config_overrides_the_shared_one(two):
    two.configure(flush_every_turns=1)
    write(two.folder_of(two.shop), {"memvet.toml": "flush_every_turns = 2"})
    assert [bool(two.turn()) for _ in range(3)] == [False, False, True]
    assert [bool(two.turn("other", cwd=two.blog)) for _ in range(2)] == [False, True]


def test_accounts_share_no_state(two):
    env = {"CLAUDE_CONFIG_DIR": str(two.home / ".claude-work")}
    assert memvet("install", f"--python={sys.executable}", "--scheduler=none", home=two.home, env=env).returncode == 0
    personal, two.script = two.script, two.home / ".claude-work/hooks/memory-flush-prompt.sh"
    write(two.home / ".claude-work", {"skills/memory-lint/run.sh": "#!/bin/sh\n"})
    leave_a_turn(two, two.shop, env=env)
    two.memvet("new", "--type=project", "--name=a", "--description=a", "--body=Kiwi.", cwd=two.shop, env=env)
    work, two.script = two.script, personal
    assert not is_quoted(two, two.shop)
    assert two.found("kiwi", "--all-projects", cwd=two.shop) == []
    # In the home, the work account takes ~/.claude/settings.json for a project's, and runs its hooks.
    assert two.index_parts(cwd=two.home, env=env) == []
    two.script = work
    assert is_quoted(two, two.shop, env=env)


def test_plain_folders_in_a_home_that_is_a_repository_are_kept_apart(home):
    harness = Installed(home)
    git("init", "-q", cwd=home)
    write(home, {"clients/one/a": "", "clients/two/a": ""})
    leave_a_turn(harness, home / "clients/one")
    assert not is_quoted(harness, home / "clients/two")
    assert is_quoted(harness, home / "clients/one")


@pytest.mark.parametrize(("remote", "is_the_same"), [("https://example.org/team/shop", True), ("other", False)])
def test_turns_go_to_a_new_clone_and_not_to_another_repository_in_the_same_folder(two, remote, is_the_same):
    git("remote", "add", "origin", "git@example.org:team/shop.git", cwd=two.shop)
    leave_a_turn(two, two.shop)
    shutil.rmtree(two.shop)
    git("remote", "add", "origin", remote, cwd=two.repository("shop"))
    assert is_quoted(two, two.shop) == is_the_same


def test_a_memory_folder_in_git_is_not_a_project_of_its_own(two):
    write(own := two.folder_of(two.shop), {"MEMORY.md": "# Index\n"})
    fact = ("new", "--type=reference", "--name=a", "--description=b", "--body=c")
    for folder in (own, two.memory):
        git("init", "-q", cwd=folder)
        assert memvet(*fact, home=two.home, cwd=folder).returncode == 0
        assert (folder / "reference_a.md").exists()
