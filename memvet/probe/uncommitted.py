"""What git has not yet saved of a memory folder, and which sessions have claimed it."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from typing import TypedDict

from memvet.probe import git
from memvet.probe.files import names_in, read
from memvet.probe.projects import checkout_of


class Claim(TypedDict):
    session: str
    age: float  # seconds


class Uncommitted(TypedDict):
    problem: str  # why git could not say
    changes: dict[str, str]  # git's two status letters, by path relative to the memory folder
    claims: dict[str, Claim]  # also of files that have been committed since
    has_remote: bool
    unpushed: list[str]  # the date of each commit to the folder that no remote has


def uncommitted(memory_dir: str, state_dir: str) -> Uncommitted | None:
    """None when the folder is not in git, or git ignores all of it."""
    if checkout_of(memory_dir) is None:
        return None
    # Claims first: each follows its write, so one that has no change below is really spent.
    claims = _claims(memory_dir, state_dir)
    status = git.run(memory_dir, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."])
    if not status["status"] and not status["output"] and not git.output(memory_dir, "ls-files"):
        return None
    prefix = (git.output(memory_dir, "rev-parse", "--show-prefix") or "")[:-1]
    dates = git.output(memory_dir, "log", "--format=%cs", "HEAD", "--not", "--remotes", "--", ".")
    return {
        "problem": status["error"] if status["status"] else "",
        "changes": {line[3 + len(prefix) :]: line[:2] for line in status["output"].split("\0") if line},
        "claims": claims,
        "has_remote": bool(git.output(memory_dir, "remote")),
        "unpushed": (dates or "").split(),
    }


def _claims(memory_dir: str, state_dir: str) -> dict[str, Claim]:
    folder, real_memory_dir = os.path.join(state_dir, "claims"), os.path.realpath(memory_dir)
    claims: dict[str, Claim] = {}
    for file in filter(None, (read(os.path.join(folder, name)) for name in names_in(folder) if name.endswith(".json"))):
        with suppress(ValueError, KeyError, TypeError):  # a damaged claim leaves its file unclaimed
            claim = json.loads(file["text"])
            if claim["memory_dir"] == real_memory_dir:
                claims[claim["path"]] = {"session": claim["session"], "age": time.time() - file["mtime"]}
    return claims
