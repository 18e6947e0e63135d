"""What git knows of the log."""

from __future__ import annotations

from typing import TypedDict

from memvet.probe import git
from memvet.probe.memory import LOG
from memvet.probe.projects import checkout_of

_COMMITS = 50


class LogHistory(TypedDict):
    committed: str
    rewrites: list[str]  # recent commits that changed or removed a line


def log_history(memory_dir: str) -> LogHistory | None:
    """None when the log is not in git."""
    committed = git.output(memory_dir, "show", f"HEAD:./{LOG}") if checkout_of(memory_dir) else None
    if committed is None:
        return None
    counting = ("--format=%x00%h", "--numstat", "--ignore-all-space", "--ignore-blank-lines")
    commits = git.output(memory_dir, "log", f"--max-count={_COMMITS}", *counting, "--", LOG) or ""
    counts = (commit.split() for commit in commits.split("\0"))  # hash, lines added, lines removed, path
    return {"committed": committed, "rewrites": [count[0] for count in counts if count[2:3] not in ([], ["0"])]}
