"""A change to several files of a memory folder, held in memory until it is shown or committed."""

import os
from collections.abc import Callable, Sequence
from copy import copy
from datetime import date
from difflib import unified_diff
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memvet.display import displayable
from memvet.edit.lines import BOM, bare, newline_of, split
from memvet.errors import Refused
from memvet.memory.dates import read_date
from memvet.memory.document import Memory
from memvet.memory.frontmatter import quoted
from memvet.memory.own_files import CONFIG, Config, load_config
from memvet.memory.store import Store
from memvet.probe import files
from memvet.probe.memory import LOG, MAX_LOG_BYTES, PROJECT_LOG_TITLE, TEMPLATES, Snapshot, snapshot
from memvet.secrets import masking, secret_values

TITLE = "# Memory log\n"


class RefusedInPart(Refused):
    """Some steps of many cannot be taken. The reasons are by the path and the subject of each step's finding."""

    def __init__(self, reasons: dict[tuple[str, str], str]) -> None:
        super().__init__(next(iter(reasons.values())))
        self.reasons = reasons


class Folder(NamedTuple):
    """A memory folder. In a `confined` one, no symlink is followed to the outside."""

    root: Path
    confined: bool = False
    shared: Path | None = None  # for a project's folder, the shared one, whose memvet.toml applies too
    state_dir: Path | None = None  # where its earlier versions are kept, if they are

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
        if self.shared and not os.path.lexists(self.root):  # a project that has no memory yet
            return {"files": {}, "others": []}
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
        self.moved: dict[str, str] = {}  # the new path of each file that this plan moves
        self.copies: dict[str, int] = {}  # by full path, the digest of each copy elsewhere of a file that it deletes
        self.receipt = ""  # a file that tells later runs that the work is done, and so is changed last of all
        self._files: dict[str, Change] = {}
        self._snapshot: Snapshot | None = None
        self._store: Store | None = None

    @cached_property
    def config(self) -> Config:
        self.folder.locate(CONFIG)
        return load_config(filter(None, (self.folder.shared, self.folder.root)))

    @property
    def is_harness(self) -> bool:
        """Whether the folder follows the spec, and is not one that the client keeps for a project."""
        if self.folder.shared:
            return False
        has_own_log = not (self.read(LOG) or PROJECT_LOG_TITLE).removeprefix(BOM).startswith(PROJECT_LOG_TITLE)
        return has_own_log or (self.folder.root / TEMPLATES).is_dir()

    @property
    def store(self) -> Store:
        """The whole folder as it will be. It is built anew after each write, so hold on to it within a loop."""
        if self._store is None:
            self._snapshot = self._snapshot or self.folder.snapshot()
            found, others = dict(self._snapshot["files"]), dict.fromkeys(self._snapshot["others"])
            for path, _, text, _ in self._files.values():
                if text is None:
                    found.pop(path, None)
                elif path.endswith(".md"):
                    found[path] = {"text": text, "problem": "", "mtime": found[path]["mtime"] if path in found else 0}
                else:
                    others[path] = None
            self._store = Store(self.folder.root, {"files": found, "others": list(others)})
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
            if text is not None and not self._files[path].like:
                require_editable(path, self._files[path].after)
            self._files[path] = self._files[path]._replace(after=text)
            self._store = None

    def create(self, path: str, text: str, like: Path | None = None) -> None:
        if self.read(path) is not None:
            raise Refused(f"{path} already exists, and memvet overwrites nothing.")
        self.replace(path, text, like)

    def replace(self, path: str, text: str, like: Path | None = None) -> None:
        """Replace a file's whole content. Unlike `write`, this accepts a binary file."""
        self.read(path)
        self._files[path] = self._files[path]._replace(after=text, like=str(like or ""))
        self._store = None

    def delete(self, path: str) -> None:
        self.existing(path)
        self.write(path, None)

    def move(self, path: str, to: str) -> None:
        """Move a file. A symlink becomes a copy of the file that it led to, and that file is left as it is."""
        text = self.existing(path)
        self.create(to, text, like=None if self._files[path].before is None else self.folder.root / path)
        self.delete(path)
        self.moved[path] = to

    def log(self, entry: str) -> None:
        """Add an entry under today's heading. A project's folder that has no log yet is given one."""
        if self.read(LOG) is None and not self.is_harness:
            self.write(LOG, f"{PROJECT_LOG_TITLE}\n")
        if not self.entries:
            require_editable(LOG, self.read(LOG))
        self.entries.append(displayable(" ".join(entry.split())))

    def copy(self) -> Plan:
        """A plan to try a step on, to be dropped if the step is refused."""
        twin = copy(self)
        twin.entries, twin.moved, twin._files = list(self.entries), dict(self.moved), dict(self._files)
        return twin

    @property
    def changes(self) -> list[Change]:
        """The changes, in an order that is safe to interrupt: new files, then edits, then deletions, then the log."""
        files = dict(self._files)
        if self.entries:
            files[LOG] = files[LOG]._replace(after=appended(files[LOG].after, self.entries, self.today))
        changes = [change for change in files.values() if change.before != change.after]
        changes.sort(key=lambda change: (change.path == LOG, change.after is None, change.before is not None))
        return sorted(changes, key=lambda change: change.path == self.receipt)


