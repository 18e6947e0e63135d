"""Which projects of a dev folder have some paths and symbols today.

A set of projects travels as an integer, with bit N set for project N.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from typing import TypedDict

from memvet.probe import git
from memvet.probe.checkouts import Checkout, checkouts_in
from memvet.probe.files import names_in
from memvet.probe.parallel import in_threads
from memvet.probe.projects import project_root
from memvet.probe.tails import Tails, folders_of
from memvet.probe.words import DOCUMENTS, start_search

EVERYWHERE = -1
_MAX_NAMESAKES = 50
_MEMORY_FOLDERS = re.compile(r"(?:^|/)\.claude/(?:projects|memory|agent-memory[^/]*)/")


class Project(TypedDict):
    root: str
    is_git: bool
    is_copy: bool  # a linked worktree of another project in the list


class Gap(TypedDict):
    """What there is in place of a path that some project lacks."""

    folder: int  # the projects that have its folder
    ignored: int  # the projects whose git would ignore it
    namesakes: list[str]  # up to two files of the same name
    is_shortened: bool  # one of those has all its parts, in order, with others between them


class Located(TypedDict):
    projects: list[Project]
    paths: dict[str, int]  # of those that were found
    symbols: dict[str, int]  # of those that were found in code
    documented: list[str]  # the symbols that documents have
    gaps: dict[str, Gap]  # for the paths that were found nowhere


def locate(roots: list[str], memory_dir: str, bases: list[str], paths: list[str], symbols: list[str]) -> Located | None:
    """None when the first root, the dev folder, is missing. A relative path may also start from one of `bases`."""
    if not (checkouts := checkouts_in(*roots)):
        return None
    groups = [group for checkout in checkouts for group in _code_and_documents(checkout, memory_dir)] if symbols else []
    wait_for_symbols = start_search(symbols, groups)

    folders = [folders_of(checkout.files) for checkout in checkouts]
    found = _listed(paths, checkouts, folders)
    found.update(_on_disk([path for path in paths if path not in found], checkouts, [memory_dir, *bases]))
    gaps = _gaps([path for path in paths if path not in found], checkouts, folders, found)

    searched = wait_for_symbols()
    in_code: dict[str, int] = defaultdict(int)
    for number, symbols_there in enumerate(searched[::2]):
        for symbol in symbols_there:
            in_code[symbol] |= 1 << number
    return {
        "projects": described(checkouts),
        "paths": found,
        "symbols": dict(in_code),
        "documented": sorted(set().union(*searched[1::2])),
        "gaps": gaps,
    }


def described(checkouts: list[Checkout]) -> list[Project]:
    real = [os.path.realpath(checkout.root) for checkout in checkouts]
    return [
        {"root": root, "is_git": is_git, "is_copy": is_git and own != project_root(root) in real}
        for (root, _, _, is_git), own in zip(checkouts, real)
    ]


def _code_and_documents(checkout: Checkout, memory_dir: str) -> list[tuple[str, list[str]]]:
    """A memory, or a report on one, is no proof that its own symbols exist."""
    own = os.path.relpath(os.path.realpath(memory_dir), os.path.realpath(checkout.root)) + "/"
    files = [] if own == "./" else [path for path in checkout.files if not path.startswith(own)]
    documents = [path for path in files if path.endswith(DOCUMENTS) and not _MEMORY_FOLDERS.search(path)]
    return [(checkout.root, [path for path in files if not path.endswith(DOCUMENTS)]), (checkout.root, documents)]


def _listed(paths: list[str], checkouts: list[Checkout], folders: list[set[str]]) -> dict[str, int]:
    found: dict[str, int] = {}
    tails = Tails(paths)
    modules = Tails(path for path in paths if "." not in path)  # `ui/Button` is a way to write ui/Button.tsx
    for number, (root, files, _, _) in enumerate(checkouts):
        stems = [path.rpartition(".")[0] for path in files] if modules.tails else []
        for tail, _ in (*tails.matches(root, [*files, *folders[number]]), *modules.matches(root, stems)):
            found[tail] = found.get(tail, 0) | 1 << number
    return found


def _on_disk(paths: list[str], checkouts: list[Checkout], bases: list[str]) -> dict[str, int]:
    """Those that no listing has: ignored, empty, behind a symlink or outside the dev folder."""
    starts: dict[str, list[str]] = defaultdict(list, {"": ["/"]})
    for base in [*bases, *(checkout.root for checkout in checkouts)]:
        for name in names_in(base):
            starts[name].append(base)
    unknown = tuple(f"{root}/" for root, *_ in checkouts[1:] if not names_in(root))  # submodules never checked out
    found = {}
    for path in paths:
        for place in (os.path.join(base, path) for base in starts[path.partition("/")[0]]):
            if _may_exist(place) or (place.startswith(unknown) and _is_submodule(place, checkouts)):
                found[path] = EVERYWHERE
    return found


def _is_submodule(place: str, checkouts: list[Checkout]) -> bool:
    return any(place.startswith(f"{root}/") for checkout in checkouts if checkout.is_git for root in checkout.nested)


def _may_exist(path: str) -> bool:
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _gaps(
    paths: list[str], checkouts: list[Checkout], folders: list[set[str]], found: dict[str, int]
) -> dict[str, Gap]:
    """A path that turns out to be an ignored file of a sub-package is added to `found` instead."""
    gaps: dict[str, Gap] = {p: {"folder": 0, "ignored": 0, "namesakes": [], "is_shortened": False} for p in paths}
    in_folder = defaultdict(list)
    for path in paths:
        in_folder[os.path.dirname(path)].append(path)
    parents = Tails(in_folder)

    def survey(number: int) -> tuple[list[str], list[str]]:
        root, _, _, is_git = checkouts[number]
        homes = dict(parents.matches(root, sorted(folders[number], key=lambda folder: (-len(folder), folder))))
        own_names = [folder for folder in in_folder if folder and f"{root}".endswith("/" + folder.lstrip("/"))]
        homes.update(dict.fromkeys(own_names, ""))
        places = {path: path for path in paths if not path.startswith("/")}
        near = {p: os.path.join(homes[folder], os.path.basename(p)) for folder in homes for p in in_folder[folder]}
        places.update(near)
        for path, place in near.items():
            if os.path.lexists(os.path.join(root, place)):
                found[path] = EVERYWHERE
        ignored = _ignored(root, list(places.values())) if is_git else set()
        return list(near), [path for path, place in places.items() if place in ignored]

    for number, (near, ignored) in enumerate(in_threads(survey, range(len(checkouts)) if paths else [])):
        for path in near:
            gaps[path]["folder"] |= 1 << number
        for path in ignored:
            gaps[path]["ignored"] |= 1 << number
    for path in paths:
        if path.startswith("/"):
            gaps[path]["folder"] = EVERYWHERE if path.rfind("/") and os.path.isdir(os.path.dirname(path)) else 0
    _add_namesakes(gaps, checkouts)
    return {path: gap for path, gap in gaps.items() if path not in found}


def _ignored(root: str, paths: list[str]) -> set[str]:
    """A pattern such as `dist/` fits a missing folder only when the question ends in a slash too."""
    question = "".join(f"{path}\0{path}/\0" for path in paths)
    answer = git.run(root, ["check-ignore", "--no-index", "--stdin", "-z"], question)["output"]
    return {path.rstrip("/") for path in answer.split("\0")}


def _add_namesakes(gaps: dict[str, Gap], checkouts: list[Checkout]) -> None:
    by_name: dict[str, list[str]] = {os.path.basename(path): [] for path in gaps}
    for root, files, _, _ in checkouts if gaps else []:
        for path in files:
            if (name := path.rpartition("/")[2]) in by_name:
                by_name[name].append(f"{root}/{path}")
    for path, gap in gaps.items():
        namesakes = by_name[os.path.basename(path)][:_MAX_NAMESAKES]
        longer = [other for other in namesakes if _has_in_order(other.split("/"), path.split("/"))]
        gap["namesakes"], gap["is_shortened"] = (longer or namesakes)[:2], bool(longer)


def _has_in_order(parts: list[str], wanted: list[str]) -> bool:
    remaining = iter(parts)
    return all(part in remaining for part in wanted)
