"""Read the earlier versions of a memory folder, and tell what the folder has lost since they were recorded.

Each folder has one SQLite file in the state folder. A version is `ended` once its file has changed or gone, and it is
`watched` until it is known that nothing was lost with it.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, unquote
from zlib import crc32

from memvet.probe.files import MAX_BYTES, read
from memvet.probe.memory import ARCHIVE, LOG, MAX_LOG_BYTES, is_index, is_memory, walk
from memvet.probe.projects import checkout_of

if TYPE_CHECKING:
    from sqlite3 import Connection

FOLDER = "versions"
MAX_FILE_BYTES = 4 * MAX_BYTES

_MASK = "[redacted]"  # a line that had a secret is stored without it, and so can never be found again
_FRONTMATTER = re.compile(r"\A\s*---[ \t]*\n.*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_LINK_TARGET = re.compile(r"\]\([^()\n]*\)|\[\[[^\[\]\n]*\]\]")
_MENTION = re.compile(r"\]\(<?(?!\w+:)([^()<>#\n]+)|\[\[([^\[\]|#\n]+)|(?<![\w./-])([\w./-]+\.md)\b")
# How the log tells of a file that has left the folder on purpose.
_DEPARTURE = re.compile(r"(?m)^- (?:moved (.+?) — to |(?:deleted|archived) (.+?) \(\d+-day TTL expired\))")


class Loss(NamedTuple):
    version: int  # the last one from before the loss
    path: str
    what: str  # what has happened, worded to follow the file's name
    mark: str  # tells this loss from a later one of the same file, and is the same on every machine


class Survey(NamedTuple):
    """How a folder differs from its recorded versions."""

    changed: dict[str, tuple[str, str]]  # the stamp and the text of each new or edited file
    gone: list[str]
    losses: list[Loss]
    departures: Counter[str]  # how often the log says that each file has left


class Version(NamedTuple):
    id: int
    path: str
    saved: float
    is_current: bool
    size: int


def database_of(state_dir: str, folder: str) -> str:
    return os.path.join(state_dir, FOLDER, sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16] + ".sqlite")


def has_versions(state_dir: str, folder: str) -> bool:
    return os.path.exists(database_of(state_dir, folder))


@contextmanager
def connected(path: str, mode: str = "ro") -> Iterator[Connection]:
    """SQLite's errors become OSError, except that a damaged file raises ValueError."""
    try:
        import sqlite3
    except ImportError:
        raise OSError("this Python has no sqlite3 module") from None
    try:
        address = f"file:{quote(os.fsencode(path))}?mode={mode}"
        with closing(sqlite3.connect(address, uri=True, timeout=2, isolation_level=None)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"{path}: {error}") from None
    except sqlite3.DatabaseError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def find_losses(state_dir: str, folder: str) -> tuple[int, list[Loss]] | None:
    """How many files are watched, and what has been lost. None when nothing has been recorded."""
    if not has_versions(state_dir, folder):
        return None
    with connected(database_of(state_dir, folder)) as database:
        [count] = database.execute("SELECT count(DISTINCT path) FROM versions WHERE is_watched").fetchone()
        return count, survey(database, folder).losses


def list_versions(state_dir: str, folder: str) -> list[Version]:
    """Newest first."""
    if not has_versions(state_dir, folder):
        return []
    with connected(database_of(state_dir, folder)) as database:
        rows = database.execute("SELECT id, path, saved, ended IS NULL, size FROM versions ORDER BY id DESC")
        return [Version(id, os.fsdecode(path), saved, bool(current), size) for id, path, saved, current, size in rows]


def read_versions(state_dir: str, folder: str, ids: list[int]) -> list[str]:
    with connected(database_of(state_dir, folder)) as database:
        return [text_of(database, id) for id in ids]


def text_of(database: Connection, id: int) -> str:
    data: bytes = database.execute("SELECT text FROM texts WHERE id = ?", (id,)).fetchone()[0]
    return data.decode("utf-8", "surrogateescape")


