"""Commit a plan as a unit.

    with locked(folder):
        plan = Plan(folder, today)
        ...
        commit(plan)

1. The plan is saved as a draft, and each new text is staged in a dot file beside its target. All the disk space is
   taken now, while nothing has changed, so a failure or a kill is undone by deleting the staged files.
2. Renaming the draft makes it the journal. From here on the change is finished, if need be by the next command.
3. Each staged file is renamed into place. One that is still there marks a step that is still to do.
"""

import errno
import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from pathlib import Path

from memvet.edit.journal import Journal, opened, stage
from memvet.edit.log import appended
from memvet.edit.plan import Change, Folder, Plan
from memvet.errors import Refused
from memvet.probe.memory import LOG, is_index
from memvet.progress import counted, show_progress

DRAFT = ".memvet-draft"
JOURNAL = ".memvet-journal"
_PATIENCE_SECONDS = 120


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """Wait for other memvet writers, then settle whatever an interrupted one left. Not re-entrant."""
    if not folder.root.is_dir():
        raise Refused(f"{folder.root} is not a folder. Run `memvet install` first.")
    # A lock on the folder itself needs no disk space, leaves no file, and ends with the process.
    with opened(folder.root) as descriptor:
        _wait_for_lock(descriptor)
        _undo(folder)
        _resume(folder)
        yield


@contextmanager
def locked_together(folders: Iterable[Folder]) -> Iterator[Callable[[Plan], list[str]]]:
    """Lock several folders, the shared one first and then by path, and yield the function that commits to them.

    A folder that does not exist is made and locked only once there is something to write in it.
    """
    held: set[Path] = set()
    with ExitStack() as locks:

        def hold(folder: Folder) -> None:
            if folder.root.resolve() not in held:
                locks.enter_context(locked(folder))
                held.add(folder.root.resolve())

        def save(plan: Plan) -> list[str]:
            if plan.changes:
                plan.folder.root.mkdir(parents=True, exist_ok=True)
                hold(plan.folder)
            return commit(plan)

        for folder in sorted(folders, key=lambda folder: (folder.shared is not None, folder.root.resolve())):
            if folder.root.is_dir():
                hold(folder)
        yield save


def _wait_for_lock(descriptor: int) -> None:
    """Not for ever: the holder may be a closeout whose git hook is waiting for this very command."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            show_progress("waiting for another memvet command to finish")
            time.sleep(0.02)
    finally:
        show_progress("")
    raise Refused(
        f"Another memvet command has held the memory folder for {_PATIENCE_SECONDS} seconds. Nothing was changed."
    )


def commit(plan: Plan) -> list[str]:
    """Make the planned changes under the lock, or none if a file is not as the plan read it. Returns their paths."""
    folder = plan.folder
    journal = Journal(int.from_bytes(os.urandom(6)), str(plan.today), plan.entries, plan.changes)
    if journal.changes:
        try:
            _prepare(folder, journal)
        except OSError as error:
            raise Refused(f"Cannot write to {folder.root} ({error.strerror}). Nothing was changed.") from error
        finally:
            _undo(folder)
        _finish(folder, journal)
    return [change.path for change in journal.changes]


def _prepare(folder: Folder, journal: Journal) -> None:
    journal.save(folder.root / DRAFT)
    for change, staged in counted(list(journal.steps(folder)), "writing"):
        if change.after is not None:
            staged.parent.mkdir(parents=True, exist_ok=True)
            stage(staged, change.after, folder.locate(change.path), change.like)
        elif not os.access((folder.root / change.path).parent, os.W_OK):
            raise Refused(f"The folder of {change.path} is read-only. Nothing was changed.")
    _sync(folder, journal)
    for change in journal.changes:
        if change.path != LOG and folder.read(change.path) != change.before:
            raise Refused(f"{change.path} changed after memvet read it. Nothing was changed; run the command again.")
    os.replace(folder.root / DRAFT, folder.root / JOURNAL)


def _undo(folder: Folder) -> None:
    """Drop a draft that never became a journal. Nothing is staged until the draft is whole."""
    draft = folder.root / DRAFT
    if os.path.lexists(draft):
        journal = Journal.load(draft)
        for _, staged in journal.steps(folder) if journal else ():
            if os.path.lexists(staged):
                staged.unlink()
        draft.unlink()


def _resume(folder: Folder) -> None:
    path = folder.root / JOURNAL
    if os.path.lexists(path):
        journal = Journal.load(path)
        if journal is None:
            raise Refused(f"{path} is damaged. Delete it, then run `memvet fix`.")
        _finish(folder, journal)
        _tell("finished a change that was interrupted.")


def _finish(folder: Folder, journal: Journal) -> None:
    try:
        _sync(folder, journal)
        all_written = True
        for change, staged in counted(list(journal.steps(folder)), "finishing"):
            if change.after is None:
                _delete(folder, change, all_written)
            elif staged.exists():
                _put(folder, change, staged, journal)
            all_written &= not _set_aside(staged).exists()
        _sync(folder, journal)
        (folder.root / JOURNAL).unlink()
    except OSError as error:
        raise Refused(f"Cannot finish in {folder.root} ({error.strerror}). The next command will.") from error


def _put(folder: Folder, change: Change, staged: Path, journal: Journal) -> None:
    target, current = folder.locate(change.path), folder.read(change.path)
    if current in (change.before, change.after):
        os.replace(staged, target)
    elif (merged := _merged(change, current, journal)) is not None:
        restaged = staged.with_suffix(".merged")
        restaged.unlink(missing_ok=True)
        stage(restaged, merged, target)
        os.replace(restaged, target)
        staged.unlink()
    else:
        os.replace(staged, _set_aside(staged))
        _tell(f"{change.path} changed in the meantime and is left alone. memvet's text is in {_set_aside(staged)}")


def _merged(change: Change, current: str | None, journal: Journal) -> str | None:
    """Agents edit the log and the index by hand all day, so those two take the change on top of their edits."""
    if change.path == LOG:
        since = (current or "").removeprefix(change.before or "")
        missing = [entry for entry in journal.entries if entry not in since]
        return appended(current, missing, date.fromisoformat(journal.day)) if missing else current
    if is_index(change.path) and current is not None:
        from memvet.edit.merge import reapplied

        return reapplied(change.before or "", change.after or "", current)
    return None


def _delete(folder: Folder, change: Change, all_written: bool) -> None:
    current = folder.read(change.path)
    if current == change.before and all_written:
        (folder.root / change.path).unlink()
    elif current is not None:
        _tell(f"{change.path} stays where it is, because files changed in the meantime.")


def _set_aside(staged: Path) -> Path:
    return staged.with_name(f"{staged.name.removeprefix('.')}.unapplied")


def _sync(folder: Folder, journal: Journal) -> None:
    """Make the names durable, so that a power cut cannot reorder the steps."""
    for parent in {folder.root, *(staged.parent for _, staged in journal.steps(folder))}:
        if parent.is_dir():
            with opened(parent) as descriptor:
                try:
                    os.fsync(descriptor)
                except OSError as error:
                    if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # shared drives cannot sync a folder
                        raise


def _tell(message: str) -> None:
    from memvet.display import displayable

    print(f"memvet: {displayable(message)}", file=sys.stderr)
