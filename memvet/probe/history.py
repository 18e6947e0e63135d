"""What git says became of some missing paths and symbols, in any number of repositories at once."""

from __future__ import annotations

import os
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TypedDict
from zlib import crc32

from memvet.probe import git
from memvet.probe.checkouts import DEPENDENCIES, PathEndings, folders_of
from memvet.probe.git import UNCOMMITTED, Commit, work_tree_diff
from memvet.probe.memo import SYMBOLS_KEPT, Memos, Table, readings, recent_commits, table
from memvet.probe.parallel import in_threads
from memvet.probe.words import DOCUMENTS, Symbols, words_in

_DELETIONS = ("--no-renames", "--diff-filter=D", "--name-only", "-z")
_RENAMES = ["--diff-filter=DR", "--name-status", "-z", "-l5000"]

MAX_BYTES = 128 * 1024 * 1024  # of patches, in one repository

_PATCHES = ["--no-renames", "--diff-filter=DM", "--patch", "--unified=0", "--no-prefix"]
# Git unpacks a picture before it sees that there is no patch to show.
_NOT_CODE = [*DOCUMENTS, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".ttf", ".woff2", ".mp3", ".mp4", ".zip"]
_NOT_CODE += [".lock", "-lock.json", "-lock.yaml", ".min.js", ".map", ".svg"]  # no person wrote the names in these
_LEFT_OUT = [*(f"*{ending}" for ending in _NOT_CODE), *(f"{at}{name}/*" for name in DEPENDENCIES for at in ("", "*/"))]
_CODE = ["--full-history", "--sparse", "--", ".", *(f":(exclude){pattern}" for pattern in _LEFT_OUT)]
# A file over 2 MiB is data, and its patches would take most of the time.
_GIT_OPTIONS = ["--no-literal-pathspecs", "-c", "core.bigFileThreshold=2m"]
_LINES_OF_A_SYMBOL = 50  # in one file; data files have thousands that are alike
_REMOVED_LINE = re.compile(rb"\n-(.{1,500})")
# A project that stops calling setInterval has not removed it. These are the ways in which languages introduce a name.
_DECLARING = re.compile(
    rb"\b(?:def\w*|fn|func(?: \(.*\))?|fun|function|class|struct|enum|interface|trait|type|module|mod|object|record"
    rb"|const|let|var|val|static|mut|get|signal|(?i:table|exists|column))\s+[\w.*]*\Z"
    rb"|\b(?:const|let|var|val) [\[(][\w, ]*\Z"
    rb"|\b(?:public|private|protected|internal|static|void|int|bool|async|override)\s[^=(]*\Z"
    rb"|(?:\s:|\bas |\bfrom \.+)\Z"
)
_QUOTING = re.compile(rb"(?:[\"']|env\.)\Z")
_STRING, _DEFINITION = 1, 2  # signs that a name was the project's own, weakest first
_LEADING = re.compile(rb"\s*(?:pub |export |readonly |self\.|this\.|@)?")
_CSS_CLASS = re.compile(rb"\.[\w-]+\s*[{,]\s*")
_DEFINING = re.compile(rb"\??\s*(?::(?!:)|=(?!=)|,?\s*$|\{|\(.*\)[^;]*[{,]\s*(?:#.*|//.*)?$)")

# A symbol's removal shows only in patches, which are slow to make. So only this many commits are read.
PATCHES_IN_ALL = 2000
PATCHES_AT_LEAST = 200


class Removal(TypedDict):
    path: str  # the path that went, or the file that the symbol went from, relative to the project
    commit: str
    time: int
    renamed_to: str  # its last name, after every later rename
    deleted_in: str | None  # the commit that deleted it under that name; None when it still exists
    gone_folder: str  # the highest folder that went with it
    is_certain: bool  # no other path ended in the same tail; for a symbol, what went was its definition
    is_ignored: bool  # git now ignores the path, so it has only stopped tracking it


class Question(TypedDict):
    paths: list[str]
    symbols: list[str]
    has_deleted: bool  # as the listing found


class History(TypedDict):
    is_whole: bool  # neither shallow nor without commits
    unread: list[str]  # the commits in which no symbol could be looked for, since git lacks their contents
    paths: dict[str, Removal]
    symbols: dict[str, Removal]


