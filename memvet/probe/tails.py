"""Match paths by their ends, since `cli/main.py` may be written from any folder above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator


class Tails:
    """Many tails against many paths, in time that grows with their sum."""

    def __init__(self, tails: Iterable[str]) -> None:
        self.tails = set(tails)
        self._names = {tail.rpartition("/")[2] for tail in self.tails}
        self._any_absolute = any(tail.startswith("/") for tail in self.tails)

    def matches(self, root: str, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each tail with each relative path that ends in it. A tail may start above the root, or at "/"."""
        tails, names = self.tails, self._names
        above = [root[cut:] + "/" for cut in range(len(root)) if "/" in root[max(0, cut - 1) : cut + 1]]
        above = [start for start in above if any(tail.startswith(start) for tail in tails)]
        for path in paths:
            if path.rpartition("/")[2] in names:
                tail = path
                while tail:
                    if tail in tails:
                        yield tail, path
                    if self._any_absolute and "/" + tail in tails:
                        yield "/" + tail, path
                    tail = tail.partition("/")[2]
                for start in above:
                    if start + path in tails:
                        yield start + path, path


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder that holds one of these relative paths, however deep."""
    folders: set[str] = set()
    level = files
    while level:
        level = {path.rpartition("/")[0] for path in level} - folders - {""}
        folders |= level
    return folders
