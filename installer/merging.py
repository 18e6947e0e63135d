"""Add memvet's entries to a user's JSON settings, and take them out again, leaving the rest as it is.

These functions return the new text, in the style that the file was saved in. None of them writes.
"""

import io
import json
import math
import os
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import disk
from .disk import Refused

Json = dict[str, Any]
BOM = "\ufeff"
_AGENT_RULE = re.compile(r"Bash\('?/.*/memvet/memvet-agent'? \*\)")
_HOME = r"\$HOME\b|\$\{HOME\}"
_MEMORY_KEY = "autoMemoryDirectory"
_EARLIER_MATCHERS = ("Write|Edit|MultiEdit",)  # an upgrade replaces these, and keeps any other as the user's choice
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


@dataclass(frozen=True)
class Hook:
    """A script that the client runs when an event occurs."""

    event: str
    script: Path
    arguments: tuple[str, ...] = ()
    matcher: str = ""
    options: tuple[tuple[str, int], ...] = ()  # further keys for its entry in the settings, such as a timeout


@dataclass(frozen=True)
class SettingsEntries:
    """memvet's hooks and allow rules in one of the user's JSON settings files."""

    path: Path
    home: Path  # what `~` and `$HOME` mean in its commands
    hooks: tuple[Hook, ...] = ()
    allow: tuple[str, ...] = ()


def merge_settings(
    wanted: SettingsEntries, text: str | None, ours: list[str], force: bool = False
) -> tuple[str | None, list[str]]:
    """Add the wanted entries. Return the new text, and the names of the entries that memvet now owns.

    The record keeps those names, which are "hook EVENT SCRIPT" or "allow RULE", and passes them back as `ours`. A
    record of format 1 may also have "autoMemoryDirectory VALUE".
    """
    data = _parse_settings(wanted.path, text, [hook.event for hook in wanted.hooks])
    entries = [entry for entry in ours if not entry.startswith(_MEMORY_KEY)]
    for event in dict.fromkeys(hook.event for hook in wanted.hooks):
        hooks = [hook for hook in wanted.hooks if hook.event == event]
        if _register(data.setdefault("hooks", {}).setdefault(event, []), hooks, wanted.home, force):
            entries.append(f"hook {event} {hooks[0].script.name}")
    _drop_rules(data, [entry for entry in ours if entry.removeprefix("allow ") not in wanted.allow])
    if wanted.allow:  # the rule for another home's memvet-agent came with shared dotfiles
        present = [rule for rule in data.get("permissions", {}).get("allow", []) if rule not in wanted.allow]
        _drop_rules(data, [f"allow {rule}" for rule in present if _AGENT_RULE.fullmatch(str(rule))])
    for rule in wanted.allow:
        if rule not in (allowed := data.setdefault("permissions", {}).setdefault("allow", [])):
            allowed.append(rule)
            entries.append(f"allow {rule}")
    return dump_json(wanted.path, data, text), entries


def _register(groups: list[Json], hooks: list[Hook], home: Path, force: bool) -> bool:
    """Add one event's hooks to its groups, and return True if none of them was there before.

    A hook that is already there is updated in place. With `force`, it is replaced, and the user's edits to it are lost.
    """
    script = hooks[0].script
    present = [handler for group in groups for handler in group["hooks"] if _runs_script(handler, script.name)]
    fresh = {_index_argument(_handler(hook)): _handler(hook) for hook in hooks}
    for handler in present:
        wanted = fresh.get(_index_argument(handler), {})
        if wanted:
            handler["command"] = _mended(handler["command"], wanted["command"], script, home)
        if limit := wanted.get("additionalContextLimit"):
            handler.setdefault("additionalContextLimit", limit)
    for group in groups:
        if group.get("matcher") in _EARLIER_MATCHERS and group["hooks"] and all(h in present for h in group["hooks"]):
            group["matcher"] = hooks[0].matcher
    missing = [handler for piece, handler in fresh.items() if piece not in map(_index_argument, present)]
    whole = {"matcher": hooks[0].matcher, "hooks": list(fresh.values())}
    if force and (len(present) != len(fresh) or whole not in groups):
        _unregister(groups, script.name)
        groups.append(whole)
    elif missing:
        groups.append(whole | {"hooks": missing})
    return not present


