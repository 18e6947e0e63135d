"""Find the file that a link or a relationship key means."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from memvet.memory.document import Memory
from memvet.probe.memory import ARCHIVE, TYPES

_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[/~$#]|$")
_SEPARATORS = re.compile(r"[\W_]+")
_TYPE_PREFIXES = tuple(f"{type}-" for type in TYPES)


class Resolver:
    def __init__(self, paths: Iterable[str], memories: list[Memory]) -> None:
        # macOS spells accented names in another normal form than editors do.
        self._paths = {unicodedata.normalize("NFC", path): path for path in paths}
        self._memories = sorted(memories, key=lambda memory: memory.is_archived)

    def file(self, path: str) -> str | None:
        """The file at exactly this path."""
        return self._paths.get(path) or self._paths.get(unicodedata.normalize("NFC", path))

    def resolve(self, target: str, source: str = "") -> str | None:
        """The file that `source` means by a name: by path, live or archived, then by stem or `name`, loosely spelt.

        A memory never means itself while another file fits, so a new x.md can update archive/x.md.
        """
        itself = None
        for path in self._fits(target.strip().removeprefix("[[").removesuffix("]]"), source):
            if path and path != source:
                return path
            itself = itself or path
        return itself

    def _fits(self, target: str, source: str) -> Iterator[str | None]:
        yield self.file(target) if "/" not in source else None
        name = unquote(target.partition("#")[0]).removesuffix(".md")
        for folder in (posixpath.dirname(source), "", ARCHIVE):
            yield self.file(posixpath.normpath(posixpath.join(folder, f"{name}.md")))
        stem = _loose(posixpath.basename(name))
        yield self._by_stem.get(stem)
        # A file name that is gone, as an expired one is, must not fall on some other memory with a similar `name`.
        if not target.endswith(".md"):
            for spelling in (_loose(target), stem, _without_type(stem)):
                yield self._by_name.get(spelling)

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        stems = ((_loose(memory.stem), memory.path) for memory in reversed(self._memories))
        return {stem: path for stem, path in stems if stem}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        """Paths by loose spelling. A file's stem wins over a `name`, and both over a form with no type prefix."""
        spellings = [*self._by_stem.items(), *((_loose(memory.name), memory.path) for memory in self._memories)]
        spellings += [(_without_type(spelling), path) for spelling, path in spellings]
        return {spelling: path for spelling, path in reversed(spellings) if spelling}


def linked_path(target: str, source: str) -> str | None:
    """The path in the memory folder that a Markdown link in `source` spells; None for a URL or a place outside."""
    if _ELSEWHERE.match(target):
        return None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(target.partition("#")[0])))
    return None if path.startswith("../") or path == ".." else path


def full_path(target: str, is_name: bool = True) -> str | None:
    """The file that a reference from / or from ~/ spells. A name, unlike a Markdown link, may leave out `.md`."""
    target = target.strip().removeprefix("[[").removesuffix("]]")
    if not target.startswith(("/", "~/")):
        return None
    path = target.partition("#")[0]
    return f"{path.removesuffix('.md')}.md" if is_name else unquote(path, errors="surrogateescape")


def _loose(name: str) -> str:
    return _SEPARATORS.sub("-", unicodedata.normalize("NFC", name).casefold()).strip("-")


def _without_type(spelling: str) -> str:
    return spelling.partition("-")[2] if spelling.startswith(_TYPE_PREFIXES) else spelling
