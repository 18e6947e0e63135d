"""When files last changed. A checkout resets mtimes, so git is believed wherever it knows."""

from __future__ import annotations

import os

from memvet.probe import git
from memvet.probe.files import status


def last_changed(folder: str, paths: list[str], since: float = 0) -> dict[str, float]:
    """For those of some relative paths that changed after `since`, when they last did."""
    unchanged = _as_committed(folder) if paths else set()
    times = {path: info["mtime"] for path in paths if path not in unchanged and (info := status(f"{folder}/{path}"))}
    if waiting := unchanged.intersection(paths):
        log = ["log", "--format=%x00%x01%ct", "--name-only", "--no-renames", "--relative", "-z"]
        for record in git.records(folder, [*log, f"--max-age={max(0, int(since))}", "HEAD", "--", "."], b"\0\1"):
            seconds, _, names = os.fsdecode(record).partition("\0\n")
            for path in waiting.intersection(names.split("\0")):
                times[path] = int(seconds)
                waiting.remove(path)
            if not waiting:
                break
    return {path: time for path, time in times.items() if time > since}


def _as_committed(folder: str) -> set[str]:
    tracked = git.output(folder, "ls-files", "-z")
    edited = git.output(folder, "diff", "--numstat", "--no-renames", "--relative", "-z", "HEAD", "--", ".")
    if tracked is None or edited is None:
        return set()
    # --numstat compares contents, where --name-only would list a file that was only touched.
    return set(tracked.split("\0")) - {line.split("\t", 2)[-1] for line in edited.split("\0")}
