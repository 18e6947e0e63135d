"""Add memvet's text to a user's Markdown and JSON files, and take it out again, leaving the rest as it is."""

import io
import json
import math
import os
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import disk
from .disk import Refused


@dataclass(frozen=True)
class Section:
    """Our marked section of the user's Markdown file."""

    path: Path
    text: str


@dataclass(frozen=True)
class Hook:
    event: str
    script: Path
    arguments: tuple[str, ...] = ()
    matcher: str = ""
    options: tuple[tuple[str, int], ...] = ()  # further keys of its handler


@dataclass(frozen=True)
class Settings:
    """Our entries in the user's JSON file."""

    path: Path
    hooks: tuple[Hook, ...] = ()
    allow: tuple[str, ...] = ()


BOM = "\ufeff"


def split(text: str) -> tuple[str, list[str]]:
    """The BOM, if any, and the lines with their own ends."""
    body = text.removeprefix(BOM)
    return text[: len(text) - len(body)], io.StringIO(body, newline="").readlines()


def styled(addition: str, like: str) -> str:
    """Our text, with the line end of the first line of theirs."""
    first = next(iter(split(like)[1]), "")
    return addition.replace("\n", first[len(first.rstrip("\r\n")) :] or "\n")


def append(text: str, addition: str, *, blank_line: bool = True) -> str:
    _, lines = split(text)
    unfinished = lines and not lines[-1].endswith(("\r", "\n"))
    crowded = blank_line and lines and lines[-1].strip()
    return text + styled("\n" * (bool(unfinished) + bool(crowded)) + addition, text)


Json = dict[str, Any]


def parse(path: Path, text: str | None) -> Json:
    """A missing or blank file is an empty object."""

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
        remedy = "Mend it: JSON has no comments and no trailing commas."
        raise Refused(f"{path}:{error.lineno}:{error.colno}: this is not valid JSON ({error.msg}). {remedy}") from None
    if not isinstance(data, dict):
        raise Refused(f"{path}: the top level must be an object. Mend the file, or delete it.")
    return data


def written_like(path: Path, data: Json, text: str | None) -> str | None:
    """With the indent, line ends and BOM of the present text; that very text if nothing changed."""
    if data == parse(path, text):
        return text
    text = text or ""
    indent = re.search(r'[\r\n]([ \t]+)"', text)
    dumped = json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False)
    # Half a surrogate pair is legal in JSON, but only as an escape.
    dumped = dumped.encode(errors="backslashreplace").decode()
    return split(text)[0] + styled(dumped + ("" if text.endswith("}") else "\n"), text)


BEGIN, END = "<!-- memvet:begin -->", "<!-- memvet:end -->"
_TITLE = re.compile(r"##\s+memory system v2\b", re.IGNORECASE)
# The headings of §6.1, and those that come along when §2 to §5 are pasted under them.
_SPEC_HEADING = re.compile(
    r"###+\s+(schema|write timing|read timing|log|type definitions|relationship semantics|archive lifecycle)"
    r"(\s+\(.*\))?\s*$|##+\s+[2-5]\.\s+(memory file schema|write-timing rule|read-timing rule|the log)\b",
    re.IGNORECASE,
)


def current(path: Path, text: str) -> str | None:
    """What stands between our markers, with plain line ends."""
    _, rows = split(text)
    span = _marked(path, rows)
    return "".join(row.rstrip() + "\n" for row in rows[span.start + 1 : span.stop - 1]) if span else None


def written_by_hand(text: str) -> str:
    _, rows = split(text)
    return "".join(rows[number] for number in _by_hand(rows))


def merge_section(path: Path, text: str, section: str) -> str:
    bom, rows = split(text)
    block = f"{BEGIN}\n{section}{END}\n"
    replaced = _marked(path, rows) or _by_hand(rows)
    if not replaced:
        return append(text, block)
    kept = [row for number, row in enumerate(rows) if number not in replaced]
    return bom + "".join([*kept[: replaced[0]], styled(block, text), *kept[replaced[0] :]])


