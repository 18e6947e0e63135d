"""Take an index apart into items, and put items into an index under the headings that they had."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from memvet.edit.lines import lines_of, splice, with_lines
from memvet.memory.document import Document
from memvet.memory.index import Entry, Index, cluster_type
from memvet.memory.markup import Heading, starts_item
from memvet.probe.memory import INDEX

Section = tuple[str, ...]


class Item(NamedTuple):
    headings: tuple[str, ...]  # the lines of those above it, outermost first
    lines: list[str]  # none when the item is the last of those headings
    start: int  # the number of its first line
    files: list[str]  # those that it mentions
    about: str  # the one whose entry it is, or ""
    follows_blank: bool

    @property
    def numbers(self) -> range:
        return range(self.start, self.start + len(self.lines))


def items_of(document: Document, index: Index | None = None, raw: str | None = None) -> list[Item]:
    """`index` tells which files the lines mention. `raw` is the same text with other links, to take the lines from."""
    mentions: dict[int, list[Entry]] = {}
    for entry in index.entries if index else ():
        if entry.spot.path == document.path:
            mentions.setdefault(entry.spot.line or 0, []).append(entry)
    markup = document.markup
    levels = {heading.line: heading.level for heading in markup.headings}
    inside = {number for block in markup.code_blocks + markup.comments for number in block[1:]}
    lines = lines_of(document.raw if raw is None else raw)
    items: list[Item] = []
    above: dict[int, str] = {}
    blanks: list[str] = []
    for number, line in enumerate(lines[document.body_line - 1 :], document.body_line):
        files = [entry.path for entry in mentions.get(number, []) if entry.path]
        last, is_item = items[-1] if items else None, bool(document.marker(number))
        if not line.strip():
            blanks.append(line)
            continue
        if number in levels and line.startswith("#"):
            above = {level: text for level, text in above.items() if level < levels[number]} | {levels[number]: line}
            items.append(Item(tuple(above.values()), [], number, files, "", bool(blanks)))
        elif last and last.lines and (number in inside or _continues(last, line, is_item, bool(blanks), files)):
            last.lines.extend([*blanks, line])
            last.files.extend(files)
        else:
            is_entry = files and (is_item or line.lstrip().startswith(("|", "[")))
            about = (mentions[number][0].path or "") if is_entry else ""
            items.append(Item(tuple(above.values()), [line], number, files, about, bool(blanks)))
        blanks = []
    return items


def entries_for(paths: Collection[str], index: Index) -> dict[str, list[Item]]:
    """The entries that can move with some files, by index. An entry stays if it is the only mention of another file."""
    found = {document.path: items_of(document, index) for document in index.documents}
    free = {*paths, *(item.about for items in found.values() for item in items)}
    return {
        path: [item for item in items if item.about in paths and free.issuperset(item.files)]
        for path, items in found.items()
    }


def without_items(raw: str, items: Iterable[Item]) -> str:
    return with_lines(raw, {number: None for item in items for number in item.numbers})


def with_items(raw: str, items: Sequence[Item]) -> str:
    for headings, group in groupby(items, key=lambda item: item.headings):
        raw, end, last = _with_section(raw, headings)
        lines: list[str] = []
        for item in (item for item in group if item.lines):
            is_apart = item.follows_blank if lines or not last else not _is_one_list(last[0], item.lines[0])
            lines += [""] * (is_apart and bool(end or lines)) + item.lines
        raw = splice(raw, end, end, lines)
    return raw


def _continues(item: Item, line: str, is_item: bool, follows_blank: bool, files: list[str]) -> bool:
    """A nested list item belongs to the one above it, unless it is about a file of its own."""
    if is_item:
        return not files and _indent(line) > _indent(item.lines[0])
    if _indent(line) > _indent(item.lines[0]):
        return True
    is_paragraph = not item.files and not files and not starts_item(item.lines[0])
    return is_paragraph and not follows_blank and not line.lstrip().startswith("|")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def section_of(headings: Sequence[str]) -> Section:
    """A key for matching the sections of two indexes. It ignores their titles, and how a type's heading is worded."""
    texts = [line.strip("# \t") for line in headings if not line.startswith("# ") or line is headings[-1]]
    return tuple(cluster_type(Heading(0, text, 0)) or text.casefold() for text in texts)


def _with_section(raw: str, headings: tuple[str, ...]) -> tuple[str, int, list[str]]:
    """Add a section if it is missing. Returns the text, the section's last line number, and its last item's lines."""
    document = Document.from_text(INDEX, raw)
    items, section = items_of(document), section_of(headings)
    if headings:
        own = [item for item in items if section_of(item.headings) == section]
    else:  # the opening, with the title
        own = [item for item in items if item.headings in ((), items[0].headings[:1]) and _is_opening(item)]
    if own or not headings:
        return raw, _last_line(own[-1]) if own else document.body_line - 1, own[-1].lines if own else []
    family = [item for item in items if section_of(item.headings)[: len(section) - 1] == section[:-1]]
    if not family and len(section) > 1:
        raw, end, _ = _with_section(raw, headings[:-1])
    else:
        end = _last_line(family[-1]) if family else document.body_line - 1
    lines = ["", headings[-1]] if end else [headings[-1]]
    return splice(raw, end, end, lines), end + len(lines), []


def _is_opening(item: Item) -> bool:
    return all(line.startswith("# ") for line in item.headings)


def _last_line(item: Item) -> int:
    return item.start + max(len(item.lines) - 1, 0)


def _is_one_list(one: str, other: str) -> bool:
    return (starts_item(one) and starts_item(other)) or (one.startswith("|") and other.startswith("|"))
