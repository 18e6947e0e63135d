"""The commit that deleted or renamed a path, and where its renames lead.

Finding renames means comparing contents, so it is done only for the commits that turn out to matter.
"""

from __future__ import annotations

import os
from collections import Counter
from functools import partial
from itertools import chain

from memvet.probe.commits import UNCOMMITTED, Commit, Removal, commits, uncommitted
from memvet.probe.tails import PathEndings, folders_of

MAX_COMMITS = 50_000

_DELETIONS = ["--no-renames", "--diff-filter=D", "--name-only", "-z"]
_RENAMES = ["--diff-filter=DR", "--name-status", "-z", "-l5000"]
_COMMITS_A_CALL = 2000  # their ids have to fit on a command line


def removed_paths(root: str, tails: list[str], has_deleted: bool) -> dict[str, Removal]:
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


def _exists(root: str, path: str) -> bool:
    return os.path.lexists(os.path.join(root, path))


def _deletions(root: str, has_deleted: bool) -> tuple[dict[str, Commit], set[str]]:
    """The latest commit to delete each file, or a file of each folder; and which of those are folders."""
    deletions: dict[str, Commit] = {}
    folders: set[str] = set()
    pending = uncommitted(root, _DELETIONS if has_deleted else ["--cached", *_DELETIONS])  # spares a stat of every file
    log = commits(root, [*_DELETIONS, "--min-parents=1", "--ignore-missing", "HEAD", f"^HEAD~{MAX_COMMITS}", "--"])
    for commit in chain([pending], log):
        files = os.fsdecode(commit.change).split("\0")[:-1]
        their_folders = folders_of(files)
        folders |= their_folders
        for path in (*files, *their_folders):
            deletions.setdefault(path, commit)
    return deletions, folders


def _steps(root: str, paths: set[str], deletions: dict[str, Commit]) -> dict[str, str]:
    """The next name of each path, and of each of those that has gone too; "" after a plain deletion."""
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
    changes = {UNCOMMITTED: uncommitted(root, ["-M", *_RENAMES]).change} if UNCOMMITTED in ids else {}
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
