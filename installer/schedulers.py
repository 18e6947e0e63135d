"""Schedule the lint for Sundays at 03:00, with systemd, launchd or cron.

A scheduler's commands act on the account, so they are run only when the install is in the account's real home.
"""

import os
import plistlib
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from . import disk, layout, merging
from .disk import Change, Command, Refused
from .layout import File, Places, fill_payload, lint_script

PROGRAMS = {"systemd": "systemctl", "launchd": "launchctl", "cron": "crontab"}
_TIMER, _SERVICE, _LABEL = "memory-lint.timer", "memory-lint.service", "memvet.memory-lint"
_SYSTEMCTL = ["systemctl", "--user"]
_CRON_MARK, _CRON_REPLACED = "# memvet memory-lint", "# replaced by memvet: "


def choose(requested: str, places: Places) -> str:
    """Resolve `auto` to a scheduler, and refuse a scheduler that cannot work here."""
    if requested == "auto":
        return _detect(places)
    if requested == "cron" and not places.is_account_home:
        raise Refused(f"{places.home} is not this account's home, so it has no crontab. Choose another --scheduler.")
    if requested in PROGRAMS and places.is_account_home and not shutil.which(PROGRAMS[requested]):
        raise Refused(f"{PROGRAMS[requested]} is not on PATH. Install {requested}, or choose another --scheduler.")
    return requested


def _detect(places: Places) -> str:
    if sys.platform == "darwin":
        return "launchd"
    has_systemd = has_user_systemd(places) or Path("/run/systemd/system").is_dir()
    if not has_systemd and places.is_account_home and shutil.which("crontab") and _is_cron_running():
        return "cron"
    return "systemd" if shutil.which("systemctl") else "none"


def _is_cron_running() -> bool:
    for name in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):  # the process has just ended
            if name.read_bytes() in (b"cron\n", b"crond\n"):
                return True
    return False


def has_user_systemd(places: Places) -> bool:
    """Tell whether `systemctl --user` works for this home."""
    return places.is_account_home and disk.succeeds([*_SYSTEMCTL, "show-environment"])


def files(scheduler: str, places: Places) -> list[File]:
    if scheduler == "systemd":
        timer = places.unit_dir / _TIMER
        return [
            File(
                places.unit_dir / _SERVICE, fill_payload(f"units/{_SERVICE}", command=_exec_start(places)), in_spec=True
            ),
            File(timer, fill_payload(f"units/{_TIMER}"), in_spec=True),
            # This link is all that `systemctl enable` makes, and it needs no running manager.
            File(_enabling_link(places), str(timer), "link"),
        ]
    if scheduler == "launchd":
        job = {
            "Label": _LABEL,
            "ProgramArguments": [str(lint_script(places))],
            "StartCalendarInterval": {"Weekday": 0, "Hour": 3, "Minute": 0},
            "Nice": 10,
        }
        return [File(_plist(places), plistlib.dumps(job).decode())]
    return []


def _enabling_link(places: Places) -> Path:
    return places.unit_dir / "timers.target.wants" / _TIMER


def _plist(places: Places) -> Path:
    return places.home / f"Library/LaunchAgents/{_LABEL}.plist"


def _exec_start(places: Places) -> str:
    """Return the command for the service's ExecStart line."""
    path = str(lint_script(places))
    if places.claude_dir == places.home / ".claude" and not re.search(r"""['"\\$]""", path):
        return f"%h/{lint_script(places).relative_to(places.home)}"
    # systemd refuses quotes and backslashes in the name of a program, but takes them in an argument.
    escaped = layout.escape(path, '"').replace("%", "%%").replace("$", "$$")
    return f'/bin/sh "{escaped}"'


def with_cron_line(places: Places) -> Change:
    """Add memvet's line to the crontab, and comment out any line that was copied from the spec by hand."""
    before = disk.read_crontab()
    command = shlex.quote(str(lint_script(places))).replace("%", r"\%")
    ours = f"0 3 * * 0 {command} >/dev/null 2>&1 {_CRON_MARK}\n"
    by_hand = re.compile(r"[^#]*skills/memory-lint/run\.sh")
    others = "".join(_CRON_REPLACED + line if by_hand.match(line) else line for line in _users_jobs(before))
    after = before if ours in merging.split_lines(before)[1] else merging.append_lines(others, ours, blank_line=False)
    return Change(disk.CRONTAB, before, after, "crontab")


def without_cron_line(places: Places) -> list[Change]:
    """Take memvet's line out of the crontab, if this home has a crontab."""
    if not places.is_account_home or not shutil.which("crontab"):
        return []
    before = disk.read_crontab()
    return [Change(disk.CRONTAB, before, "".join(_users_jobs(before)), "crontab")]


def _users_jobs(crontab: str) -> list[str]:
    """Return the crontab's lines without memvet's, and with the lines that it commented out restored."""
    return [line.removeprefix(_CRON_REPLACED) for line in merging.split_lines(crontab)[1] if _CRON_MARK not in line]


def commands(scheduler: str, changes: list[Change], places: Places) -> tuple[list[Command], list[Command]]:
    """Return the commands to run before the files change, and those to run afterwards."""
    stop: list[Command] = []
    start: list[Command] = []
    changed = {change.path: change.after for change in changes}
    units_change = any(path.is_relative_to(places.unit_dir) for path in changed)
    if (scheduler == "systemd" or units_change) and has_user_systemd(places):
        is_active = disk.succeeds([*_SYSTEMCTL, "is-active", _TIMER])
        must_start = scheduler == "systemd" and not is_active
        if is_active and changed.get(_enabling_link(places), "") is None:
            stop.append([*_SYSTEMCTL, "stop", _TIMER])
        if units_change or must_start:
            start.append([*_SYSTEMCTL, "daemon-reload"])
        if must_start:
            start.append([*_SYSTEMCTL, "enable", "--now", _TIMER])
    plist_changes = _plist(places) in changed
    if (scheduler == "launchd" or plist_changes) and places.is_account_home:
        domain = f"gui/{os.getuid()}"
        is_loaded = disk.succeeds(["launchctl", "print", f"{domain}/{_LABEL}"])
        if is_loaded and plist_changes:
            stop.append(["launchctl", "bootout", f"{domain}/{_LABEL}"])
        if scheduler == "launchd" and (plist_changes or not is_loaded):
            start.append(["launchctl", "bootstrap", domain, str(_plist(places))])
    return stop, start


def remedy(failed: Command) -> str:
    """Say what to do when one of the commands that start the scheduler has failed."""
    if failed[0] == "launchctl":
        return "launchd needs a desktop login, which ssh is not. Log in at the Mac itself, and it loads the weekly job."
    return "The timer is not started. Remove the cause, and install again."
