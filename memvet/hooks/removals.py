"""Name the memories that mention a file that has just gone.

This runs after every command, so it asks git only when the time of a tracked folder has changed.
"""

import os
from contextlib import suppress
from zlib import crc32

from memvet.hooks.event import Event, Harness
from memvet.hooks.notes import Notes, changing_notes

TYPE_CHECKING = False  # `typing` is too slow to import after every command
if TYPE_CHECKING:
    from memvet.search.view import View

_MAX_LINES = 12
_OPENING = "[memory check] These memories mention files that have just been deleted or renamed."
_CLOSING = "If the change is to stay, correct them before you finish."


def newly_gone(harness: Harness, event: Event) -> str:
    with changing_notes(harness, event) as notes:
        if not notes.watched or notes.stamp == _stamp(notes.watched):
            return ""
        checkout, head = notes.watched[0], notes.head
        gone = files_gone(checkout, notes)
    if not gone and head == notes.head:
        return ""
    from memvet.hooks.recall import start_refresh, view_of
    from memvet.probe.memory import is_memory

    if not (view := view_of(harness, event.start_dir)) or not any(is_memory(path) for _, path in view.sources.values()):
        return ""
    start_refresh(harness, event)
    if not gone or not (lines := _mentions(view, checkout, gone)):
        return ""
    rest = [f"- and {len(lines) - _MAX_LINES} more: {harness.command('memvet')} lint"] * (len(lines) > _MAX_LINES)
    return "\n".join([f"{_OPENING} {_CLOSING}", *lines[:_MAX_LINES], *rest])


def files_gone(checkout: str | None, notes: Notes) -> dict[str, str]:
    """The tracked files that have gone since the last call, each with its new name or "". The notes are updated."""
    from memvet.probe import git
    from memvet.search.warnings import signs_of_commits

    def since(commit: str) -> dict[str, str]:
        listing = git.output(checkout or "", "diff", "-z", "-M", "--name-status", "--diff-filter=DR", commit, "--")
        fields = iter((listing or "").split("\0")[:-1])
        return {next(fields): next(fields) if status.startswith("R") else "" for status in fields}

    if not checkout:
        return {}
    known, before = set(notes.gone or ()), notes.head
    head = (git.output(checkout, "rev-parse", "--verify", "-q", "HEAD") or "").strip()
    if head != before or not notes.watched:
        folders = git.output(checkout, "ls-tree", "-r", "-d", "-z", "--name-only", "HEAD") or ""
        tracked = [f"{checkout}/{folder}" for folder in folders.split("\0")[:-1]]
        notes.watched = [checkout, *tracked, *signs_of_commits(checkout)]
    notes.stamp = _stamp(notes.watched)
    gone = since(head) if head else {}
    found = gone if head == before else since(before) if before else {}
    notes.head, notes.gone = head, sorted(gone)
    # `git rm --cached` leaves the file where it is.
    return {old: new for old, new in found.items() if old not in known and not os.path.lexists(f"{checkout}/{old}")}


def _stamp(paths: list[str]) -> int:
    times = []
    for path in paths:
        with suppress(OSError):
            times.append(os.stat(path).st_ctime_ns)
    return crc32(repr(times).encode())


def _mentions(view: View, checkout: str, gone: dict[str, str]) -> list[str]:
    """A line for each memory with a path that meant one of these files, or its folder, and now means nothing."""
    from memvet.display import displayable
    from memvet.memory.document import Memory
    from memvet.probe.files import read
    from memvet.probe.memory import ARCHIVE, is_memory
    from memvet.references.extract import mentions
    from memvet.search.warnings import files_of, paths_ending_in

    names = {name for path in gone for name in path.split("/")}
    listing = files_of(checkout) or ""
    gone_listing, lines = "\0".join(gone), []
    for folder, path in sorted(view.sources.values()):
        file = read(f"{folder}/{path}") if is_memory(path) and not path.startswith(f"{ARCHIVE}/") else None
        if not file or not any(name in file["text"] for name in names):
            continue
        if not view.is_wanted(folder, (memory := Memory(path, file)).repository):
            continue
        told = set()
        for reference, line, *_ in mentions(memory):
            key = reference.key.replace("~", view.home, 1) if reference.key.startswith("~/") else reference.key
            key = key.removeprefix(f"{view.here and view.here.root}/")
            # A shared memory that says only `README.md` may mean any project's.
            is_vague = not view.owner_of(folder, memory.repository) and "/" not in reference.key
            if not reference.is_path or is_vague or key in told or not (meant := paths_ending_in(key, gone_listing)):
                continue
            if not any(os.path.lexists(f"{checkout}/{one}") for one in meant | paths_ending_in(key, listing)):
                told.add(key)
                new = gone.get(min(meant))
                fate = f"was renamed to `{new}`" if new else "is gone"
                lines.append(displayable(f"- {folder}/{path}:{line} mentions `{reference.subject}`, which {fate}."))
    return lines
