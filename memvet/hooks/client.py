"""Work out what SessionStart is not told about the client that runs it."""

import os
import re
from contextlib import suppress
from typing import Any

from memvet.hooks.event import Event
from memvet.hooks.harness import Harness
from memvet.hooks.transcript import last_permission_mode
from memvet.probe.files import json_object
from memvet.probe.projects import project_root


def loads_the_index(harness: Harness, event: Event) -> bool:
    """Not when auto memory is off, nor when a project has pointed it at another folder."""
    settings = _settings(harness, event)
    # Whichever way it is set, the variable wins over the setting.
    disabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower()
    if disabled in ("1", "true", "yes", "on"):
        return False
    if settings.get("autoMemoryEnabled") is False and disabled not in ("0", "false", "no", "off"):
        return False
    folder = re.sub("^~(?=/)", lambda _: harness.home, str(settings.get("autoMemoryDirectory")))
    return os.path.isabs(folder) and os.path.realpath(folder) == os.path.realpath(harness.memory_dir)


def seems_in_plan_mode(harness: Harness, event: Event) -> bool:
    """A best guess: the user can still switch before typing the first prompt."""
    mode = event.permission_mode or last_permission_mode(event.transcript_path) or _mode_on_command_line()
    return (mode or _settings(harness, event).get("permissions", {}).get("defaultMode")) == "plan"


def _mode_on_command_line() -> str:
    with suppress(OSError), open(f"/proc/{os.environ.get('CLAUDE_PID', 0)}/cmdline", "rb") as file:
        if match := re.search(rb"\0--permission-mode[\0=](\w+)", file.read()):
            return match[1].decode()
    return ""


def _settings(harness: Harness, event: Event) -> dict[str, Any]:
    """The user's settings, overridden key by key by the project's."""
    paths = (
        os.path.join(harness.claude_dir, "settings.json"),
        os.path.join(event.start_dir, ".claude/settings.json"),
        os.path.join(project_root(event.start_dir), ".claude/settings.local.json"),
        os.path.join(event.start_dir, ".claude/settings.local.json"),
    )
    settings: dict[str, Any] = {}
    for layer in map(json_object, paths):
        settings |= layer | {"permissions": settings.get("permissions", {}) | _object(layer.get("permissions"))}
    return settings


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
