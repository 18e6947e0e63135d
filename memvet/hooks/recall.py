"""What the hooks that recall and check memories share: their view, the cached warnings and the background refresh."""

import os
import sys

from memvet.hooks.client import project_of
from memvet.hooks.event import Event, Harness
from memvet.hooks.notes import changing_notes, forget_old_sessions
from memvet.probe.files import names_in
from memvet.probe.memory import is_memory
from memvet.probe.places import locate
from memvet.probe.projects import checkout_of
from memvet.search.sources import Source
from memvet.search.view import View
from memvet.search.warnings import Checked, still_true


def view_of(harness: Harness, start_dir: str) -> View | None:
    """The memory of a session's project with the shared one, or None if the project has opted out."""
    project = project_of(harness, start_dir)
    if project.opted_out_by:
        return None
    return View(locate(harness.home, harness.claude_dir, None, harness.memory_dir), project)


def begin_session(harness: Harness, event: Event) -> None:
    """At every SessionStart. What a compaction has taken from the model may be pushed again."""
    from memvet.hooks.removals import files_gone

    if not (view := view_of(harness, event.start_dir)):
        return
    with changing_notes(harness, event) as notes:
        if event.source in ("compact", "clear"):
            notes.met = []
        if event.source != "compact":  # what was deleted before the session is not the agent's doing
            notes.head = ""
            files_gone(checkout_of(event.start_dir), notes)
    cached_warnings(harness, event, view, [])
    if harness.keeps_state:
        forget_old_sessions(harness)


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
