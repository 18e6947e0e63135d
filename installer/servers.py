"""Register memvet's MCP server: in Claude Code's .claude.json, and in Codex's config.toml.

Both files belong to a client that may be running, and may hold account data. So a change is only ever the text of
memvet's own entry. The rest is read at the last moment, and is never shown or copied.
"""

import json
import os
import re
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import disk, merging
from .disk import Change, FileKind, Refused

_TABLES = re.compile(
    r"""^[ \t]*\[mcp_servers\.["']?memvet["']?[].].*\n?(?:[ \t]*[^\s[].*\n?|\s*\n(?=[ \t]*\w))*""", re.M
)
# What stands for the entry in a file that has none, so that an uninstall can leave that file just as it was.
_NO_SERVERS, _EMPTY_LIST = "", "{}"
_STALE_LOCK = 10  # seconds, after which the client takes a lock to be left over


def for_claude(launcher: Path) -> str:
    # Without alwaysLoad, the model sees only the tools' names until it searches for them.
    return json.dumps({"type": "stdio", "command": str(launcher), "args": ["mcp"], "alwaysLoad": True}, sort_keys=True)


def for_codex(launcher: Path, is_allowed: bool) -> str:
    command = json.dumps(str(launcher), ensure_ascii=False)
    approval = 'default_tools_approval_mode = "approve"\n' if is_allowed else ""
    return f'[mcp_servers.memvet]\ncommand = {command}\nargs = ["mcp", "--propose-only"]\n{approval}'


def is_entry(text: str | None) -> bool:
    return text not in (None, _NO_SERVERS, _EMPTY_LIST)


def read(path: Path, kind: FileKind) -> str | None:
    """Read as `disk.read` does, but for a server return only its entry."""
    if kind != "server":
        return disk.read(path, kind)
    if (text := disk.read_to_edit(path)) is None:
        return None
    if path.suffix == ".toml":
        _with_table(path, text, for_codex(Path(), True))  # refuses now what could not be edited later
        return "".join(f"{table.rstrip()}\n" for table in _TABLES.findall(text.replace("\r\n", "\n")))
    servers = merging.parse_json(path, text).get("mcpServers")
    if not isinstance(servers, dict | None):
        raise Refused(f"{path}: mcpServers must be an object. Fix or remove it.")
    if servers and "memvet" in servers:
        return json.dumps(servers["memvet"], sort_keys=True)
    return _EMPTY_LIST if servers == {} else _NO_SERVERS


def apply_change(change: Change) -> None:
    if change.kind != "server":
        disk.apply_change(change)
        return
    edit, target = _with_table if change.path.suffix == ".toml" else _with_entry, Path(os.path.realpath(change.path))
    disk.make_folder(target.parent)
    with _clients_lock(change.path):
        text = edit(change.path, disk.read_to_edit(change.path) or "", change.after)
        if change.after is None and text.strip() in ("", "{}"):
            target.unlink(missing_ok=True)
        else:
            disk.write(target, text, 0o600)


def _with_entry(path: Path, text: str, entry: str | None) -> str:
    data = merging.parse_json(path, text)
    servers = data["mcpServers"] = data.get("mcpServers") or {}
    if is_entry(entry):
        servers["memvet"] = json.loads(entry or "")
    else:
        servers.pop("memvet", None)
    if not servers and entry != _EMPTY_LIST:
        del data["mcpServers"]
    return merging.dump_json(path, data, text) or ""


def _with_table(path: Path, text: str, table: str | None) -> str:
    """Replace memvet's table by editing the text, which keeps the user's comments, and check the result by parsing."""
    rest = _TABLES.sub("", text)
    if table:
        result = merging.append_lines(rest, table)
    else:
        result = re.sub(r"(?<=\n)\r?\n\Z", "", rest) if text.startswith(rest) else rest
    try:
        before, after = (tomllib.loads(each.removeprefix(merging.BOM)) for each in (text, result))
    except tomllib.TOMLDecodeError as error:
        remedy = "Fix the file, and write each MCP server as a [mcp_servers.NAME] table."
        raise Refused(f"{path}: memvet's server cannot be added ({error}). {remedy}") from None
    for settings in (before, after):
        settings.setdefault("mcp_servers", {}).pop("memvet", None)
    if before != after:
        raise Refused(f"{path}: memvet's server cannot be told apart from the rest. Delete [mcp_servers.memvet].")
    return result


@contextmanager
def _clients_lock(path: Path) -> Iterator[None]:
    """Claude Code makes this folder while it rewrites the file, and waits while somebody else has it."""
    lock, deadline = Path(f"{path}.lock"), time.monotonic() + _STALE_LOCK
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            lock.mkdir()
            break
        with suppress(FileNotFoundError):
            if time.time() - lock.stat().st_mtime > _STALE_LOCK:
                break
        time.sleep(0.05)
    try:
        yield
    finally:
        with suppress(OSError):
            lock.rmdir()
