"""What the model may do without a permission prompt, and what it is told afterwards."""

import re
import shlex
from datetime import date

import pytest

from memvet.clients.stand_in import ToolCall
from tests.support.claude import bash, obliging, tool, write_file
from tests.support.folders import memory, write
from tests.support.processes import git, memvet, run

pytestmark = pytest.mark.integration

SEED = "feedback_low_dependency_functional.md"
ODD_HOMES = ["home", 'Zoë\'s "名" (2)', "a[1]*b?", "back\\slash $x {a,b} `c`"]


def taught(text, command):
    """The command exactly as a prompt or a skill spells it, with its here-document."""
    return re.search(rf"(?m)^.*memvet-agent'? {command} (?:.*<<'(\w+)'\n(?:.*\n)*?\1$|.*)", text)[0]


def help_of(harness):
    return run(harness.home / ".claude/memvet/memvet-agent", "--help", home=harness.home).stdout


def upkeep_calls(text):
    """A search, two new memories and a supersession, in the forms that `text` teaches."""
    new = taught(text, "new").replace("=TYPE", "=project")
    first = re.sub("--name='.*?'", "--name='Old'", new).replace(
        "The fact.", '**Why:** it\'s `$HOME` — "really".\n# Yes'
    )
    second = re.sub("--name='.*?'", "--name='New'", new.partition(" <<")[0]) + """ --body='Return {:ok, "x"}.'"""
    second = re.sub("--description='.*?'", "--description='Tagged tuples'", second)
    supersede = f"{new.partition(' new ')[0]} supersede project_old.md project_new.md"
    search = re.sub("search '.*'$", "search 'immutable data'", taught(text, "search"))
    return [bash(command) for command in (search, first, second, supersede)]


def failures(requests):
    return [result.text for request in requests for result in request.results if result.failed]


