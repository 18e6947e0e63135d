"""Settle where everything goes and what the user wants, and keep the answers in the install record."""

import json
import os
import re
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from . import disk, environment, layout, merging, schedulers
from .disk import Refused
from .layout import Choices, Places

Record = dict[str, Any]
FORMAT = 2  # an install of format 1 kept every project's memories in one folder


def record_path(claude_dir: Path) -> Path:
    return claude_dir / "memvet/install.json"


def locate(args: Namespace) -> tuple[Places, Record]:
    own_home = Path(os.path.abspath(Path.home()))
    home = _absolute(args.home) or own_home
    if not home.is_dir():
        raise Refused(f"{home}: there is no such home folder. Create it, or name another with --home.")
    # The caller's variables describe the caller's home, and no other.
    variables = dict(os.environ) if home.resolve() == own_home.resolve() else {}
    claude_dir = _absolute(args.claude_dir or variables.get("CLAUDE_CONFIG_DIR")) or home / ".claude"
    record = _read_record(claude_dir, home)

    def xdg(key: str, variable: str, default: str, name: str) -> Path:
        base = variables.get(variable, "")
        return Path(record.get(key) or Path(base if os.path.isabs(base) else home / default, name))

    def chosen(key: str, value: str | None, default: Path) -> Path:
        return _absolute(value or record.get(key)) or default

    dev_dir = chosen("dev_dir", args.dev_dir or variables.get("AILI_DEV_DIR"), home / "Development")
    spec_memory_dir = claude_dir / "projects" / str(dev_dir).replace("/", "-") / "memory"
    configured = merging.memory_dir_in(claude_dir / "settings.json", home)
    # A user who keeps everything in one folder of their own is followed to the next. Otherwise the shared memory stays.
    follows_settings = not record or record["format"] == 1 or record.get("follows_settings")
    places = Places(
        home=home,
        claude_dir=claude_dir,
        dev_dir=dev_dir,
        memory_dir=chosen("memory_dir", args.memory_dir or (configured if follows_settings else None), spec_memory_dir),
        unit_dir=xdg("unit_dir", "XDG_CONFIG_HOME", ".config", "systemd/user"),
        state_dir=xdg("state_dir", "XDG_STATE_HOME", ".local/state", "memvet"),
        cache_dir=xdg("cache_dir", "XDG_CACHE_HOME", ".cache", "memvet"),
        data_dir=xdg("data_dir", "XDG_DATA_HOME", ".local/share", "memvet"),
        codex_home=chosen("codex_home", variables.get("CODEX_HOME"), home / ".codex"),
    )
    for path in vars(places).values():
        if re.search("[\0-\x1f\x7f\ud800-\udfff]", str(path)):
            raise Refused(f"{str(path)!r}: a unit or a crontab cannot name this path. Use one of printable UTF-8.")
    return places, record


def _absolute(path: str | None) -> Path | None:
    # Shells leave the ~ of --home=~/x alone.
    return Path(os.path.abspath(os.path.expanduser(path))) if path else None


def _read_record(claude_dir: Path, home: Path) -> Record:
    path = record_path(claude_dir)
    record = merging.parse(path, disk.read_to_edit(path))
    if not record:
        return {}
    if record.get("format") not in (1, FORMAT) or not record.keys() >= {"home", "claude_dir", "owned", "folders"}:
        raise Refused(f"{path}: this memvet cannot read that install record. Upgrade memvet, or delete the file.")
    # A home that was moved, copied or reached through a link is managed under its present name.
    old, new = (json.dumps(str(folder))[:-1] for folder in (record["home"], home))
    current: Record = json.loads(re.sub(f'{re.escape(old)}(?=["/])', lambda _: new, json.dumps(record)))
    if Path(current["claude_dir"]).resolve() != claude_dir.resolve():
        remedy = "Pass that --home and --claude-dir, or delete this file if the folder is a copy."
        raise Refused(f"{path} records an install in {record['claude_dir']}, for the home {record['home']}. {remedy}")
    return current


_SEED_QUESTION = (
    "The harness comes with two sets of coding conventions: one for Elixir and Phoenix, and one for a functional\n"
    "style with few dependencies. They would apply in all your projects. Add them to the shared memory?"
)


def choose(args: Namespace, places: Places, record: Record) -> Choices:
    """What is not asked for anew stays as it was last time."""
    return Choices(
        python=environment.choose_python(args.python, record.get("python"), places.data_dir),
        scheduler=schedulers.choose(args.scheduler or record.get("scheduler", "auto"), places),
        agents=args.agent or record.get("agents", ["claude"]),
        permissions=record.get("permissions", True) if args.permissions is None else args.permissions,
        seed_memories=_wants_seeds(args, places, record),
    )


def _wants_seeds(args: Namespace, places: Places, record: Record) -> bool:
    """The seeds are somebody else's conventions, so they come unasked only to a home that has no memory at all."""
    chosen = record.get("seed_memories") if args.seed_memories is None else args.seed_memories
    if chosen is not None:
        return bool(chosen)
    is_fresh = not layout.has_own(places)
    if args.dry_run or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return is_fresh
    print(_SEED_QUESTION, "[Y/n]" if is_fresh else "[y/N]", end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline().strip().lower()
    return answer.startswith("y") if answer else is_fresh


def make_record(places: Places, choices: Choices, last: Record) -> Record:
    configured = merging.memory_dir_in(places.claude_dir / "settings.json", places.home)
    follows_settings = configured == str(places.memory_dir) and not is_pooled(places, last)
    is_same_folder = last.get("memory_dir") == str(places.memory_dir)
    return {
        "format": FORMAT,
        "version": environment.VERSION,
        **vars(places),
        "account_dir": places.account_dir,
        "follows_settings": follows_settings,
        **vars(choices),
        "preexisting": last["preexisting"] if is_same_folder else layout.existing_memories(places.memory_dir),
        "departures": departures(places, choices, follows_settings),
        "prerequisites": failed_prerequisites(places, choices.scheduler, last),
    }


def is_pooled(places: Places, record: Record) -> bool:
    path = places.claude_dir / "settings.json"
    ours = record["owned"].get(str(path), {}).get("ours", []) if record.get("format") == 1 else []
    return merging.is_pooled_by_us(path, ours)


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
    if merging.is_auto_memory_off(places.claude_dir / "settings.json"):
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
