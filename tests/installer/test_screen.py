"""What the installer prints: a screenful on a terminal, and a list of files in a dry run."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import by_hand
from tests.support.folders import contents, write
from tests.support.installs import OPTIONS, SCRIPT, install, settings_of, uninstall
from tests.support.processes import clean_env

COMMANDS = {"script": [SCRIPT], "memvet": ["-m", "memvet", "install"]}


def on_a_terminal(home, command, *options):
    """The exit status, and the lines that stay on the screen."""
    screen, tty = pty.openpty()
    words = [sys.executable, *COMMANDS[command], *OPTIONS, "--scheduler=systemd", *options]
    shown = b""
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=tty, stderr=tty, env=clean_env(home)) as process:
        os.close(tty)
        with suppress(OSError):  # that is how Linux says that the other end is closed
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return process.returncode, [line.rpartition("\x1b[K")[2] for line in shown.decode().rstrip().split("\r\n")]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_terminal_gets_the_changes_the_verdict_and_the_next_step(home, command):
    status, lines = on_a_terminal(home, command, "--agent=claude,codex")
    assert (status, len(lines) <= 25) == (0, True), lines
    for words in ("~/.claude/settings.json (adds", "until you trust it", "passed its checks", "Next: start"):
        assert any(words in line for line in lines), words
    assert lines[-1].endswith("~/.claude/memvet/memvet verify --format=md")


def test_the_notes_that_protect_the_user_fit_too(home):
    by_hand.build(home)
    _, lines = on_a_terminal(home, "script")
    assert len(lines) <= 25
    for words in ("run.sh, ", "installed by hand", "backed up in ~/.local/state/memvet/backups"):
        assert any(words in line for line in lines), words


def test_a_long_list_of_faults_is_cut_and_the_verdict_stays(home):
    install(home)
    denied = {"deny": [f"Read(~/.claude/{'*' * count}/**)" for count in range(1, 9)]}
    write(
        home,
        {".claude/settings.json": json.dumps(settings_of(home) | {"disableAllHooks": True, "permissions": denied})},
    )
    write(home, {f".claude/skills/memory-{name}/SKILL.md": "TODO" for name in ("search", "lint", "wrap")})
    status, lines = on_a_terminal(home, "script", "--agent=claude,codex")
    assert (status, len(lines) <= 25) == (1, True), lines
    for words in ("your edits", "more lines", "needs repair", "Next: deal with"):
        assert any(words in line for line in lines), words


def test_a_dry_run_lists_each_file_and_none_of_its_text(home):
    listed = install(home, "--dry-run").splitlines()
    assert contents(home) == {}
    assert {line.split()[0] for line in listed[:-1]} == {"create", "update", "note"}
    install(home)
    files = {f"~/{name}" for name, (_, data) in contents(home).items() if data and not name.startswith(".local/state")}
    assert files <= {line.split()[1] for line in listed}


def test_an_uninstall_does_not_seem_to_delete_a_whole_folder(home):
    install(home)
    deleted = [line for line in uninstall(home).splitlines() if line.startswith("delete") and "~/.claude/" in line]
    assert deleted
    assert not any(re.match(r"delete +\S+/( |$)", line) for line in deleted)
