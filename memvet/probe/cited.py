"""Find the files that some paths and globs match in each project, and the last of them to change."""

from __future__ import annotations

import os
import re
from typing import TypedDict

from memvet.probe import git
from memvet.probe.checkouts import Checkout, PathEndings, checkouts_in, folders_of
from memvet.probe.memory_in_git import last_changed
from memvet.probe.parallel import in_threads
from memvet.probe.sources import Codebase, described

MAX_WILDCARDS = 6  # matching takes exponential time, so a glob with more is taken for a plain path
PATH_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Match(TypedDict):
    project: int
    changed: str  # the file that changed last; "" when none has since the time that was asked about
    time: float


class Cited(TypedDict):
    projects: list[Codebase]
    matches: dict[str, list[Match]]


def cited(roots: list[str], patterns: list[str], since: float) -> Cited | None:
    """Match the patterns in each project. A folder matches every file in it. None if the first root does not exist."""
    if not (checkouts := checkouts_in(*roots)):
        return None
    matches: dict[str, list[Match]] = {pattern: [] for pattern in patterns}
    for number, found in enumerate(in_threads(lambda checkout: _last_changes(checkout, patterns, since), checkouts)):
        for pattern, (time, path) in found.items():
            matches[pattern].append({"project": number, "changed": path if time else "", "time": time})
    return {"projects": described(checkouts), "matches": matches}


def changed_since(roots: list[str], patterns: list[str], ref: str) -> Cited | None:
    """Like `cited`, among the files that have changed since a revision, in each repository that has that revision."""
    if not (checkouts := checkouts_in(*roots)):
        return None
    changes = in_threads(lambda checkout: _changed_files(checkout, ref), checkouts)
    if all(files is None for files in changes):
        problem = next((checkout.problem for checkout in checkouts if checkout.problem), "")
        raise OSError(problem or f"no repository in {roots[0]} has a revision called {ref}")
    matches: dict[str, list[Match]] = {pattern: [] for pattern in patterns}
    for number, (checkout, files) in enumerate(zip(checkouts, changes)):
        for pattern, paths in _files_of(checkout._replace(files=files or []), patterns).items():
            matches[pattern] += [{"project": number, "changed": path, "time": 0} for path in paths[:1]]
    return {"projects": described(checkouts), "matches": matches}


def fixed_part(pattern: str) -> str:
    """All of a plain path, or the folders of a glob that come before its first wildcard."""
    wildcards = [match.start() for match in re.finditer(r"\*+|[?{]", pattern)]
    return pattern[: wildcards[0]].rpartition("/")[0] if 0 < len(wildcards) <= MAX_WILDCARDS else pattern


def glob_expression(glob: str, wildcards: dict[str, str], braces: bool = False) -> str:
    """Translate a glob into a regular expression. `wildcards` has the expressions for `*`, `**`, `**/` and `?`.

    A backslash makes the next character plain text. With `braces`, `{a,b}` matches either a or b.
    """

    def translated(match: re.Match[str]) -> str:
        piece = match[0]
        if piece.startswith("{") and piece != "{":
            return f"(?:{'|'.join(glob_expression(choice, wildcards) for choice in piece[1:-1].split(','))})"
        return wildcards.get(piece) or re.escape(piece[-1])

    return re.sub((r"\{[^{}]*\}|" if braces else "") + r"\*\*/?|\\?.", translated, glob)


def _changed_files(checkout: Checkout, ref: str) -> list[str] | None:
    """What differs between the work tree and the commit where HEAD parted from `ref`. None if there is no such one."""
    base = git.output(checkout.root, "merge-base", "--", ref, "HEAD") if checkout.is_git else None
    return git.edited(checkout.root, base.strip()) if base else None


def _last_changes(checkout: Checkout, patterns: list[str], since: float) -> dict[str, tuple[float, str]]:
    files = _files_of(checkout, patterns)
    times = last_changed(checkout.root, list(set().union(*files.values())), since)
    return {pattern: max((times.get(path, 0), path) for path in paths) for pattern, paths in files.items() if paths}


def _files_of(checkout: Checkout, patterns: list[str]) -> dict[str, list[str]]:
    root, files = checkout.root, checkout.files
    tails = PathEndings(map(fixed_part, patterns))
    starts: dict[str, list[str]] = {tail: [""] for tail in tails.tails if not tail or f"/{root}".endswith(f"/{tail}")}
    for tail, path in tails.matches(root, [*files, *folders_of(files)]):
        starts.setdefault(tail, []).append(path)
    below: dict[str, list[str]] = {start: [] for found in starts.values() for start in found}
    for path in files if below else []:
        folder = path
        while folder:
            if folder in below:
                below[folder].append(path)
            folder = os.path.dirname(folder)
    below[""] = files

    found = {}
    for pattern in patterns:
        fixed = fixed_part(pattern)
        rest = _compiled(pattern[len(fixed) :].lstrip("/"))
        # A pattern that fits from the project's root does not also mean the folders of that name further down.
        fitting = [fixed] if fixed in starts.get(fixed, []) else starts.get(fixed, [])
        found[pattern] = [p for start in fitting for p in below[start] if rest.match(p[len(start) :].lstrip("/"))]
    return found


def _compiled(glob: str) -> re.Pattern[str]:
    """Square brackets are plain text, as in a route's `[id]`, and so are braces that are nested or unpaired."""
    glob = re.sub(r"(?:\*\*+/)+", "**/", re.sub(r"\*{3,}", "**", glob))
    return re.compile(glob_expression(glob, PATH_WILDCARDS, braces=True) + r"(?:/|\Z)" if glob else "")
