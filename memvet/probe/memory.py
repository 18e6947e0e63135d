"""The names of a memory folder's special files, and how to list and read the folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TypedDict

from memvet.probe.files import MAX_BYTES, File, read

INDEX = "MEMORY.md"
LOG = "log.md"
ARCHIVE = "archive"
TEMPLATES = "_templates"
REPORTS = "lint-reports"
INBOX = "memory-contributions"

PROJECT_LOG_TITLE = "# Project memory log"  # tells a log that memvet began in a project from the harness's own
CLOSED = "is a folder that cannot be read"

TYPES = ("user", "feedback", "project", "reference")
MAX_LOG_BYTES = 32 * MAX_BYTES  # the log and the index grow with the whole folder


class Snapshot(TypedDict):
    files: dict[str, File]  # Markdown, by path relative to the folder
    others: list[str]  # every other name that a link could point to


def is_index(path: str) -> bool:
    """MEMORY.md, and the sub-indexes that it may link to: MEMORY-<topic>.md and <folder>/MEMORY.md."""
    name = path.rpartition("/")[2]
    return name == INDEX or (name.startswith("MEMORY-") and name.endswith(".md"))


def is_memory(path: str) -> bool:
    """Whether a path, relative to the memory folder, names a memory, live or archived."""
    return (
        path.endswith(".md")
        and path != LOG
        and not path.startswith((".", f"{TEMPLATES}/", f"{REPORTS}/", f"{INBOX}/"))
        and "/." not in path
        and not is_index(path)
    )


def walk(folder: str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Everything but dot files, by relative path. Of symlinked folders only archive/ is entered, so none can loop."""
    with os.scandir(folder) as listing:
        entries = [entry for entry in listing if not entry.name.startswith(".")]
    for entry in entries:
        path = prefix + entry.name
        yield path, entry
        if _is_folder(path, entry) and can_list(entry.path):
            yield from walk(entry.path, f"{path}/")


def can_list(folder: str) -> bool:
    """It has to be tried, because macOS denies folders that the mode bits allow."""
    try:
        os.scandir(folder).close()
    except OSError:
        return False
    return os.access(folder, os.X_OK)


def snapshot(folder: str, confined: bool = False) -> Snapshot | None:
    """The whole folder in one pass, or None when it cannot be read. If `confined`, nothing outside it is read."""
    if not can_list(folder):
        return None
    found: Snapshot = {"files": {}, "others": []}
    inside = os.path.join(os.path.realpath(folder), "")
    for path, entry in walk(folder):
        may_lead_out = confined and (entry.is_symlink() or path.startswith(f"{ARCHIVE}/"))
        if may_lead_out and not os.path.realpath(entry.path).startswith(inside):
            if entry.is_symlink() and path.endswith(".md"):
                found["files"][path] = {"text": "", "problem": "leads out of the memory folder", "mtime": 0.0}
            continue
        wanted = path.endswith(".md") and not path.startswith(f"{REPORTS}/")
        if _is_folder(path, entry) and not can_list(entry.path):
            found["files"][path] = {"text": "", "problem": CLOSED, "mtime": 0.0}
        elif wanted and (file := read(entry.path, MAX_LOG_BYTES if path in (LOG, INDEX) else MAX_BYTES)):
            found["files"][path] = file
        else:
            found["others"].append(path)
    return found


def _is_folder(path: str, entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry.path) if path == ARCHIVE else entry.is_dir(follow_symlinks=False)
