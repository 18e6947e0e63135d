"""What the installer asks of each scheduler. PATH holds only recording stand-ins, so no real one can be reached."""

import os
import plistlib
import shutil

import pytest

from tests.support.folders import contents, write
from tests.support.installs import OPTIONS, after, install, record_of, uninstall
from tests.support.processes import run

OWN_HOME = "import os, pwd, types; pwd.getpwuid = lambda _: types.SimpleNamespace(pw_dir=os.environ['HOME'])"
STAND_INS = {
    "launchctl": 'case $1 in print) exec test -e "$0.on";; bootstrap) : >"$0.on";; bootout) rm "$0.on";; esac',
    "systemctl": """case $2 in show-environment) exit;; is-active) exec test -e "$0.on";;
        enable) : >"$0.on";; stop) rm "$0.on";; esac""",
    "crontab": 'case $1 in -l) exec cat "$0.table";; -) cat >"$0.table";; esac',
}
PLIST = "Library/LaunchAgents/memvet.memory-lint.plist"


@pytest.fixture
def tools(tmp_path):
    folder = tmp_path / "tools"
    for name, body in STAND_INS.items():
        write(folder, {name: f'#!/bin/sh\n{body}\necho {name} "$@" >>"$PATH/calls"\n'})
        (folder / name).chmod(0o755)
    for name in ("bash", "grep", "sed", "find", "cat", "rm", "test"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def as_owner(home, tools, *arguments, preamble=""):
    """Run memvet as the account whose home this is, and return what it told the schedulers to change."""
    write(tools, {"calls": ""})
    done = after(f"{OWN_HOME}\n{preamble}", *arguments, home=home, env={"PATH": str(tools)})
    assert done.returncode == 0, done.stderr
    return (tools / "calls").read_text().splitlines()


def test_launchd_gets_a_valid_plist_and_is_loaded_once(tmp_path, tools):
    (home := tmp_path / "a <b> & é").mkdir()
    domain = f"gui/{os.getuid()}"
    on_a_mac = "import shutil, sys, tempfile, importlib.metadata; sys.platform = 'darwin'"
    calls = as_owner(home, tools, "install", *OPTIONS, preamble=on_a_mac)
    assert calls == [f"launchctl bootstrap {domain} {home / PLIST}"]
    assert plistlib.loads((home / PLIST).read_bytes()) == {
        "Label": "memvet.memory-lint",
        "ProgramArguments": [f"{home}/.claude/skills/memory-lint/run.sh"],
        "StartCalendarInterval": {"Weekday": 0, "Hour": 3, "Minute": 0},
        "Nice": 10,
    }
    assert as_owner(home, tools, "install") == []
    write(home, {PLIST: "edited"})
    bootout = f"launchctl bootout {domain}/memvet.memory-lint"
    assert as_owner(home, tools, "install", "--force") == [bootout, *calls]
    assert as_owner(home, tools, "uninstall") == [bootout]
    assert not (home / "Library").exists()


def test_systemd_is_started_once_and_stopped_when_cron_takes_over(home, tools):
    reload = "systemctl --user daemon-reload"
    assert as_owner(home, tools, "install", *OPTIONS) == [reload, "systemctl --user enable --now memory-lint.timer"]
    assert record_of(home)["scheduler"] == "systemd"
    assert as_owner(home, tools, "install") == []
    calls = as_owner(home, tools, "install", "--scheduler=cron")
    assert calls == ["systemctl --user stop memory-lint.timer", "crontab -", reload]
    assert list(home.rglob("memory-lint.*")) == []


def test_cron_keeps_other_jobs_and_never_doubles_ours(tmp_path, tools):
    (home := tmp_path / "it's 100%").mkdir()
    theirs = "MAILTO=me\n5 * * * * backup\n0 3 * * 0 ~/.claude/skills/memory-lint/run.sh\n"
    write(tools, {"crontab.table": theirs})
    as_owner(home, tools, "install", OPTIONS[0], "--scheduler=cron")
    *others, ours = [line for line in (tools / "crontab.table").read_text().splitlines() if not line.startswith("#")]
    assert others == theirs.splitlines()[:2]
    assert "%" not in ours.replace("\\%", "")
    assert run("sh", "-c", ours.removeprefix("0 3 * * 0 ").replace("\\%", "%"), home=home).returncode == 0
    assert len(list(home.rglob("lint-reports/*.md"))) == 1
    assert as_owner(home, tools, "install") == []
    as_owner(home, tools, "uninstall")
    assert (tools / "crontab.table").read_text() == theirs


def test_a_crontab_that_cannot_be_read_is_not_taken_for_empty(home, tools):
    write(tools, {"crontab": "#!/bin/sh\necho 'You are not allowed to use this program' >&2; exit 1\n"})
    done = after(OWN_HOME, "install", *OPTIONS, "--scheduler=cron", home=home, env={"PATH": str(tools)})
    assert (done.returncode, contents(home)) == (2, {})
    assert "not allowed" in done.stderr


@pytest.mark.parametrize("scheduler", ["auto", "systemd", "launchd"])
def test_another_home_never_reaches_the_callers_scheduler(home, tools, scheduler):
    for name in STAND_INS:
        write(tools, {name: '#!/bin/sh\n: >"$PATH/calls"\n'})
    install(home, f"--scheduler={scheduler}", env={"PATH": str(tools)})
    assert list(home.rglob("*memory-lint.*"))
    uninstall(home, env={"PATH": str(tools)})
    assert not (tools / "calls").exists()


def test_launchd_without_a_desktop_login_costs_only_a_note(home, tools):
    refusing = '#!/bin/sh\necho "Bootstrap failed: 125: Domain does not support specified action" >&2; exit 125\n'
    write(tools, {"launchctl": refusing})
    done = after(OWN_HOME, "install", *OPTIONS, "--scheduler=launchd", home=home, env={"PATH": str(tools)})
    assert (done.returncode, (home / PLIST).exists()) == (0, True), done.stderr
    assert all(words in done.stdout for words in ("failed: 125", "Log in at the Mac", "Installed."))
