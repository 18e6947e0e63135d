"""What the harness's instructions and skills must say, for whichever agent reads them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from memvet.clients.layout import REINSTALL
from memvet.engine import Flag, Spot
from memvet.memory.document import Document
from memvet.memory.markup import Heading
from memvet.probe.memory import TYPES

SECTION = "Memory system v2"
_KEYS = ("name", "description", "type", "created", "event_date")
_RELATIONS = ("updates", "extends", "derives", "related", "superseded_by")
CLAUDE_PARTS = {
    "Schema": (*_KEYS, *_RELATIONS, *TYPES, "archive", "180"),
    "Write timing": ("flush",),
    "Read timing": ("search",),
    "Log": ("log.md", "append"),
}
CODEX_PARTS = {"Read timing": ("search",), "Proposing changes": ("propose",)}
# The spec says to paste §2 to §5 verbatim, which brings their own headings along.
_PASTED_HEADING = re.compile(r"[2-5]\. (memory file schema|(write|read)-timing rule|the log)\b", re.IGNORECASE)
# When frontmatter does not parse, the client puts quotes around each value that has one of these, and tries again.
_QUOTED_BY_THE_CLIENT = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


def unmentioned(terms: Iterable[str], text: str) -> list[str]:
    """The terms that start no word of a text, in any case."""
    text = " ".join(text.split())
    return [term for term in terms if not re.search(rf"(?<!\w){re.escape(term)}", text, re.IGNORECASE)]


def listed(terms: Iterable[str]) -> str:
    return ", ".join(f"`{term}`" for term in terms)


def check_section(document: Document, parts: Mapping[str, Iterable[str]], flag: Flag) -> bool:
    """Flag what the memory section lacks, and return whether there is one.

    `parts` has the terms that the text under each sub-heading must mention.
    """
    headings, sections = _headings(document)
    if not sections:
        flag(document.path, f"has no `## {SECTION}` section", fix=REINSTALL)
        return False
    for repeat in sections[1:]:
        flag(Spot(document.path, repeat.line), "has the memory section twice", severity="warning", fix="Remove one.")
    start, end = sections[0].line, section_lines(document).stop
    inside = [heading for heading in headings if heading.level == 3 and start < heading.line < end]
    found = {part: heading.line for heading in inside for part in parts if _is_titled(heading.text, part)}
    for part, terms in flag.each(parts).items():
        if part not in found:
            flag(Spot(document.path, start), f"has no `### {part}` in its memory section", subject=part, fix=REINSTALL)
            continue
        # A part runs to the next of `parts`, because the spec's own schema has sub-headings of the same level.
        part_end = min((line for line in found.values() if line > found[part]), default=end)
        if absent := unmentioned(terms, "\n".join(document.lines[found[part] : part_end - 1])):
            message = f"says nothing of {listed(absent)} under `### {part}`"
            flag(Spot(document.path, found[part]), message, subject=part, fix=REINSTALL)
    return True


def section_lines(document: Document) -> range:
    """The line numbers of the memory section; none when there is no section."""
    headings, sections = _headings(document)
    if not sections:
        return range(0)
    later = (heading.line for heading in headings if heading.level <= 2 and heading.line > sections[0].line)
    return range(sections[0].line, min(later, default=len(document.lines) + 1))


def _headings(document: Document) -> tuple[list[Heading], list[Heading]]:
    """The document's headings, less those pasted from the spec; and the ones among them that open a memory section."""
    headings = [heading for heading in document.markup.headings if not _PASTED_HEADING.match(heading.text)]
    return headings, [heading for heading in headings if heading.level == 2 and _is_titled(heading.text, SECTION)]


def _is_titled(heading: str, title: str) -> bool:
    """Whether a heading is the title, ignoring case and any remark in brackets after it."""
    return heading.partition(" (")[0].lower() == title.lower()


def check_skill(skill: Document, flag: Flag) -> None:
    if fault := load_fault(skill):
        flag(*fault, fix=REINSTALL)
        return
    name = PurePosixPath(skill.path).parent.name
    if skill.value("name") != name:
        flag(skill.at("name"), f"is not named `{name}`", subject="name", fix=REINSTALL)
    if not skill.value("description"):
        flag(skill.at("description"), "has no description", subject="description", fix=REINSTALL)
    if not skill.value("version"):
        flag(skill.at("version"), "has no version", subject="version", severity="warning", fix=REINSTALL)
    if name == "memory-search" and is_for_people_only(skill):
        key = "disable-model-invocation"
        flag(skill.at(key), "is hidden from the model, which then never searches", subject=key, fix="Remove the key.")
    if "paths" in skill.front.fields:
        flag(skill.at("paths"), "is offered only for some files", subject="paths", fix="Remove the key.")
    if len(re.sub(r"(?m)^#.*", "", skill.body).split()) < 2:
        flag(skill.path, "has no instructions below its frontmatter", subject="body", fix=REINSTALL)


def load_fault(definition: Document) -> tuple[Spot, str] | None:
    """Why the client reads nothing from a skill's or an agent's frontmatter."""
    front = definition.front
    if front.opening_line > 1:
        return Spot(definition.path, front.opening_line), "has frontmatter that does not start on line 1"
    for fault in front.faults:
        value = definition.lines[fault.line - 1].partition(":")[2] if fault.quoted_line else ""
        if not front.whole or (value and not _QUOTED_BY_THE_CLIENT.search(value)):
            return Spot(definition.path, fault.line), fault.message
    return None


def is_for_people_only(skill: Document) -> bool:
    return skill.value("disable-model-invocation").lower() == "true"