@pytest.mark.parametrize("name", ["home", "it's $x {a} `c` 名"])
def test_in_the_sandbox_any_text_is_saved_with_no_prompt(install, name):
    claude = install(name)
    harness, body = claude.harness, "# A heading\n{\"a\": 'b'}\u00a0$(date)\nBODY\n" + "long " * 3000 + "end"
    harness.change_settings(sandbox={"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True})
    fact = {"type": "project", "name": "Odd", "description": "Odd text", "body": body}
    by_shell, *by_tools = claude.call(
        bash(taught(help_of(harness), "new")) if name == "home" else bash("touch ~/outside"),
        tool("new", **fact),
        tool("new", **fact, scope="shared"),
        tool("search", query="odd text"),
    )
    assert (len(failures([by_shell])), failures(by_tools)) == (1, [])
    assert "mcp__memvet__new" in [each["name"] for each in by_shell.body["tools"]]
    for folder in (harness.folder_of(harness.project), harness.memory):
        assert body in (folder / "project_odd.md").read_text()


@pytest.mark.parametrize("name", ODD_HOMES)
def test_the_commands_run_unprompted_as_they_are_taught(install, name):
    claude = install(name)
    harness = claude.harness
    own = harness.folder_of(harness.project)
    asking = re.search("or else: (.*)", harness.hook("SessionEnd"))[1]
    *requests, helped = claude.call(*upkeep_calls(help_of(harness)), bash(asking))
    assert "no approval" in helped.results[0].text
    assert failures(requests) == []
    assert SEED in requests[0].results[0].text
    assert 'it\'s `$HOME` — "really".\n# Yes' in (own / "archive/project_old.md").read_text()
    assert '{:ok, "x"}' in (own / "project_new.md").read_text()


def test_without_permissions_the_same_commands_are_refused(install):
    claude = install("home", "--no-permissions")
    saving = tool("new", type="project", name="a", description="b", body="c")
    assert len(failures(claude.call(*upkeep_calls(help_of(claude.harness)), saving))) == 5
    assert not list(claude.harness.home.rglob("project_*"))


def test_a_flush_in_the_terminal_saves_a_memory_with_no_dialog(claude, harness):
    def model(request):
        saving = tool("new", type="project", name="Short title", description="One line", body="The fact.")
        return saving if "[memory flush — checkpoint]" in request.news else obliging(request)

    harness.configure(flush_every_turns=1)
    with claude.terminal(model=model) as terminal:
        assert failures(terminal.say("Hello") + terminal.say("And on")) == []
    assert "project_short_title.md" in (harness.folder_of(harness.project) / "MEMORY.md").read_text()


@pytest.mark.parametrize("name", ODD_HOMES[:3])
def test_memories_can_be_read_searched_and_written_unprompted(install, name):
    claude = install(name)
    shared, folder = claude.harness.memory, claude.harness.folder_of(claude.harness.project)
    skill = (claude.harness.home / ".claude/skills/memory-search/SKILL.md").read_text()
    requests = claude.call(
        ToolCall("Skill", {"skill": "memory-search"}),
        bash(taught(skill, "search").replace("postgres", "immutable data")),
        bash(re.search("(?m)^grep .*", skill)[0].replace("KEYWORD", "immutable")),
        ToolCall("Read", {"file_path": str(shared / SEED)}),
        write_file(folder / "a.md", memory("a")),
        ToolCall("Edit", {"file_path": str(folder / "a.md"), "old_string": "A fact.", "new_string": "Another."}),
    )
    assert failures(requests) == []
    assert SEED in requests[2].results[0].text
    assert "Another." in (folder / "a.md").read_text()


def test_the_allow_rules_allow_nothing_else(install):
    claude = install("a*b")
    home = claude.harness.home
    agent = shlex.quote(str(home / ".claude/memvet/memvet-agent"))
    lookalike = home.with_name("a-other-b") / ".claude/memvet/memvet-agent"
    write(lookalike.parent, {lookalike.name: "#!/bin/sh\necho ran\n"})
    lookalike.chmod(0o755)
    write(home, {"private.txt": "private"})
    commands = [
        f"'{lookalike}' search x",
        f"'{home}/.claude/memvet/memvet' lint",
        f"{agent} search x --memory-dir='{home}'",
        f"{agent} search x > '{home}/out'",
        f"{agent} new --type=user --name=a --description=b < '{home}/private.txt'",
        f"grep private '{home}/private.txt'",
    ]
    assert len(failures(claude.call(*map(bash, commands)))) == len(commands)


def test_a_bad_write_is_reported_at_once_and_a_good_one_is_not(claude, harness):
    token, today = "ghp_" + "a1B2" * 9, date.today()
    own = harness.folder_of(harness.project)
    write(own, {"MEMORY.md": "- [Good](good.md) — a hook\n"})
    harness.change_settings(permissions={"allow": ["Edit(~/Development/**)"]})
    good, elsewhere, bad = claude.call(
        write_file(own / "good.md", memory("Good", created=today)),
        write_file(harness.project / "notes.md", "no frontmatter"),
        write_file(own / "bad.md", memory("Bad", f"Use {token}", type="idea", created=today)),
    )
    assert failures([good, elsewhere, bad]) == []
    assert "[memory check]" not in good.news + elsewhere.news
    assert all(f"[{rule}]" in bad.news for rule in ("frontmatter", "secret", "orphan"))


def test_commands_and_writes_are_claimed_for_the_same_session(claude, harness):
    write(own := harness.folder_of(harness.project), {"MEMORY.md": "# Index\n", "log.md": "# Project memory log\n"})
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Start"]):
        git(*arguments, cwd=own)
    claude.call(
        bash(taught(help_of(harness), "new")),
        tool("new", type="project", name="By tool", description="Ports", body="Port 80."),
        write_file(own / "a.md", memory("a", "Something else.", created=date.today())),
    )
    [transcript] = (harness.home / ".claude/projects").glob("*/*.jsonl")
    preview = memvet("closeout", "--dry-run", f"--session={transcript.stem}", home=harness.home)
    assert re.findall(r"added +(\S+\.md)", preview.stdout) == [
        "a.md",
        "project_by_tool.md",
        "project_short_title.md",
    ], preview.stderr
