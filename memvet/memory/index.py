"""MEMORY.md and the sub-indexes that it links to: which files they list, and how much of it the client loads."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from memvet.memory.document import Document, Spot
from memvet.memory.links import Resolver, linked_path
from memvet.memory.markup import Heading
from memvet.probe.memory import INDEX, TYPES, is_index

MAX_LINES = 200
MAX_UNITS = 25_000  # UTF-16 units, which is what JavaScript calls characters

_CLUSTER_TYPE = re.compile(rf"\(({'|'.join(TYPES)})\)|^({'|'.join(TYPES)})s?(?: memories)?$", re.IGNORECASE)
_SPACED_LINK = re.compile(r"\]\(([^()<>\n]{1,255}\.md)\)")  # a link with spaces, which CommonMark rejects
_BARE_NAME = re.compile(r"(?<![\w./%~-])[\w./%~-]+\.md\b")


class Load(NamedTuple):
    lines: int
    units: int
    first_lost_line: int | None  # the model sees nothing from this line of the file on

    @property
    def share(self) -> float:
        """How much of the nearer limit is used. It is more than 1 when part of the index is not loaded."""
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)


class Entry(NamedTuple):
    """One mention of a file. A line may have several; the first is the one that the line is about."""

    spot: Spot
    target: str  # the path or name that was written
    path: str | None  # the file that it leads to; None when there is none
    is_first: bool
    cluster: str  # the type that the headings above it name, or ""
    is_link: bool  # and not a bare or backticked name


class Index:
    def __init__(self, documents: dict[str, Document], resolver: Resolver, folder: str = "") -> None:
        self.root = documents.get(INDEX)
        self.documents = [self.root] if self.root else []  # the root, and every sub-index that it leads to
        self.entries: list[Entry] = []
        for document in self.documents:  # grows as sub-indexes are found
            for entry in _entries(document, resolver, folder):
                self.entries.append(entry)
                if entry.path and is_index(entry.path) and documents[entry.path] not in self.documents:
                    self.documents.append(documents[entry.path])

    @cached_property
    def listed(self) -> set[str]:
        return {entry.path for entry in self.entries if entry.path}

    @cached_property
    def stems(self) -> set[str]:
        """The code spans that could be a file's name without `.md`. A single plain word is too common to count."""
        spans = (span.text for document in self.documents for span in document.markup.code)
        return {text for text in spans if "-" in text or "_" in text}

    @cached_property
    def missing(self) -> set[str]:
        """The names that lead nowhere."""
        return {entry.target for entry in self.entries if not entry.path}

    @cached_property
    def load(self) -> Load:
        return measure_load(self.root) if self.root else Load(0, 0, None)


def loaded_lines(index: Document) -> list[tuple[int, str]]:
    """The numbered lines that count: no frontmatter, no block comments, no blank lines at either end."""
    hidden = {number for block in index.markup.comments for number in block}
    lines = [pair for pair in enumerate(index.body.split("\n"), index.body_line) if pair[0] not in hidden]
    filled = [position for position, (_, line) in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def measure_load(index: Document) -> Load:
    lines = loaded_lines(index)
    units, first_lost_line = -1, None
    for count, (number, line) in enumerate(lines, 1):
        units += len(line.encode("utf-16-le")) // 2 + 1
        if first_lost_line is None and (count > MAX_LINES or units > MAX_UNITS):
            first_lost_line = number
    return Load(len(lines), max(units, 0), first_lost_line)


def loaded_text(index: Document) -> tuple[str, bool]:
    """The text that the client loads, and whether it has cut any off."""
    lines, cut = loaded_lines(index), measure_load(index).first_lost_line
    kept = [line for number, line in lines if cut is None or number < cut]
    if lines and not kept:  # one endless line is cut inside
        kept = [lines[0][1].encode("utf-16-le")[: 2 * MAX_UNITS].decode("utf-16-le", "ignore")]
    return "\n".join(kept), cut is not None


def cluster_type(heading: Heading) -> str:
    """The memory type that a heading names, as "Active projects (project)" and "Feedback" do, or else ""."""
    match = _CLUSTER_TYPE.search(heading.text)
    return (match[1] or match[2]).lower() if match else ""


def _entries(index: Document, resolver: Resolver, folder: str) -> Iterator[Entry]:
    linked: dict[int, dict[str, str | None]] = {}
    for link in index.markup.links:
        if link.is_wiki:
            linked.setdefault(link.line, {})[link.target] = resolver.resolve(link.target, index.path)
        elif path := linked_path(link.target, index.path) or _spelt_in_full(link.target, folder):
            as_typed = posixpath.join(posixpath.dirname(index.path), link.target)  # a name may have a # or a % in it
            found = resolver.file(path) or resolver.file(f"{path}.md") or resolver.file(as_typed)
            if found or not link.target.endswith("/"):  # a folder that git ignores, or an empty one, is often absent
                linked.setdefault(link.line, {})[path] = found
    code: dict[int, list[str]] = {}
    for span in index.markup.code:
        code.setdefault(span.line, []).append(span.text)
    headings = {heading.line: heading for heading in index.markup.headings}

    cluster, cluster_level = "", 0
    for number, line in index.prose_lines():
        if (heading := headings.get(number)) and (cluster_type(heading) or heading.level <= cluster_level):
            cluster, cluster_level = cluster_type(heading), heading.level
        mentions, is_link = linked.get(number, {}), number in linked or "](" in line
        if number in code or line.count(".md") > len(mentions):
            for target, path in _unlinked_mentions(index, number, line, code.get(number, []), resolver):
                if path or not mentions:
                    mentions.setdefault(target, path)
        for position, (target, path) in enumerate(mentions.items()):
            yield Entry(Spot(index.path, number), target, path, position == 0, cluster, is_link)


def _spelt_in_full(target: str, folder: str) -> str | None:
    """The file of this folder that a link from / or from ~/ leads to."""
    parent, _, name = unquote(target).rpartition("/")
    is_here = parent == folder or (parent.startswith("~/") and folder.endswith(parent[1:]))
    return name if parent and is_here else None


def _unlinked_mentions(
    index: Document, number: int, line: str, code: list[str], resolver: Resolver
) -> Iterator[tuple[str, str | None]]:
    """Bare and backticked names count when the file exists. One that leads a list item always counts."""
    for name in _SPACED_LINK.findall(line):
        if path := linked_path(name, index.path):
            yield path, resolver.file(path)
    marker = index.marker(number)
    opening = index.lines[number - 1].removeprefix(marker).lstrip("`*") if marker else ""
    with_spaces = opening[: opening.find(".md") + 3]
    for name in (with_spaces, *code, *_BARE_NAME.findall(_SPACED_LINK.sub("]", line))):
        if name.endswith(".md") and (path := linked_path(name, index.path)):
            found = resolver.file(path)
            if found or (opening.startswith(name) and name.islower() and re.fullmatch(r"\w[\w.-]*", name)):
                yield path, found
