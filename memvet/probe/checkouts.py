"""The projects in a dev folder, in git or not, and the files that each one has.

A set of projects travels as an integer, with bit N set for project N.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memvet.probe import git
from memvet.probe.files import names_in
from memvet.probe.once import asked_once
from memvet.probe.parallel import in_threads
from memvet.probe.projects import checkout_of, has_git

EVERYWHERE = -1  # the set of all projects

# Never entered, even where no .gitignore says so.
DEPENDENCIES = {"node_modules", ".venv", "venv", "site-packages", "__pycache__", "_build", ".tox", ".gradle", ".cache"}
_TOOLS = {".git", ".hg", ".svn", ".local", ".npm", ".cargo", ".rustup", ".pyenv"}
_NOT_WALKED = {*DEPENDENCIES, *_TOOLS, ".Trash", "lost+found"}
_MARKS_OF_A_CACHE = {"CACHEDIR.TAG", "pyvenv.cfg"}


class Checkout(NamedTuple):
    root: str
    files: list[str]  # relative to the root; neither ignored nor deleted
    nested: list[str]  # the roots of the submodules and other projects inside it
    is_git: bool
    has_deleted: bool = False  # the index has files that the work tree lacks
    problem: str = ""  # why `files` may be incomplete, or git could not be asked


class PathEndings:
    """Find which paths end in which of some endings ("tails"), without comparing every path with every ending."""

    def __init__(self, tails: Iterable[str]) -> None:
        self.tails = set(tails)
        self._names = {tail.rpartition("/")[2] for tail in self.tails}
        self._firsts = {tail.partition("/")[0] for tail in self.tails}  # "" for an absolute one

    def matches(self, root: str, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each tail with each relative path that ends in it. A tail may start above the root, or at "/"."""
        tails, names = self.tails, self._names
        parts = root.split("/")
        above = ["/".join([*parts[cut:], ""]) for cut, part in enumerate(parts) if part in self._firsts]
        starts = [*above, "/"] if "" in self._firsts else above  # some write the project's root as "/"
        for path in [path for path in paths if path.rpartition("/")[2] in names]:
            for start in starts:
                if start + path in tails:
                    yield start + path, path
            tail = path
            while tail:
                if tail in tails:
                    yield tail, path
                tail = tail.partition("/")[2]


@asked_once
def checkouts_in(dev_dir: str, *others: str) -> list[Checkout]:
    """The dev folder with its loose files, then each project in it, then the repositories among `others`.

    The list is empty when the dev folder cannot be read.
    """
    if not os.access(os.path.join(dev_dir, "."), os.R_OK | os.X_OK):
        return []
    top = _listed_by_git(dev_dir) if checkout_of(dev_dir) else None
    children = [os.path.join(dev_dir, name) for name in names_in(dev_dir) if name not in _NOT_WALKED]
    if top and (top.files or top.problem or has_git(dev_dir)):
        # A repository of repositories often ignores them.
        top.nested.extend(filter(has_git, children))
    else:
        files = [os.path.basename(path) for path in children if not os.path.isdir(path)]
        top = Checkout(dev_dir, files, list(filter(os.path.isdir, children)), False)
    top.nested.extend(filter(has_git, others))

    found, level, seen = [top], [top], {os.path.realpath(dev_dir)}
    while level:
        nested = [root for checkout in level for root in checkout.nested]
        # Of two names for one folder, the real one is kept.
        roots = {os.path.realpath(root): root for root in sorted(nested, key=os.path.islink, reverse=True)}
        level = in_threads(_listed, sorted(root for real, root in roots.items() if real not in seen))
        found += level
        seen.update(roots)
    return found


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder that holds one of these relative paths, however deep."""
    folders: set[str] = set()
    level = files
    while level:
        level = {path.rpartition("/")[0] for path in level} - folders - {""}
        folders |= level
    return folders


def _listed(root: str) -> Checkout:
    return (has_git(root) and _listed_by_git(root)) or _walked(root)


def _listed_by_git(root: str) -> Checkout | None:
    """None outside git, as in a worktree whose repository has been deleted."""
    kinds = ["--cached", "--deleted", "--others", "--exclude-standard", *(f"--exclude={d}/" for d in DEPENDENCIES)]
    done = git.run(root, ["ls-files", "-z", "-t", "--stage", *kinds])
    if done["status"]:
        is_repository = os.path.isdir(f"{root}/.git/objects") or "not a git repository" not in done["error"]
        return Checkout(root, [], [], False, problem=str(git.failure(root, done["error"]))) if is_repository else None
    # A tag, then for tracked files a mode, an object and a stage. "R" is deleted; "?" is untracked.
    listing = "\0" + done["output"]
    deleted = set(re.findall("\0R [^\t]+\t([^\0]+)", listing))
    submodules = re.findall("\0. 160000 [^\t]+\t([^\0]+)", listing)
    tracked = re.findall("\0[HSM] [^\t]+\t([^\0]+)", listing)
    untracked = re.findall("\0\\? ([^\0]+)", listing)
    files = [path for path in tracked if path not in deleted] + [path for path in untracked if path[-1] != "/"]
    nested = submodules + [path[:-1] for path in untracked if path[-1] == "/"]
    roots = [os.path.join(root, path) for path in nested if path not in deleted]
    # Git lists the files of a folder that it may not enter as deleted.
    denied = next((folder for folder in sorted(folders_of(deleted)) if _is_denied(f"{root}/{folder}")), "")
    return Checkout(root, files, roots, True, bool(deleted), denied and f"{root}/{denied} cannot be read")


def _is_denied(folder: str) -> bool:
    return os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK)


def _walked(root: str) -> Checkout:
    checkout = Checkout(root, [], [], False)
    errors: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=errors.append):
        if folder != root and ".git" in folders + names:
            checkout.nested.append(folder)
            folders.clear()
        elif _MARKS_OF_A_CACHE.isdisjoint(names):
            prefix = os.path.join(folder, "")[len(root) + 1 :]
            checkout.files.extend(prefix + name for name in names)
            folders[:] = [name for name in folders if name not in _NOT_WALKED]
        else:
            folders.clear()
    denied = [error.filename for error in errors if isinstance(error, PermissionError)]
    return checkout._replace(problem=f"{denied[0]} cannot be read") if denied else checkout
