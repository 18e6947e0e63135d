"""What git says became of some missing paths and symbols."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypedDict

from memvet.probe import git
from memvet.probe.parallel import in_threads
from memvet.probe.tails import Tails, folders_of
from memvet.probe.words import DOCUMENTS, Symbols

# A symbol's end shows only in the patches, which cost far more than a list of names. So they have a budget.
PATCHES = 2000  # commits, shared among the repositories
MIN_PATCHES = 200
PATCH_BYTES = 128 * 1024 * 1024

_FORMAT = "--format=%x00%x01%h %ct"
_SEPARATOR = b"\0\1"
_REMOVED_LINE = re.compile(rb"\n-(.*)")


class Commit(NamedTuple):
    id: str  # "" for the changes that are not committed yet
    time: int


class Removal(TypedDict):
    path: str  # the path that went, or the file that the symbol went from, relative to the project
    commit: str
    time: int
    renamed_to: str  # its last name, after every later rename
    deleted_in: str | None  # the commit that deleted it under that name; None when it still exists
    is_ambiguous: bool  # several paths ended in the same tail
    gone_folder: str  # the highest folder that went with it


class History(TypedDict):
    is_whole: bool  # neither shallow nor without commits
    paths: dict[str, Removal]
    symbols: dict[str, Removal]


def histories(questions: dict[str, list[list[str]]]) -> dict[str, History]:
    """For the root of each repository, given its missing paths and its missing symbols."""
    patches = max(MIN_PATCHES, PATCHES // max(1, sum(1 for _, symbols in questions.values() if symbols)))
    jobs = [
        job
        for root, (paths, symbols) in questions.items()
        for job in (partial(_removed_paths, root, paths), partial(_removed_symbols, root, symbols, patches))
    ]
    answers = in_threads(lambda job: job(), jobs)
    whole = in_threads(_is_whole, list(questions))
    return {
        root: {"is_whole": is_whole, "paths": paths, "symbols": symbols}
        for root, is_whole, paths, symbols in zip(questions, whole, answers[::2], answers[1::2])
    }


def _is_whole(root: str) -> bool:
    return (git.output(root, "rev-parse", "--is-shallow-repository", "--verify", "HEAD") or "").startswith("false")


def _changes(root: str, options: list[str], limit: list[str]) -> Iterator[tuple[Commit, bytes]]:
    """What is not committed yet, and then each commit, newest first."""
    options = [*options, "--no-renames", "--relative"]
    yield Commit("", int(time.time())), b"".join(git.records(root, ["diff", *options, "HEAD", "--"], _SEPARATOR))
    for record in git.records(root, ["log", _FORMAT, *options, *limit, "HEAD", "--"], _SEPARATOR):
        header, _, change = record.partition(b"\n")
        id, seconds = header.rstrip(b"\0").decode().split()
        yield Commit(id, int(seconds)), change


def _removed_paths(root: str, paths: list[str]) -> dict[str, Removal]:
    """Finding renames means comparing contents, so it is done only for the commits that turn out to matter."""
    if not paths:
        return {}
    tails = Tails(paths)
    deletions: dict[str, Commit] = {}  # the latest of each file and folder
    folders: set[str] = set()
    for commit, change in _changes(root, ["--diff-filter=D", "--name-only", "-z"], []):
        files = os.fsdecode(change).split("\0")[:-1]
        folders |= (their_folders := folders_of(files))
        for path in (*files, *their_folders):
            deletions.setdefault(path, commit)
    gone: dict[str, list[str]] = {}
    for tail, path in tails.matches(root, deletions):
        if not os.path.lexists(os.path.join(root, path)):
            gone.setdefault(tail, []).append(path)
    # Matches come newest first, but a tail that is a whole path means that path.
    meant = {tail: tail if tail in found else found[0] for tail, found in gone.items()}
    ends = _follow_renames(root, set(meant.values()), deletions)
    return {
        tail: {
            "path": path,
            "commit": deletions[path].id,
            "time": deletions[path].time,
            "renamed_to": "" if ends[path] == path else ends[path],
            "deleted_in": None if os.path.lexists(os.path.join(root, ends[path])) else _id(deletions, ends[path], path),
            "is_ambiguous": len(gone[tail]) > 1 and path != tail,
            "gone_folder": _highest_gone(root, folders.intersection(folders_of([f"{path}/"]))),
        }
        for tail, path in meant.items()
    }


def _highest_gone(root: str, folders: set[str]) -> str:
    return min((folder for folder in folders if not os.path.lexists(os.path.join(root, folder))), default="")


def _id(deletions: dict[str, Commit], end: str, start: str) -> str:
    return deletions.get(end, deletions[start]).id


def _follow_renames(root: str, paths: set[str], deletions: dict[str, Commit]) -> dict[str, str]:
    """The last name of each path."""
    steps: dict[str, str] = {}
    renames: dict[str, dict[str, str]] = {}
    waiting = paths
    while waiting:
        renames.update(_renames(root, {deletions[path].id for path in waiting} - set(renames)))
        steps.update({path: renames[deletions[path].id].get(path, "") for path in waiting})
        later = {steps[path] for path in waiting} - set(steps)
        waiting = {path for path in later if path in deletions and not os.path.lexists(os.path.join(root, path))}
    ends = {}
    for path in paths:
        chain = [path]
        while (step := steps.get(chain[-1])) and step not in chain:
            chain.append(step)
        ends[path] = chain[-1]
    return ends


def _renames(root: str, commits: set[str]) -> dict[str, dict[str, str]]:
    """For each commit, the new names of the files and folders that it moved."""
    found: dict[str, dict[str, str]] = {commit: {} for commit in commits}
    options = ["--diff-filter=DR", "--name-status", "--relative", "-z", "-l5000"]
    if "" in commits:
        found[""] = _moves(git.output(root, "diff", "-M", *options, "HEAD", "--") or "")
    ids = "".join(f"{commit}\n" for commit in commits if commit)
    for similarity in ("-M", "-M100%") if ids else ():  # a partial clone has no old contents to compare
        done = git.run(root, ["log", "--no-walk", "--stdin", "--format=%x00%x01%h", similarity, *options], ids)
        if not done["status"]:
            for record in done["output"].split(os.fsdecode(_SEPARATOR))[1:]:
                commit, _, change = record.partition("\0\n")
                found[commit] = _moves(change)
            break
    return found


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


def _removed_symbols(root: str, symbols: list[str], patches: int) -> dict[str, Removal]:
    found: dict[str, Removal] = {}
    wanted, budget = Symbols(symbols), PATCH_BYTES
    options = ["--patch", "--unified=0", "--no-prefix", "--diff-filter=DM"]
    for commit, change in _changes(root, options, [f"--max-count={patches}"]) if wanted else ():
        for patch in (b"\n" + change).split(b"\ndiff --git ")[1:]:
            path, _, hunks = patch.partition(b"\n--- ")[2].partition(b"\n")
            name = os.fsdecode(path).rstrip("\t")
            if not name.endswith(DOCUMENTS):
                for symbol in wanted.take(b"\n".join(_REMOVED_LINE.findall(hunks)), path):
                    found[symbol] = {
                        "path": name,
                        "commit": commit.id,
                        "time": commit.time,
                        "renamed_to": "",
                        "deleted_in": commit.id,
                        "is_ambiguous": False,
                        "gone_folder": "",
                    }
        budget -= len(change)
        if not wanted or budget < 0:
            break
    return found
