"""Which projects of a dev folder have some paths and symbols today. Sets of projects are as in `checkouts`."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import TypedDict

from memvet.probe.checkouts import EVERYWHERE, Checkout, checkouts_in
from memvet.probe.files import names_in
from memvet.probe.gaps import NearMiss, near_misses
from memvet.probe.projects import project_root
from memvet.probe.tails import PathEndings, folders_of
from memvet.probe.words import DOCUMENTS, start_search


class Codebase(TypedDict):
    root: str
    is_git: bool
    is_copy: bool  # a linked worktree of another project in the list
    has_deleted: bool


class Located(TypedDict):
    projects: list[Codebase]
    paths: dict[str, int]  # of those that were found
    symbols: dict[str, int]  # of those that were found in code
    gaps: dict[str, NearMiss]  # for the paths that were found nowhere


def locate(roots: list[str], memory_dir: str, bases: list[str], paths: list[str], symbols: list[str]) -> Located | None:
    """None when the first root, the dev folder, is missing. A relative path may also start from one of `bases`."""
    if not (checkouts := checkouts_in(*roots)):
        return None
    groups = [(checkout.root, _code(checkout, memory_dir)) for checkout in checkouts] if symbols else []
    wait_for_symbols = start_search(symbols, groups)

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
        }
        for checkout, own in zip(checkouts, real)
    ]


def _code(checkout: Checkout, memory_dir: str) -> list[str]:
    """A document is no proof that a symbol exists, and least of all a memory or a report on one."""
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
