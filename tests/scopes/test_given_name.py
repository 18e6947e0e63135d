"""CLAUDE_CODE_PROJECT_DIR_NAME, with which the client keeps a project's memory under a name of the user's choice."""

import json
import os
import tempfile
from pathlib import Path

import pytest

from memvet.probe.adoption import account
from memvet.probe.projects import client_slug, project_at
from tests.support.claude import Claude, bash, tool
from tests.support.clients import offline_client
from tests.support.folders import write
from tests.support.installs import install

NAME, CONFIG = "CLAUDE_CODE_PROJECT_DIR_NAME", "CLAUDE_CONFIG_DIR"


@pytest.mark.parametrize(
    ("name", "config", "is_taken"),
    [
        ("a_B-1", ".claude", True),
        ("x" * 64, ".claude", True),
        ("work", "", False),
        ("work", "another", False),
        *((name, ".claude", False) for name in ("", "a.b", "../a", "é", "x" * 65, "con", "COM1")),
    ],
)
def test_only_a_name_that_the_client_takes_is_followed(home, monkeypatch, name, config, is_taken):
    monkeypatch.setenv(NAME, name)
    monkeypatch.setenv(CONFIG, config and str(home / config))
    project = project_at(str(home), str(home), str(home / ".claude"))
    assert Path(project.folder).parent.name == (name if is_taken else client_slug(project.root))


def test_without_the_variable_the_last_session_says_whose_the_folder_is(home):
    shop, projects = home / "shop", home / ".claude/projects"
    shop.mkdir()
    transcript = json.dumps({"type": "user", "cwd": str(shop)})
    write(projects, {"work/one.jsonl": transcript, "work/memory/a.md": "A fact.", "work/damaged.jsonl": '"cwd":"/\\q"'})

    def folders():
        found = account(*(str(home / name) for name in ("", ".claude", "Development", "state", "shared")))
        return [project.name for project in found["folders"]]

    assert folders() == ["shop"]
    os.utime(projects / "work/one.jsonl", (0, 0))
    write(projects, {f"{client_slug(str(shop))}/two.jsonl": transcript})
    assert folders() == ["work (left behind)"]


@pytest.mark.integration
def test_the_tool_and_the_command_save_where_the_real_client_loads(two):
    env = {CONFIG: str(two.home / ".claude"), NAME: "work"}
    install(two.home, env=env)
    options = "--type=project --name=Gnus --description='By the command' --body='Gnus roam.'"
    calls = [
        tool("new", type="project", name="Zebras", description="By the tool", body="Stripes differ."),
        bash(f"{two.home}/.claude/memvet/memvet-agent new {options}"),
    ]
    with offline_client("claude") as program, tempfile.TemporaryDirectory() as temporary:
        claude = Claude(program, two, Path(temporary))
        claude.ask("Go", model=lambda _: calls.pop() if calls else "Done.", env=env)
        loaded = claude.first_request(env=env)
    assert ("By the tool" in loaded, "By the command" in loaded) == (True, True)
    assert not two.folder_of(two.shop).exists()
    assert "project_zebras.md" in two.memvet("search", "--project=shop", "stripes").stdout
