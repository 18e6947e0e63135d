"""An index as pieces that can travel: entries with their continuation lines, paragraphs, table rows and headings."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from memvet.edit.lines import BOM, bare, splice, split
from memvet.memory.blocks import BULLET
from memvet.memory.document import Document
from memvet.memory.index import Entry, Index


class Item(NamedTuple):
    headings: tuple[str, ...]  # the lines of those above it, outermost first
    lines: list[str]  # none when the item is the last of those headings
    start: int  # the number of its first line
    files: list[str]  # those that it mentions
    about: str  # the one whose entry it is, or ""
    follows_blank: bool


def items_of(document: Document, index: Index | None = None, raw: str | None = None) -> list[Item]:
    """`index` tells which files the lines mention. `raw` is the same text with other links, to take the lines from."""
    mentions: dict[int, list[Entry]] = {}
    for entry in index.entries if index else ():
        if entry.spot.path == document.path:
            mentions.setdefault(entry.spot.line or 0, []).append(entry)
    markup = document.markup
    levels = {heading.line: heading.level for heading in markup.headings}
    inside = {number for block in markup.code_blocks + markup.comments for number in block[1:]}
    lines = [bare(line) for line in split((document.raw if raw is None else raw).removeprefix(BOM))]
    items: list[Item] = []
    above: dict[int, str] = {}
    blanks: list[str] = []
    for number, line in enumerate(lines[document.body_line - 1 :], document.body_line):
        files = [entry.path for entry in mentions.get(number, []) if entry.path]
        if not line.strip():
            blanks.append(line)
            continue
        if number in levels and line.startswith("#"):
            above = {level: text for level, text in above.items() if level < levels[number]} | {levels[number]: line}
            items.append(Item(tuple(above.values()), [], number, files, "", bool(blanks)))
        elif items and items[-1].lines and (number in inside or _continues(items[-1], line, bool(blanks), files)):
            items[-1].lines.extend([*blanks, line])
            items[-1].files.extend(files)
        else:
            is_entry = files and (BULLET.match(line) or line.lstrip().startswith(("|", "[")))
            about = (mentions[number][0].path or "") if is_entry else ""
            items.append(Item(tuple(above.values()), [line], number, files, about, bool(blanks)))
        blanks = []
    return items


def entries_for(paths: Collection[str], index: Index) -> dict[str, list[Item]]:
    """By index, the entries that can go with some files: none of them is the only mention of a file that stays."""
    found = {document.path: items_of(document, index) for document in index.documents}
    free = {*paths, *(item.about for items in found.values() for item in items)}
    return {
        path: [item for item in items if item.about in paths and free.issuperset(item.files)]
        for path, items in found.items()
    }


def without_items(raw: str, items: Iterable[Item]) -> str:
    for item in sorted(items, key=lambda item: -item.start):
        raw = splice(raw, item.start - 1, item.start - 1 + len(item.lines), [])
    return raw


def words_of(item: Item) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(item.lines).casefold()))


def _continues(item: Item, line: str, follows_blank: bool, files: list[str]) -> bool:
    """A nested list item belongs to the one above it, unless it is about a file of its own."""
    if BULLET.match(line):
        return not files and _indent(line) > _indent(item.lines[0])
    if _indent(line) > _indent(item.lines[0]):
        return True
    is_paragraph = not BULLET.match(item.lines[0]) and not item.files and not files
    return is_paragraph and not follows_blank and not line.lstrip().startswith("|")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