def remove_section(path: Path, text: str, original: str | None) -> str | None:
    bom, rows = split(text)
    span = _marked(path, rows)
    if merge_section(path, original or "", current(path, text) or "") == text:
        return original
    above, below = rows[: span.start], rows[span.stop :]
    by_hand = written_by_hand(original or "")
    if not by_hand and above and not above[-1].strip() and not (below and below[0].strip()):
        above.pop()
    return bom + "".join([*above, append(by_hand, "", blank_line=False), *below])


def _marked(path: Path, rows: list[str]) -> range:
    markers = [(number, row.strip()) for number, row in enumerate(rows) if row.strip() in (BEGIN, END)]
    if not markers:
        return range(0)
    if [marker for _, marker in markers] != [BEGIN, END]:
        problem = f"memvet's section needs one {BEGIN} line and then one {END} line"
        raise Refused(f"{path}:{markers[-1][0] + 1}: {problem}. Restore the pair, or delete the section.")
    return range(markers[0][0], markers[1][0] + 1)


def _by_hand(rows: list[str]) -> list[int]:
    """The lines of the spec's section, without the user's own subsections and without what they appended."""
    found: list[int] = []
    starts = list(headings(rows))
    is_inside = False
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
        is_specs = _TITLE.match(rows[start]) or (is_inside and _SPEC_HEADING.match(rows[start]))
        is_inside = bool(is_specs) or (is_inside and rows[start].startswith("###"))
        if is_specs:
            found += range(start, stop)
    # The spec's text ends with the log and its example. Whatever follows under the same heading is somebody else's.
    end = len(found)
    while end and not re.search(r"log\.md|append-only|^#+ ", rows[found[end - 1]], re.IGNORECASE):
        end -= 1
    fences = [place for place, number in enumerate(found) if rows[number].startswith(("```", "~~~"))]
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        if opening < end <= closing:
            return found[: closing + 1]
    return found[:end]


def headings(rows: list[str]) -> Iterator[int]:
    """The numbers of the lines that are headings, outside fenced code."""
    fence = ""
    for number, row in enumerate(rows):
        if fence:
            fence = "" if row.strip().startswith(fence) and not row.strip().strip(fence[0]) else fence
        elif opening := re.match(r"\s*(`{3,}(?!.*`)|~{3,})", row):
            fence = opening[1]
        elif re.match(r"#{1,6}\s", row):
            yield number


_MEMORY_KEY = "autoMemoryDirectory"
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


def _load(path: Path, text: str | None, events: list[str]) -> Json:
    """Only the shape of what we edit is checked. The rest is for `memvet verify` to judge."""

    def expect(value: Any, kind: type, place: str) -> Any:
        if not isinstance(value, kind):
            raise Refused(f"{path}: {place} must be {_TYPE_NAMES[kind]}. Mend or remove it.")
        return value

    data = parse(path, text)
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
    return written_like(path, data, text)


def is_auto_memory_off(path: Path) -> bool:
    data = parse(path, disk.read_to_edit(path))
    variables = data["env"] if isinstance(data.get("env"), dict) else {}
    switch = str(variables.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")).lower()
    return data.get("autoMemoryEnabled") is False or switch in ("1", "true", "yes", "on")


def merge_settings(
    wanted: Settings, text: str | None, ours: list[str], force: bool = False
) -> tuple[str | None, list[str]]:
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
    return written_like(wanted.path, data, text), entries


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


def remove_settings(path: Path, text: str, ours: list[str], original: str | None) -> str | None:
    """The original file, byte for byte, unless the user has changed a setting since."""
    scripts = dict(entry.split()[1:] for entry in ours if entry.startswith("hook "))
    data, before = _load(path, text, list(scripts)), parse(path, original)
    for event, script in scripts.items():
        _unregister(data.get("hooks", {}).get(event, []), script)
    _drop_rules(data, ours)
    if f"{_MEMORY_KEY} {data.get(_MEMORY_KEY)}" in ours:
        del data[_MEMORY_KEY]
    _drop_emptied(data, before, "hooks", list(scripts))
    _drop_emptied(data, before, "permissions", ["allow"])
    return original if data == before else written_like(path, data, text)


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