def require_editable(path: str, text: str | None) -> None:
    """Refuse to edit a file that a line of UTF-8 with a line feed would ruin."""
    if text and "\0" in text:
        raise Refused(f"{path} holds NUL bytes. Save it as UTF-8 first.")
    if text and "\r" in text and text.count("\r") - text.count("\r\n") >= max(text.count("\n"), 1):
        raise Refused(f"{path} ends its lines with a bare CR. Save it with LF or CRLF line ends first.")


def appended(log: str | None, entries: Sequence[str], day: date) -> str:
    """The log with a bullet for each entry, under the day's heading. The existing text is never changed."""
    log = log or TITLE
    newline = newline_of(log)
    if not log.endswith("\n"):
        log += newline
    lines = split(log)
    last_heading = next((line for line in reversed(lines) if line.startswith(("# ", "## "))), "")
    # A machine in a later time zone may already have opened tomorrow's heading. Any later one is from a wrong clock.
    if not 0 <= ((read_date(last_heading[3:].strip()) or date.min) - day).days <= 1:
        log += (newline if lines[-1].strip() else "") + f"## {day}{newline}{newline}"
    return log + "".join(f"- {entry}{newline}" for entry in entries)


def diff(plan: Plan) -> str:
    """A unified diff that is safe to print: secrets are hidden, and no file can drive the terminal."""
    changes = plan.changes
    # A secret is hidden in every file, since an edit may have copied it away from the words by which it is known.
    values = {value for change in changes for text in change[1:3] for value in secret_values(text or "")}
    masked = masking(values | {quoted(value)[1:-1] for value in values})
    return "".join(_diff(change, masked) for change in changes)


def _diff(change: Change, masked: Callable[[str], str]) -> str:
    if "\0" in f"{change.before}{change.after}":
        return f"Binary file {displayable(change.path)} differs\n"
    # Redacted as whole texts, since a hunk can show the middle of a private key without its first line.
    old, new = (_shown(masked(text or "")) for text in (change.before, change.after))
    old_name = "/dev/null" if change.before is None else f"a/{displayable(change.path)}"
    new_name = "/dev/null" if change.after is None else f"b/{displayable(change.path)}"
    return "".join(f"{line}\n" for line in unified_diff(old, new, old_name, new_name, n=2, lineterm=""))


def _shown(text: str) -> list[str]:
    return [
        bare(line) for line in split(displayable("".join(f"{bare(line)}\n" for line in split(text)), multiline=True))
    ]
