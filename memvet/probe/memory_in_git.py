"""What git knows of a memory folder: when lines were written, the log's past, and what is not yet committed."""

from __future__ import annotations

import json
import os
import re
import time
from contextlib import suppress
from typing import TypedDict
from zlib import crc32

from memvet.probe import git
from memvet.probe.files import names_in, read, status
from memvet.probe.git import commits
from memvet.probe.memo import Memos, readings, recent_commits, table
from memvet.probe.memory import LOG
from memvet.probe.projects import checkout_of

_COMMITS = 50


class LogHistory(TypedDict):
    committed: str
    rewrites: list[str]  # recent commits that changed or removed a line


class Claim(TypedDict):
    session: str
    age: float  # seconds


class Uncommitted(TypedDict):
    problem: str  # why git could not say
    changes: dict[str, str]  # git's two status letters, by path relative to the memory folder
    claims: dict[str, Claim]  # also of files that have been committed since
    has_remote: bool
    unpushed: list[str]  # the date of each commit to the folder that no remote has


def last_changed(folder: str, paths: list[str], since: float = 0) -> dict[str, float]:
    """When each of some relative paths last changed. Those that have not changed after `since` are left out."""
    waiting = _as_committed(folder).intersection(paths) if paths and checkout_of(folder) else set()
    times = {path: info["mtime"] for path in paths if path not in waiting and (info := status(f"{folder}/{path}"))}
    options = ["--name-only", "--no-renames", "-z", f"--max-age={max(0, int(since))}", "HEAD", "--", "."]
    for commit in commits(folder, options) if waiting else ():
        changed = waiting.intersection(os.fsdecode(commit.change).split("\0"))
        times.update(dict.fromkeys(changed, commit.time))
        waiting -= changed
        if not waiting:
            break
    return {path: time for path, time in times.items() if time > since}


def first_committed(folder: str, lines: list[str], memos: Memos) -> dict[str, int]:
    """When each of some stripped lines first came into any file of a folder. Those never committed are left out."""
    if not (checkout := checkout_of(folder)) or not os.path.isdir(folder):
        return {}
    wanted, times = {_digest(os.fsencode(line)): line for line in lines}, {}
    options = ["--patch", "--unified=0", "--no-renames", "--diff-filter=AM", "--", "."]
    for commit, added in readings(folder, recent_commits(checkout), options, _added, table(memos, f"lines {folder}")):
        times.update({wanted[digest]: commit.time for digest in added or () if digest in wanted})
    return times


def log_history(memory_dir: str) -> LogHistory | None:
    """The committed log and the recent commits that rewrote it, or None when the log is not in git."""
    committed = git.output(memory_dir, "show", f"HEAD:./{LOG}") if checkout_of(memory_dir) else None
    if committed is None:
        return None
    options = [f"--max-count={_COMMITS}", "--numstat", "--ignore-all-space", "--ignore-blank-lines", "--", LOG]
    # Each change is the number of lines added, the number removed, and the path.
    rewrites = [commit.id for commit in commits(memory_dir, options) if commit.change.split()[1:2] not in ([], [b"0"])]
    return {"committed": committed, "rewrites": rewrites}


def uncommitted(memory_dir: str, state_dir: str) -> Uncommitted | None:
    """What has yet to be committed or pushed. None when the folder is not in git, or git ignores all of it."""
    if checkout_of(memory_dir) is None:
        return None
    # A claim is made after its write. Reading the claims first ensures that one with no change has been committed.
    claims = _claims(memory_dir, state_dir)
    status = git.run(memory_dir, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."])
    if not status["status"] and not status["output"] and not git.output(memory_dir, "ls-files"):
        return None
    prefix = (git.output(memory_dir, "rev-parse", "--show-prefix") or "")[:-1]
    unpushed = () if status["status"] else commits(memory_dir, ["HEAD", "--not", "--remotes", "--", "."])
    return {
        "problem": status["error"] if status["status"] else "",
        "changes": {line[3 + len(prefix) :]: line[:2] for line in status["output"].split("\0") if line},
        "claims": claims,
        "has_remote": bool(git.output(memory_dir, "remote")),
        "unpushed": [commit.day for commit in unpushed],
    }


def _added(patch: bytes) -> list[int]:
    return [_digest(line.strip()) for line in re.findall(rb"\n\+(.*)", patch)]


def _digest(line: bytes) -> int:
    """Lines are remembered by this, since a memory's text does not belong in a cache."""
    return len(line) << 32 | crc32(line)


def _as_committed(folder: str) -> set[str]:
    tracked = git.output(folder, "ls-tree", "-r", "-z", "--name-only", "HEAD") or ""
    return set(tracked.split("\0")).difference(git.edited(folder) if tracked else ())


def _claims(memory_dir: str, state_dir: str) -> dict[str, Claim]:
    folder, real_memory_dir = os.path.join(state_dir, "claims"), os.path.realpath(memory_dir)
    claims: dict[str, Claim] = {}
    for file in filter(None, (read(os.path.join(folder, name)) for name in names_in(folder) if name.endswith(".json"))):
        with suppress(ValueError, KeyError, TypeError):  # a damaged claim leaves its file unclaimed
            claim = json.loads(file["text"])
            if claim["memory_dir"] == real_memory_dir:
                claims[claim["path"]] = {"session": claim["session"], "age": time.time() - file["mtime"]}
    return claims
