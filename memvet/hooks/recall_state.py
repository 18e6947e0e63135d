"""What the hooks that recall and check memories share: a session's notes, its view, and the background refresh."""

import fcntl
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from memvet.hooks.client import project_of
from memvet.hooks.event import Event, Harness
from memvet.hooks.state import DAY, save
from memvet.probe.files import json_object, names_in
from memvet.probe.memory import is_memory
from memvet.probe.places import locate
from memvet.probe.projects import checkout_of
from memvet.search.sources import Source
from memvet.search.view import View
from memvet.search.warnings import Checked, still_true

_MAX_AGE = 30 * DAY  # after which the client can no longer resume the session


class Notes(SimpleNamespace):
    met: list[str] | None = None  # the memories that have been pushed or read since the last compaction
    switch: tuple[str, bool] = ("", True)  # the text of the memvet.toml files, and whether it allows pushes
    head: str = ""  # the commit against which deletions are seen
    code: int = 0  # the checkout's stamp at that commit
    gone: list[str] | None = None  # the files of that commit that are known to be gone


@contextmanager
def changing_notes(harness: Harness, event: Event) -> Iterator[Notes]:
    """Tools can run side by side, so the notes are changed under a lock."""
    if harness.is_rehearsal or not event.session_id:
        yield Notes()
        return
    folder = os.path.join(harness.state_dir, "recall")
    for each in (harness.state_dir, folder):
        os.makedirs(each, 0o700, exist_ok=True)
    path = os.path.join(folder, os.fsencode(event.session_id)[:100].hex())
    with open(f"{path}.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        notes = Notes(**(before := json_object(f"{path}.json")))
        yield notes
        if vars(notes) != before:
            save(f"{path}.json", notes)


def view_of(harness: Harness, start_dir: str) -> View | None:
    """The memory of a session's project with the shared one, or None if the project has opted out."""
    project = project_of(harness, start_dir)
    if project.opted_out_by:
        return None
    return View(locate(harness.home, harness.claude_dir, None, harness.memory_dir), project)


def begin_session(harness: Harness, event: Event) -> None:
    """At every SessionStart. What a compaction has taken from the model may be pushed again."""
    from memvet.hooks.removals import files_gone

    if harness.is_rehearsal or not (view := view_of(harness, event.start_dir)):
        return
    with changing_notes(harness, event) as notes:
        if event.source in ("compact", "clear"):
            notes.met = []
        if event.source != "compact":
            notes.head = ""
            files_gone(checkout_of(event.start_dir), notes)
    cached_warnings(harness, event, view, [])
    folder = os.path.join(harness.state_dir, "recall")
    for path in (os.path.join(folder, name) for name in names_in(folder)):
        with suppress(OSError):  # another session is clearing up too
            if time.time() - os.path.getmtime(path) > _MAX_AGE:
                os.unlink(path)


def cached_warnings(harness: Harness, event: Event, view: View, sources: list[Source]) -> dict[Source, list[str]]:
    """The warnings of some memories, as far as the cache has them. If it is behind, a refresh is started."""
    caches = {folder: Checked(view, folder) for folder in view.folders}
    folders = [folder for folder, cache in caches.items() if cache.is_behind()]
    has_news = any(caches[folder].is_behind(path) for folder, path in sources)
    if has_news or any(is_memory(name) for folder in folders for name in names_in(folder)):
        start_refresh(harness, event)
    claims = {(folder, path): caches[folder].claims(path) for folder, path in sources}
    return still_true(claims, view, checkout_of(event.start_dir) or "")


def start_refresh(harness: Harness, event: Event) -> None:
    """The client waits until a hook's output is closed, and ends the hook's process group when it exits."""
    if not harness.is_rehearsal:
        folders = (harness.home, harness.claude_dir, harness.memory_dir, harness.state_dir, event.start_dir)
        command = [sys.executable, "-I", "-m", "memvet.hooks.refresh", *folders]
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setpgroup=0)
