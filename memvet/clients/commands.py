"""Every command that the install checks run. They start side by side, in one round trip, and none of them writes."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memvet.clients.hooks import Hook, script_fault
from memvet.clients.layout import SEEDS, Disk, Layout
from memvet.clients.scheduler import Scheduler
from memvet.clients.settings import SWITCHES, Settings
from memvet.engine import Flag, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.settings import SWITCH_VARIABLE
from memvet.probe.system import Job, Outcome, run_all

TIMEOUT = 20
_SHOWN_LINES = 30
_VERIFY_UNITS = "systemd-analyze --user --man=no verify "  # reads the files, and asks no manager
_SESSION = ["PATH", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"]
_IS_ENABLED = "SYSTEMD_OFFLINE=1 systemctl --user is-enabled memory-lint.timer"  # needs no running manager

# These answer for the caller's account, whatever HOME says.
_ACCOUNT_QUERIES = {
    "systemd": {
        "scheduled": _IS_ENABLED,
        "timer": "systemctl --user show memory-lint.timer --property=LoadState,ActiveState,SubState,FragmentPath",
        "service": "systemctl --user show memory-lint.service --property=Result",
        # logind knows nothing of a user who is logged out, but keeps a file for each one who lingers.
        "linger": 'loginctl show-user "$(id -u)" --property=Linger || ls /var/lib/systemd/linger/"$(id -un)"',
    },
    "cron": {
        # The rest of a crontab is the user's own business, and may hold passwords.
        "scheduled": "crontab -l | grep -F memory-lint",
        "processes": "ps -A -o comm= || cat /proc/[0-9]*/comm",  # slim systems have no ps
    },
    "launchd": {"loaded": "launchctl list"},
    "none": {"scheduled": _IS_ENABLED},
}


@dataclass(frozen=True)
class Commands:
    outcomes: dict[str, Outcome]

    def __getitem__(self, name: str) -> Outcome:
        return self.outcomes[name]

    def show(self, flag: Flag, title: str, name: str) -> None:
        """Put one of §9's steps in the report."""
        outcome = self[name]
        lines = outcome["output"].split("\n")
        if len(lines) > _SHOWN_LINES:  # a memory folder can list thousands of files
            lines[_SHOWN_LINES - 2 : -1] = [f"({len(lines) - _SHOWN_LINES + 1:,} more lines)"]
        flag.show(title, outcome["command"], "\n".join(lines), outcome["status"])


def why_not_run(script: Path, disk: Disk) -> str:
    if problem := disk.problem(script) or script_fault(disk.raw(script)):
        return f"{script} {problem}"
    if not disk.status(script)["executable"]:
        return f"{script} is not executable"
    # The settings' `env` decides what a script runs, so their owner counts too.
    foreign = (path for path, entry in disk.entries.items() if entry["is_foreign"])
    if path := next((path for path in foreign if path == script or path.name == "settings.json"), None):
        return f"{path} belongs to another account, and would run with this one's rights: verify as that user"
    return ""


def starts_memvet(runner: str) -> bool:
    """Whether the text of run.sh starts memvet. Any other runner would ignore `--check` and write a report."""
    return "-m memvet weekly" in runner


def last_line(outcome: Outcome) -> str:
    return outcome["output"].rpartition("\n")[2] or "no output"


def job(command: str, places: Places, inherited: Sequence[str] = ("PATH",), stdin: str = "", **variables: str) -> Job:
    """A command for this home, with none of the caller's variables but those named."""
    variables = {"HOME": str(places.home), "LC_ALL": "C", **variables}
    return {"command": command, "stdin": stdin, "variables": variables, "inherited": [*inherited], "is_dialogue": False}


def client_job(command: str, places: Places, settings: Settings, stdin: str = "") -> Job:
    """A command as the client would start it, with the `env` of its settings."""
    started = job(command, places, stdin=stdin)
    started["variables"] |= settings.variables
    started["inherited"] = [name for name in started["inherited"] if name not in settings.variables]
    return started


def context_in(outcome: Outcome, event: str) -> str:
    """What the client would give the model of a hook's answer."""
    answer = outcome["answer"].strip()
    if outcome["status"] != 0:
        return ""
    try:
        specific = json.loads(answer)["hookSpecificOutput"]
        return str(specific["additionalContext"]) if specific["hookEventName"] == event else ""
    except KeyError, TypeError:
        return ""
    except ValueError:
        # Plain text reaches the model on two events. With memvet's JSON in it, that would be raw and escaped.
        return answer if event in ("SessionStart", "UserPromptSubmit") and "hookSpecificOutput" not in answer else ""


