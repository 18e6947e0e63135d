"""Split prose into headings, list items, table rows and sentences, however their lines are wrapped."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memvet.memory.document import Document

_LABEL = re.compile(r"[\s*_]{0,9}(?:[A-Z][\w -]{0,30}[*_]{0,2}:|[A-Z]{4,9}\b)")  # as in "Due:" and "TODO"
_SENTENCE_ENDS = tuple(".!?。")

Kind = Literal["heading", "item", "row", "text"]


class Block(NamedTuple):
    kind: Kind
    lines: range
    indent: int
    text: str  # on one line and without its code spans; an item starts with "- ", whatever its marker was


def blocks(document: Document) -> Iterator[Block]:
    """Headings, list items, table rows and other text, in order."""
    headings = {heading.line for heading in document.markup.headings}
    wrapped: list[str] = []
    kind: Kind = "text"
    lines = document.prose_lines()
    for number, line in [*lines, (lines[-1][0] + 1, "")]:
        marker = document.marker(number)
        own: Kind = "heading" if number in headings else "item" if marker else _kind(line)
        if wrapped and not (own == "text" and _goes_on(kind, wrapped[-1], line)):
            indent = len(wrapped[0]) - len(wrapped[0].lstrip())
            yield Block(kind, range(number - len(wrapped), number), indent, " ".join(map(str.strip, wrapped)))
            wrapped = []
        if line.strip():
            kind = kind if wrapped else own
            wrapped.append(line.replace(marker.strip(), "-", 1) if own == "item" else line)


def _kind(line: str) -> Kind:
    return "row" if line.lstrip().startswith("|") else "text"


def _goes_on(kind: Kind, previous: str, line: str) -> bool:
    """Whether a line of plain text continues the block above it."""
    if kind in ("heading", "row") or not line.strip():
        return False
    if kind == "item" and line[0].isspace():
        return True
    return not previous.rstrip("*_ ").endswith(_SENTENCE_ENDS) and not _LABEL.match(line)
