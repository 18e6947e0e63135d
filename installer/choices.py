"""Decide where everything goes and what the user wants, and keep the answers in the install record.

An option overrides an environment variable, which overrides the last install. The XDG folders are the exception: once
recorded, they stay. The record also tells `memvet verify` how this install differs from the spec.
"""

import json
import os
import re
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from . import disk, environment, first_memory, merging, schedulers
from .disk import Refused
from .layout import Choices, Places

Record = dict[str, Any]
_RECORD_FORMAT = 2  # the version of the record; `is_pooled` describes format 1
_SEED_QUESTION = (
    "The harness comes with two sets of coding conventions: one for Elixir and Phoenix, and one for a functional\n"
    "style with few dependencies. They would apply in all your projects. Add them to the shared memory?"
)
CATCH_UP = "A session start runs the lint when the last report is over 7 days old."
_FIXED_DEPARTURES = [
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
        "The section, skills, templates and seed memories are reworded, with every rule kept and paths written out",
        "They describe the hooks and commands as installed, and a computed path makes the client ask for permission.",
    ),
    (
        "6.2",
        "The hook script is rewritten: it starts memvet, which words the flush prompts",
        "A prompt must name the project's folder, and knowing when one is due takes state. Both arguments still work.",
    ),
    (
        "6.3",
        "An MCP server, `memvet`, is registered in .claude.json",
        "Its tools search and save even where the sandbox keeps a shell command from writing to the memory.",
    ),
    (
        "6.3",
        "The hook also runs on SessionStart, SubagentStart, UserPromptSubmit, PostToolUse, PostToolUseFailure and Stop",
        "The model cannot use tools during PreCompact and never sees SessionEnd, so those two would save nothing.",
    ),
    (
        "6.5",
        "run.sh starts memvet's lint checks, and is not a linter in bash",
        "The timer, the write hook and `memvet lint` then apply the very same rules.",
    ),
]


def locate(args: Namespace) -> tuple[Places, Record]:
    """Find the folders of this install, and read the record of the last one, which is empty if there was none."""
    own_home = Path(os.path.abspath(Path.home()))
    home = _optional_path(args.home) or own_home
    if not home.is_dir():
        raise Refused(f"{home}: there is no such home folder. Create it, or name another with --home.")
    # Environment variables describe the caller's own home, so they are ignored when --home names another.
    variables = dict(os.environ) if home.resolve() == own_home.resolve() else {}
    claude_dir = _optional_path(args.claude_dir or variables.get("CLAUDE_CONFIG_DIR")) or home / ".claude"
    record = _read_record(claude_dir, home)

    def xdg(key: str, variable: str, default: str, name: str) -> Path:
        base = variables.get(variable, "")
        return Path(record.get(key) or Path(base if os.path.isabs(base) else home / default, name))

    def chosen(key: str, value: str | None, default: Path) -> Path:
        return _optional_path(value or record.get(key)) or default

    dev_dir = chosen("dev_dir", args.dev_dir or variables.get("AILI_DEV_DIR"), home / "Development")
    spec_memory_dir = claude_dir / "projects" / _project_folder_name(dev_dir) / "memory"
    configured = merging.configured_memory_dir(claude_dir / "settings.json", home)
    # If the user's own autoMemoryDirectory chose the shared memory, a change to that setting chooses it anew.
    # Otherwise a later install keeps the recorded folder.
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
            raise Refused(f"{str(path)!r}: a scheduler cannot name this path. Use only printable UTF-8 characters.")
    return places, record


def _optional_path(path: str | None) -> Path | None:
    # A shell does not expand the ~ in --home=~/x, so it is expanded here.
    return disk.absolute(path) if path else None


def _project_folder_name(dev_dir: Path) -> str:
    """Return the name that the spec gives to the dev folder's entry under projects/."""
    return str(dev_dir).replace("/", "-")


def record_path(claude_dir: Path) -> Path:
    return claude_dir / "memvet/install.json"


def _read_record(claude_dir: Path, home: Path) -> Record:
    path = record_path(claude_dir)
    record = merging.parse_json(path, disk.read_to_edit(path))
    if not record:
        return {}
    is_complete = record.keys() >= {"home", "claude_dir", "owned", "folders"}
    if record.get("format") not in (1, _RECORD_FORMAT) or not is_complete:
        raise Refused(f"{path}: this memvet cannot read that install record. Upgrade memvet, or delete the file.")
    # The home may have been moved, copied or reached through a link, so the recorded paths are rewritten to match it.
    old, new = (json.dumps(str(folder))[:-1] for folder in (record["home"], home))
    current: Record = json.loads(re.sub(f'{re.escape(old)}(?=["/])', lambda _: new, json.dumps(record)))
    if Path(current["claude_dir"]).resolve() != claude_dir.resolve():
        remedy = "Pass that --home and --claude-dir, or delete this file if the folder is a copy."
        raise Refused(f"{path} records an install in {record['claude_dir']}, for the home {record['home']}. {remedy}")
    return current


def is_pooled(places: Places, record: Record) -> bool:
    """Tell whether the memories are still pooled.

    An install of format 1 pooled them: it set `autoMemoryDirectory`, so that all projects used one folder.
    """
    path = places.settings_file
    ours = record["owned"].get(str(path), {}).get("ours", []) if record.get("format") == 1 else []
    return merging.is_memory_dir_ours(path, ours)