def _mended(command: str, wanted: str, script: Path, home: Path) -> str:
    """Return a hook's command as the user spelt it if that starts this home's script, and otherwise one that does."""

    def is_script(word: str) -> bool:
        return os.path.isabs(word) and os.path.realpath(word) == os.path.realpath(script)

    # What a command does beyond that is the user's business, so there only another home's path is replaced.
    if re.search(r"[;&|<>=\n`$]", re.sub(_HOME, "", command.replace(str(script), ""))):
        name = re.escape(script.name)
        path = rf"""(?<![^\s;&|(])('/[^']*/{name}'|"/[^"$]*/{name}"|/[^\s'"$;&|]*/{name}(?![\w.-]))"""
        return re.sub(path, lambda old: old[0] if is_script(old[0].strip("'\"")) else shlex.quote(str(script)), command)
    words, arguments = _words(command, home), shlex.split(wanted)[1:]
    works = any(is_script(word) and words[position + 1 :] == arguments for position, word in enumerate(words))
    return command if works else wanted


def _words(command: str, home: Path) -> list[str]:
    """Split a command as the shell would, with `~` and `$HOME` expanded. One that the shell rejects has no words."""

    def expand(match: re.Match[str]) -> str:
        if match[0].startswith("'"):
            return match[0]
        if match[0].startswith('"'):
            return re.sub(_HOME, lambda _: re.sub(r'["\\]', r"\\\g<0>", str(home)), match[0])
        return shlex.quote(str(home)) if match[0] == "~" else shlex.join(str(home).split())

    try:
        return shlex.split(re.sub(rf"""'[^']*'|"[^"]*"|(?<!\S)~(?=/)|{_HOME}""", expand, command))
    except ValueError:
        return []


def _handler(hook: Hook) -> Json:
    return {"type": "command", "command": shlex.join([str(hook.script), *hook.arguments]), **dict(hook.options)}


def _index_argument(handler: Json) -> str:
    """Return the `index-N` argument of a handler that delivers a piece of the indexes, or else an empty string."""
    return "".join(re.findall(r"\s[\"']?(index-\d)\b", handler["command"])[-1:])


def _runs_script(handler: Json, script: str) -> bool:
    command = handler.get("command")
    return isinstance(command, str) and re.search(rf"/{re.escape(script)}(?![\w.-])", command) is not None


def remove_settings(path: Path, text: str, ours: list[str], original: str | None) -> str | None:
    """Take memvet's entries out. If the user has changed no setting since, return `original` byte for byte."""
    scripts = dict(entry.split()[1:] for entry in ours if entry.startswith("hook "))
    data, before = _parse_settings(path, text, list(scripts)), parse_json(path, original)
    for event, script in scripts.items():
        _unregister(data.get("hooks", {}).get(event, []), script)
    _drop_rules(data, ours)
    if f"{_MEMORY_KEY} {data.get(_MEMORY_KEY)}" in ours:
        del data[_MEMORY_KEY]
    _drop_emptied(data, before, "hooks", list(scripts))
    _drop_emptied(data, before, "permissions", ["allow"])
    return original if data == before else dump_json(path, data, text)


def _unregister(groups: list[Json], script: str) -> None:
    for group in list(groups):
        others = [handler for handler in group["hooks"] if not _runs_script(handler, script)]
        if group["hooks"] and not others:
            groups.remove(group)
        group["hooks"] = others


def _drop_rules(data: Json, entries: list[str]) -> None:
    allowed = data.get("permissions", {}).get("allow", [])
    allowed[:] = [rule for rule in allowed if f"allow {rule}" not in entries]


def _drop_emptied(data: Json, before: Json, key: str, names: list[str]) -> None:
    """Drop the empty lists, and the object around them, that existed only to hold memvet's entries."""
    for name in names:
        if data.get(key, {}).get(name) == [] and name not in before.get(key, {}):
            del data[key][name]
    if data.get(key) == {} and key not in before:
        del data[key]


def configured_memory_dir(path: Path, home: Path) -> str:
    """Return the folder that `autoMemoryDirectory` names, or an empty string if the client would not use one."""
    value: str = _read_settings(path).get(_MEMORY_KEY, "")
    is_valid = value.startswith(("/", "~/")) and value.strip("~/")
    return str(disk.absolute(value, home)) if is_valid else ""


def is_memory_dir_ours(path: Path, ours: list[str]) -> bool:
    """Tell whether an earlier install set `autoMemoryDirectory`, and the user has not chosen another folder since."""
    current = _read_settings(path).get(_MEMORY_KEY)
    values = [entry.partition(" ")[2] for entry in ours if entry.startswith(_MEMORY_KEY)]
    return bool(values) and current in (None, *values)


