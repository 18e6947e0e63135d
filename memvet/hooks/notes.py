"""What the hooks that recall and check memories remember about one session. Each session has a file of its own."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from memvet.hooks.event import Event, Harness
from memvet.hooks.state import DAY, save

_MAX_AGE = 30 * DAY  # after which the client can no longer resume the session


class Notes(SimpleNamespace):
    met: list[str] | None = None  # the memories that have been pushed or read since the last compaction
    switch: tuple[str, bool] = ("", True)  # the text of the memvet.toml files, and whether it allows pushes
    head: str = ""  # the commit against which deletions are seen
    gone: list[str] | None = None  # the files of that commit that are known to be gone
    watched: list[str] | None = None  # no file can go, and no commit be made, without changing one of these
    stamp: int = 0  # of those, when git was last asked


@contextmanager
def changing_notes(harness: Harness, event: Event) -> Iterator[Notes]:
    """Tools can run side by side, so the notes are changed under a lock."""
    if not (harness.keeps_state and event.session_id):
        yield Notes()
        return
    folder = os.path.join(harness.state_dir, "recall")
    for each in (harness.state_dir, folder):
        os.makedirs(each, 0o700, exist_ok=True)
    path = os.path.join(folder, os.fsencode(event.session_id)[:100].hex())
    with open(f"{path}.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        notes = Notes()
        with suppress(FileNotFoundError, ValueError, TypeError), open(f"{path}.json", "rb") as file:
            notes = Notes(**json.load(file))
        before = dict(vars(notes))
        yield notes
        if vars(notes) != before:
            save(f"{path}.json", notes)


def forget_old_sessions(harness: Harness) -> None:
    with suppress(FileNotFoundError), os.scandir(os.path.join(harness.state_dir, "recall")) as entries:
        for entry in entries:
            if time.time() - entry.stat().st_mtime > _MAX_AGE:
                os.unlink(entry.path)
