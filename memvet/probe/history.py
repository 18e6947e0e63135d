"""What git says became of some missing paths and symbols, in any number of repositories at once."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import TypedDict

from memvet.probe import git
from memvet.probe.checkouts import PathEndings, folders_of
from memvet.probe.git import UNCOMMITTED, Commit, Removal, commits, work_tree_diff
from memvet.probe.parallel import in_threads
from memvet.probe.words import DOCUMENTS, Symbols

MAX_COMMITS = 50_000

_DELETIONS = ["--no-renames", "--diff-filter=D", "--name-only", "-z"]
_RENAMES = ["--diff-filter=DR", "--name-status", "-z", "-l5000"]
_COMMITS_A_CALL = 2000  # their ids have to fit on a command line

MAX_BYTES = 128 * 1024 * 1024  # of patches, in one repository

_PATCHES = ["--no-renames", "--diff-filter=DM", "--patch", "--unified=0", "--no-prefix"]
# Git unpacks a picture before it sees that there is no patch to show.
_NOT_CODE = [*DOCUMENTS, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".ttf", ".woff2", ".mp3", ".mp4", ".zip"]
_CODE = ["--full-history", "--sparse", "HEAD", "--", ".", *(f":(exclude)*{ending}" for ending in _NOT_CODE)]
# A file over 2 MiB is data, and its patches would take most of the time.
_GIT_OPTIONS = ["--no-literal-pathspecs", "-c", "core.bigFileThreshold=2m"]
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
_USE, _STRING, _DEFINITION = range(3)  # signs that a name was the project's own, weakest first
_LEADING = re.compile(rb"\s*(?:pub |export |readonly |self\.|this\.|@)?")
_CSS_CLASS = re.compile(rb"\.[\w-]+\s*[{,]\s*")
_DEFINING = re.compile(rb"\??\s*(?::(?!:)|=(?!=)|,?\s*$|\{|\(.*\)[^;]*[{,]\s*(?:#.*|//.*)?$)")

# A symbol's removal shows only in patches, which are slow to make. So only this many commits are read.
PATCHES_IN_ALL = 2000
PATCHES_AT_LEAST = 200


class Question(TypedDict):
    paths: list[str]
    symbols: list[str]
    has_deleted: bool  # as the listing found


class History(TypedDict):
    is_whole: bool  # neither shallow nor without commits
    paths: dict[str, Removal]
    symbols: dict[str, Removal]


def removed_paths(root: str, tails: list[str], has_deleted: bool) -> dict[str, Removal]:
    """What became of each missing path that git once had. A path may be given by its ending alone."""
    if not tails:
        return {}
    deletions, folders = _deletions(root, has_deleted)
    exists = partial(_exists, root)
    gone: dict[str, list[str]] = {}
    for tail, path in PathEndings(tails).matches(root, deletions):
        if not exists(path):
            gone.setdefault(tail, []).append(path)
    # Matches come newest first, but a tail that is a whole path means that path.
    meant = {tail: tail if tail in paths else paths[0] for tail, paths in gone.items()}
    steps = _steps(root, set(meant.values()), deletions)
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
            "is_string": False,
        }
    return found


def removed_symbols(root: str, symbols: list[str], patches: int) -> dict[str, Removal]:
    """The commit in which each symbol lost its definition or, failing that, its last use."""
    if not symbols:
        return {}
    found: dict[str, Removal] = {}
    signs: dict[str, int] = {}
    wanted, budget = Symbols(symbols), MAX_BYTES
    for commit in commits(root, [*_PATCHES, "--min-parents=1", f"--max-count={patches}", *_CODE], _GIT_OPTIONS):
        for path, lines in _removed_lines(commit):
            for symbol in wanted.found_in(lines, path):
                sign = max(_signs(lines, symbol.rpartition(" ")[2].encode()), default=_USE)
                if sign > signs.get(symbol, -1):
                    signs[symbol] = sign
                    found[symbol] = {
                        "path": path,
                        "commit": commit.id,
                        "time": commit.time,
                        "renamed_to": "",
                        "deleted_in": commit.id,
                        "gone_folder": "",
                        "is_certain": sign == _DEFINITION,
                        "is_string": sign == _STRING,
                    }
                if sign == _DEFINITION:
                    wanted.settle(symbol)
        budget -= len(commit.change)
        if not wanted or budget < 0:
            break
    return found


def histories(questions: dict[str, Question]) -> dict[str, History]:
    """Answer one question for each repository. Both the questions and the answers are keyed by its root."""
    patches = max(
        PATCHES_AT_LEAST, PATCHES_IN_ALL // max(1, sum(1 for asked in questions.values() if asked["symbols"]))
    )
    jobs = []
    for root, asked in questions.items():
        jobs += [
            partial(removed_paths, root, asked["paths"], asked["has_deleted"]),
            partial(removed_symbols, root, asked["symbols"], patches),
        ]
    answers = in_threads(lambda job: job(), jobs)
    whole = in_threads(_is_whole, list(questions))
    return {
        root: {"is_whole": is_whole, "paths": paths, "symbols": symbols}
        for root, is_whole, paths, symbols in zip(questions, whole, answers[::2], answers[1::2])
    }


def _exists(root: str, path: str) -> bool:
    return os.path.lexists(os.path.join(root, path))


def _deletions(root: str, has_deleted: bool) -> tuple[dict[str, Commit], set[str]]:
    """The latest commit to delete each file, or a file of each folder; and which of those are folders."""
    deletions: dict[str, Commit] = {}
    folders: set[str] = set()
    # With nothing deleted from the work tree, --cached gives the same answer without a stat of every file.
    pending = work_tree_diff(root, _DELETIONS if has_deleted else ["--cached", *_DELETIONS])
    log = commits(root, [*_DELETIONS, "--min-parents=1", "--ignore-missing", "HEAD", f"^HEAD~{MAX_COMMITS}", "--"])
    for commit in chain([pending], log):
        files = os.fsdecode(commit.change).split("\0")[:-1]
        their_folders = folders_of(files)
        folders |= their_folders
        for path in (*files, *their_folders):
            deletions.setdefault(path, commit)
    return deletions, folders


def _steps(root: str, paths: set[str], deletions: dict[str, Commit]) -> dict[str, str]:
    """The next name of each path, and of every later name that is gone too. It is "" after a plain deletion.

    Finding renames means comparing contents, so it is done only for the commits that turn out to matter.
    """
    steps: dict[str, str] = {}
    moves: dict[str, dict[str, str]] = {}
    while paths:
        moves.update(_moves_by_commit(root, {deletions[path].id for path in paths} - set(moves)))
        steps.update({path: moves[deletions[path].id].get(path, "") for path in paths})
        later = {steps[path] for path in paths} - set(steps)
        paths = {path for path in later if path in deletions and not _exists(root, path)}
    return steps


def _last_name(path: str, steps: dict[str, str]) -> str:
    names = [path]
    while (step := steps.get(names[-1])) and step not in names:
        names.append(step)
    return names[-1]


def _moves_by_commit(root: str, ids: set[str]) -> dict[str, dict[str, str]]:
    changes = {UNCOMMITTED: work_tree_diff(root, ["-M", *_RENAMES]).change} if UNCOMMITTED in ids else {}
    for similarity in ("-M", "-M100%"):  # a partial clone has no old contents to compare
        waiting = [id for id in ids if id != UNCOMMITTED and not changes.get(id)]
        for start in range(0, len(waiting), _COMMITS_A_CALL):
            options = ["--no-walk", similarity, *_RENAMES, *waiting[start : start + _COMMITS_A_CALL], "--"]
            changes.update({commit.id: commit.change for commit in commits(root, options)})
    return {id: _moves(os.fsdecode(changes.get(id, b""))) for id in ids}


def _moves(change: str) -> dict[str, str]:
    """A folder has moved when most of the files that left it went to one other folder under their own names."""
    moves: dict[str, str] = {}
    left: Counter[str] = Counter()
    went: Counter[tuple[str, str]] = Counter()
    fields = iter(change.split("\0")[:-1])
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


def _removed_lines(commit: Commit) -> Iterator[tuple[str, bytes]]:
    for patch in (b"\n" + commit.change).split(b"\ndiff --git ")[1:]:
        name, _, hunks = patch.partition(b"\n--- ")[2].partition(b"\n")
        yield os.fsdecode(name).strip('\t"'), b"\n".join(_REMOVED_LINE.findall(hunks))


def _signs(lines: bytes, name: bytes) -> Iterator[int]:
    is_private = re.match(rb"_[a-zA-Z]", name)  # a private name cannot be a library's
    for line in (line for line in lines.split(b"\n") if name in line):
        before, _, after = line.partition(name)
        if re.match(rb"\w", after) or re.match(rb"\w", before[-1:]):
            continue
        is_declared = _DECLARING.search(before) or _CSS_CLASS.fullmatch(line)
        if is_private or is_declared or (_LEADING.fullmatch(before) and _DEFINING.match(after)):
            yield _DEFINITION
        elif _QUOTING.search(before):
            yield _STRING


def _is_whole(root: str) -> bool:
    return (git.output(root, "rev-parse", "--is-shallow-repository", "--verify", "HEAD") or "").startswith("false")
