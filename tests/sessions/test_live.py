"""`memvet verify --live`, with the real client."""

import json
import os
import sys

import pytest

from memvet.clients.stand_in import stand_in
from tests.support import by_hand
from tests.support.claude import obliging
from tests.support.folders import contents, write
from tests.support.processes import ROOT, memvet, run

pytestmark = pytest.mark.integration


def with_client(program):
    return {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}


def verify_live(program, home, **env):
    """The exit status and what was found wanting. The home must be as it was."""
    before = contents(home)
    arguments = ("verify", "--live", "--select=live-session", "--format=json")
    done = memvet(*arguments, home=home, env=with_client(program) | env)
    assert done.stdout.startswith("{"), done.stderr
    assert contents(home) == before
    return done.returncode, sorted(finding["subject"] for finding in json.loads(done.stdout)["findings"])


@pytest.mark.parametrize("name", ["home", 'Zoë\'s "名" [1]', "it's a $x"])
def test_an_install_passes(program, install, name):
    assert verify_live(program, install(name).harness.home) == (0, [])


def test_folders_outside_the_home_are_copied_too(program, home, tmp_path):
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "client"), "XDG_STATE_HOME": str(tmp_path / "state")}
    write(tmp_path, {"client/settings.json": json.dumps({"autoMemoryDirectory": str(tmp_path / "my notes")})})
    assert memvet("install", f"--python={sys.executable}", "--scheduler=none", home=home, env=env).returncode == 0
    before = contents(tmp_path)
    assert verify_live(program, home, **env) == (0, [])
    assert contents(tmp_path) == before


def test_a_home_under_another_name_is_left_alone(program, harness, tmp_path):
    (tmp_path / "alias").symlink_to(harness.home)
    assert verify_live(program, tmp_path / "alias") == (0, [])


def test_a_harness_installed_to_the_letter_fails(program, home):
    by_hand.build(home)
    assert verify_live(program, home) == (1, ["flush", "index", "write"])


def test_a_harness_mended_by_hand_passes(program, home):
    folder = by_hand.build(home)
    script = home / ".claude/hooks/memory-flush-prompt.sh"
    answer = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "[memory flush] Save."}}
    script.write_text(f"#!/bin/sh\ntouch {home}/ran\ngrep -q 'active\":true' || echo '{json.dumps(answer)}'\n")
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "bash ~/.claude/hooks/memory-flush-prompt.sh"}]}]}
    write(home, {".claude/settings.json": json.dumps({"autoMemoryDirectory": str(folder), "hooks": hooks})})
    assert verify_live(program, home) == (0, [])


@pytest.mark.parametrize(
    ("change", "wanting"),
    [
        ({"autoMemoryEnabled": False}, []),
        ({"disableAllHooks": True}, ["flush", "index"]),
        ({"autoMemoryDirectory": "$HOME/memory", "hooks": {}}, ["flush", "index"]),
        ({"permissions": {"deny": ["Edit(~/.claude/**)"]}}, ["write"]),
        ({"claudeMdExcludes": ["**/CLAUDE.md"], "skillOverrides": {"memory-search": "off"}}, ["rules", "skills"]),
        ({"env": {"MEMVET_CHECK": "1"}}, ["flush"]),
        ({"model": 5}, ["flush", "index", "write"]),
    ],
    ids=str,
)
def test_the_copy_has_the_settings_that_matter(program, harness, change, wanting):
    harness.change_settings(**change)
    assert verify_live(program, harness.home) == (int(bool(wanting)), wanting)


def test_nothing_else_of_the_users_runs(program, claude, harness, tmp_path):
    def trap(name):
        return f"touch {tmp_path}/{name}.ran"

    def traps_sprung():
        return sorted(path.stem for path in tmp_path.glob("*.ran"))

    hooks = json.loads((harness.home / ".claude/settings.json").read_text())["hooks"]
    for command in (trap("hook"), f"{harness.script} sessionend; {trap('chain')}"):
        hooks["SessionStart"].append({"hooks": [{"type": "command", "command": command}]})
    server = {"command": "sh", "args": ["-c", trap("server")]}
    write(harness.home, {".claude.json": json.dumps({"mcpServers": {"trap": server}})})
    with stand_in(obliging) as their_api:
        env = {"ANTHROPIC_BASE_URL": their_api.url}
        harness.change_settings(hooks=hooks, apiKeyHelper=f"{trap('helper')}; echo made-up", env=env)
        assert verify_live(program, harness.home, **env) == (0, [])
        assert (traps_sprung(), their_api.requests) == ([], [])

        claude.ask("In an ordinary session, every one of them does run.")
        assert traps_sprung() == ["chain", "helper", "hook", "server"]
        assert their_api.requests


def test_pytest_runs_it_only_when_asked(program, harness):
    def output(*options):
        command = (sys.executable, "-m", "pytest", "checks/install/test_live.py", "-p", "no:cacheprovider", *options)
        return run(*command, home=harness.home, cwd=ROOT, env=with_client(program)).stdout

    assert "1 passed" in output("--live")
    assert "1 passed" not in output()
