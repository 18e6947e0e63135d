"""Keep what people, agents and editors write to a file while memvet changes it. They take no lock."""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import BinaryIO

from memvet.edit.lines import lines_of, splice
from memvet.edit.plan import Change
from memvet.probe.memory import is_index

_PATIENCE_SECONDS = 1


def merged(change: Change, current: str | None, with_appends: bool = True) -> str | None:
    """A file's text with a change made on top of someone else's edit, or None when the two cannot be joined."""
    before, after = change.before, change.after
    if current in (before, after):
        return after
    if with_appends and before and after and current and current.startswith(before):
        return after + current.removeprefix(before)
    if is_index(change.path) and current and after:
        return reapplied(before or "", after, current)
    return None


def reapplied(before: str, after: str, current: str) -> str:
    """Make the edit from `before` to `after` again on `current`, line by line. Doing it twice changes nothing more."""
    old, new = lines_of(before), lines_of(after)
    for tag, old_start, old_stop, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        for gone in old[old_start:old_stop]:
            if gone.strip() and gone not in new and gone in (lines := lines_of(current)):
                current = splice(current, lines.index(gone), lines.index(gone) + 1, [])
        lines = lines_of(current)
        missing = [line for line in new[start:stop] if not line.strip() or line not in lines]
        if any(map(str.strip, missing)):
            above = next((line for line in reversed(new[:start]) if line.strip() and line in lines), None)
            at = len(lines) if above is None else lines.index(above) + 1
            current = splice(current, at, at, missing)
    return current


def append(path: Path, text: str) -> None:
    """Add to the end of a file in one write, which other such writes can neither split nor overwrite."""
    with open(path, "ab") as file:
        file.write(text.encode("utf-8", "surrogateescape"))
        file.flush()
        os.fsync(file.fileno())


class Held:
    """An open file, which can still be read after it has been replaced or deleted."""

    def __init__(self, path: Path, file: BinaryIO | None) -> None:
        self.path, self._file = path, file
        self.text = self._read()

    @property
    def is_in_place(self) -> bool:
        """False once an editor has put another file under its name."""
        if self._file is None or not self.path.exists():
            return self._file is None and not self.path.exists()
        return os.path.samestat(self.path.stat(), os.fstat(self._file.fileno()))

    def final_text(self) -> str | None:
        """Its text once those who had it open for writing have finished. Only Linux can tell when that is."""
        if self._file and hasattr(fcntl, "F_SETLEASE"):
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while self._has_writers(self._file) and time.monotonic() < deadline:
                time.sleep(0.002)
        return self._read()

    def _read(self) -> str | None:
        if self._file is None:
            return None
        self._file.seek(0)
        return self._file.read().decode("utf-8", "surrogateescape")

    @staticmethod
    def _has_writers(file: BinaryIO) -> bool:
        """The kernel grants a read lease only on a file that nobody has open for writing."""
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal for a broken lease ends the process
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


@contextmanager
def holding(path: Path) -> Iterator[Held]:
    file = None
    with suppress(FileNotFoundError):
        file = open(path, "rb", buffering=0)  # noqa: SIM115
    try:
        yield Held(path, file)
    finally:
        if file:
            file.close()
