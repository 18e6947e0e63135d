"""When files and lines were written. A checkout resets mtimes, so git is believed wherever it knows."""

from __future__ import annotations

import os
import re

from memvet.probe import git
from memvet.probe.commits import commits, uncommitted
from memvet.probe.files import status


def last_changed(folder: str, paths: list[str], since: float = 0) -> dict[str, float]:
    """For those of some relative paths that changed after `since`, when they last did."""
    waiting = _as_committed(folder).intersection(paths) if paths else set()
    times = {path: info["mtime"] for path in paths if path not in waiting and (info := status(f"{folder}/{path}"))}
    options = ["--name-only", "--no-renames", "-z", f"--max-age={max(0, int(since))}", "HEAD", "--", "."]
    for commit in commits(folder, options) if waiting else ():
        changed = waiting.intersection(os.fsdecode(commit.change).split("\0"))
        times.update(dict.fromkeys(changed, commit.time))
        waiting -= changed
        if not waiting:
            break
    return {path: time for path, time in times.items() if time > since}


def first_committed(folder: str, lines: list[str]) -> dict[str, int]:
    """When each of some stripped lines first came into any file of a folder. Those never committed are left out."""
    wanted, times = set(map(os.fsencode, lines)), {}
    for commit in commits(folder, ["--patch", "--unified=0", "--no-renames", "--diff-filter=AM", "HEAD", "--", "."]):
        for line in wanted.intersection(map(bytes.strip, re.findall(rb"\n\+(.*)", commit.change))):
            times[os.fsdecode(line)] = commit.time
    return times


def _as_committed(folder: str) -> set[str]:
    tracked = git.output(folder, "ls-tree", "-r", "-z", "--name-only", "HEAD") or ""
    # --numstat compares contents, where --name-only would list a file that was only touched.
    edited = os.fsdecode(uncommitted(folder, ["--numstat", "--no-renames", "-z"]).change) if tracked else ""
    return set(tracked.split("\0")) - {line.split("\t", 2)[-1] for line in edited.split("\0")}