@fact
def commands(
    host: Host,
    places: Places,
    layout: Layout,
    disk: Disk,
    hooks: list[Hook],
    scheduler: Scheduler,
    saved_settings: Settings,
) -> Commands:
    def hook_job(command: str, event: str) -> Job:
        started = client_job(command, places, saved_settings, event_for(event))
        # A hook made from the spec finds its folder through AILI_DEV_DIR.
        started["variables"] |= {"MEMVET_CHECK": "1", "AILI_DEV_DIR": str(places.dev_dir)}
        return started

    jobs = {name: job(line, places) for name, line in _inspections(places, layout, scheduler).items()}
    if disk.problem(layout.settings):  # opening a FIFO would wait for ever
        jobs["settings"] = job(f"ls -l {_quoted(layout.settings)}", places)
    if not why_not_run(layout.hook, disk):
        # A handler for a part of the index is run once, for a session's start if it is registered for that.
        ours = sorted(
            (hook for hook in hooks if hook.argument is not None), key=lambda hook: hook.event == "SessionStart"
        )
        jobs |= {hook.name: hook_job(hook.rehearsed, hook.event) for hook in ours}
        jobs["ending"] = hook_job(f"{_quoted(layout.hook)} sessionend", "SessionEnd")
        jobs["hook"] = hook_job(f"{_quoted(layout.hook)} precompact", "PreCompact")
    if places.is_own_home:
        jobs["auto memory"] = job(f'echo "${SWITCH_VARIABLE}"', places, inherited=[SWITCH_VARIABLE])
        jobs["variables"] = job("env", places, inherited=list(SWITCHES))
        # Over ssh and under sudo, nothing may have said where the account's own manager listens.
        manager = {"XDG_RUNTIME_DIR": f"/run/user/{disk.uid}"} if disk.is_account_home else {}
        queries = _ACCOUNT_QUERIES.get(scheduler.kind, {})
        jobs |= {name: job(line, places, inherited=_SESSION, **manager) for name, line in queries.items()}
    if scheduler.kind == "systemd":
        jobs["units"] = job(
            _VERIFY_UNITS + _quoted(layout.timer, layout.service), places, XDG_RUNTIME_DIR="/nonexistent"
        )
    return Commands(host.call(run_all, jobs, TIMEOUT))


def _inspections(places: Places, layout: Layout, scheduler: Scheduler) -> dict[str, str]:
    """§9's commands, with this home's paths in them."""
    parse = 'import json, sys; json.load(open(sys.argv[1], encoding="utf-8-sig"))'
    seeds = SEEDS if places.record.get("seed_memories", True) else ()
    seeded = [places.memory_dir / name for name in seeds] + [layout.project_template, layout.feedback_template]
    index, log = _quoted(layout.memory_index), _quoted(layout.log)
    # Where the hook can be run and the scheduler can be asked, `commands` replaces "hook" and "scheduled".
    return {
        "files": f"ls -la {_quoted(*layout.client_files)}",
        "hook": f"ls -l {_quoted(layout.hook)}",
        "settings": f"python3 -c '{parse}' {_quoted(layout.settings)} && echo OK",
        "memory": f"ls -la {_quoted(places.memory_dir)} && test -f {index} && test -f {log} && echo OK",
        "seeds": f"ls {_quoted(*seeded)}",
        "headings": f"grep -c '^## ' {index}",
        "executable": f"test -x {_quoted(layout.runner)} && echo OK",
        "scheduled": f"ls -l {_quoted(*scheduler.plists or [layout.timer_link])}",
        "client": "claude --version",
    }


def event_for(event: str, **fields: object) -> str:
    """What the client would send to a hook, in a folder that has neither settings nor memory of its own."""
    common = {"session_id": "memvet-check", "transcript_path": "", "cwd": "/", "hook_event_name": event}
    details: dict[str, dict[str, object]] = {
        "PreCompact": {"trigger": "manual"},
        "SessionStart": {"source": "startup"},
        "UserPromptSubmit": {"prompt": "Hello", "permission_mode": "default"},
        "Stop": {"stop_hook_active": False, "permission_mode": "default"},
        "PostToolUse": {"tool_name": "Write", "tool_input": {"file_path": "/code.py"}},
    }
    return json.dumps(common | details.get(event, {}) | fields)


def _quoted(*paths: Path) -> str:
    return shlex.join(map(str, paths))