def without_memory_dir(path: Path, text: str | None) -> str | None:
    data = _parse_settings(path, text, [])
    data.pop(_MEMORY_KEY, None)
    return dump_json(path, data, text)


def is_auto_memory_off(path: Path) -> bool:
    data = parse_json(path, disk.read_to_edit(path))
    variables = data["env"] if isinstance(data.get("env"), dict) else {}
    switch = str(variables.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")).lower()
    return data.get("autoMemoryEnabled") is False or switch in ("1", "true", "yes", "on")


def _read_settings(path: Path) -> Json:
    return _parse_settings(path, disk.read_to_edit(path), [])


def _parse_settings(path: Path, text: str | None, events: list[str]) -> Json:
    """Parse settings, checking only the parts that the installer edits. `memvet verify` checks the rest."""

    def expect(value: Any, kind: type, location: str) -> Any:
        if not isinstance(value, kind):
            raise Refused(f"{path}: {location} must be {_TYPE_NAMES[kind]}. Fix or remove it.")
        return value

    data = parse_json(path, text)
    expect(data.get(_MEMORY_KEY, ""), str, _MEMORY_KEY)
    expect(expect(data.get("permissions", {}), dict, "permissions").get("allow", []), list, "permissions.allow")
    hooks = expect(data.get("hooks", {}), dict, "hooks")
    for event in events:
        for number, group in enumerate(expect(hooks.get(event, []), list, f"hooks.{event}")):
            location = f"hooks.{event}[{number}]"
            for handler in expect(expect(group, dict, location).get("hooks"), list, f"{location}.hooks"):
                expect(handler, dict, f"each of {location}.hooks")
    return data


def parse_json(path: Path, text: str | None) -> Json:
    """Parse a JSON object as strictly as the client does. A missing or blank file counts as an empty object."""

    def unique(pairs: list[tuple[str, Any]]) -> Json:
        # Writing a repeated key back would drop one of its values.
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise Refused(f"{path}: the key {key!r} appears twice in one object. Merge the two.")
        return dict(pairs)

    def finite(number: str) -> float:
        if not math.isfinite(float(number)):
            raise Refused(f"{path}: {number} is not a number that JSON can hold. Replace it.")
        return float(number)

    source = (text or "").removeprefix(BOM).rstrip() or "{}"
    try:
        data = json.loads(source, object_pairs_hook=unique, parse_float=finite, parse_constant=finite)
    except json.JSONDecodeError as error:
        remedy = "Fix it: JSON has no comments and no trailing commas."
        raise Refused(f"{path}:{error.lineno}:{error.colno}: this is not valid JSON ({error.msg}). {remedy}") from None
    if not isinstance(data, dict):
        raise Refused(f"{path}: the top level must be an object. Fix the file, or delete it.")
    return data


def dump_json(path: Path, data: Json, text: str | None) -> str | None:
    """Write `data` with the indent, line ends and BOM of `text`. If no value changed, return `text` itself."""
    if data == parse_json(path, text):
        return text
    text = text or ""
    indent = re.search(r'[\r\n]([ \t]+)"', text)
    dumped = json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False)
    # Half a surrogate pair is legal in JSON, but only as an escape.
    dumped = dumped.encode(errors="backslashreplace").decode()
    return split_lines(text)[0] + with_line_ends(dumped + ("" if text.endswith("}") else "\n"), text)


def split_lines(text: str) -> tuple[str, list[str]]:
    """Return the BOM, or an empty string if there is none, and the lines, each with its line end."""
    body = text.removeprefix(BOM)
    return text[: len(text) - len(body)], io.StringIO(body, newline="").readlines()


def append_lines(text: str, addition: str, *, blank_line: bool = True) -> str:
    """Add lines to the end of a text, in its own line ends, and by default after a blank line."""
    _, lines = split_lines(text)
    lacks_line_end = lines and not lines[-1].endswith(("\r", "\n"))
    lacks_blank_line = blank_line and lines and lines[-1].strip()
    return text + with_line_ends("\n" * (bool(lacks_line_end) + bool(lacks_blank_line)) + addition, text)


def with_line_ends(addition: str, like: str) -> str:
    """Give `addition` the line ends that the first line of `like` has."""
    first = next(iter(split_lines(like)[1]), "")
    return addition.replace("\n", first[len(first.rstrip("\r\n")) :] or "\n")
