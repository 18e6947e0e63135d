"""`memvet mcp`, as the SDK's own client sees it."""

import json
import os
import random
import subprocess
from contextlib import contextmanager
from datetime import date

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from memvet.agent import COMMANDS
from tests.support.folders import contents, write
from tests.support.installed import Installed
from tests.support.processes import ROOT, clean_env, git, memvet, run

FACT = {"type": "project", "name": "Deploys", "description": "When we deploy", "body": "On Fridays."}


@pytest.fixture
def harness(home):
    return Installed(home)


@contextmanager
def connected(harness, *options, **env):
    """A function that calls a tool of the registered server, and the server's tools."""
    entry = json.loads((harness.home / ".claude.json").read_text())["mcpServers"]["memvet"]
    server = StdioServerParameters(
        command=entry["command"],
        args=[*entry["args"], *options],
        cwd=harness.project,
        env=clean_env(harness.home, **env),
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool, /, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            return f"{'error: ' * result.is_error}{result.content[0].text}"

        yield call, [tool.name for tool in portal.call(client.list_tools).tools]


def test_any_text_is_saved_found_and_replaced(harness):
    pieces = ["# x", "--force", "$(touch ran)", "{'a': \"b\"}", "BODY", "\\", "名\u00a0🙂", "`c`", "'"]
    own, dice = harness.folder_of(harness.project), random.Random(1)
    with connected(harness) as (call, tools):
        assert set(tools) == COMMANDS.keys() - {"move"}
        for number in range(10):
            body = "\n".join(dice.choices(pieces, k=6)) + f"\n{number}"
            fact = FACT | {"name": f"--n{number}", "description": f"-d{number}", "body": body, "force": True}
            assert call("new", **fact).startswith(f"added project_n{number}.md (shop)")
            assert (own / f"project_n{number}.md").read_text().endswith(f"\n{body}\n")
        assert "project_deploys.md" not in call("search", query="--fridays")
        assert "superseded project_n0.md" in call("new", **FACT, updates="project_n0.md", event_date="2027-01-01")
        assert "project_deploys.md" in call("search", query="--fridays", limit=1)
        assert "archive/project_n1.md" in call("supersede", old="project_n1.md", new="project_deploys.md")
        assert call("new", **FACT, scope="shared").startswith("added project_deploys.md (shared)")


def test_bad_calls_get_a_clear_error_and_change_nothing(harness):
    write(harness.home, {"private.md": "Private."})
    (harness.memory / "link.md").symlink_to(harness.home / "private.md")
    before = contents(harness.home / ".claude")
    bad = {
        "'body' is a required": {"body": None},
        "`memory_dir` is not one of": {"memory_dir": "/"},
        "`type` must fit": {"type": "idea"},
        "`name` must fit": {"name": 5},
        "not a date": {"event_date": "soon"},
        "secret": {"body": "ghp_" + "a1B2" * 9},
        "larger than": {"body": "x" * 2_000_000},
        "../": {"file": "../out.md"},
    }
    with connected(harness) as (call, _):
        for cause, change in bad.items():
            answer = call("new", **FACT | change | {"scope": "shared"})
            assert answer.startswith("error: ")
            assert cause in answer
        assert "no such tool" in call("lint")
        assert "Private." not in call("search", query="private")
    assert contents(harness.home / ".claude") == before


def test_other_agents_only_search_and_propose(harness):
    with connected(harness, "--propose-only") as (call, tools):
        assert tools == ["search", "propose"]
        assert call("new", **FACT).startswith("error: ")


def test_writes_are_claimed_for_the_session_that_runs_now(harness):
    write(own := harness.folder_of(harness.project), {"MEMORY.md": "# Index\n"})
    git("init", "-q", cwd=own)
    with connected(harness, CLAUDE_CODE_SESSION_ID="first") as (call, _):
        harness.hook("SessionStart", "after-clear", env={"CLAUDE_PID": str(os.getpid())})
        call("new", **FACT, event_date=str(date.today()))
    preview = memvet("closeout", "--dry-run", "--session=after-clear", home=harness.home)
    assert "added" in next(line for line in preview.stdout.splitlines() if "project_deploys.md" in line)


def test_it_ends_with_its_client_and_nothing_else_loads_it(harness):
    launcher = harness.home / ".claude/memvet/memvet"
    assert subprocess.run([launcher, "mcp"], input="", env=clean_env(harness.home), timeout=60).returncode == 0
    users = run(
        "grep",
        "-rlE",
        "(import|from) (mcp|memvet.mcp_server)",
        "--include=*.py",
        "memvet",
        "checks",
        home=harness.home,
        cwd=ROOT,
    )
    assert users.stdout.split() == ["memvet/mcp_server.py"]
