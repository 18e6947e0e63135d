"""Work out what a hook is not told about the client that runs it."""

import os
import re
from contextlib import suppress

from memvet.hooks.event import Event, Harness
from memvet.probe.projects import Project, project_at, project_root
from memvet.probe.settings import SWITCH_VARIABLE, deciding, layers_for


def project_of(harness: Harness, start_dir: str) -> Project:
    return project_at(start_dir, harness.home, harness.claude_dir, os.environ.get(SWITCH_VARIABLE, ""))


def seems_in_plan_mode(harness: Harness, event: Event) -> bool:
    """Guess whether the session is in plan mode. The user can still switch before typing the first prompt."""
    from memvet.hooks.transcript import last_permission_mode

    mode = event.permission_mode or last_permission_mode(event.transcript_path) or _mode_on_command_line()
    layers = layers_for(event.start_dir, project_root(event.start_dir), harness.claude_dir)
    return bool((mode or deciding(layers, "permissions", "defaultMode")[1]) == "plan")


def _mode_on_command_line() -> str:
    with suppress(OSError), open(f"/proc/{os.environ.get('CLAUDE_PID', 0)}/cmdline", "rb") as file:
        if match := re.search(rb"\0--permission-mode[\0=](\w+)", file.read()):
            return match[1].decode()
    return ""
