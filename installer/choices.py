"""Settle where everything goes and what the user wants: by option, then environment, then the last install."""

import json
import os
import pwd
import re
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import disk, jsonfile, settings
from .model import Refused

Record = dict[str, Any]
FORMAT = 2  # an install of format 1 kept every project's memories in one folder


@dataclass(frozen=True)
class Places:
    home: Path
    claude_dir: Path
    dev_dir: Path
    memory_dir: Path
    unit_dir: Path
    state_dir: Path
    cache_dir: Path
    data_dir: Path
    codex_home: Path

    @property
    def is_account_home(self) -> bool:
        """The crontab and the service manager belong to the account, whatever HOME says."""
        try:
            return self.home.resolve() == Path(pwd.getpwuid(os.geteuid()).pw_dir).resolve()
        except KeyError:
            return False

    @property
    def account_dir(self) -> Path:
        """Where the hooks keep their state. Each CLAUDE_CONFIG_DIR has its own, so that no turns cross between them."""
        is_usual = self.claude_dir.resolve() == (self.home / ".claude").resolve()
        name = disk.digest(os.path.relpath(self.claude_dir, self.home))
        return self.state_dir if is_usual else self.state_dir / "accounts" / name

    def backup(self, path: Path, digest: str) -> Path:
        return self.state_dir / "backups" / f"{path.name}.{digest}"


@dataclass(frozen=True)
class Choices:
    python: Path
    scheduler: str
    agents: list[str]
    permissions: bool
    seed_memories: bool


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
    configured = settings.memory_dir_in(claude_dir / "settings.json", home)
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
    record = jsonfile.parse(path, disk.read_to_edit(path))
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
