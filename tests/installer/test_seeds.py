"""The spec's two seed memories come unasked only to a home with no memory of its own."""

import os
import pty
import subprocess
import sys

import pytest

from tests.support.folders import memory_dir_of, write
from tests.support.installs import OPTIONS, install
from tests.support.processes import clean_env, memvet

OWN = {".claude/projects/-usr/memory/MEMORY.md": "- A fact.\n"}


def seeds(home):
    return [path.read_text() for path in memory_dir_of(home).glob("feedback_*.md")]


def in_a_terminal(home, typed):
    keyboard, tty = pty.openpty()
    os.write(keyboard, typed)
    command = [sys.executable, "-m", "memvet", "install", *OPTIONS, "--scheduler=none"]
    subprocess.run(
        command, stdin=tty, stderr=tty, stdout=subprocess.DEVNULL, env=clean_env(home), timeout=60, check=True
    )
    os.write(tty, b"end")
    shown = os.read(keyboard, 65536).decode()
    os.close(keyboard), os.close(tty)
    return shown


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({}, 2),
        ({".claude/projects/-usr/session.jsonl": ""}, 2),
        (OWN, 0),
        ({"Development/shop/.claude/settings.json": '{"autoMemoryDirectory": "~/own"}', "own/a.md": "A fact."}, 0),
    ],
)
def test_with_no_terminal_only_a_fresh_home_is_seeded(home, files, count):
    write(home, files)
    install(home)
    assert len(seeds(home)) == count
    done = memvet("verify", "--format=md", home=home)
    assert (done.returncode, "No such file" in done.stdout.partition("### 7")[0]) == (0, False)
    assert "Nothing to change" in install(home)
    install(home, "--seed-memories")
    assert ["came with the memory harness" in text and "AWS" not in text for text in seeds(home)] == [True, True]


@pytest.mark.parametrize(
    ("files", "typed", "count"), [({}, b"\n", 2), ({}, b"n\n", 0), (OWN, b"\n", 0), (OWN, b"Y\n", 2)]
)
def test_a_terminal_is_asked_once(home, files, typed, count):
    write(home, files)
    assert "Add them to the shared memory?" in in_a_terminal(home, typed)
    assert "Add them" not in in_a_terminal(home, b"")
    assert len(seeds(home)) == count
