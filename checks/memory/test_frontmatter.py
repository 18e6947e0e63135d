"""Each file can be read, and says what kind of memory it is."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING

from memvet.engine import Flag, Spot, rule
from memvet.engine.repair import Repair, with_replacement
from memvet.engine.results import Finding, Severity
from memvet.engine.target import Options
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.memory.dates import read_date, why_not_a_date
from memvet.memory.document import DATE_KEYS, Memory
from memvet.memory.frontmatter import FrontmatterFault, Value
from memvet.memory.schemas import schema, validator
from memvet.memory.store import Store
from memvet.probe.memory import CLOSED, INDEX, LOG, REPORTS, TYPES, is_index, is_memory

if TYPE_CHECKING:
    from memvet.edit.plan import Plan

OTHER_ENDING = re.compile(r"\.(?:markdown|mdown|mkd|mdx|md(?:\.txt)?)$", re.IGNORECASE)


def quote_value(plan: Plan, findings: Sequence[Finding]) -> None:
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
def test_frontmatter_follows_the_schema(
    store: Store, places: Places, profile: str, options: Options, flag: Flag
) -> None:
    """Frontmatter follows the schema: recall goes by the description, and the lifecycle by the type and the dates.

    Keys count alike at the top level and under `metadata:`, and unknown keys are welcome. A memory with faulty
    frontmatter is still read by every other rule. A README.md and a sub-agent's topic file need none. The harness also
    asks for `created`, as a note on files that were there before the install or were adopted, and as a note for a
    project's `event_date`.

    In the client's own folders, a value that the client quotes by itself is no finding. It is a note when a ` #` cuts
    off a name or the lesser half of a description, and, except straight after a write, when a file has no
    frontmatter, no `name` or no known `type`.
    """
    inherited = set(places.record.get("preexisting", ()))
    is_lenient = profile == "native" and options.only is None
    for memory in flag.each(store.memories):
        front = memory.front
        if memory.problem or (not front.whole and "\n<<<<<<<" in memory.text.removesuffix(memory.body)):
            continue  # `unreadable-file` and `conflict-marker` name the cause
        if memory.is_readme or (store.is_a_sub_agents and not memory.text.lstrip().startswith("---")):
            continue
        for fault in front.faults:
            if profile == "native" and _is_quoted_by_the_client(fault, memory):
                continue
            case, severity = _weighed(fault, memory, profile, is_lenient)
            spot, line = Spot(memory.path, fault.line), fault.quoted_line
            flag(spot, fault.message, fix=fault.fix, subject=fault.key, severity=severity, replacement=line, case=case)
        for number, key, message, fix, *_ in violations(memory):
            severity = "note" if is_lenient and key in ("name", "type") else "error"
            flag(Spot(memory.path, number), message, fix=fix, subject=key, severity=severity, case="wrong-key")
        for key in front.fields:
            if (meant := meant_key(key)) and meant not in front.fields:
                fix = f"Did you mean `{meant}`?"
                flag(memory.at(key), f"has the unknown key `{key}`", fix=fix, subject=key, case="misspelt-key")
        if profile == "v2" and front.whole and not memory.is_archived:
            _flag_missing_date(memory, memory.path in inherited or "adopted_from" in front.fields, flag)
    flag.fold("end-cut-off", when_over=3)
    if is_lenient:
        flag.fold("no-frontmatter")


@rule("unreadable-file", spec="1", severity="error", on_write=True)
def test_files_can_be_read(store: Store, options: Options, flag: Flag) -> None:
    """Every file can be read: one that cannot is neither recalled nor checked.

    That takes a regular file, UTF-8 in its text and its name, and at most 1 MiB (32 MiB for MEMORY.md and log.md).
    With a sub-folder that cannot be read, the run also ends as "could not check".
    """
    for document in flag.each(store.documents):
        if document.problem == CLOSED:
            flag(document.path, document.problem, fix="Let your account read and enter it.")
        elif document.problem:
            fix = "Make it a readable UTF-8 file with a UTF-8 name, under 1 MiB, or move it out of the folder."
            flag(document.path, document.problem, fix=fix)
    if options.only is None:
        store.require_whole()


@rule("misnamed-memory", spec="1", on_write=True)
def test_memories_are_named_as_memories(store: Store, options: Options, flag: Flag) -> None:
    """Memories are named as memories: under any other name, search and the other rules pass one over.

    A memory's name ends in `.md`, in lower case, and is not that of an index (`MEMORY-<topic>.md`) or of the log.
    """
    for path in flag.each(store.others if options.only is None else []):
        if (ending := OTHER_ENDING.search(path)) and is_memory(proper := f"{path[: ending.start()]}.md"):
            message = f"is not read as a memory, because its name ends in `{ending[0]}`"
            flag(path, message, fix=f"Rename it to `{proper}`.", case="ending")
    for document in flag.each(store.documents):
        is_reserved = document.path == LOG or (is_index(document.path) and not document.path.endswith(INDEX))
        if is_reserved and document.value("type").lower() in TYPES and document.path not in store.conflicts:
            message = f"is a memory, but its name makes it {'the log' if document.path == LOG else 'a sub-index'}"
            flag(document.path, message, fix="Rename it, and correct its line in the index.", case="reserved")


@rule("sync-conflict")
def test_no_sync_conflict_is_left(store: Store, flag: Flag) -> None:
    """No sync conflict is left: one machine's edits are in a copy that no session reads.

    It knows the names that Dropbox, Nextcloud, ownCloud and Syncthing give to such a copy. A numbered one, such as
    iCloud's `MEMORY 2.md`, counts when the original is beside it and the index does not list it.
    """
    flag.each([*store.by_path, *store.others])
    for path, original in store.conflicts.items():
        if not path.startswith(f"{REPORTS}/"):
            fix = "Merge what it adds into the original, and delete it."
            flag(path, f"is a copy of `{original}` that a sync conflict has left", fix=fix)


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
        elif not is_plainly_valid(key, memory) and not _is_valid(
            key, json.dumps(memory.type) if key == "type" else _shape(field.value)
        ):
            other = f"an empty `{key}`" if is_scalar else f"the wrong kind of value for `{key}`"
            found = f"`{key}: {text}`" if (text := memory.value(key)) else other
            yield FrontmatterFault(field.line, key, f"has {found}", f"Make `{key}` {_expected(key)}.")


def is_plainly_valid(key: str, memory: Memory) -> bool:
    """Most values are text, and any text suits a key that lists no choices. That spares importing jsonschema."""
    text = memory.type if key == "type" else memory.value(key)
    return bool(text) and text in _known_keys()[key].get("enum", [text])


@cache
def meant_key(key: str) -> str | None:
    """The key of the schema that an unknown key is probably a misspelling of, if any."""
    if key in _known_keys():
        return None
    close = get_close_matches(key.lower().replace("-", "_"), _known_keys(), n=1, cutoff=0.88)
    return close[0] if close else None


def _is_quoted_by_the_client(fault: FrontmatterFault, memory: Memory) -> bool:
    from memvet.clients.guidance import load_fault  # with the probe, which the write hook has no time for

    return bool(fault.quoted_line) and not fault.cuts_value and not load_fault(memory)


def _weighed(fault: FrontmatterFault, memory: Memory, profile: str, is_lenient: bool) -> tuple[str, Severity]:
    """The name of a fault's case, and its severity."""
    if not memory.text.lstrip().startswith("---"):
        return "no-frontmatter", "note" if is_lenient else "warning" if profile == "native" else "error"
    if fault.cuts_value:
        kept, _, lost = memory.value(fault.key).partition(" #")
        is_slight = profile == "native" and (fault.key == "name" or len(kept) > len(lost))
        return ("end-cut-off", "note") if is_slight else ("needs-quotes", "warning")
    if fault.quoted_line:
        return "needs-quotes", "warning"
    return "invalid", "warning" if fault.key or memory.front.whole else "error"


def _flag_missing_date(memory: Memory, is_inherited: bool, flag: Flag) -> None:
    """A memory with neither date gets one finding."""
    if not memory.value("created"):
        key, message, day = "created", "has no `created` date", "it was written"
    elif memory.type == "project" and not memory.value("event_date"):
        key, message, day = "event_date", "is a project memory with no `event_date`", "the thing happened"
    else:
        return
    severity: Severity = "note" if is_inherited or key == "event_date" else "warning"
    fix = f"Add `{key}: YYYY-MM-DD` with the day on which {day}."
    flag(memory.at(key), message, fix=fix, subject=key, severity=severity, case="no-date")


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
