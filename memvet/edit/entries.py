"""Add lines to an index and take them out, leaving the rest of its text alone."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from memvet.display import displayable
from memvet.edit.lines import splice
from memvet.memory.blocks import BULLET
from memvet.memory.document import Document
from memvet.memory.index import cluster_type
from memvet.memory.markup import Heading

CLUSTERS = {
    "user": "About the user (user)",
    "feedback": "Workflow preferences (feedback)",
    "project": "Active projects (project)",
    "reference": "External references (reference)",
}
_MARKUP = re.compile(r"[\\`\[\]<]")


def link(title: str, path: str) -> str:
    return f"[{_as_text(title)}]({destination(path)})"


def destination(path: str) -> str:
    """A path as a Markdown link spells it. Letters of every script stay readable."""
    return re.sub(r"[^\w./~+@,=-]", lambda match: quote(match[0], errors="surrogateescape"), path)


def entry(title: str, path: str, hook: str, width: int) -> str:
    """`- [Title](file.md) — hook`, shortened to about `width` characters."""
    line = f"- {link(_shortened(title, max(width - len(destination(path)) - 6, 1)), path)}"
    hook = _shortened(hook, width - len(line) - 3)
    return f"{line} — {_as_text(hook)}" if hook else line


def inserted(index: Document, type: str, lines: Sequence[str], add_cluster: bool) -> str:
    """The index with `lines` at the end of the list in the type's cluster."""
    headings = index.markup.headings
    if cluster := _cluster_for(headings, type, lines[0]):
        stop = next((heading.line - 1 for heading in headings if heading.line > cluster.line), len(index.lines))
        return _appended(index, cluster.line, stop, lines)
    if type in CLUSTERS and (add_cluster or any(map(cluster_type, headings))):
        lines = [f"## {CLUSTERS[type]}", "", *lines]
    last = headings[-1] if headings else None
    stop = last.line - 1 if last and last.text.casefold() == "archive lifecycle" else len(index.lines)
    start = max((heading.line for heading in headings if heading.line <= stop), default=0)
    return _appended(index, start, stop, lines)


def item_end(index: Document, number: int) -> int:
    """The last line of the text of the list item that starts on this line; items nested in it are not counted."""
    while number < len(index.lines) and re.match(r"\s+\S", line := index.lines[number]) and not BULLET.match(line):
        number += 1
    return number


def _appended(index: Document, start: int, stop: int, lines: Sequence[str]) -> str:
    """Put lines after the last list among index.lines[start:stop], or else after the last text there."""
    prose = dict(enumerate(index.prose.split("\n"), index.body_line))
    numbers = range(stop, start, -1)
    bullet = next((number for number in numbers if BULLET.match(prose.get(number, ""))), 0)
    if bullet and BULLET.match(lines[0]):
        at = bullet
        for number in range(bullet + 1, stop + 1):
            line = index.lines[number - 1]
            if line.strip() and (number > at + 1 and not line[0].isspace()):
                break
            at = number if line.strip() else at
    else:
        at = next((number for number in numbers if index.lines[number - 1].strip()), start)
        lines = ["", *lines] if at else lines
    return splice(index.raw, at, at, list(lines))


def _cluster_for(headings: list[Heading], type: str, line: str) -> Heading | None:
    """Of several headings for one type, such as one for each project, the one whose words the entry has."""
    fitting: list[Heading] = []
    level = None
    for heading in headings:
        if cluster_type(heading) or (level and heading.level <= level):
            level = heading.level if cluster_type(heading) == type and type else None
        if level:
            fitting.append(heading)
    named = (heading for heading in fitting if set() < _words(heading.text) - {type} <= _words(line))
    return next(named, fitting[0] if fitting else None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _shortened(text: str, room: int) -> str:
    """Short enough to fit in `room` characters once its markup is escaped."""
    text = displayable(" ".join(text.split()))
    if len(_as_text(text)) <= room:
        return text
    text = text[: max(room, 0)]
    while text and len(_as_text(text)) >= room:
        text = text[:-1]
    return f"{text.rsplit(' ', 1)[0]}…" if text else ""
