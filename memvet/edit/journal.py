"""What a change keeps on disk while it is under way: its journal, and the new texts staged beside their targets."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memvet.edit.plan import Change, Folder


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
        """None for one that is torn, or that memvet did not write."""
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


@contextmanager
def _created(path: Path, text: str, mode: int) -> Iterator[int]:
    with opened(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode) as descriptor:
        with open(descriptor, "wb", closefd=False) as file:
            file.write(text.encode("utf-8", "surrogateescape"))
        yield descriptor
        os.fsync(descriptor)
