"""Each file can be read, and says what kind of memory it is."""

import json
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING

from memvet.engine import Flag, Spot, rule
from memvet.engine.repair import Repair, with_replacement
from memvet.engine.results import Finding, Severity
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.memory.dates import read_date, why_not_a_date
from memvet.memory.document import DATE_KEYS, Memory
from memvet.memory.frontmatter import FrontmatterFault, Value
from memvet.memory.schemas import schema, validator
from memvet.memory.store import Store

if TYPE_CHECKING:
    from memvet.edit.plan import Plan


def quote_value(plan: "Plan", findings: Sequence[Finding]) -> None:
    """Put quotes around a value. The line is worked out anew, because a finding shows the home folder as ~."""
    from memvet.edit.lines import with_line

    [finding] = findings
    memory, key = plan.memory(finding.path), finding.subject
    fault = next((fault for fault in memory.front.faults if fault.key == key and fault.quoted_line), None)
    if fault is None or memory.problem:
        raise Refused(f"`{key}` is no longer as lint found it.")
    plan.write(memory.path, with_line(memory.raw, fault.line, fault.quoted_line))
    plan.log(f"updated {memory.path} — quoted its {key}")


@rule("frontmatter", spec="2", on_write=True, repair=Repair(quote_value, "content", with_replacement))
def test_frontmatter_follows_the_schema(store: Store, places: Places, profile: str, flag: Flag) -> None:
    """Frontmatter follows the schema: recall goes by the description, and the lifecycle by the type and the dates.

    Keys count alike at the top level and under `metadata:`, and unknown keys are welcome. A memory with faulty
    frontmatter is still read by every other rule. `created` is asked for only in the harness, and only as a note on
    files that were there before the install or were adopted. In the client's own folders, where the index alone
    leads to many a file, having no frontmatter is a warning. A README.md needs none.
    """
    inherited = set(places.record.get("preexisting", ()))
    for memory in flag.each(store.memories):
        front = memory.front
        if memory.problem or (not front.whole and "\n<<<<<<<" in memory.text.removesuffix(memory.body)):
            continue  # `unreadable-file` and `conflict-marker` name the cause
        if memory.is_readme:
            continue
        is_plain_native = profile == "native" and not memory.text.lstrip().startswith("---")
        for line, key, message, fix, quoted_line, _ in front.faults:
            severity: Severity | None = None if key or front.whole or is_plain_native else "error"
            flag(Spot(memory.path, line), message, fix=fix, subject=key, severity=severity, replacement=quoted_line)
        for line, key, message, fix, *_ in violations(memory):
            flag(Spot(memory.path, line), message, fix=fix, subject=key, severity="error")
        for key in front.fields:
            if (meant := meant_key(key)) and meant not in front.fields:
                flag(memory.at(key), f"has the unknown key `{key}`", fix=f"Did you mean `{meant}`?", subject=key)
        if profile == "v2" and front.whole and not memory.is_archived and not memory.value("created"):
            severity = "note" if memory.path in inherited or "adopted_from" in front.fields else None
            fix = "Add `created: YYYY-MM-DD` with the day on which it was written."
            flag(memory.at("created"), "has no `created` date", fix=fix, subject="created", severity=severity)


@rule("unreadable-file", spec="1", severity="error", on_write=True)
def test_files_can_be_read(store: Store, flag: Flag) -> None:
    """Every file can be read: one that cannot is neither recalled nor checked.

    That takes a regular file, UTF-8 in its text and its name, and at most 1 MiB (32 MiB for MEMORY.md and log.md).
    """
    for document in flag.each(store.documents):
        if document.problem:
            fix = "Make it a readable UTF-8 file with a UTF-8 name, under 1 MiB, or move it out of the folder."
            flag(document.path, document.problem, fix=fix)


@rule("conflict-marker", severity="error", on_write=True)
def test_no_merge_is_left_unfinished(store: Store, flag: Flag) -> None:
    """No merge is left unfinished: the agent would read both sides of the conflict as true."""
    for document in flag.each(store.documents):
        if "<<<<<<<" in document.text or ">>>>>>>" in document.text:
            quoted = {number for block in document.markup.code_blocks for number in block}
            for number, line in enumerate(document.lines, 1):
                if line[:8].rstrip() in ("<<<<<<<", ">>>>>>>") and number not in quoted:
                    fix = "Keep the side that is true, and delete the markers."
                    flag(Spot(document.path, number), "has a merge-conflict marker", fix=fix)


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
    """The key of the schema that an unknown key is probably a misspelling of, if any."""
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
    """A value as JSON with its text replaced, so that validation can be cached: a folder has only a few shapes."""
    if isinstance(value, str):
        return '"text"' if value.strip() else '""'
    return f"[{','.join(map(_shape, value))}]" if isinstance(value, list) else "{}"


@cache
def _is_valid(key: str, value: str) -> bool:
    keys = validator("frontmatter").evolve(schema={"$ref": "#/$defs/keys"})
    return keys.is_valid({key: json.loads(value)})