def require_prerequisites(places: Places) -> None:
    """Refuse to install if a prerequisite fails that the installer cannot work around."""
    if missing := [tool for tool in ("bash", "grep", "sed", "find") if not shutil.which(tool)]:
        raise Refused(f"the harness needs {', '.join(missing)} on PATH. Install what is missing.")
    if os.geteuid() == 0 and places.home.stat().st_uid != 0:
        raise Refused(f"{places.home} belongs to another user, who could not change root's files. Run as that user.")
    disk.require_writable_folder(places.claude_dir)
    if os.path.lexists(places.dev_dir) and not places.dev_dir.is_dir():
        raise Refused(f"{places.dev_dir}: this is not a folder. Move it out of the way, or pass --dev-dir.")


def choose(args: Namespace, places: Places, record: Record) -> Choices:
    """Take each choice from the options, or else from the last install, or else use its default."""
    return Choices(
        python=environment.choose_python(args.python, record.get("python"), places.data_dir),
        source=environment.source(record.get("source"), places.data_dir),
        scheduler=schedulers.choose(args.scheduler or record.get("scheduler", "auto"), places),
        agents=args.agent or record.get("agents", ["claude"]),
        permissions=record.get("permissions", True) if args.permissions is None else args.permissions,
        seed_memories=_wants_seeds(args, places, record),
        semantic=args.semantic is not None or record.get("semantic", False),
    )


def _wants_seeds(args: Namespace, places: Places, record: Record) -> bool:
    """Decide whether to add the seed memories, asking if there is a terminal.

    They are somebody else's conventions, so the default is yes only in a home that has no memory at all.
    """
    chosen = record.get("seed_memories") if args.seed_memories is None else args.seed_memories
    if chosen is not None:
        return bool(chosen)
    is_fresh = not first_memory.has_any_memory(places)
    if args.dry_run or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return is_fresh
    print(_SEED_QUESTION, "[Y/n]" if is_fresh else "[y/N]", end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline().strip().lower()
    return answer.startswith("y") if answer else is_fresh


def make_record(places: Places, choices: Choices, last: Record) -> Record:
    """Return the new record, except for the folders and parts that memvet owns, which the plan adds."""
    configured = merging.configured_memory_dir(places.settings_file, places.home)
    follows_settings = configured == str(places.memory_dir) and not is_pooled(places, last)
    is_same_folder = last.get("memory_dir") == str(places.memory_dir)
    return {
        "format": _RECORD_FORMAT,
        "version": environment.VERSION,
        **vars(places),
        "account_dir": places.account_dir,
        "follows_settings": follows_settings,
        **vars(choices),
        "preexisting": last["preexisting"] if is_same_folder else first_memory.existing_memories(places.memory_dir),
        "departures": _departures(places, choices, follows_settings),
        "prerequisites": _failed_prerequisites(places, choices.scheduler, last),
    }


def _departures(places: Places, choices: Choices, follows_settings: bool) -> list[dict[str, str]]:
    """List, for the report, where this install differs from the spec, and why. The spec's §10 asks for this."""
    found = list(_FIXED_DEPARTURES)
    if merging.is_auto_memory_off(places.settings_file):
        why = "That is your setting. The SessionStart hook delivers both indexes instead."
        found.append(("1", "Auto memory is off, and stays off", why))
    if places.memory_dir.parent.name != _project_folder_name(places.dev_dir):
        why = f"{'Your autoMemoryDirectory' if follows_settings else '--memory-dir or an earlier install'} chose it."
        found.append(("1", f"The shared memory is {places.memory_dir}", why))
    if choices.permissions:
        why = "Recall and saving would otherwise ask for permission each time. --no-permissions leaves them out."
        found.append(("6.3", "Allow rules cover reading the shared memory, the memvet tools and memvet-agent", why))
    if choices.scheduler == "systemd":
        why = "The lint exits with 1 when it has findings, and that must not leave the service failed."
        found.append(("6.6", "The service has `SuccessExitStatus=1`", why))
    elif choices.scheduler == "none":
        found.append(("6.6", "No scheduler runs the weekly lint", f"None was chosen or found. {CATCH_UP}"))
    else:
        why = "It was chosen, or there is no systemd. The time is the same: Sundays at 03:00."
        found.append(("6.6", f"{choices.scheduler} runs the weekly lint", why))
    if not choices.seed_memories:
        why = "They are the spec author's conventions, meant for a fresh machine. --seed-memories adds them."
        found.append(("7", "The two feedback memories of §7 and §8 were left out", why))
    found.sort(key=lambda departure: departure[0])
    return [{"clause": clause, "what": what, "why": why} for clause, what, why in found]


def _failed_prerequisites(places: Places, scheduler: str, record: Record) -> list[dict[str, str]]:
    """List, for the report, the prerequisites of the spec's §0 that failed, and what the installer did about each."""
    failed = []
    for folder in (places.claude_dir, places.dev_dir):
        if not folder.exists() or str(folder) in record.get("folders", []):
            failed.append({"what": f"{folder} did not exist", "handled": "Created it."})
    if scheduler == "systemd" and not places.is_account_home:
        handled = f"Wrote and enabled the units, but did not start the timer. {CATCH_UP}"
        failed.append(
            {"what": "`systemctl --user` cannot manage this home, as it is not the account's own", "handled": handled}
        )
    elif places.is_account_home and not schedulers.has_user_systemd(places):
        handled = {
            "systemd": f"Wrote and enabled the units, which start when systemd next runs for this user. {CATCH_UP}",
            "none": CATCH_UP,
        }.get(scheduler, f"Used {scheduler}.")
        failed.append({"what": "`systemctl --user` is not available", "handled": handled})
    return failed
