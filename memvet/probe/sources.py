"""Which projects of a dev folder have some paths and symbols today, and what they have in place of a missing path.

A set of projects travels as an integer, with bit N set for project N.
"""

from __future__ import annotations

import os
from collections import defaultdict
from typing import TypedDict

from memvet.probe import git
from memvet.probe.checkouts import EVERYWHERE, Checkout, PathEndings, checkouts_in, folders_of
from memvet.probe.files import names_in
from memvet.probe.memo import Memos
from memvet.probe.parallel import in_threads
from memvet.probe.projects import project_root
from memvet.probe.words import DOCUMENTS, start_search

_MAX_NAMESAKES = 50


class NearMiss(TypedDict):
    folder: int  # the projects that have its folder
    top: int  # those that have, at their root, the folder that it starts with
    ignored: int  # the projects whose git would ignore it
    is_shortened: bool  # some file has all its parts in order, with others between them
    namesakes: list[str]  # up to two files of the same name, by preference those that have all its parts in order


NO_NEAR_MISS: NearMiss = {"folder": 0, "top": 0, "ignored": 0, "is_shortened": False, "namesakes": []}


class Codebase(TypedDict):
    root: str
    is_git: bool
    is_copy: bool  # a linked worktree of another project in the list
    has_deleted: bool
    problem: str


class Located(TypedDict):
    projects: list[Codebase]
    paths: dict[str, int]  # of those that were found
    symbols: dict[str, int]  # of those that were found in code
    gaps: dict[str, NearMiss]  # for the paths that were found nowhere


def near_misses(paths: list[str], checkouts: list[Checkout], folders: list[set[str]]) -> dict[str, NearMiss]:
    """What each project has near each missing path. A path that exists after all, as an ignored file, is left out."""
    if not paths:
        return {}
    gaps = {path: NO_NEAR_MISS.copy() for path in paths}
    parents = PathEndings(os.path.dirname(path) for path in paths if not path.startswith("/"))

    def survey(number: int) -> tuple[dict[str, str], list[str]]:
        places = _places(paths, parents, checkouts[number].root, folders[number])
        return places, _ignored(checkouts[number], {path: places.get(path, path) for path in paths})

    present = set()
    for number, (places, ignored) in enumerate(in_threads(survey, range(len(checkouts)))):
        for path, place in places.items():
            gaps[path]["folder"] |= 1 << number
            if os.path.lexists(os.path.join(checkouts[number].root, place)):
                present.add(path)
        for path in paths:
            gaps[path]["top"] |= (path.partition("/")[0] in folders[number]) << number
        for path in ignored:
            gaps[path]["ignored"] |= 1 << number
    for path in paths:
        if path.startswith("/") and path.rfind("/") and os.path.isdir(os.path.dirname(path)):
            gaps[path]["folder"] = EVERYWHERE
    _add_namesakes(gaps, checkouts)
    return {path: gap for path, gap in gaps.items() if path not in present}


def locate(
    roots: list[str], memory_dir: str, bases: list[str], paths: list[str], symbols: list[str], memos: Memos
) -> Located | None:
    """Find the projects that have each path and symbol. None when the first root, the dev folder, is missing.

    A relative path may also start from one of `bases`.
    """
    if not (checkouts := checkouts_in(*roots)):
        return None
    groups = [(checkout.root, _code(checkout, memory_dir)) for checkout in checkouts] if symbols else []
    wait_for_symbols = start_search(symbols, groups, memos)

    folders = [folders_of(checkout.files) for checkout in checkouts]
    found = _listed(paths, checkouts, folders)
    found.update(_on_disk([path for path in paths if path not in found], checkouts, [memory_dir, *bases]))
    gaps = near_misses(missing := [path for path in paths if path not in found], checkouts, folders)
    found.update({path: EVERYWHERE for path in missing if path not in gaps})

    in_code: dict[str, int] = defaultdict(int)
    for number, symbols_there in enumerate(wait_for_symbols()):
        for symbol in symbols_there:
            in_code[symbol] |= 1 << number
    return {"projects": described(checkouts), "paths": found, "symbols": dict(in_code), "gaps": gaps}


def described(checkouts: list[Checkout]) -> list[Codebase]:
    real = [os.path.realpath(checkout.root) for checkout in checkouts]
    return [
        {
            "root": checkout.root,
            "is_git": checkout.is_git,
            "is_copy": checkout.is_git and project_root(checkout.root) in set(real) - {own},
            "has_deleted": checkout.has_deleted,
            "problem": checkout.problem,
        }
        for checkout, own in zip(checkouts, real)
    ]


def _places(paths: list[str], parents: PathEndings, root: str, folders: set[str]) -> dict[str, str]:
    """Where each path would be in a project that has its folder. If several folders fit, the highest is taken."""
    homes = dict(parents.matches(root, sorted(folders, key=lambda folder: (-len(folder), folder))))
    homes.update({folder: "" for folder in parents.tails if folder and root.endswith(f"/{folder}")})
    parts = (path.rpartition("/") for path in paths)
    return {f"{folder}/{name}": os.path.join(homes[folder], name) for folder, _, name in parts if folder in homes}


def _ignored(checkout: Checkout, places: dict[str, str]) -> list[str]:
    if not checkout.is_git:
        return []
    # Git gives up at the first path that leaves the project or leads through a symlink, which it lists as a file.
    files = set(checkout.files)
    inside = [p for p in places.values() if not p.startswith(("/", ":")) and files.isdisjoint(folders_of([p]))]
    ignored = git.ignored(checkout.root, inside)
    return [path for path, place in places.items() if place in ignored]


def _add_namesakes(gaps: dict[str, NearMiss], checkouts: list[Checkout]) -> None:
    by_name: dict[str, list[str]] = {os.path.basename(path): [] for path in gaps}
    for root, files, *_ in checkouts:
        for path in files:
            if (name := path.rpartition("/")[2]) in by_name:
                by_name[name].append(f"{root}/{path}")
    for path, gap in gaps.items():
        namesakes = by_name[os.path.basename(path)][:_MAX_NAMESAKES]
        longer = [other for other in namesakes if _has_in_order(other.split("/"), path.split("/"))]
        gap["is_shortened"] = bool(longer)
        gap["namesakes"] = (longer or namesakes)[:2]


def _has_in_order(parts: list[str], wanted: list[str]) -> bool:
    remaining = iter(parts)
    return all(part in remaining for part in wanted)


def _code(checkout: Checkout, memory_dir: str) -> list[str]:
    """The files to search for symbols. Documents and memories are left out, as they do not prove that one exists."""
    own = os.path.relpath(os.path.realpath(memory_dir), os.path.realpath(checkout.root)) + "/"
    return [] if own == "./" else [p for p in checkout.files if not (p.startswith(own) or p.endswith(DOCUMENTS))]


def _listed(paths: list[str], checkouts: list[Checkout], folders: list[set[str]]) -> dict[str, int]:
    found: dict[str, int] = {}
    tails = PathEndings(paths)
    modules = PathEndings(path for path in paths if "." not in path)  # `ui/Button` is a way to write ui/Button.tsx
    for number, (root, files, *_) in enumerate(checkouts):
        stems = [path.rpartition(".")[0] for path in files] if modules.tails else []
        for tail, _ in (*tails.matches(root, [*files, *folders[number]]), *modules.matches(root, stems)):
            found[tail] = found.get(tail, 0) | 1 << number
    return found


def _on_disk(paths: list[str], checkouts: list[Checkout], bases: list[str]) -> dict[str, int]:
    """The paths that exist though no listing has them: ignored, empty, behind a symlink or outside the dev folder."""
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
