"""What the report must say about this install: failed prerequisites (§0), and departures from the spec (§10)."""

import os
import shutil

from . import disk, schedulers, settings
from .choices import Choices, Places, Record
from .model import Refused

_ALWAYS = [
    (
        "1",
        "The spec's folder is the shared memory, and each project keeps the folder that the client gives it",
        "One folder would mix the projects and outgrow the load limit. A hook brings the shared index to each session.",
    ),
    (
        "2",
        "Keys are also read under `metadata:`, and `verified_at` restarts a project memory's 30 days",
        "The client moves keys there when it writes, and a fact that was confirmed again is not stale.",
    ),
    (
        "6.1",
        "The section, skills, templates and seed memories keep every rule in memvet's words, with literal paths",
        "They describe the hooks and commands as installed, and a computed path makes the client ask for permission.",
    ),
    (
        "6.3",
        "Stop, SessionStart, SubagentStart and PostToolUse hooks are registered beside PreCompact and SessionEnd",
        "The model cannot use tools during PreCompact and never sees SessionEnd, so those two alone flush nothing.",
    ),
    (
        "6.5",
        "run.sh starts memvet's lint checks, and is not a linter in bash",
        "The timer, the write hook and `memvet lint` then apply the very same rules.",
    ),
]
_CATCH_UP = "A session start runs the lint when the last report is over 7 days old."


def require_prerequisites(places: Places) -> None:
    if missing := [tool for tool in ("bash", "grep", "sed", "find") if not shutil.which(tool)]:
        raise Refused(f"the harness needs {', '.join(missing)} on PATH (§0). Install what is missing.")
    if os.geteuid() == 0 and places.home.stat().st_uid != 0:
        raise Refused(f"{places.home} belongs to another user, who could not change root's files. Run as that user.")
    disk.require_writable_folder(places.claude_dir)
    if os.path.lexists(places.dev_dir) and not places.dev_dir.is_dir():
        raise Refused(f"{places.dev_dir}: this is not a folder. Move it out of the way, or pass --dev-dir.")


def failed_prerequisites(places: Places, scheduler: str, record: Record) -> list[dict[str, str]]:
    failed = []
    for folder in (places.claude_dir, places.dev_dir):
        if not folder.exists() or str(folder) in record.get("folders", []):
            failed.append({"what": f"{folder} did not exist", "handled": "Created it."})
    if scheduler == "systemd" and not places.is_account_home:
        handled = f"Wrote and enabled the units, but did not start the timer. {_CATCH_UP}"
        failed.append(
            {"what": "`systemctl --user` cannot serve this home, which is not the account's own", "handled": handled}
        )
    elif places.is_account_home and not schedulers.has_manager(places):
        handled = {
            "systemd": f"Wrote and enabled the units, which start with the user's next manager. {_CATCH_UP}",
            "none": _CATCH_UP,
        }.get(scheduler, f"Used {scheduler}.")
        failed.append({"what": "`systemctl --user` is not available", "handled": handled})
    return failed


def departures(places: Places, choices: Choices, follows_settings: bool) -> list[dict[str, str]]:
    found = list(_ALWAYS)
    if settings.is_auto_memory_off(places.claude_dir / "settings.json"):
        why = "That is your setting. The SessionStart hook delivers both indexes instead."
        found.append(("1", "Auto memory is off, and stays off", why))
    if places.memory_dir.parent.name != str(places.dev_dir).replace("/", "-"):
        why = f"{'Your autoMemoryDirectory' if follows_settings else '--memory-dir or an earlier install'} chose it."
        found.append(("1", f"The shared memory is {places.memory_dir}", why))
    if choices.permissions:
        why = "Recall and saving would otherwise ask for permission each time. --no-permissions leaves them out."
        found.append(("6.3", "Allow rules cover reading the shared memory and running memvet-agent", why))
    if choices.scheduler == "none":
        found.append(("6.6", "No scheduler runs the weekly lint", f"None was chosen or found. {_CATCH_UP}"))
    elif choices.scheduler != "systemd":
        why = "It was chosen, or there is no systemd. The time is the same: Sundays at 03:00."
        found.append(("6.6", f"{choices.scheduler} runs the weekly lint", why))
    if not choices.seed_memories:
        why = "They are the spec author's conventions, meant for a fresh machine. --seed-memories adds them."
        found.append(("7", "The two feedback memories of §7 and §8 were left out", why))
    found.sort(key=lambda departure: departure[0])
    return [{"clause": clause, "what": what, "why": why} for clause, what, why in found]