def survey(database: Connection, folder: str) -> Survey:
    """Only the files that have changed are read."""
    stamps = _stamps(folder)
    query = "SELECT id, path, stamp, ended, is_watched, departures FROM versions WHERE ended IS NULL OR is_watched"
    rows: list[Any] = [(id, os.fsdecode(path), *rest) for id, path, *rest in database.execute(f"{query} ORDER BY id")]
    recorded = {path: stamp for _, path, stamp, ended, _, _ in rows if ended is None}
    files = ((path, stamp) for path, stamp in stamps.items() if stamp and stamp != recorded.get(path))
    changed = {path: (stamp, text) for path, stamp in files if (text := _read(folder, path)) is not None}
    gone = [path for path in recorded if path not in stamps and _is_absent(os.path.join(folder, path))]
    moved = {*changed, *gone}
    suspects = [(id, path, left) for id, path, _, ended, watched, left in rows if watched and (ended or path in moved)]
    log = (_read(folder, LOG, MAX_LOG_BYTES) or "") if suspects or changed else ""
    departures = Counter(_name(one or other) for one, other in _DEPARTURE.findall(log))
    present = _Present(folder, stamps, {path: text for path, (_, text) in changed.items()})
    losses: dict[str | int, Loss] = {}
    for id, path, left in sorted(suspects, key=lambda suspect: is_index(suspect[1])):
        text = text_of(database, id)
        if is_index(path):
            what = present.loss_of_index(path, text, {stem_of(loss.path) for loss in losses.values()})
        else:
            what = "" if departures[_name(path)] > left else present.loss_of_memory(path, text)
        if what and not (path not in stamps and _has_twin(database, id, stamps)):
            mark = format(crc32(text.encode("utf-8", "surrogateescape")), "08x")
            losses.setdefault(id if is_index(path) else path, Loss(id, path, what, mark))
    elsewhere = _on_other_branches(folder, [loss.path for loss in losses.values()])
    return Survey(changed, gone, [loss for loss in losses.values() if loss.path not in elsewhere], departures)


def departures_of(path: str, found: Survey) -> int:
    return found.departures[_name(path)]


class _Present:
    """The folder as it is now. What it takes to judge a loss is worked out once, and only when there is one."""

    def __init__(self, folder: str, stamps: dict[str, str], changed: dict[str, str]) -> None:
        self.folder, self.stamps, self.changed = folder, stamps, changed

    def loss_of_memory(self, path: str, old: str) -> str:
        if path in self.stamps:
            now = _read(self.folder, path)
            is_lost = now is not None and _substance(now) < _substance(old)
        else:
            is_lost = f"{ARCHIVE}/{path}" not in self.changed
        if not is_lost:
            return ""
        # A file that was renamed, archived, or merged word for word into another has lost nothing.
        missing = {line for line in _statements(old) if _MASK not in line} or _statements(old)
        missing -= self.new_statements
        if not missing or missing <= _statements(_read(self.folder, f"{ARCHIVE}/{path}") or ""):
            return ""
        return "has been emptied" if path in self.stamps else "has vanished"

    def loss_of_index(self, path: str, old: str, lost_stems: set[str]) -> str:
        """A line is not lost if it has moved to another index, has been reworded, or has gone with its memory."""
        if path in self.stamps and _read(self.folder, path) is None:
            return ""
        lines, mentioned = self.listing
        awaited = self.live_stems if path in self.stamps else self.live_stems | lost_stems
        total, lost, counts, has_lost_entry = 0, 0, True, False
        for line in _lines(old):
            stems = stems_in(line)
            if stems or not line[0].isspace():  # an indented line shares the fate of the entry above it
                counts = not stems or stems[0] in awaited
            if counts and not line.startswith("#") and _MASK not in line:
                total += 1
                if line.strip() not in lines and not (stems and stems[0] in mentioned):
                    lost, has_lost_entry = lost + 1, has_lost_entry or bool(stems)
        if 2 * lost <= total or (lost == 1 and not has_lost_entry):  # one sentence may just have been reworded
            return ""
        return f"has lost {lost:,} of its {total:,} lines" if path in self.stamps else "has vanished"

    @cached_property
    def new_statements(self) -> set[str]:
        return {line for path, text in self.changed.items() if is_memory(path) for line in _statements(text)}

    @cached_property
    def live_stems(self) -> set[str]:
        return {stem_of(path) for path in self.stamps if path == _name(path)}

    @cached_property
    def listing(self) -> tuple[set[str], set[str]]:
        """The lines of every index, and the stems that they mention."""
        texts = (_read(self.folder, path) or "" for path in self.stamps if is_index(path))
        lines = {line.strip() for text in texts for line in _lines(text)}
        return lines, {stem for line in lines for stem in stems_in(line)}


