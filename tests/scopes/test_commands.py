"""Each command works on the project in which it runs and on the shared memory, and on nothing else."""

import json

import pytest

from tests.support.folders import contents, memory, write
from tests.support.processes import GIT_IDENTITY, git


def test_two_projects_keep_their_own_conventions(two):
    assert two.save("Package manager", "Install with npm.", cwd=two.shop).stdout == (
        "added feedback_package_manager.md (shop)\n"
    )
    assert two.save("Package manager", "Install with pnpm.", cwd=two.blog).returncode == 0
    two.save("Editor", "Install nothing but Vim.", cwd=two.blog, type="user")
    shared = ("shared", "Install nothing but Vim.")
    both = [("blog", "Install with pnpm."), shared, ("shop", "Install with npm.")]
    assert two.found("install", cwd=two.shop) == both[1:]
    assert two.found("install", cwd=two.blog) == both[:2]
    assert two.found("install", "--all-projects", cwd=two.blog) == two.found("install", cwd=two.home) == both
    assert "(feedback_package_manager.md)" in (two.folder_of(two.shop) / "MEMORY.md").read_text()
    assert "package" not in (two.memory / "MEMORY.md").read_text()


def test_a_worktree_and_a_sub_folder_belong_to_their_repository(two):
    git("worktree", "add", "-q", two.home / "branch", cwd=two.shop)
    (two.shop / "src").mkdir()
    two.save("One", "Kiwi one.", cwd=two.home / "branch")
    two.save("Two", "Kiwi two.", cwd=two.shop / "src")
    assert two.found("kiwi", cwd=two.shop) == [("shop", "Kiwi one."), ("shop", "Kiwi two.")]


def test_a_session_stays_in_its_project_when_its_shell_leaves(two):
    two.hook("SessionStart", "abc")
    two.save("One", "Kiwi.", cwd=two.blog, env={"CLAUDE_CODE_SESSION_ID": "abc"})
    assert two.found("kiwi", cwd=two.home) == [("shop", "Kiwi.")]


def test_outside_git_a_folder_is_a_project_once_the_client_keeps_a_folder_for_it(two):
    (notes := two.home / "notes").mkdir()
    assert "belongs to no project" in two.save("One", "Kiwi one.", "--scope=project", cwd=notes).stderr
    two.save("One", "Kiwi one.", cwd=notes)
    two.folder_of(notes).mkdir(parents=True)
    two.save("Two", "Kiwi two.", cwd=notes)
    assert two.found("kiwi", cwd=two.home) == [("notes", "Kiwi two."), ("shared", "Kiwi one.")]


def test_a_memory_is_replaced_in_the_scope_that_has_it(two):
    two.save("Tabs", "Kiwi tabs.", "--scope=shared", cwd=two.shop)
    refused = two.save("Spaces", "Kiwi spaces.", "--updates=feedback_tabs.md", "--scope=project", cwd=two.shop)
    assert (refused.returncode, "is in the shared memory" in refused.stderr) == (2, True)
    assert "(shared)" in two.save("Spaces", "Kiwi spaces.", "--updates=feedback_tabs.md", cwd=two.shop).stdout
    assert two.save("Wide", "Kiwi wide.", "--extends=feedback_spaces.md", cwd=two.shop).returncode == 0
    across = two.agent("supersede", "feedback_spaces.md", "feedback_wide.md", cwd=two.shop)
    assert (across.returncode, "`move" in across.stderr) == (2, True)
    assert two.agent("supersede", "feedback_wide.md", "feedback_spaces.md", cwd=two.blog).returncode == 2
    assert two.found("kiwi", cwd=two.blog) == [("shared", "Kiwi spaces.")]
    assert two.memvet("lint").returncode == 0


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_a_project_with_a_folder_of_its_own_is_followed_there(two, file):
    write(two.shop, {f".claude/{file}": json.dumps({"autoMemoryDirectory": "~/shop-memory"}), "src/a.py": ""})
    two.save("One", "Kiwi.", cwd=two.shop / "src")
    assert (two.home / "shop-memory/feedback_one.md").exists()
    assert two.found("kiwi", cwd=two.home) == [("shop", "Kiwi.")]
    assert str(two.home / "shop-memory") in two.hook("SessionEnd")


