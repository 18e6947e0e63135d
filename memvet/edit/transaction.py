"""Commit a plan as a unit.

    with locked(folder):
        plan = Plan(folder, today)
        ...
        commit(plan)

1. The plan is saved as a draft, and each new text is staged in a dot file beside its target. All the disk space is
   taken now, while nothing has changed, so a failure or a kill is undone by deleting the staged files.
2. Renaming the draft makes it the journal. From here on the change is finished, if need be by the next command.
3. Each staged file is renamed into place, but the log is appended to. A staged file that is still there marks a step
   that is still to do. A file is deleted only while the copies that stand for it are as they were planned.
"""

import errno
import fcntl
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from functools import wraps
from pathlib import Path
from typing import NamedTuple

from memvet.display import counted, displayable, show_progress
from memvet.edit.cloning import keep_mergeable
from memvet.edit.plan import Change, Folder, Plan, appended
from memvet.edit.racing import append, holding, merged
from memvet.errors import Refused
from memvet.probe import files
from memvet.probe.adoption import digest
from memvet.probe.memory import LOG, MAX_LOG_BYTES, is_index

DRAFT = ".memvet-draft"
JOURNAL = ".memvet-journal"
_PATIENCE_SECONDS = 120
_RETRIES = 20


class Raced(Refused):
    """Someone else changed a file between the plan and the commit."""


class Journal(NamedTuple):
    token: int  # tells these staged files from those of another memory folder that links to the same place
    day: str
    entries: list[str]
    changes: list[Change]
    copies: dict[str, int]  # see Plan.copies

    def steps(self, folder: Folder) -> Iterator[tuple[Change, Path]]:
        """Each change, with the place where its new text is staged."""
        for number, change in enumerate(self.changes):
            yield change, folder.locate(change.path).with_name(f".memvet-{self.token:x}-{number}")

    def save(self, path: Path) -> None:
        with _created(path, json.dumps(self), 0o600):
            pass

    @classmethod
    def load(cls, path: Path) -> Journal | None:
        """Read a journal. Returns None if it is incomplete, or was not written by memvet."""
        if not stat.S_ISREG(path.lstat().st_mode):
            return None
        try:
            token, day, entries, rows, *copies = json.loads(path.read_bytes())  # version 0.1.0 wrote no copies
            changes = [Change(str(path), before, after) for path, before, after, _ in rows]
            return cls(int(token), day, entries, changes, dict(*copies))
        except ValueError, TypeError:
            return None


def stage(staged: Path, text: str, target: Path, like: str = "") -> None:
    """Write a file that can take the place of `target`: it has that file's mode, or the mode and time of `like`."""
    model = os.stat(like or target) if like or target.exists() else None
    with _created(staged, text, 0o600 if model else 0o666) as descriptor:
        if model:
            os.chmod(descriptor, stat.S_IMODE(model.st_mode))
        if model and like:
            os.utime(descriptor, ns=(model.st_atime_ns, model.st_mtime_ns))
        with suppress(OSError):  # only root can give a file away, and only root needs to
            owner = model or staged.parent.stat()
            os.chown(descriptor, owner.st_uid, owner.st_gid)


@contextmanager
def opened(path: Path, flags: int = os.O_RDONLY, mode: int = 0) -> Iterator[int]:
    descriptor = os.open(path, flags, mode)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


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


def retried[**P, T](job: Callable[P, T]) -> Callable[P, T]:
    """Make a function that plans and commits start again, from the files as they now are, when it loses a race."""

    @wraps(job)
    def trying(*args: P.args, **kwargs: P.kwargs) -> T:
        for attempt in range(_RETRIES):
            with suppress(Raced):
                return job(*args, **kwargs)
            time.sleep(0.01 * attempt)
        return job(*args, **kwargs)

    return trying


def commit(plan: Plan) -> list[str]:
    """Make the planned changes under the lock, or none if a file has changed past merging. Returns their paths."""
    folder = plan.folder
    journal = Journal(int.from_bytes(os.urandom(6)), str(plan.today), plan.entries, plan.changes, plan.copies)
    if journal.changes:
        _record(folder)
        try:
            _prepare(folder, journal)
        except OSError as error:
            raise Refused(f"Cannot write to {folder.root} ({error.strerror}). Nothing was changed.") from error
        finally:
            _undo(folder)
        _finish(folder, journal, is_recovery=False)
        keep_mergeable(folder.root)
        _record(folder)
    return [change.path for change in journal.changes]


