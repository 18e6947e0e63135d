"""The restricted entry runs with no permission prompt, so it must reach nothing but the memory folder."""

import json
import sys

import pytest

from memvet.edit.transaction import JOURNAL
from tests.support.folders import contents, memory, write
from tests.support.processes import run

NEW = ("new", "--type=user", "--name=role", "--description=What I do")
JOBS = {
    "search": ("search", "baker"),
    "new": (*NEW, "--updates=a.md"),
    "supersede": ("supersede", "a.md", "b.md"),
    "propose": ("propose", "--target=c.md", "--anchor=A fact.", "--evidence=Asked the user"),
}
PRIVATE = "The vault is behind the third painting in the long upstairs hall."
# Any attempt to start a program or open a socket ends the process.
TRIPWIRE = """
import os, sys
events = ("subprocess.", "socket.", "os.exec", "os.fork", "os.posix_spawn", "os.system", "ctypes.")
sys.addaudithook(lambda event, _: event.startswith(events) and os._exit(70))
"""


@pytest.fixture
def outside(tmp_path):
    write(tmp_path / "outside", {"private.md": memory("private", PRIVATE), "options": "--force\n"})
    before = contents(tmp_path / "outside")
    yield tmp_path / "outside"
    assert contents(tmp_path / "outside") == before


@pytest.fixture
def agent(cli, home, folder, outside):
    cli.seed("a", "b", c=memory("c"))

    def agent(*arguments, stdin="I am a baker.", env=None):
        program = f"{TRIPWIRE}from memvet.agent import main; main()"
        places = (home, home / ".claude", folder)
        done = run(
            sys.executable, "-I", "-c", program, *places, *arguments, home=home, stdin=stdin, cwd=outside, env=env
        )
        assert "vault" not in done.stdout + done.stderr
        assert "fault in memvet" not in done.stderr
        return done

    return agent


def test_every_job_works_and_no_variable_redirects_it(agent, folder, outside):
    names = [
        "HOME",
        "CLAUDE_CONFIG_DIR",
        "AILI_DEV_DIR",
        "XDG_CACHE_HOME",
        "XDG_STATE_HOME",
        "TMPDIR",
        "SQLITE_TMPDIR",
        "PYTHONPATH",
    ]
    env = dict.fromkeys(names, str(outside)) | {"CLAUDE_CODE_SESSION_ID": f"../../{outside}"}
    (folder / ".git").mkdir()
    assert agent(*NEW, env=env).stdout == "added user_role.md\n"
    assert "user_role.md" in agent(*JOBS["search"], env=env).stdout
    assert agent(*JOBS["supersede"], env=env).returncode == 0
    assert agent(*JOBS["propose"], env=env).stdout.startswith("proposed memory-contributions/")


@pytest.mark.parametrize("job", JOBS)
def test_no_option_names_a_place(agent, home, outside, job):
    before = contents(home)
    options = [
        f"--{name}={outside}" for name in ("home", "claude-dir", "dev-dir", "memory-dir", "output", "hosts", "h")
    ]
    done = agent(*JOBS[job], *options)
    assert (done.returncode, done.stderr.rpartition("unrecognized arguments: ")[2].split()) == (2, options)
    assert contents(home) == before


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("fix", "--all"),
        ("inbox", "apply", "x"),
        ("--home=/", "search", "x"),
        (*NEW, "--forc"),
        (*NEW, "@options"),
        (*NEW, "--file=../x.md"),
        ("supersede", "private.md", "a.md"),
        ("supersede", "{outside}/private.md", "a.md"),
        ("propose", "--target={outside}/private.md", "--anchor=painting", "--evidence=None"),
    ],
    ids=" ".join,
)
def test_everything_else_is_refused(agent, home, outside, arguments):
    before = contents(home)
    assert agent(*(each.format(outside=outside) for each in arguments)).returncode == 2
    assert contents(home) == before


@pytest.mark.parametrize(
    ("link", "job"),
    [
        ("MEMORY.md", "new"),
        ("log.md", "new"),
        ("memvet.toml", "new"),
        (JOURNAL, "new"),
        ("a.md", "supersede"),
        ("b.md", "supersede"),
        ("archive", "supersede"),
        ("c.md", "propose"),
        ("memory-contributions", "propose"),
    ],
)
def test_no_symlink_is_written_through(agent, folder, outside, link, job):
    (folder / link).rmdir() if link == "archive" else (folder / link).unlink(missing_ok=True)
    (folder / link).symlink_to(outside / "private.md" if "." in link else outside)
    before = contents(folder)
    assert agent(*JOBS[job]).returncode == 2
    assert contents(folder) == before


def test_no_symlink_is_read_through(agent, folder, outside):
    (folder / "peek.md").symlink_to(outside / "private.md")
    assert "peek.md" not in agent("search", "painting").stdout
    assert agent(*NEW, stdin=PRIVATE + " Or is it?").stdout == "added user_role.md\n"


@pytest.mark.parametrize("path", ["{outside}/private.md", "../../../../../outside/private.md", "door/private.md"])
def test_a_planted_journal_deletes_nothing_outside(agent, folder, outside, path):
    (folder / "door").symlink_to(outside)
    deletion = [path.format(outside=outside), memory("private", PRIVATE), None, ""]
    write(folder, {JOURNAL: json.dumps([1, "2027-03-01", [], [deletion]])})
    assert agent(*NEW).returncode == 2
