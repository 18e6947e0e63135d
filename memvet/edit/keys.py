"""Set frontmatter keys, touching only their own lines.

Every edit is read back with the store's parser, and refused unless it means exactly what was intended.
"""

import re
from contextlib import suppress
from typing import Any

from memvet.edit.lines import line_at, splice, with_line
from memvet.edit.plan import require_editable
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.frontmatter import Field, Invalid, Value, quoted, read_fields

# What every YAML reader takes for this very text (or, for a date, this very day), in a list or outside one.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d][\w ./()'+-]*(?<! )|\d{4}-\d\d-\d\d")
# Dashes at the top, or one of the usual keys at the start of a line before the first blank line or beneath dashes.
_FRONTMATTER_REMAINS = re.compile(r"\s*(?:-{3,}|(?:.+\n){0,5}(?:name|description):|(?:.*\n){1,5}---\n(?:name|type):)")
_UNOPENED = "has frontmatter that does not start with a --- line at the very top"
_REPAIR_FIRST = "Repair its frontmatter first."


def scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else quoted(text)


def written(value: str | list[str]) -> str:
    return scalar(value) if isinstance(value, str) else f"[{', '.join(map(scalar, value))}]"


def with_key(memory: Memory, key: str, value: str | list[str]) -> Memory:
    require_sound(memory)
    field = memory.front.fields.get(key)
    if field:
        raw = _replaced(memory, field, value)
    elif memory.front.closing_line:
        after_line, indent = _place_for_new_key(memory)
        raw = splice(memory.raw, after_line, after_line, [f"{' ' * indent}{key}: {written(value)}"])
    else:
        raw = splice(memory.raw, 0, 0, ["---", f"{key}: {written(value)}", "---"])
    return _checked(memory, raw, key, value)


def with_name(memory: Memory, key: str, name: str) -> Memory:
    """Add a file to a key that lists files, in the style in which the list is written."""
    field = memory.front.fields.get(key)
    if field is None or not isinstance(field.value, list) or not field.value:
        return with_key(memory, key, [*memory.names(key), name])
    last = line_at(memory.raw, field.last_line)
    if dash := re.match(r" *- +", last):
        raw = splice(memory.raw, field.last_line, field.last_line, [dash[0] + scalar(name)])
    elif closing := re.search(r",?\s*\](?=\s*$|\s+#)", last):
        head = last[: closing.start()]
        needs_comma = bool(head.strip()) or not _uncommented(memory, field.last_line - 1).endswith(",")
        item = f"{', ' if needs_comma else closing[0].rstrip(']')}{scalar(name)}]"
        raw = with_line(memory.raw, field.last_line, head + item + last[closing.end() :])
    else:
        raw = memory.raw
    return _checked(memory, raw, key, [*_plain(field.value), name])


def with_name_replaced(memory: Memory, key: str, name: str, by: str) -> Memory:
    field = memory.front.fields[key]
    alone = re.compile(rf"""(?<![^\s\[,])(["']?){re.escape(name)}\1(?![^\s\],])""")
    for number in range(field.line, field.last_line + 1):
        line = line_at(memory.raw, number)
        if match := alone.search(line):
            raw = with_line(memory.raw, number, line[: match.start()] + scalar(by) + line[match.end() :])
            edited = Memory.from_text(memory.path, raw)
            if by in edited.names(key) and len(edited.names(key)) == len(memory.names(key)):
                return _checked(memory, raw, key, _plain(edited.front.fields[key].value))
    names = [by if each == name else each for each in memory.names(key)]
    return with_key(memory, key, by if isinstance(field.value, str) and len(names) == 1 else names)


def without_name(memory: Memory, key: str, name: str) -> Memory:
    """Remove a name from a key. If it was the last, the key is removed too, unless its line has a comment."""
    field, rest = memory.front.fields[key], [each for each in memory.names(key) if each != name]
    for number in range(field.line + 1, field.last_line + 1):
        if rest and _meaning(f"key: {line_at(memory.raw, number).lstrip(' -')}") == {"key": name}:
            with suppress(Refused):
                return _checked(memory, splice(memory.raw, number - 1, number, []), key, rest)
    if rest or _uncommented(memory, field.line) != line_at(memory.raw, field.line).rstrip():
        return with_key(memory, key, rest)
    return without_key(memory, key)


def without_key(memory: Memory, key: str) -> Memory:
    """Remove a key, and the frontmatter itself if that was its only key."""
    field, front = memory.front.fields.get(key), memory.front
    if field is None:
        return memory
    is_alone = (front.opening_line + 1, front.closing_line - 1) == (field.line, field.last_line)
    return _checked(memory, splice(memory.raw, field.line - 1 - is_alone, field.last_line + is_alone, []), key, None)


def values_of(memory: Memory) -> dict[str, Any]:
    return {key: _plain(field.value) for key, field in memory.front.fields.items() if key != "metadata"}


def require_sound(memory: Memory) -> None:
    """Refuse to add to frontmatter that cannot be read. A file that plainly has none can be given some."""
    require_editable(memory.path, memory.raw)
    front = memory.front
    if not front.whole and (front.opening_line or _FRONTMATTER_REMAINS.match(memory.text)):
        is_unopened = not front.opening_line and not re.match(r"\s*---[ \t]*\n", memory.text)
        raise Refused(f"{memory.path} {_UNOPENED if is_unopened else front.faults[0].message}. {_REPAIR_FIRST}")


def _place_for_new_key(memory: Memory) -> tuple[int, int]:
    """The line to add a key after, and its indent: under `metadata:` if `type` is there, and otherwise at the end."""
    fields = memory.front.fields
    metadata, type = fields.get("metadata"), fields.get("type")
    if metadata and type and memory.front.whole and type.line > metadata.line and type.indent > metadata.indent:
        return metadata.last_line, type.indent
    return memory.front.closing_line - 1, min((field.indent for field in fields.values()), default=0)


def _replaced(memory: Memory, field: Field, value: str | list[str]) -> str:
    line = line_at(memory.raw, field.line)
    comment = line.removeprefix(_uncommented(memory, field.line))
    raw = splice(memory.raw, field.line, field.last_line, [])
    return with_line(raw, field.line, f"{line.partition(':')[0]}: {written(value)}{comment}")


def _uncommented(memory: Memory, number: int) -> str:
    """A line without its comment. A # starts a comment only if cutting there leaves the line's meaning the same."""
    line = line_at(memory.raw, number)
    for mark in re.finditer(r"\s+#", line):
        if _meaning(line[: mark.start()]) == _meaning(line):
            return line[: mark.start()]
    return line.rstrip()


def _meaning(line: str) -> Any:
    with suppress(Invalid):
        return _plain(read_fields(line.lstrip(), 1))
    return None


def _checked(memory: Memory, raw: str, key: str, value: object) -> Memory:
    edited = Memory.from_text(memory.path, raw)
    expected = {each: held for each, held in (values_of(memory) | {key: value}).items() if held is not None}
    is_broken = memory.front.whole and not edited.front.whole and bool(expected)
    if is_broken or "\0" in raw or edited.body != memory.body or values_of(edited) != expected:
        raise Refused(f"Cannot set `{key}` in {memory.path} without changing more. {_REPAIR_FIRST}")
    return edited


def _plain(value: Value) -> Any:
    """A value without its line numbers, which an edit can shift."""
    if isinstance(value, dict):
        return {key: _plain(field.value) for key, field in value.items()}
    return value if isinstance(value, str) else [_plain(item) for item in value]
