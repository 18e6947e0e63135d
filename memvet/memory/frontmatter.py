"""Read YAML frontmatter, with its keys at the top level or under `metadata:`.

A fault is recorded and the reading goes on, so that a memory with faulty frontmatter still counts.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 6

Value = str | list["Value"] | dict[str, "Field"]

MAX_CHARACTERS = 64 * 1024
_MAX_REPAIRS = 10

_OPENING = re.compile(r"(?:[ \t]*\n)*---[ \t]*\n")
_CLOSING = re.compile(r"\n---[ \t]*(?:\n|\Z)")
_KEY_LINE = re.compile(r"( *)([\w-]+):[ \t]+(\S.{0,4000})")  # longer values are not repaired by quoting
_NOT_IN_YAML = r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"  # JSON leaves these bare; YAML refuses or folds them
_NO_BREAK = re.compile(r"(?m)^ *(?:[\w-]+:)?\xa0")
_CUT_SHORT = re.compile(r"(?:^|[ \t])#\S|\S #")  # two spaces, a # and a space is how people write a real comment


class Field(NamedTuple):
    key: str
    value: Value
    line: int  # of the key, in the file
    last_line: int  # of the value's last character
    indent: int  # of the key; more than 0 under `metadata:`
    plain: bool  # a scalar with no quotes
    repeats: int = 0  # the line of an earlier key of the same name


class Invalid(Exception):
    def __init__(self, cause: str, *lines: int) -> None:
        super().__init__(cause)
        self.lines = lines  # where the fault may be, likeliest first


class PastLimit(Invalid):
    """Valid YAML that is refused, because a few bytes of it can take gigabytes to check."""


class FrontmatterFault(NamedTuple):
    line: int
    key: str
    message: str
    fix: str
    quoted_line: str = ""  # the whole line as it should be, when quotes are all that it needs
    cuts_value: bool = False  # the YAML is valid, but a # makes the end of the value a comment


class Frontmatter(NamedTuple):
    fields: dict[str, Field]  # those under `metadata:` too, and they win, as they do in the client
    faults: list[FrontmatterFault]
    whole: bool = False  # every line was understood, so a key that is not in `fields` is really missing
    opening_line: int = 0  # of the first ---; 0 when there is no frontmatter
    closing_line: int = 0


def read_fields(source: str, first_line: int) -> dict[str, Field]:
    """Parse YAML event by event, so that a limit can stop the reading before a large value has been built."""
    next_event: Callable[[], Any] = yaml.CBaseLoader(source).get_event

    def node(event: Any, depth: int) -> tuple[Value, int]:
        """The value that starts with this event, and the line on which it ends."""
        kind, line = type(event), event.start_mark.line + first_line
        if kind is yaml.AliasEvent or (event.tag or "").startswith("!"):
            raise Invalid("a value starts with * or !", line)
        if event.anchor:
            raise PastLimit("uses YAML anchors or aliases", line)
        if kind is yaml.ScalarEvent:
            end = event.end_mark
            return event.value, max(line, end.line + first_line - (end.column == 0))
        if depth == MAX_DEPTH:
            raise PastLimit(f"is nested more than {MAX_DEPTH} levels deep", line)
        items: list[Value] = []
        fields: dict[str, Field] = {}
        while type(child := next_event()) not in (yaml.SequenceEndEvent, yaml.MappingEndEvent):
            item, line = node(child, depth + 1)
            if kind is yaml.SequenceStartEvent:
                items.append(item)
                continue
            key, key_line, first = item if isinstance(item, str) else "?", line, next_event()
            value, line = node(first, depth + 1)
            plain = type(first) is yaml.ScalarEvent and not first.style
            earlier = fields[key].line if key in fields else 0
            fields[key] = Field(key, value, key_line, line, child.start_mark.column, plain, earlier)
        last_line = child.end_mark.line + first_line if event.flow_style else line
        return (items if kind is yaml.SequenceStartEvent else fields), last_line

    try:
        next_event()
        if type(next_event()) is yaml.StreamEndEvent:
            return {}
        root, _ = node(next_event(), 0)
        next_event(), next_event()  # anything after the first node is a fault too
    except yaml.MarkedYAMLError as error:
        marks = (error.problem_mark, error.context_mark)
        raise Invalid(str(error.problem), *(mark.line + first_line for mark in marks if mark)) from None
    except yaml.YAMLError:
        raise Invalid("it holds a control character", first_line) from None
    if not isinstance(root, dict):
        raise Invalid("it is not a list of `key: value` lines", first_line)
    return root


def read_frontmatter(text: str) -> Frontmatter:
    opening, closing = _fences(text)
    if not opening:
        fix = "Start the file with name, description and type between two --- lines."
        return Frontmatter({}, [FrontmatterFault(1, "", "has no frontmatter", fix)])
    opening_line = opening[0].count("\n")
    if not closing:
        fault = FrontmatterFault(
            opening_line, "", "has frontmatter that is never closed", "Add a --- line after the last key."
        )
        return Frontmatter({}, [fault])
    source = text[opening.end() : closing.start() + 1]
    fields, faults, whole = _read_leniently(source, opening_line + 1)
    if "metadata" in fields and isinstance(nested := fields["metadata"].value, dict):
        fields |= nested
    for field in fields.values():
        if field.repeats:
            message = f"has the duplicate key `{field.key}`, first set on line {field.repeats}"
            faults.append(FrontmatterFault(field.line, field.key, message, "Keep one of the two."))
    if "#" in source:
        faults += _restore_cut_text(fields, source.split("\n"), opening_line + 1)
    return Frontmatter(fields, faults, whole, opening_line, opening_line + source.count("\n") + 1)


def body_offset(text: str) -> int:
    """Where the body starts. It parses no YAML, since many callers need only the body."""
    _, closing = _fences(text)
    return closing.end() if closing else 0


def quoted(text: str) -> str:
    """A YAML scalar that reads back as exactly this text: JSON's strings are YAML's double-quoted ones."""
    return re.sub(_NOT_IN_YAML, lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def _fences(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    opening = _OPENING.match(text)
    return opening, _CLOSING.search(text, opening.end() - 1) if opening else None


def _read_leniently(source: str, first_line: int) -> tuple[dict[str, Field], list[FrontmatterFault], bool]:
    if len(source) > MAX_CHARACTERS:
        message = f"has frontmatter past the limit of {MAX_CHARACTERS:,} characters"
        return {}, [FrontmatterFault(first_line, "", message, "Move the detail into the body.")], False
    faults: list[FrontmatterFault] = []
    while True:
        try:
            return read_fields(source, first_line), faults, True
        except PastLimit as error:
            fault = FrontmatterFault(
                error.lines[0], "", f"has frontmatter that {error}", "Write plain keys and values."
            )
            break
        except Invalid as error:
            lines = source.split("\n")
            repair = _quoting_repair(lines, first_line, error) if len(faults) < _MAX_REPAIRS else None
            if repair is None:
                fix = "Write each line as `key: value`, indented with spaces."
                cause = "a no-break space stands where a space should" if _NO_BREAK.search(source) else error
                fault = FrontmatterFault(error.lines[0], "", f"has invalid YAML: {cause}", fix)
                break
            faults.append(repair)
            lines[repair.line - first_line] = repair.quoted_line
            source = "\n".join(lines)
    return _salvage(source, first_line), [fault], False


def _quoting_repair(lines: list[str], first_line: int, error: Invalid) -> FrontmatterFault | None:
    """Nearly all invalid frontmatter is one line of prose that needed quotes."""
    for number in (*error.lines, error.lines[0] - 1):
        match = _KEY_LINE.fullmatch(lines[number - first_line]) if 0 <= number - first_line < len(lines) else None
        if match and match[2] not in _salvage(match[0], number):
            value = match[3].rstrip()
            cause = "holds a colon" if value[0].isalnum() else f"starts with {value[0]}"
            return _needs_quotes(
                number, match, f"has invalid YAML: the value of `{match[2]}` {cause} and is not quoted"
            )
    return None


def _needs_quotes(number: int, line: re.Match[str], message: str) -> FrontmatterFault:
    indent, key, value = line.groups()
    repaired = f"{key}: {quoted(value.rstrip())}"
    return FrontmatterFault(number, key, message, f"Write the line as: {repaired}", indent + repaired)


def _salvage(source: str, first_line: int) -> dict[str, Field]:
    """Read each line by itself, and keep the keys of those that are valid."""
    fields: dict[str, Field] = {}
    for number, line in enumerate(source.split("\n"), first_line):
        with suppress(Invalid):
            fields |= read_fields(line.lstrip(), number)
    return fields


def _restore_cut_text(fields: dict[str, Field], lines: list[str], first_line: int) -> list[FrontmatterFault]:
    """Put back the end of a name or a description that YAML took for a comment, and report each as a fault."""
    faults = []
    for field in (fields[key] for key in ("name", "description") if key in fields):
        match = _KEY_LINE.fullmatch(lines[field.line - first_line])
        if match and field.plain and field.line == field.last_line and _CUT_SHORT.search(match[3]):
            fields[field.key] = field._replace(value=match[3].rstrip())
            message = f"loses the end of its `{field.key}`: YAML takes the text after ` #` for a comment"
            faults.append(_needs_quotes(field.line, match, message)._replace(cuts_value=True))
    return faults
