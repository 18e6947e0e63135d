"""Match paths by their ends, since `cli/main.py` may be written from any folder above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator


class PathEndings:
    """Many tails against many paths, in time that grows with their sum."""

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


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder that holds one of these relative paths, however deep."""
    folders: set[str] = set()
    level = files
    while level:
        level = {path.rpartition("/")[0] for path in level} - folders - {""}
        folders |= level
    return folders