def _stamps(folder: str) -> dict[str, str]:
    """What changes with each file. It is empty for one that is reached through a symlink, which is never recorded."""
    if _is_absent(folder):
        return {}
    linked = (f"{ARCHIVE}/",) if os.path.islink(os.path.join(folder, ARCHIVE)) else ()
    stamps = {}
    for path, entry in walk(folder):
        if is_memory(path) or is_index(path) or path == LOG:
            with suppress(FileNotFoundError):
                info = entry.stat(follow_symlinks=False)
                is_own = entry.is_file(follow_symlinks=False) and not path.startswith(linked)
                stamps[path] = f"{info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}" if is_own else ""
    return stamps


def _is_absent(path: str) -> bool:
    """What cannot be reached is not known to be gone."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, (FileNotFoundError, NotADirectoryError))
    return False


def _read(folder: str, path: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """None also for text with NUL bytes, such as UTF-16, which cannot be cleared of secrets."""
    file = read(os.path.join(folder, path), limit)
    return file["text"] if file and not file["problem"] and "\0" not in file["text"] else None


def _on_other_branches(folder: str, paths: list[str]) -> set[str]:
    """The files that are as this git branch has them, while another has them otherwise. A switch loses nothing."""
    if not paths or not checkout_of(folder):
        return set()
    from memvet.probe import git

    branches = (git.output(folder, "for-each-ref", "--format=%(refname)", "refs/heads") or "").split()
    edited = git.output(folder, "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD")
    if edited is None:
        return set()
    paths = sorted({path for path in paths if "\n" not in path}.difference(edited.split("\0")))
    names = ["HEAD", *branches]
    asked = "".join(f"{name}:./{path}\n" for path in paths for name in names)
    answers = iter(git.run(folder, ["cat-file", "--batch-check=%(objectname)"], asked)["output"].split("\n"))
    blobs = {path: [next(answers, " missing") for _ in names] for path in paths}
    return {
        path
        for path, (here, *others) in blobs.items()
        if any(each not in ("", here) and " " not in each for each in others)
    }


def _has_twin(database: Connection, id: int, stamps: dict[str, str]) -> bool:
    """Whether another file, untouched since it was recorded, has the very same text."""
    query = """
        SELECT twin.path, twin.stamp FROM versions AS lost JOIN versions AS twin USING (digest)
        WHERE lost.id = ? AND twin.ended IS NULL
    """
    return any(stamps.get(os.fsdecode(path)) == stamp for path, stamp in database.execute(query, (id,)))


def _lines(text: str) -> list[str]:
    return [line for line in text.lstrip("\ufeff").splitlines() if line.strip()]


def _body(text: str) -> str:
    return _FRONTMATTER.sub("", "\n".join(_lines(text)))


def _substance(text: str) -> tuple[bool, bool]:
    """Whether it has any text, and whether it has more than frontmatter and headings."""
    return bool(_lines(text)), any(not line.startswith("#") for line in _lines(_body(text)))


def _statements(text: str) -> set[str]:
    """The lines of its body, without the targets of links, which a move rewrites."""
    return {_LINK_TARGET.sub("", line).strip() for line in _lines(_body(text) or text)}


def stems_in(line: str) -> list[str]:
    """The files that a line mentions, in order."""
    return [stem_of(unquote("".join(groups).strip())) for groups in _MENTION.findall(line)]


def stem_of(path: str) -> str:
    return re.sub(r"\.md$", "", posixpath.basename(path))


def _name(path: str) -> str:
    return re.sub(f"^{ARCHIVE}/", "", path)
