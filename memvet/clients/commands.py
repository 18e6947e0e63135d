"""Every command that the install checks run. They start side by side, in one round trip, and none of them writes."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from memvet.clients.hooks import Hook, script_fault
from memvet.clients.layout import SEEDS, Disk, Layout
from memvet.clients.scheduler import Scheduler
from memvet.engine import Flag, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.settings import SWITCH_VARIABLE
from memvet.probe.system import Job, Outcome, run_all

TIMEOUT = 20
_SHOWN_LINES = 30
_SCHEDULERS_PATH = "/usr/bin:/bin"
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
    if disk.entries[script]["is_foreign"]:
        return f"{script} belongs to another account, and would run with this one's rights: verify as that user"
    return ""


def starts_memvet(runner: str) -> bool:
    """Whether the text of run.sh starts memvet. Any other runner would ignore `--check` and write a report."""
    return "-m memvet weekly" in runner


def rehearse(runner: Path, host: Host, places: Places) -> Outcome:
    """Run `run.sh --check` as a scheduler would. It is the slowest command, so it does not wait for the others."""
    check = job(f"{_quoted(runner)} --check", places, inherited=(), PATH=_SCHEDULERS_PATH)
    return host.call(run_all, {"runner": check}, TIMEOUT)["runner"]


def last_line(outcome: Outcome) -> str:
    return outcome["output"].rpartition("\n")[2] or "no output"


def job(command: str, places: Places, inherited: Sequence[str] = ("PATH",), stdin: str = "", **variables: str) -> Job:
    """A command for this home, with none of the caller's variables but those named."""
    variables = {"HOME": str(places.home), "LC_ALL": "C", **variables}
    return {"command": command, "stdin": stdin, "variables": variables, "inherited": list(inherited)}


@fact
def commands(
    host: Host, places: Places, layout: Layout, disk: Disk, hooks: list[Hook], scheduler: Scheduler
) -> Commands:
    def hook_job(command: str, event: str) -> Job:
        # A hook made from the spec finds its folder through AILI_DEV_DIR.
        variables = {"MEMVET_CHECK": "1", "AILI_DEV_DIR": str(places.dev_dir)}
        return job(command, places, stdin=_event(event, places), **variables)

    jobs = {name: job(line, places) for name, line in _inspections(places, layout, scheduler).items()}
    if disk.problem(layout.settings):  # opening a FIFO would wait for ever
        jobs["settings"] = job(f"ls -l {_quoted(layout.settings)}", places)
    if not why_not_run(layout.hook, disk):
        jobs |= {hook.name: hook_job(hook.command, hook.event) for hook in hooks if hook.argument is not None}
        jobs["hook"] = hook_job(f"{_quoted(layout.hook)} precompact", "PreCompact")
    if places.is_own_home:
        jobs["auto memory"] = job(f'echo "${SWITCH_VARIABLE}"', places, inherited=[SWITCH_VARIABLE])
        # Over ssh and under sudo, nothing may have said where the account's own manager listens.
        manager = {"XDG_RUNTIME_DIR": f"/run/user/{disk.uid}"} if disk.is_account_home else {}
        queries = _ACCOUNT_QUERIES.get(scheduler.kind, {})
        jobs |= {name: job(line, places, inherited=_SESSION, **manager) for name, line in queries.items()}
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


def _event(event: str, places: Places) -> str:
    """What the client would send to a hook, in a folder that has neither settings nor memory of its own."""
    common = {"session_id": "memvet-check", "transcript_path": "", "cwd": "/", "hook_event_name": event}
    details: dict[str, dict[str, object]] = {
        "PreCompact": {"trigger": "manual"},
        "SessionStart": {"source": "startup"},
        "Stop": {"stop_hook_active": False, "permission_mode": "default"},
        "PostToolUse": {"tool_name": "Write", "tool_input": {"file_path": str(places.dev_dir / "README.md")}},
    }
    return json.dumps(common | details.get(event, {}))


def _quoted(*paths: Path) -> str:
    return shlex.join(map(str, paths))
