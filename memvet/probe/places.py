"""Work out where a user's harness is, from options, the environment, the client's settings and the install record."""

from __future__ import annotations

import os
import time
from typing import Any

from memvet.probe.files import json_object
from memvet.probe.projects import Project, checkout_of, folders_with_slug, is_config_variable
from memvet.probe.settings import Layer, chosen_folder

RECORD = "memvet/install.json"
REHEARSAL, REHEARSAL_PREFIX = "MEMVET_REHEARSAL", "memvet-rehearsal-"
_FOLDERS = ("claude_dir", "dev_dir", "memory_dir", "unit_dir", "state_dir", "account_dir", "cache_dir", "codex_home")


def locate(home: str | None, claude_dir: str | None, dev_dir: str | None, memory_dir: str | None) -> dict[str, Any]:
    own_home = os.path.abspath(os.path.expanduser("~"))
    home = _absolute(home) or own_home
    # The caller's variables describe the caller's home, and no other.
    is_own_home = os.path.realpath(home) == os.path.realpath(own_home)
    environment = dict(os.environ) if is_own_home else {}

    claude_dir = _absolute(claude_dir or environment.get("CLAUDE_CONFIG_DIR")) or os.path.join(home, ".claude")
    record = _read_record(home, claude_dir)
    chosen_dev_dir = _absolute(dev_dir or environment.get("AILI_DEV_DIR"))
    usual_dev_dir = chosen_dev_dir or record.get("dev_dir") or os.path.join(home, "Development")
    spec_memory_dir = os.path.join(claude_dir, "projects", usual_dev_dir.replace("/", "-"), "memory")
    usual_memory_dir = record.get("memory_dir") or _configured_memory_dir(home, claude_dir) or spec_memory_dir
    memory_dir = _absolute(memory_dir) or usual_memory_dir
    is_usual = os.path.realpath(memory_dir) == os.path.realpath(usual_memory_dir)
    own_repository = None if dev_dir or is_usual else _repository_of(memory_dir, home)

    def xdg(key: str, variable: str, default: str, name: str) -> str:
        base = environment.get(variable, "")
        return record.get(key) or os.path.join(base if os.path.isabs(base) else os.path.join(home, default), name)

    scratch = rehearsal_folder()
    state_dir = record.get("account_dir") or xdg("state_dir", "XDG_STATE_HOME", ".local/state", "memvet")
    return {
        "home": home,
        "claude_dir": claude_dir,
        "dev_dir": own_repository or usual_dev_dir,
        "memory_dir": memory_dir,
        "shared_dir": memory_dir,
        "unit_dir": xdg("unit_dir", "XDG_CONFIG_HOME", ".config", "systemd/user"),
        "state_dir": scratch or state_dir,
        "cache_dir": scratch or xdg("cache_dir", "XDG_CACHE_HOME", ".cache", "memvet"),
        "is_own_home": is_own_home,
        "record": record,
    }


def own_environment(record: dict[str, Any]) -> str:
    """The environment that the install built, or "" if it uses a Python that the user named."""
    folder = f"{record.get('data_dir')}/env"
    return folder if record.get("python") == f"{folder}/bin/python" else ""


def servers_file(home: str, claude_dir: str) -> str:
    """The client's .claude.json. It is in CLAUDE_CONFIG_DIR whenever that is set, even to ~/.claude."""
    is_named = claude_dir != os.path.join(home, ".claude") or is_config_variable(claude_dir)
    return os.path.join(claude_dir if is_named else home, ".claude.json")


def rehearsal_folder() -> str:
    """While `memvet verify` tries a command out, the throw-away folder for its state and its project's memory."""
    folder = os.environ.get(REHEARSAL, "")
    return folder if os.path.basename(folder).startswith(REHEARSAL_PREFIX) and os.path.isdir(folder) else ""


def rehearsal_project() -> Project | None:
    folder = rehearsal_folder()
    return Project("rehearsal", folder, os.path.join(folder, "memory")) if folder else None


def clock() -> dict[str, Any]:
    """The host's own date, and how far its time zone is from UTC."""
    return {"today": time.strftime("%Y-%m-%d"), "utc_offset": time.localtime().tm_gmtoff}


def _absolute(path: str | None) -> str | None:
    # Shells leave the ~ of --home=~/x alone.
    return os.path.abspath(os.path.expanduser(path)) if path else None


def _read_record(home: str, claude_dir: str) -> dict[str, Any]:
    """The install record, or {} if it is damaged.

    In a home that has been moved or copied, the folders are changed to this home's and `moved_from` is added, so that
    no command reads or writes the original home.
    """
    record = json_object(os.path.join(claude_dir, RECORD))
    if not all(isinstance(record.get(key, ""), str) for key in ("home", "python", *_FOLDERS)):
        return {}
    old = record.get("home", home)
    inside = [key for key in _FOLDERS if f"{record.get(key)}/".startswith(f"{old}/")]
    here = {key: home + record[key][len(old) :] for key in inside}
    if here.get("claude_dir") != claude_dir or os.path.realpath(old) == os.path.realpath(home):
        return record
    return {**record, **here, "moved_from": old}


def _configured_memory_dir(home: str, claude_dir: str) -> str:
    path = os.path.join(claude_dir, "settings.json")
    return chosen_folder([Layer(path, json_object(path))], home)[0]


def _repository_of(memory_dir: str, home: str) -> str | None:
    """The project that one of the client's own folders is about, or the repository that keeps it under .claude/."""
    parent = os.path.dirname(memory_dir)
    if os.path.basename(os.path.dirname(parent)) == "projects":
        named = next(folders_with_slug(os.path.basename(parent)), None)
        if named:
            return named
    project, marker, _ = os.path.realpath(memory_dir).rpartition("/.claude/")
    return checkout_of(project) if marker and project != os.path.realpath(home) else None
