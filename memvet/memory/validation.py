"""Hold a memory's frontmatter against schemas/frontmatter.schema.json."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from memvet.memory.dates import read_date, why_not_a_date
from memvet.memory.frontmatter import FrontmatterFault
from memvet.memory.memory import DATE_KEYS, Memory
from memvet.memory.schemas import schema, validator
from memvet.memory.yaml_fields import Value


def violations(memory: Memory) -> Iterator[FrontmatterFault]:
    fields = memory.front.fields
    for key in (*schema("frontmatter")["required"], "type"):
        if key not in fields and memory.front.whole:
            yield FrontmatterFault(1, key, f"has no `{key}`", f"Add `{key}:` with {_expected(key)}.")
    for key, field in fields.items():
        if key not in _known_keys():
            continue
        is_scalar = isinstance(field.value, str)
        if key in DATE_KEYS and is_scalar:
            if (text := memory.value(key)) and not read_date(text):
                message = f"has `{key}: {text}`, which {why_not_a_date(text)}"
                yield FrontmatterFault(field.line, key, message, "Write the date as YYYY-MM-DD.")
        elif not _is_valid(key, json.dumps(memory.type) if key == "type" else _shape(field.value)):
            other = f"an empty `{key}`" if is_scalar else f"the wrong kind of value for `{key}`"
            found = f"`{key}: {text}`" if (text := memory.value(key)) else other
            yield FrontmatterFault(field.line, key, f"has {found}", f"Make `{key}` {_expected(key)}.")


@cache
def meant_key(key: str) -> str | None:
    """The key of the schema that an unknown key is a slip of the pen for, if any."""
    if key in _known_keys():
        return None
    close = get_close_matches(key.lower().replace("-", "_"), _known_keys(), n=1, cutoff=0.88)
    return close[0] if close else None


@cache
def _known_keys() -> dict[str, dict[str, str]]:
    keys: dict[str, dict[str, str]] = schema("frontmatter")["$defs"]["keys"]["properties"]
    return keys


def _expected(key: str) -> str:
    rules = _known_keys()[key]
    return rules.get("description") or schema("frontmatter")["$defs"][rules["$ref"].rpartition("/")[2]]["description"]


def _shape(value: Value) -> str:
    """A value as JSON, with its words left out. Ten thousand memories have a handful of shapes between them."""
    if isinstance(value, str):
        return '"text"' if value.strip() else '""'
    return f"[{','.join(map(_shape, value))}]" if isinstance(value, list) else "{}"


@cache
def _is_valid(key: str, value: str) -> bool:
    keys = validator("frontmatter").evolve(schema={"$ref": "#/$defs/keys"})
    return keys.is_valid({key: json.loads(value)})
