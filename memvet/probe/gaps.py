"""What a dev folder has in place of a missing path: its folder, a namesake, or a rule that ignores it."""

from __future__ import annotations

import os
from typing import TypedDict

from memvet.probe import git
from memvet.probe.checkouts import EVERYWHERE, Checkout
from memvet.probe.parallel import in_threads
from memvet.probe.tails import PathEndings, folders_of

_MAX_NAMESAKES = 50
_INSIDE = "/anything"


class NearMiss(TypedDict):
    folder: int  # the projects that have its folder
    rooted: int  # those in which that folder starts at the root
    ignored: int  # the projects whose git would ignore it
    is_shortened: bool  # some file has all its parts in order, with others between them
    namesakes: list[str]  # up to two files of the same name, by preference those that have all its parts in order


NO_NEAR_MISS: NearMiss = {"folder": 0, "rooted": 0, "ignored": 0, "is_shortened": False, "namesakes": []}


def near_misses(paths: list[str], checkouts: list[Checkout], folders: list[set[str]]) -> dict[str, NearMiss]:
    """Leaves out a path that turns out to be there, as an ignored file of a sub-package is."""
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
            gaps[path]["rooted"] |= path.endswith(place) << number
            if os.path.lexists(os.path.join(checkouts[number].root, place)):
                present.add(path)
        for path in ignored:
            gaps[path]["ignored"] |= 1 << number
    for path in paths:
        if path.startswith("/") and path.rfind("/") and os.path.isdir(os.path.dirname(path)):
            gaps[path]["folder"] = gaps[path]["rooted"] = EVERYWHERE
    _add_namesakes(gaps, checkouts)
    return {path: gap for path, gap in gaps.items() if path not in present}


def _places(paths: list[str], parents: PathEndings, root: str, folders: set[str]) -> dict[str, str]:
    """Where in a project each path would be whose folder it has. Of several folders that fit, the highest."""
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
    # A pattern such as `dist/` fits a missing folder only when the question is about something in it. To ask with a
    # bare slash at the end will not do, since any blank line of a .gitignore with CRLFs fits that.
    question = "".join(f"{p}\0" if "." in os.path.basename(p)[1:] else f"{p}\0{p}{_INSIDE}\0" for p in inside)
    answer = git.run(checkout.root, ["check-ignore", "--no-index", "--stdin", "-z"], question)["output"]
    ignored = set(answer.replace(f"{_INSIDE}\0", "\0").split("\0"))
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
