"""The MCP server's entry, in files that belong to the clients."""

import json
import threading
import time
import tomllib
from pathlib import Path

import pytest

from memvet.probe.places import servers_file
from tests.support.folders import contents, write
from tests.support.installs import install, uninstall
from tests.support.processes import memvet, run

ACCOUNT = {"oauthAccount": {"emailAddress": "PRIVATE"}, "big": 2**63, "mcpServers": {"theirs": {"command": "x"}}}


@pytest.mark.parametrize("data", [ACCOUNT, {}, {"mcpServers": {}}, {"userID": "PRIVATE"}], ids=str)
def test_the_clients_file_is_restored_and_never_shown_or_copied(home, data):
    write(home, {".claude.json": (text := json.dumps(data, indent=2))})
    said = install(home, "--diff") + install(home)
    now = json.loads((home / ".claude.json").read_text())
    assert now["mcpServers"].pop("memvet")["command"] == f"{home}/.claude/memvet/memvet"
    assert now == {"mcpServers": {}} | data
    uninstall(home)
    assert (home / ".claude.json").read_text() == text
    assert "PRIVATE" not in said
    assert [name for name, (_, held) in contents(home).items() if b"PRIVATE" in (held or b"")] in ([], [".claude.json"])


def test_what_a_running_client_writes_meanwhile_is_kept(home):
    write(home, {".claude.json": "{}"})
    (lock := home / ".claude.json.lock").mkdir()
    installing = threading.Thread(target=install, args=(home,))
    installing.start()
    while not (home / ".claude/settings.json").exists() and installing.is_alive():  # the step before
        lock.touch()
        time.sleep(0.02)
    write(home, {".claude.json": '{"numStartups": 7}'})
    lock.rmdir()
    installing.join()
    assert list(json.loads((home / ".claude.json").read_text())) == ["numStartups", "mcpServers"]


def test_another_account_has_its_own_file(home):
    install(home, env={"CLAUDE_CONFIG_DIR": str(home / "work")})
    assert [(home / name).exists() for name in ("work/.claude.json", ".claude.json")] == [True, False]


@pytest.mark.parametrize("name", [".claude", "link"])
def test_a_variable_that_names_the_usual_folder_moves_the_clients_file_into_it(home, monkeypatch, name):
    (home / ".claude").mkdir()
    (home / "link").symlink_to(".claude")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    without = Path(servers_file(str(home), str(home / ".claude")))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / name))
    with_it = Path(servers_file(str(home), str(home / name)))
    assert (without, with_it) == (home / ".claude.json", home / name / ".claude.json")
    install(home, env={"CLAUDE_CONFIG_DIR": str(home / name)})
    assert all("memvet" in json.loads(file.read_text())["mcpServers"] for file in (without, with_it))
    assert "Nothing to change" in install(home, f"--claude-dir={home / name}")
    uninstall(home)
    assert (without.exists(), with_it.exists()) == (False, False)


def test_the_launcher_passes_that_variable_on_and_does_not_invent_it(home):
    install(home)
    planned = [
        run(home / ".claude/memvet/memvet", "install", "--dry-run", home=home, env=env).stdout
        for env in ({}, {"CLAUDE_CONFIG_DIR": str(home / "work")}, {"CLAUDE_CONFIG_DIR": str(home / ".claude")})
    ]
    assert ["~/.claude/.claude.json" in plan for plan in planned] == [False, False, True]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_codex_keeps_its_comments_and_what_it_adds_later(home, newline):
    theirs, later = '# Mine\nmodel = "x"\n'.replace("\n", newline), "\n# Later\n[tui]\na = 1\n".replace("\n", newline)
    (config := home / ".codex/config.toml").parent.mkdir()
    config.write_bytes(theirs.encode())
    install(home, "--agent=claude,codex")
    config.write_bytes(config.read_bytes() + later.encode())
    assert "Nothing to change" in install(home)
    install(home, "--no-permissions")
    assert set(tomllib.loads(config.read_text())["mcp_servers"]["memvet"]) == {"command", "args"}
    uninstall(home)
    assert config.read_text().split() == (theirs + later).split()


@pytest.mark.parametrize(
    "files", [{".claude.json": '{"PRIVATE'}, {".codex/config.toml": 'mcp_servers = {a = {command = "PRIVATE"}}'}]
)
def test_a_file_that_cannot_take_the_entry_stops_the_install_before_it_writes(home, files):
    write(home, files)
    before = contents(home)
    done = memvet("install", "--agent=claude,codex", "--scheduler=none", home=home)
    assert (done.returncode, "PRIVATE" in done.stderr, contents(home)) == (2, False, before)


def test_a_server_of_the_users_own_under_our_name_is_not_taken_for_another_homes(home):
    theirs = {"mcpServers": {"memvet": {"command": "/opt/bin/uvx", "args": ["memvet", "mcp"]}}}
    write(home, {".claude.json": json.dumps(theirs)})
    assert "yours stays" in install(home)
    assert json.loads((home / ".claude.json").read_text()) == theirs