@pytest.mark.parametrize("is_set_first", [True, False])
def test_with_one_folder_for_everything_the_repository_key_gives_the_scope(make_home, home, is_set_first):
    if is_set_first:
        write(home, {".claude/settings.json": '{"autoMemoryDirectory": "~/notes"}'})
        two_memory = home / ".claude/projects" / str(home / "Development").replace("/", "-") / "memory"
        (two_memory / "lint-reports").mkdir(parents=True)
    two = make_home()
    two.change_settings(autoMemoryDirectory="~/notes")
    for repository in (two.shop, two.blog):
        assert two.save(
            "Package manager", "Install with whichever tool the lock file names.", cwd=repository
        ).stdout.startswith("added")
    assert 'repository: "~/Development/shop"' in (home / "notes/feedback_package_manager.md").read_text()
    assert [project for project, _ in two.found("install", cwd=two.blog)] == ["blog"]
    refused = two.save("Other", "Anything.", "--updates=feedback_package_manager.md", cwd=two.blog)
    assert "is about ~/Development/shop" in refused.stderr
    assert json.loads(two.memvet("lint", "--format=json", "--select=duplicate").stdout)["findings"] == []
    write(two.shop, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert [project for project, _ in two.found("install", cwd=home)] == ["blog"]


def test_a_note_waits_in_the_inbox_of_its_target(two):
    two.save("Port", "It is 5432.", cwd=two.shop)
    note = ("--target=feedback_port.md", "--anchor=5432", "--text=6543", "--evidence=config/db.toml, line 3")
    assert two.agent("propose", *note, cwd=two.blog).returncode == 2
    assert two.agent("propose", *note, cwd=two.shop).returncode == 0
    new = ("--target=a.md", "--change=new-file", f"--text={memory('a')}", "--evidence=config/db.toml, line 3")
    assert two.agent("propose", *new, cwd=two.blog).returncode == 0
    assert "1 note" in two.context("SessionStart")
    assert "feedback_port" not in two.memvet("inbox", cwd=two.blog).stdout
    assert all(line in two.memvet("inbox").stdout for line in ("feedback_port.md in shop", "a.md in blog"))
    assert two.memvet("inbox", "apply", "port", cwd=two.shop).returncode == 0
    assert "6543" in (two.folder_of(two.shop) / "feedback_port.md").read_text()


def test_closeout_commits_the_sessions_work_in_both_scopes_and_no_other_project(two):
    git("init", "-q", cwd=two.home / ".claude/projects")
    env = {"CLAUDE_CODE_SESSION_ID": "abc", **GIT_IDENTITY}
    two.save("Own", "One.", cwd=two.shop, env=env)
    two.save("Everywhere", "Two.", "--scope=shared", cwd=two.shop, env=env)
    two.save("Theirs", "Three.", cwd=two.blog)
    done = two.memvet("closeout", cwd=two.shop, env=env)
    assert (done.returncode, "theirs" in done.stdout) == (0, False), done.stderr
    tracked = git("ls-files", cwd=two.home / ".claude/projects")
    assert [name in tracked for name in ("own.md", "everywhere.md", "theirs.md")] == [True, True, False]


def test_a_write_in_the_projects_folder_is_checked_as_the_clients_own(two):
    folder = two.folder_of(two.shop)
    two.save("One", "So that the folder has a log.", cwd=two.shop)
    write(folder, {"bad.md": memory("bad", type="idea", created=None)})
    said = two.context("PostToolUse", tool_input={"file_path": folder / "bad.md"})
    assert (f"{folder}/" in said, "type: idea" in said, "created" in said) == (True, True, False)


def test_installing_and_uninstalling_change_no_byte_of_a_projects_memory(make_home, home):
    folder = home / ".claude/projects/-usr/memory"
    write(folder, {"MEMORY.md": "- [A](a.md)\r\n", "a.md": memory("a")})
    before = contents(folder)
    two = make_home()
    assert "autoMemoryDirectory" not in (home / ".claude/settings.json").read_text()
    done = two.memvet("uninstall")
    assert f"CLAUDE.md: @~/{two.memory.relative_to(home)}/MEMORY.md\n" in done.stdout
    assert contents(folder) == before


def test_outside_every_project_a_command_names_the_option_that_reaches_one(two):
    two.save("Tabs", "Indent with tabs.", cwd=two.shop)
    refused = two.memvet("confirm", "feedback_tabs.md")
    assert (refused.returncode, refused.stderr.endswith("Add --project=shop.\n")) == (2, True)
    assert two.memvet("confirm", "feedback_tabs.md", "--project=shop").returncode == 0
    assert two.memvet("review").stdout.endswith("--project=NAME reviews a project's: shop\n")
