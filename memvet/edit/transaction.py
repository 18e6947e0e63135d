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
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from difflib import SequenceMatcher
from functools import wraps
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from memvet.atomic import replacing
from memvet.display import counted, displayable, show_progress
from memvet.edit.lines import bare, splice, split
from memvet.edit.plan import Change, Folder, Plan, appended
from memvet.errors import Refused
from memvet.probe.memory import LOG, is_index

DRAFT = ".memvet-draft"
JOURNAL = ".memvet-journal"
_PATIENCE_SECONDS = 120
_RETRIES = 20

P = ParamSpec("P")
T = TypeVar("T")


class Raced(Refused):
    """Someone else changed a file between the plan and the commit."""


class Journal(NamedTuple):
    token: int  # tells these staged files from those of another memory folder that links to the same place
    day: str
    entries: list[str]
    changes: list[Change]

    def steps(self, folder: Folder) -> Iterator[tuple[Change, Path]]:
        """Each change, with the place where its new text is staged."""
        for number, change in enumerate(self.changes):
            yield change, folder.locate(change.path).with_name(f".memvet-{self.token:x}-{number}")

    def save(self, path: Path) -> None:
        with _created(path, json.dumps(self), 0o600):
            pass

    @classmethod
    def load(cls, path: Path) -> "Journal | None":
        """Read a journal. Returns None if it is incomplete, or was not written by memvet."""
        if not stat.S_ISREG(path.lstat().st_mode):
            return None
        try:
            token, day, entries, changes = json.loads(path.read_bytes())
            return cls(
                int(token), day, entries, [Change(str(path), before, after) for path, before, after, _ in changes]
            )
        except (ValueError, TypeError):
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


def reapplied(before: str, after: str, current: str) -> str:
    """Make the edit from `before` to `after` again on `current`, line by line. Doing it twice changes nothing more."""
    old, new = _lines(before), _lines(after)
    for tag, old_start, old_stop, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        for gone in old[old_start:old_stop]:
            if gone.strip() and gone not in new and gone in (lines := _lines(current)):
                current = splice(current, lines.index(gone), lines.index(gone) + 1, [])
        lines = _lines(current)
        missing = [line for line in new[start:stop] if not line.strip() or line not in lines]
        if any(map(str.strip, missing)):
            above = next((line for line in reversed(new[:start]) if line.strip() and line in lines), None)
            at = len(lines) if above is None else lines.index(above) + 1
            current = splice(current, at, at, missing)
    return current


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


def retried(job: Callable[P, T]) -> Callable[P, T]:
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


@contextmanager
def _created(path: Path, text: str, mode: int) -> Iterator[int]:
    with opened(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode) as descriptor:
        with open(descriptor, "wb", closefd=False) as file:
            file.write(text.encode("utf-8", "surrogateescape"))
        yield descriptor
        os.fsync(descriptor)


def _lines(text: str) -> list[str]:
    return [bare(line) for line in split(text)]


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
        if change.path != LOG and folder.read(change.path) != change.before:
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
        with replacing(target, staged.with_suffix(".merged")) as draft:
            stage(Path(draft), merged, target)
        staged.unlink()
    else:
        os.replace(staged, _set_aside(staged))
        _tell(f"{change.path} changed in the meantime and is left alone. memvet's text is in {_set_aside(staged)}")


def _merged(change: Change, current: str | None, journal: Journal) -> str | None:
    """Apply a change to the log or an index that someone has edited meanwhile. Returns None for any other file."""
    if change.path == LOG:
        since = (current or "").removeprefix(change.before or "")
        missing = [entry for entry in journal.entries if entry not in since]
        return appended(current, missing, date.fromisoformat(journal.day)) if missing else current
    if is_index(change.path) and current is not None:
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
    print(f"memvet: {displayable(message)}", file=sys.stderr)
