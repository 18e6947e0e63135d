"""The weekly run verifies the install, and finds a way to say so."""

import os

from tests.support.folders import write
from tests.support.installed import Installed
from tests.support.processes import run


def weekly(harness):
    write(harness.home, {"bin/notify-send": '#!/bin/sh\necho "$@" > ~/notified\n'})
    (harness.home / "bin/notify-send").chmod(0o755)
    env = {"PATH": f"{harness.home}/bin:{os.defpath}"}
    return run(harness.home / ".claude/skills/memory-lint/run.sh", home=harness.home, env=env)


def test_when_the_hooks_are_gone_the_job_fails_and_the_desktop_is_told(home):
    harness = Installed(home)
    harness.change_settings(hooks={})
    assert weekly(harness).returncode == 2
    assert "does not register the hook" in (home / "notified").read_text()
    assert "## The install is damaged" in harness.report.read_text()


def test_other_damage_is_shown_once_at_the_next_start(home):
    harness = Installed(home)
    (home / ".claude.json").write_text("{}")
    assert (weekly(harness).returncode, (home / "notified").exists()) == (1, False)
    assert "does not register memvet's MCP server" in harness.shown()
    assert harness.shown() == ""
