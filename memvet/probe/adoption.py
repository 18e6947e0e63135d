"""Which of the client's own memories the harness has copies of, by the ledger that `memvet adopt` keeps.

{"format": 1,
 "folders": {slug: {original's path: the copy's path}},
 "states":  {slug: {original's path: [its mtime, its digest, the copy's digest]}}}
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any
from zlib import crc32

from memvet.probe.files import names_in, read
from memvet.probe.memory import INDEX, MAX_LOG_BYTES, is_memory, walk

ADOPTED = "memvet-adopted.json"


def read_ledger(text: str | None) -> dict[str, Any] | None:
    """An empty ledger when there is no text, and None when it is damaged."""
    if text is None:
        return {"format": 1, "folders": {}, "states": {}}
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        ledger: dict[str, Any] = json.loads(text.lstrip("\ufeff"))
        copies = [copy for page in ledger["folders"].values() for copy in page.values()]
        states = [state for page in ledger.setdefault("states", {}).values() for state in page.values()]
        are_states = all(isinstance(state, list) and len(state) == 3 for state in states)
        if are_states and all(isinstance(copy, str) for copy in copies):
            return ledger
    return None


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogateescape"))


def unadopted(claude_dir: str, memory_dir: str) -> dict[str, list[str]]:
    """The files, by project folder, that the harness has no copy of, or only a copy of an earlier text.

    With a damaged ledger that is all of them, so that none goes out of sight. An agent can write the ledger, so the
    names come from the disk, and no entry can lead a search elsewhere.
    """
    file = read(os.path.join(memory_dir, ADOPTED), MAX_LOG_BYTES)
    ledger = read_ledger(file["text"] if file else None) or {"folders": {}, "states": {}}
    waiting: dict[str, list[str]] = {}
    for slug in names_in(os.path.join(claude_dir, "projects")):
        folder = os.path.join(claude_dir, "projects", slug, "memory")
        if not names_in(folder) or os.path.realpath(folder) == os.path.realpath(memory_dir):
            continue
        copies, states = ledger["folders"].get(slug, {}), ledger["states"].get(slug, {})
        for path, entry in walk(folder):
            is_new = path not in copies and (is_memory(path) or path == INDEX)
            if is_new or (path in states and _is_edited(entry.path, *states[path][:2])):
                waiting.setdefault(folder, []).append(path)
    return {folder: sorted(paths) for folder, paths in waiting.items()}


def _is_edited(path: str, mtime: float, original: int) -> bool:
    """Every search asks this of every original, so only one whose time has changed is read."""
    with suppress(OSError):
        file = read(path) if os.stat(path).st_mtime != mtime else None
        return file is not None and digest(file["text"]) != original
    return False
