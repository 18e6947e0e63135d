"""The format of a note: frontmatter that names a change, and four `##` sections."""

import re
from datetime import date
from typing import NamedTuple

from memvet.memory.document import Document
from memvet.memory.frontmatter import quoted

CHANGES = ("replace", "add-after", "new-file")
SECTIONS = ("anchor_text", "proposed", "evidence", "uncertainty")

_WRAPPED = re.compile(r"(`{3,})markdown\n(.*)\n\1", re.DOTALL)


class Note(NamedTuple):
    target: str
    change: str
    contributor: str
    anchor: str
    proposed: str
    evidence: str
    uncertainty: str


def read_note(document: Document) -> Note:
    """Whatever is missing is empty; `faults` says whether the result makes sense."""
    headings = section_headings(document)
    starts = [*(line for _, line in headings), len(document.lines) + 1]
    sections = {
        name: _unwrapped("\n".join(document.lines[start : stop - 1]))
        for (name, start), stop in zip(headings, starts[1:], strict=True)
    }
    anchor, proposed, evidence, uncertainty = (sections.get(name, "") for name in SECTIONS)
    if all(line.startswith(">") for line in anchor.split("\n")):
        anchor = re.sub(r"(?m)^> ?", "", anchor)
    target, change, contributor = map(document.value, ("target_file", "change_type", "contributor"))
    return Note(target.removeprefix("./"), change, contributor, anchor.strip(), proposed, evidence, uncertainty)


def section_headings(document: Document) -> list[tuple[str, int]]:
    """Each section's name and line. Any other heading is part of a section's text."""
    return [
        (heading.text.lower(), heading.line)
        for heading in document.markup.headings
        if heading.text.lower() in SECTIONS and document.lines[heading.line - 1].startswith("## ")
    ]


def render(note: Note, today: date) -> str:
    keys = {
        "target_file": quoted(note.target),
        "target_missing": "true" if note.change == "new-file" else "false",
        "change_type": note.change,
        "contributor": quoted(note.contributor),
        "verified": today,
    }
    anchor = re.sub(r"(?m)^", "> ", note.anchor) if note.anchor else ""
    texts = (anchor, *map(_wrapped, (note.proposed, note.evidence, note.uncertainty)))
    sections = [f"\n## {name}\n\n{text}\n" for name, text in zip(SECTIONS, texts, strict=True) if text]
    return "".join(("---\n", *(f"{key}: {value}\n" for key, value in keys.items()), "---\n", *sections))


def trimmed(text: str) -> str:
    """Without the blank lines around it. The first line keeps its indent, which places an item in a list."""
    return re.sub(r"\A\s*\n", "", text.rstrip())


def _wrapped(text: str) -> str:
    """Text that could start a section, or swallow the next one, goes inside a code fence."""
    if not re.search(r"(?m)^\s*(?:##|<)|```|~~~", text):
        return text
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}markdown\n{text}\n{fence}"


def _unwrapped(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text := trimmed(text))
    return wrapped[2] if wrapped and wrapped[1] not in wrapped[2] else text
