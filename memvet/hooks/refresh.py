"""Bring the search index and the cached warnings up to date. Hooks start this in the background."""

import fcntl
import os
import sys
from contextlib import suppress

from memvet.hooks.event import Harness
from memvet.hooks.recall import view_of
from memvet.probe.memory import is_memory
from memvet.search.index import consult
from memvet.search.view import View
from memvet.search.warnings import Checked


def refresh(view: View) -> None:
    consult(view.index_file, view.sources, lambda index: None)
    for folder in view.folders:
        paths = [path for source, path in view.sources.values() if source == folder and is_memory(path)]
        checked = Checked(view, folder)
        checked.notice_deletions()
        behind = [path for path in paths if checked.is_behind(path)]
        checked.check(behind, every=paths)


def main() -> None:
    """The arguments are the home, the client's folder, the shared folder, the state folder and the session's folder."""
    home, claude_dir, memory_dir, state_dir, start_dir = sys.argv[1:]
    os.nice(10)
    harness = Harness(home, claude_dir, memory_dir, state_dir, "refresh")
    # One refresh runs and one more may wait. With both there, or nowhere to keep the result, there is nothing to do.
    with harness.errors_logged(), suppress(OSError):
        if view := view_of(harness, start_dir):
            os.makedirs(view.cache_dir, 0o700, exist_ok=True)
            locks = (view.cache_file(name, "lock") for name in ("waiting", "running"))
            waiting, running = (os.open(lock, os.O_RDWR | os.O_CREAT, 0o600) for lock in locks)
            fcntl.flock(waiting, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(running, fcntl.LOCK_EX)
            os.close(waiting)
            refresh(view)


if __name__ == "__main__":
    main()
