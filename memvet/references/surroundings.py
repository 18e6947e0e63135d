"""The text around a mention: its sentence, its paragraph, and what introduces those."""

import re
from functools import lru_cache
from itertools import takewhile

from memvet.memory.document import Document
from memvet.references.mentions import MAX_LINE, Mention

_REACH = 100  # characters on either side, within the sentence
_LIST_REACH = 600
_BLOCK_LINES = 10  # on either side
_SENTENCE_END = re.compile(r"[.!?]\**\s|\n\s*(?:\n|[*+|#]|-(?!>)|\d+\.)|。")
_ITEMS_AHEAD = re.compile(r"(?:`[^`\s]++`\s*+(?:,|/|\+|and\b|or\b)\s*+(?:and |or )?)++(?=`$)")
_BLOCK_START = re.compile(r"\s*(?:$|[-*+] |[|#]|\d+\.)")


@lru_cache(maxsize=1)  # several questions are asked of each mention in turn
def sentence(document: Document, mention: Mention) -> tuple[str, str]:
    """The rest of its sentence, which may be wrapped over the neighbouring lines."""
    lines, at = document.lines, mention.line - 1
    before, _, after = lines[at][:MAX_LINE].partition(mention.written)
    if mention.line > document.body_line and not lines[at - 1].startswith("#"):
        before = f"{lines[at - 1][-_LIST_REACH:]}\n{before}"
    if before.endswith("`"):  # "removed `a`, `b` and `c`" says of c what it says of a
        before = _ITEMS_AHEAD.sub("", before[-_LIST_REACH:])
    after = "\n".join([after, *(line[:_REACH] for line in lines[at + 1 : at + 2])])
    before = _SENTENCE_END.split(before[-_REACH:].replace("e.g.", "e.g"))[-1]
    return before, _SENTENCE_END.split(after[:_REACH])[0]


def paragraph(document: Document, line: int) -> list[str]:
    """The lines of its paragraph or list item, in no useful order."""
    above = lines_above(document, line)
    start = next((number for number, text in enumerate(above) if _BLOCK_START.match(text)), len(above))
    below = takewhile(lambda text: not _BLOCK_START.match(text), document.lines[line : line + _BLOCK_LINES - 1])
    return [*above[start::-1], *below]


def lines_above(document: Document, line: int) -> list[str]:
    """From that line upwards."""
    return document.lines[max(document.body_line, line - _BLOCK_LINES) - 1 : line][::-1]


def lead(above: list[str]) -> str:
    """The nearest heading, or line that ends in a colon."""
    return next((line for line in above[1:] if line.startswith("#") or line.rstrip("* ").endswith(":")), "")