def histories(questions: dict[str, Question], memos: Memos) -> dict[str, History]:
    """Answer one question for each repository. Both the questions and the answers are keyed by its root."""
    with_symbols = sum(1 for asked in questions.values() if asked["symbols"])
    patches = max(PATCHES_AT_LEAST, PATCHES_IN_ALL // max(1, with_symbols))

    def history(root: str) -> History:
        asked, commits = questions[root], recent_commits(root)
        is_shallow = git.output(root, "rev-parse", "--is-shallow-repository") == "true\n"
        # The oldest commits of a shallow clone show no change until it is deepened.
        own = {} if is_shallow else memos
        unread: list[str] = []
        jobs = [
            partial(_removed_paths, root, asked["paths"], asked["has_deleted"], commits, own),
            partial(_removed_symbols, root, asked["symbols"], commits[:patches], own, unread),
        ]
        paths, symbols = in_threads(lambda job: job(), jobs)
        _mark_ignored(root, [*paths.values(), *symbols.values()])
        return {"is_whole": bool(commits) and not is_shallow, "unread": unread, "paths": paths, "symbols": symbols}

    return dict(zip(questions, in_threads(history, list(questions))))


def _removed_paths(
    root: str, tails: list[str], has_deleted: bool, commits: list[Commit], memos: Memos
) -> dict[str, Removal]:
    """What became of each missing path that git once had. A path may be given by its ending alone."""
    if not tails:
        return {}
    deletions, folders = _deletions(root, has_deleted, commits, table(memos, f"deletions {root}"))
    exists = partial(_exists, root)
    gone: dict[str, list[str]] = {}
    for tail, path in PathEndings(tails).matches(root, deletions):
        if not exists(path):
            gone.setdefault(tail, []).append(path)
    # Matches come newest first, but a tail that is a whole path means that path.
    meant = {tail: tail if tail in paths else paths[0] for tail, paths in gone.items()}
    steps = _steps(root, set(meant.values()), deletions, table(memos, f"moves {root}"))
    found: dict[str, Removal] = {}
    for tail, path in meant.items():
        end = _last_name(path, steps)
        found[tail] = {
            "path": path,
            "commit": deletions[path].id,
            "time": deletions[path].time,
            "renamed_to": "" if end == path else end,
            "deleted_in": None if exists(end) else deletions.get(end, deletions[path]).id,
            "gone_folder": min((f for f in folders_of([f"{path}/"]) if f in folders and not exists(f)), default=""),
            "is_certain": len(gone[tail]) == 1 or path == tail,
            "is_ignored": False,
        }
    return found


def _removed_symbols(
    root: str, symbols: list[str], commits: list[Commit], memos: Memos, unread: list[str]
) -> dict[str, Removal]:
    """The commit in which each symbol lost its definition or, failing that, was last in a string. Adds to `unread`."""
    if not symbols:
        return {}
    memo, waiting = table(memos, f"symbols {root}"), set(symbols)
    _widen(memo, waiting)
    read = partial(_lost, Symbols(memo["symbols"]))
    found: dict[str, Removal] = {}
    budget = MAX_BYTES
    for commit, reading in readings(root, commits, [*_PATCHES, *_CODE], read, memo["commits"], _GIT_OPTIONS):
        if reading is None:
            unread.append(commit.id)
            continue
        size, lost, _ = reading
        for symbol, (path, sign) in lost.items():
            if symbol in waiting and (sign == _DEFINITION or symbol not in found):
                found[symbol] = {
                    "path": path,
                    "commit": commit.id,
                    "time": commit.time,
                    "renamed_to": "",
                    "deleted_in": commit.id,
                    "gone_folder": "",
                    "is_certain": sign == _DEFINITION,
                    "is_ignored": False,
                }
                if sign == _DEFINITION:
                    waiting.remove(symbol)
        budget -= size
        if not waiting or budget < 0:
            break
    return found


def _widen(memo: Table, symbols: set[str]) -> None:
    """Make a memo answer for more symbols, by forgetting the commits that took any of their words out."""
    known = memo.setdefault("symbols", [])
    if new := symbols.difference(known):
        sought = set(map(crc32, Symbols(new).members))
        commits = memo.get("commits", {}).items()
        memo["commits"] = {commit: kept for commit, kept in commits if sought.isdisjoint(array("I", kept[2]))}
        memo["symbols"] = sorted(symbols.union(known if len(known) < SYMBOLS_KEPT else ()))


def _mark_ignored(root: str, removals: list[Removal]) -> None:
    # Git gives up at the first path that leads through a symlink.
    paths, real_root = {removal["path"] for removal in removals}, os.path.realpath(root)
    ignored = git.ignored(root, [path for path in paths if os.path.realpath(f"{root}/{path}") == f"{real_root}/{path}"])
    for removal in removals:
        removal["is_ignored"] = removal["path"] in ignored


def _exists(root: str, path: str) -> bool:
    return os.path.lexists(os.path.join(root, path))


def _deletions(root: str, has_deleted: bool, commits: list[Commit], memo: Table) -> tuple[dict[str, Commit], set[str]]:
    """The latest commit to delete each file, or a file of each folder; and which of those are folders."""
    deletions: dict[str, Commit] = {}
    folders: set[str] = set()
    # With nothing deleted from the work tree, --cached gives the same answer without a stat of every file.
    pending = work_tree_diff(root, _DELETIONS if has_deleted else ("--cached", *_DELETIONS))
    for commit, change in chain([(pending, pending.change)], readings(root, commits, _DELETIONS, bytes, memo)):
        if not change:
            continue
        files = os.fsdecode(change).split("\0")[:-1]
        their_folders = folders_of(files)
        folders |= their_folders
        for path in (*files, *sorted(their_folders)):
            deletions.setdefault(path, commit)
    return deletions, folders


def _steps(root: str, paths: set[str], deletions: dict[str, Commit], memo: Table) -> dict[str, str]:
    """The next name of each path, and of every later name that is gone too. It is "" after a plain deletion.

    Finding renames means comparing contents, so it is done only for the commits that turn out to matter.
    """
    steps: dict[str, str] = {}
    moves: dict[str, dict[str, str]] = {}
    while paths:
        waiting = {deletions[path].id: deletions[path] for path in paths if deletions[path].id not in moves}
        moves.update(_moves_by_commit(root, list(waiting.values()), memo))
        steps.update({path: moves.get(deletions[path].id, {}).get(path, "") for path in paths})
        later = {steps[path] for path in paths} - set(steps)
        paths = {path for path in later if path in deletions and not _exists(root, path)}
    return steps


def _last_name(path: str, steps: dict[str, str]) -> str:
    names = [path]
    while (step := steps.get(names[-1])) and step not in names:
        names.append(step)
    return names[-1]


def _moves_by_commit(root: str, commits: list[Commit], memo: Table) -> dict[str, dict[str, str]]:
    made = [commit for commit in commits if commit.id != UNCOMMITTED]
    moves: dict[str, dict[str, str]] = {}
    for similarity, own in (("-M", memo), ("-M100%", {})):  # a partial clone has no old contents to compare
        waiting = [commit for commit in made if commit.id not in moves]
        found = readings(root, waiting, [similarity, *_RENAMES], _moves, own)
        moves.update({commit.id: moved for commit, moved in found if moved is not None})
    if len(made) < len(commits):
        moves[UNCOMMITTED] = _moves(work_tree_diff(root, ("-M", *_RENAMES)).change)
    return moves


def _moves(change: bytes) -> dict[str, str]:
    """A folder has moved when most of the files that left it went to one other folder under their own names."""
    moves: dict[str, str] = {}
    left: Counter[str] = Counter()
    went: Counter[tuple[str, str]] = Counter()
    fields = iter(os.fsdecode(change).split("\0")[:-1])
    for status in fields:
        old = next(fields)
        left.update(folders_of([old]))
        if status.startswith("R"):
            moves[old] = new = next(fields)
            while "/" in old and "/" in new and os.path.basename(old) == os.path.basename(new):
                old, new = os.path.dirname(old), os.path.dirname(new)
                went[old, new] += 1
    moves.update({old: new for (old, new), count in went.items() if 2 * count > left[old]})
    return moves


def _lost(wanted: Symbols, change: bytes) -> tuple[int, dict[str, tuple[str, int]], bytes]:
    """The size of a commit's patches, and each symbol that they take out of a definition or a string, with its file.

    Last comes a checksum for each word of the removed lines, which tells whether a later symbol can be among them.
    """
    lost: dict[str, tuple[str, int]] = {}
    removed: set[bytes] = set()
    for patch in (b"\n" + change).split(b"\ndiff --git ")[1:]:
        name, _, hunks = patch.partition(b"\n--- ")[2].partition(b"\n")
        path, lines = os.fsdecode(name).strip('\t"'), _REMOVED_LINE.findall(hunks)
        words = set(words_in(text := b"\n".join(lines)))
        removed |= words
        for symbol in () if words.isdisjoint(wanted.members) else wanted.found_in(text, path):
            best = lost.get(symbol, ("", 0))[1]
            signs = _signs(lines, symbol.rpartition(" ")[2].encode()) if best < _DEFINITION else ()
            if (sign := max(signs, default=0)) > best:
                lost[symbol] = path, sign
    return len(change), lost, array("I", map(crc32, removed)).tobytes()


def _signs(lines: list[bytes], name: bytes) -> Iterator[int]:
    is_private = re.match(rb"_[a-zA-Z]", name)  # a private name cannot be a library's
    for line in islice((line for line in lines if name in line), _LINES_OF_A_SYMBOL):
        before, _, after = line.partition(name)
        if re.match(rb"\w", after) or re.match(rb"\w", before[-1:]):
            continue
        is_declared = _DECLARING.search(before) or _CSS_CLASS.fullmatch(line)
        if is_private or is_declared or (_LEADING.fullmatch(before) and _DEFINING.match(after)):
            yield _DEFINITION
        elif _QUOTING.search(before):
            yield _STRING