@contextmanager
def _created(path: Path, text: str, mode: int) -> Iterator[int]:
    with opened(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode) as descriptor:
        with open(descriptor, "wb", closefd=False) as file:
            file.write(text.encode("utf-8", "surrogateescape"))
        yield descriptor
        os.fsync(descriptor)


def _record(folder: Folder) -> None:
    """The earlier versions are a safety net, so a state folder that cannot be written stops no change."""
    from memvet.edit.versions import record  # with SQLite, which a refusal or a preview does without

    if folder.state_dir:
        with suppress(OSError):
            record(str(folder.state_dir), str(folder.root))


def _wait_for_lock(descriptor: int) -> None:
    """Wait, but with a time limit: the holder may be a closeout whose git hook is waiting for this very command."""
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
        current = change.before if change.path == LOG else folder.read(change.path)
        if current != change.before and merged(change, current) is None:
            raise Raced(f"{change.path} changed after memvet read it. Nothing was changed; run the command again.")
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
        _finish(folder, journal, is_recovery=True)
        _tell("finished a change that was interrupted.")


def _finish(folder: Folder, journal: Journal, is_recovery: bool) -> None:
    try:
        _sync(folder, journal)
        may_delete = any(change.after is None for change in journal.changes) and _copies_hold(journal)
        for change, staged in counted(list(journal.steps(folder)), "finishing"):
            if change.after is None:
                _delete(folder, change, may_delete)
                continue
            if staged.exists() and change.path == LOG:
                _put_log(folder, change, staged, journal)
            elif staged.exists():
                _put(folder, change, staged, is_recovery)
            # A new file may be the copy of one that is to be deleted, and have been deleted itself since a kill.
            is_copy = change.before is None and not is_index(change.path)
            may_delete = may_delete and not _set_aside(staged).exists()
            may_delete = may_delete and (not is_copy or folder.read(change.path) == change.after)
        _sync(folder, journal)
        (folder.root / JOURNAL).unlink()
    except OSError as error:
        raise Refused(f"Cannot finish in {folder.root} ({error.strerror}). The next command will.") from error


def _copies_hold(journal: Journal) -> bool:
    found = ((files.read(path, MAX_LOG_BYTES), planned) for path, planned in journal.copies.items())
    return all(file and digest(file["text"]) == planned for file, planned in found)


def _put_log(folder: Folder, change: Change, staged: Path, journal: Journal) -> None:
    """Replacing the log would lose whatever is appended to it at that moment."""
    target, current = folder.locate(LOG), folder.read(LOG)
    is_longer = journal.entries and (change.after or "").startswith(change.before or "")
    if current is None or not is_longer or not os.access(target, os.W_OK):
        _put(folder, change if current else change._replace(before=current), staged, is_recovery=False)
        return
    since = current.removeprefix(change.before or "")
    if missing := [entry for entry in journal.entries if entry not in since]:
        append(target, appended(current, missing, date.fromisoformat(journal.day)).removeprefix(current))
    staged.unlink()


def _put(folder: Folder, change: Change, staged: Path, is_recovery: bool) -> None:
    """Replace a file, and carry over what is written to the old one up to the last moment."""
    target, edit, redone = folder.locate(change.path), change, staged.with_suffix(".merged")
    folder.read(change.path)  # refuses what is no longer a file that can be read
    while True:
        with holding(target) as old:
            text = merged(edit, old.text, with_appends=not is_recovery)
            if text is None:
                break
            is_as_staged = edit is change and text == change.after
            if os.path.lexists(redone):
                redone.unlink()
            if not is_as_staged:
                stage(redone, text, target)
            if not old.is_in_place:
                continue
            os.replace(staged if is_as_staged else redone, target)
            late = old.final_text()
        if staged.exists():
            staged.unlink()
        if late == old.text:
            return
        if late and old.text and late.startswith(old.text):
            append(target, late.removeprefix(old.text))
            return
        edit = Change(change.path, old.text, late)
    if edit is change:
        os.replace(staged, _set_aside(staged))
        _tell(f"{change.path} changed in the meantime and is left alone. memvet's text is in {_set_aside(staged)}")
    else:
        stage(_set_aside(staged), edit.after or "", target)
        _tell(f"{change.path} was saved at the moment when memvet replaced it. That text is in {_set_aside(staged)}")


def _delete(folder: Folder, change: Change, may_delete: bool) -> None:
    path = folder.root / change.path
    if folder.read(change.path) is None:
        return
    with holding(path) as old:
        if may_delete and old.text == change.before and old.is_in_place:
            is_link = path.is_symlink()
            path.unlink()
            if is_link or (late := old.final_text()) == old.text:
                return
            append(path, late or "")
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
    print(f"memvet: {displayable(message)}", file=sys.stderr)
