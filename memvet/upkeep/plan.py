"""A change to several files of a memory folder, held in memory until it is shown or committed."""

import os
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memvet.errors import Refused
from memvet.probe import files
from memvet.probe.memory import LOG, MAX_LOG_BYTES, TEMPLATES
from memvet.upkeep.log import appended


class Folder(NamedTuple):
    """A memory folder. In a `confined` one, no symlink is followed to the outside."""

    root: Path
    confined: bool = False

    def locate(self, path: str) -> Path:
        """Where the content of `path` really is."""
        if "\0" in path or any(not part or part.startswith(".") for part in path.split("/")):
            raise Refused(f"{path} is not a name inside the memory folder.")
        root, parent, real = (Path(os.path.realpath(self.root / way)) for way in ("", os.path.dirname(path), path))
        if self.confined and not (real.is_relative_to(root) and parent.is_relative_to(root)):
            raise Refused(f"{path} leads out of the memory folder. Only the full memvet command follows such symlinks.")
        return real

    def read(self, path: str) -> str | None:
        self.locate(path)
        file = files.read(str(self.root / path), MAX_LOG_BYTES)
        if file and file["problem"]:
            raise Refused(f"{path} {file['problem']}.")
        return file["text"] if file else None


class Change(NamedTuple):
    path: str
    before: str | None  # None: there is no such file
    after: str | None
    like: str = ""  # the file whose mode and time a new file takes, as with `cp -p`


class Plan:
    """Reads see earlier writes. Text is exact: it has its BOM and line ends, and surrogates for stray bytes."""

    def __init__(self, folder: Folder, today: date) -> None:
        self.folder = folder
        self.today = today
        self.entries: list[str] = []
        self._files: dict[str, Change] = {}

    def read(self, path: str) -> str | None:
        if path not in self._files:
            text = self.folder.read(path)
            self._files[path] = Change(path, text, text)
        return self._files[path].after

    def existing(self, path: str) -> str:
        text = self.read(path)
        if text is None:
            raise Refused(f"{path} is not in the memory folder.")
        return text

    def write(self, path: str, text: str) -> None:
        self.read(path)
        self._files[path] = self._files[path]._replace(after=text)

    def create(self, path: str, text: str, like: Path | None = None) -> None:
        if self.read(path) is not None:
            raise Refused(f"{path} already exists, and memvet overwrites nothing.")
        self._files[path] = self._files[path]._replace(after=text, like=str(like or ""))

    def delete(self, path: str) -> None:
        self.existing(path)
        self._files[path] = self._files[path]._replace(after=None)

    def move(self, path: str, to: str) -> None:
        """A symlink arrives as a copy; the file that it led to is left as it is."""
        text = self.existing(path)
        self.create(to, text, like=None if self._files[path].before is None else self.folder.root / path)
        self.delete(path)

    def log(self, entry: str) -> None:
        """One bullet under today's heading. The client's native folders have no log, and are not given one."""
        if self.read(LOG) is not None or (self.folder.root / TEMPLATES).is_dir():
            self.entries.append(" ".join(entry.split()))

    def copy(self) -> "Plan":
        """A plan to try a step on, to be dropped if the step is refused."""
        twin = Plan(self.folder, self.today)
        twin.entries, twin._files = list(self.entries), dict(self._files)
        return twin

    @property
    def changes(self) -> list[Change]:
        """In an order that can stop anywhere: new files first, deletions only after every write, the log last."""
        changes = [change for change in self._files.values() if change.before != change.after]
        changes.sort(key=lambda change: (change.after is None, change.before is not None))
        if self.entries:
            log = self.read(LOG)
            changes.append(Change(LOG, log, appended(log, self.entries, self.today)))
        return changes
