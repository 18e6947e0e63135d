"""Add our entries to a client's JSON settings, and take them out again, leaving every other entry as it is.

The record names each entry that we added: "hook EVENT SCRIPT" or "allow RULE". One of format 1 may also have
"autoMemoryDirectory VALUE".
"""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from . import disk, jsonfile
from .jsonfile import Json
from .model import Hook, Refused, Settings

_MEMORY_KEY = "autoMemoryDirectory"
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


def _load(path: Path, text: str | None, events: list[str]) -> Json:
    """Only the shape of what we edit is checked. The rest is for `memvet verify` to judge."""

    def expect(value: Any, kind: type, place: str) -> Any:
        if not isinstance(value, kind):
            raise Refused(f"{path}: {place} must be {_TYPE_NAMES[kind]}. Mend or remove it.")
        return value

    data = jsonfile.parse(path, text)
    expect(data.get(_MEMORY_KEY, ""), str, _MEMORY_KEY)
    expect(expect(data.get("permissions", {}), dict, "permissions").get("allow", []), list, "permissions.allow")
    hooks = expect(data.get("hooks", {}), dict, "hooks")
    for event in events:
        for number, group in enumerate(expect(hooks.get(event, []), list, f"hooks.{event}")):
            place = f"hooks.{event}[{number}]"
            for handler in expect(expect(group, dict, place).get("hooks"), list, f"{place}.hooks"):
                expect(handler, dict, f"each of {place}.hooks")
    return data


def memory_dir_in(path: Path, home: Path) -> str:
    value: str = _load(path, disk.read_to_edit(path), []).get(_MEMORY_KEY, "")
    return _expanded(value, home)


def _expanded(value: str, home: Path) -> str:
    """Empty for a value that the client ignores."""
    is_valid = value.startswith(("/", "~/")) and value.strip("~/")
    return os.path.normpath(f"{home}{value[1:]}" if value.startswith("~") else value) if is_valid else ""


def is_pooled_by_us(path: Path, ours: list[str]) -> bool:
    """Whether an earlier install pointed the client at one folder, and the user has not chosen another since."""
    current = _load(path, disk.read_to_edit(path), []).get(_MEMORY_KEY)
    values = [entry.partition(" ")[2] for entry in ours if entry.startswith(_MEMORY_KEY)]
    return bool(values) and current in (None, *values)


def without_memory_dir(path: Path, text: str | None) -> str | None:
    data = _load(path, text, [])
    data.pop(_MEMORY_KEY, None)
    return jsonfile.written_like(path, data, text)


def is_auto_memory_off(path: Path) -> bool:
    data = jsonfile.parse(path, disk.read_to_edit(path))
    variables = data["env"] if isinstance(data.get("env"), dict) else {}
    switch = str(variables.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")).lower()
    return data.get("autoMemoryEnabled") is False or switch in ("1", "true", "yes", "on")


def merge(wanted: Settings, text: str | None, ours: list[str], force: bool = False) -> tuple[str | None, list[str]]:
    """The new text, and the entries that are ours from now on."""
    data = _load(wanted.path, text, [hook.event for hook in wanted.hooks])
    entries = [entry for entry in ours if not entry.startswith(_MEMORY_KEY)]
    for event in dict.fromkeys(hook.event for hook in wanted.hooks):
        hooks = [hook for hook in wanted.hooks if hook.event == event]
        if _register(data.setdefault("hooks", {}).setdefault(event, []), hooks, force):
            entries.append(f"hook {event} {hooks[0].script.name}")
    _drop_rules(data, [entry for entry in ours if entry.removeprefix("allow ") not in wanted.allow])
    for rule in wanted.allow:
        if rule not in (allowed := data.setdefault("permissions", {}).setdefault("allow", [])):
            allowed.append(rule)
            entries.append(f"allow {rule}")
    return jsonfile.written_like(wanted.path, data, text), entries


def _register(groups: list[Json], hooks: list[Hook], force: bool) -> bool:
    """Whether the event had none of its hooks. Without force, one that is there is only brought up to date."""
    script = hooks[0].script
    present = [handler for group in groups for handler in group["hooks"] if _runs(handler, script.name)]
    fresh = {_part_of(_handler(hook)): _handler(hook) for hook in hooks}
    for handler in present:
        wanted = fresh.get(_part_of(handler), {})
        # The user's own pipeline around our script stays as it is.
        if wanted and not re.search(r"[;&|<>=\n]", handler["command"].replace(str(script), "")):
            handler["command"] = wanted["command"]
        if limit := wanted.get("additionalContextLimit"):
            handler.setdefault("additionalContextLimit", limit)
    missing = [handler for part, handler in fresh.items() if part not in map(_part_of, present)]
    whole = {"matcher": hooks[0].matcher, "hooks": list(fresh.values())}
    if force and (len(present) != len(fresh) or whole not in groups):
        _unregister(groups, script.name)
        groups.append(whole)
    elif missing:
        groups.append(whole | {"hooks": missing})
    return not present


def _handler(hook: Hook) -> Json:
    return {"type": "command", "command": shlex.join([str(hook.script), *hook.arguments]), **dict(hook.options)}


def _part_of(handler: Json) -> str:
    """Which part of the indexes a handler of ours delivers; empty for the one that answers the event itself."""
    return "".join(re.findall(r"\s[\"']?(index-\d)\b", handler["command"])[-1:])


def _unregister(groups: list[Json], script: str) -> None:
    for group in list(groups):
        others = [handler for handler in group["hooks"] if not _runs(handler, script)]
        if group["hooks"] and not others:
            groups.remove(group)
        group["hooks"] = others


def _runs(handler: Json, script: str) -> bool:
    command = handler.get("command")
    return isinstance(command, str) and re.search(rf"/{re.escape(script)}(?![\w.-])", command) is not None


def remove(path: Path, text: str, ours: list[str], original: str | None) -> str | None:
    """The original file, byte for byte, unless the user has changed a setting since."""
    scripts = dict(entry.split()[1:] for entry in ours if entry.startswith("hook "))
    data, before = _load(path, text, list(scripts)), jsonfile.parse(path, original)
    for event, script in scripts.items():
        _unregister(data.get("hooks", {}).get(event, []), script)
    _drop_rules(data, ours)
    if f"{_MEMORY_KEY} {data.get(_MEMORY_KEY)}" in ours:
        del data[_MEMORY_KEY]
    _drop_emptied(data, before, "hooks", list(scripts))
    _drop_emptied(data, before, "permissions", ["allow"])
    return original if data == before else jsonfile.written_like(path, data, text)


def _drop_rules(data: Json, entries: list[str]) -> None:
    allowed = data.get("permissions", {}).get("allow", [])
    allowed[:] = [rule for rule in allowed if f"allow {rule}" not in entries]


def _drop_emptied(data: Json, before: Json, key: str, names: list[str]) -> None:
    """Drop the lists, and the object around them, that were only there to hold our entries."""
    for name in names:
        if data.get(key, {}).get(name) == [] and name not in before.get(key, {}):
            del data[key][name]
    if data.get(key) == {} and key not in before:
        del data[key]
