"""The record of what `adopt` has copied, by which a later edit to an original is noticed.

Beside `folders`, which says where each copy is, `states` has [the original's mtime, its digest, the copy's digest].
"""

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from zlib import crc32

from memvet.errors import Refused
from memvet.probe.files import names_in, read
from memvet.probe.memory import MAX_LOG_BYTES, walk
from memvet.probe.projects import ADOPTED, unadopted

_EMPTY = '{"format": 1, "folders": {}}'


def parsed(text: str | None) -> dict[str, Any]:
    """Taking a damaged ledger for empty would copy everything a second time."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        ledger: dict[str, Any] = json.loads(_EMPTY if text is None else text.removeprefix("\ufeff"))
        copies = [copy for page in ledger["folders"].values() for copy in page.values()]
        states = [state for page in ledger.setdefault("states", {}).values() for state in page.values()]
        if all(isinstance(copy, str) for copy in copies) and all(
            isinstance(state, list) and len(state) == 3 for state in states
        ):
            return ledger
    raise Refused(f"{ADOPTED}, the record of what has been adopted, is damaged. Repair or restore it.")


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogateescape"))


def pristine(ledger: dict[str, Any], slug: str, text_of: Callable[[str], str | None]) -> set[str]:
    """A project's files whose copies are as `adopt` left them, and stand for no other project's file as well."""
    uses = Counter(copy for page in ledger["folders"].values() for copy in page.values())
    states = ledger["states"][slug]
    texts = {
        path: text_of(copy) for path, copy in ledger["folders"][slug].items() if path in states and uses[copy] == 1
    }
    return {path for path, text in texts.items() if text is not None and digest(text) == states[path][2]}


def waiting(claude_dir: str, memory_dir: str) -> dict[str, list[str]]:
    """The files, by project folder, that the harness has no copy of, or only a copy of an earlier text."""
    found = unadopted(claude_dir, memory_dir)
    file, states = read(os.path.join(memory_dir, ADOPTED), MAX_LOG_BYTES), {}
    with suppress(Refused):  # only `adopt` has to stop for that
        states = parsed(file["text"] if file else None)["states"]
    # An agent can write the ledger, so the names come from the disk, and no entry can lead a search elsewhere.
    for slug in filter(states.get, names_in(os.path.join(claude_dir, "projects"))):
        folder = os.path.join(claude_dir, "projects", slug, "memory")
        is_apart = names_in(folder) and os.path.realpath(folder) != os.path.realpath(memory_dir)
        for path, entry in walk(folder) if is_apart else ():
            if path in states[slug] and _is_edited(entry.path, *states[slug][path][:2]):
                found.setdefault(folder, []).append(path)
    return found


def _is_edited(path: str, mtime: float, original: int) -> bool:
    """Every search asks this of every original, so only one whose time has changed is read."""
    with suppress(OSError):
        file = read(path) if os.stat(path).st_mtime != mtime else None
        return file is not None and digest(file["text"]) != original
    return False
