"""What a memory says is still to be done, and by when."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memvet.memory.blocks import Block, blocks
from memvet.memory.dates import DATE, WEEKDAY, read_date
from memvet.memory.document import Document

_MARKER = re.compile(
    r"\[ \]|[.;:—(|][ *]{0,3}TODO\b|^[\W\d]*(?:(?:Status\W{1,6})?(?:TODO|FIXME|BLOCKED|DEFERRED|OPEN|NEXT|PENDING)\b"
    r"|(?i:(?:to[ -]?do|next(?: steps?)?|open|pending|blocked|deferred|action(?: item)?)\W{0,3}:|waiting (?:on|for)\b"
    r"|(?:follow[- ]up|revisit)(?:\W{0,3}:|(?= by\b))))"
)
_OPEN_HEADING = re.compile(
    r"(?i)#+\W+(?:to[ -]?dos?|next steps|open(?: items| tasks| threads)?|action items|follow[- ]ups)\W*"
)
# "Delete the rows created before DATE" sets no deadline.
_DEADLINE = re.compile(
    r"(?i)\b(?:by|due|(?<!ed )before|until|deadline|(?:moved|pushed|extended|postponed) to)\b(?: on| date| is)?"
    rf"[ :*(]{{1,5}}(?:{WEEKDAY},? )?(\d{{4}}-\d\d-\d\d)"
)
_DUE_LABEL = re.compile(r"(?i)(?:[-*+•] +)?\**(?:(?:deadline|due(?: date| by| on)?)\**:|(?:the )?deadline is\b)")
_STAMP = re.compile(r"^\W{1,5}(\d{4}-\d\d-\d\d)|\((\d{4}-\d\d-\d\d)\)\W*$")
_CLOSED = re.compile(
    r"\[[xX]\]|~~|✅|\b(?:DONE|RESOLVED|FIXED|CLOSED)\b|[(—–→:-] ?(?i:done|resolved|fixed|closed)(?: on)?(?! ?[a-z-])"
)
_OVER = r"(?:done|resolved|fixed|closed|met|missed|completed?|shipped|delivered|submitted|cancell?ed|dropped)"
_SAYS_OVER = re.compile(rf"(?i)(?<!not )(?<!be )\b{_OVER}\b|\[x\]|~~|✅")
_STATUS_IS_OVER = re.compile(rf"(?i)\W*(?:(?:status|state|outcome)\W+{_OVER}\b|{_OVER}(?: on)?\W+\d{{4}}-)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(rf"(?ai)\b(?:{_DAY} ({_MONTH})|({_MONTH})\.? {_DAY}),? (20\d\d)\b")
_LONE_YEAR = re.compile(r" 20\d\d\b(?!-)")  # a quick sign that there may be a date in words


class OpenItem(NamedTuple):
    line: int
    day: date
    is_deadline: bool  # otherwise the day may only say when the item was written


def open_items(document: Document) -> Iterator[OpenItem]:
    """Those that have a date."""
    for section in _sections(document) if DATE.search(document.body) or _LONE_YEAR.search(document.body) else ():
        for line, text in _open_in(section):
            deadlines = _DEADLINE.findall(text)
            if day := read_date(max(deadlines or ["".join(stamp) for stamp in _STAMP.findall(text)], default="")):
                yield OpenItem(line, day, bool(deadlines))


def _sections(document: Document) -> list[list[Block]]:
    sections: list[list[Block]] = []
    for block in blocks(document):
        if block.kind == "heading" or not sections:
            sections.append([])
        sections[-1].append(block._replace(text=_in_digits(block.text)))
    return sections


def _open_in(section: list[Block]) -> Iterator[tuple[int, str]]:
    """Each item from its marker on. A line such as "Due: DATE" is open unless what it stands under is over."""
    heading = section[0].text if section[0].kind == "heading" else ""
    lists_open_items = _OPEN_HEADING.fullmatch(heading) is not None
    is_over = bool(_SAYS_OVER.search(heading)) or any(_STATUS_IS_OVER.match(block.text) for block in section)
    closed_indent: int | None = None  # of the closed item that this block is under
    for block in section:
        if closed_indent is not None and block.indent <= closed_indent and block.kind == "item":
            closed_indent = None
        if _CLOSED.search(block.text):
            closed_indent = block.indent if closed_indent is None and block.kind == "item" else closed_indent
        elif not DATE.search(block.text):
            continue
        elif marker := _MARKER.search(block.text):
            yield block.lines.start, block.text[marker.end() :]
        elif _DUE_LABEL.match(block.text):
            if not is_over and closed_indent is None and not _SAYS_OVER.search(block.text):
                yield block.lines.start, block.text
        elif lists_open_items and block.kind == "item" and _DEADLINE.search(block.text):
            yield block.lines.start, block.text


def _in_digits(text: str) -> str:
    """With each "1 March 2026" and "March 1, 2026" as 2026-03-01."""

    def digits(match: re.Match[str]) -> str:
        month = _MONTHS.index((match[2] or match[3])[:3].lower()) + 1
        return f"{match[5]}-{month:02}-{int(match[1] or match[4]):02}"

    return _IN_WORDS.sub(digits, text) if _LONE_YEAR.search(text) else text
