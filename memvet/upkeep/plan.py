"""A change to several files of a memory folder, held in memory until it is shown or committed."""

import os
from copy import copy
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memvet.errors import Refused
from memvet.probe import files
from memvet.probe.memory import LOG, MAX_LOG_BYTES, TEMPLATES, Snapshot, snapshot
from memvet.store.config import CONFIG, Config, load_config
from memvet.store.memory import Memory
from memvet.store.store import Store
from memvet.text.display import displayable
from memvet.upkeep.log import appended


class Folder(NamedTuple):
    """A memory folder. In a `confined` one, no symlink is followed to the outside."""

    root: Path
    confined: bool = False

    def locate(self, path: str) -> Path:
        """Where the content of `path` really is."""
        if "\0" in path or any(not part or part.startswith(".") for part in path.split("/")):
            raise Refused(f"{path} is not a name inside the memory folder.")
        if self.confined and (self._leads_out(path) or self._leads_out(os.path.dirname(path))):
            raise Refused(f"{path} leads out of the memory folder. Only the full memvet command follows such symlinks.")
        return Path(os.path.realpath(self.root / path))

    def read(self, path: str) -> str | None:
        self.locate(path)
        file = files.read(str(self.root / path), MAX_LOG_BYTES)
        if file and file["problem"]:
            raise Refused(f"{path} {file['problem']}.")
        return file["text"] if file else None

    def snapshot(self) -> Snapshot:
        found = snapshot(str(self.root), self.confined)
        if found is None:
            raise Refused(f"{self.root} is not a folder that can be read.")
        return found

    def _leads_out(self, path: str) -> bool:
        return not Path(os.path.realpath(self.root / path)).is_relative_to(os.path.realpath(self.root))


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
        self._snapshot: Snapshot | None = None
        self._store: Store | None = None

    @cached_property
    def config(self) -> Config:
        self.folder.locate(CONFIG)
        return load_config(self.folder.root)

    @property
    def is_harness(self) -> bool:
        return self.read(LOG) is not None or (self.folder.root / TEMPLATES).is_dir()

    @property
    def store(self) -> Store:
        """The whole folder as it will be. It is built anew after each write, so hold on to it within a loop."""
        if self._store is None:
            self._snapshot = self._snapshot or self.folder.snapshot()
            found = dict(self._snapshot["files"])
            for path, _, text, _ in self._files.values():
                if text is None:
                    found.pop(path, None)
                elif path.endswith(".md"):
                    found[path] = {"text": text, "problem": "", "mtime": found[path]["mtime"] if path in found else 0}
            self._store = Store(self.folder.root, {"files": found, "others": self._snapshot["others"]})
        return self._store

    def read(self, path: str) -> str | None:
        if path not in self._files:
            # What the store has shown is what edits rest on, so it is what the commit must find.
            seen = self._snapshot["files"].get(path) if self._snapshot else None
            text = seen["text"] if seen and not seen["problem"] else self.folder.read(path)
            self._files[path] = Change(path, text, text)
        return self._files[path].after

    def existing(self, path: str) -> str:
        text = self.read(path)
        if text is None:
            raise Refused(f"{path} is not in the memory folder.")
        return text

    def memory(self, path: str) -> Memory:
        return Memory.from_text(path, self.existing(path))

    def write(self, path: str, text: str | None) -> None:
        if text != self.read(path):
            if text is not None:
                self._require_text(path)
            self._files[path] = self._files[path]._replace(after=text)
            self._store = None

    def create(self, path: str, text: str, like: Path | None = None) -> None:
        if self.read(path) is not None:
            raise Refused(f"{path} already exists, and memvet overwrites nothing.")
        self.write(path, text)
        self._files[path] = self._files[path]._replace(like=str(like or ""))

    def delete(self, path: str) -> None:
        self.existing(path)
        self.write(path, None)

    def move(self, path: str, to: str) -> None:
        """A symlink arrives as a copy; the file that it led to is left as it is."""
        text = self.existing(path)
        self.create(to, text, like=None if self._files[path].before is None else self.folder.root / path)
        self.delete(path)

    def log(self, entry: str) -> None:
        """One bullet under today's heading. The client's native folders have no log, and are not given one."""
        if self.is_harness:
            self._require_text(LOG)
            self.entries.append(displayable(" ".join(entry.split())))

    def copy(self) -> "Plan":
        """A plan to try a step on, to be dropped if the step is refused."""
        twin = copy(self)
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

    def _require_text(self, path: str) -> None:
        """A line of UTF-8 would ruin a file that was saved as UTF-16."""
        if "\0" in (self._files[path].before or ""):
            raise Refused(f"{path} holds NUL bytes. Save it as UTF-8 first.")
