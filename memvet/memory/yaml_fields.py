"""Strict YAML to fields with line numbers. Every scalar stays a string, so `no` and `2026-02-30` survive."""

from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 6

Value = str | list["Value"] | dict[str, "Field"]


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


def read_fields(source: str, first_line: int) -> dict[str, Field]:
    """Work from the parser's events, so that a limit stops the reading before anything has been built."""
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
