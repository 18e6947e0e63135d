"""A note in the inbox: its format, and what can be wrong with it."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memvet.memory.dates import read_date, why_not_a_date
from memvet.memory.document import Document, Spot
from memvet.memory.frontmatter import quoted
from memvet.memory.store import Store
from memvet.probe.memory import ARCHIVE, is_index, is_memory

CHANGES = ("replace", "add-after", "new-file")
SECTIONS = ("anchor_text", "proposed", "evidence", "uncertainty")

_WRAPPED = re.compile(r"(`{3,})markdown\n(.*)\n\1", re.DOTALL)

# A wikilink, a Markdown file, or a stem of several words, such as project_database.
_FILE_NAME = re.compile(
    r"\[\[[^\]\n]+\]\]|[^\s`'\"*()\[\]<>,;]+\.md\b(?::\d+)?|(?<![\w/.-])\w+[_-][\w-]+(?![\w/-]|\.\w)"
)
# Signs of a source of its own: a URL, a path, a file, a command, a date, or somebody who looked or spoke.
_OTHER_SOURCE = re.compile(
    r"\w/\w|://|\w\w\.[a-z]{1,5}\b|`[^`]*\w[^`]*`|\d{4}-\d\d-\d\d"
    r"|\b(?:ran|saw|observed|tested|measured|printed|prints|output|commit|told|asked|user)\b",
    re.IGNORECASE,
)


class Note(NamedTuple):
    target: str
    change: str
    contributor: str
    anchor: str
    proposed: str
    evidence: str
    uncertainty: str


class NoteFault(NamedTuple):
    at: Spot
    subject: str
    message: str  # follows the note's name
    fix: str


def read_note(document: Document) -> Note:
    """Read a note. A part that is missing is left empty; `all_faults` says whether the note is valid."""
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
    """The text without the blank lines around it. The first line keeps its indent, which matters in a list."""
    return re.sub(r"\A\s*\n", "", text.rstrip())


def all_faults(document: Document, store: Store) -> list[NoteFault]:
    return [*form_faults(document), *anchor_faults(document, store), *evidence_faults(document, store)]


def form_faults(document: Document) -> Iterator[NoteFault]:
    top = Spot(document.path, 1)
    if document.problem:
        yield NoteFault(top, "", document.problem, "Save it as UTF-8 text, or decline it.")
        return
    for fault in document.front.faults:
        fix = fault.fix if document.front.opening_line else "Write notes with `memvet inbox propose`."
        yield NoteFault(Spot(document.path, fault.line), fault.key, fault.message, fix)
    if not document.front.whole:
        return
    note = read_note(document)
    for key in ("target_file", "change_type", "contributor", "verified"):
        if not document.value(key):
            yield NoteFault(top, key, f"has no `{key}`", f"Add `{key}` to the frontmatter.")
    for key, complaint, fix in _wrong_values(document):
        if document.value(key):
            yield NoteFault(document.at(key), key, f"has a `{key}` that {complaint}", fix)
    names = [name for name, _ in section_headings(document)]
    texts = (note.anchor, note.proposed, note.evidence, note.uncertainty)
    for name, text in zip(SECTIONS, texts, strict=True):
        if names.count(name) > 1:
            yield NoteFault(_section(document, name), name, f"has more than one `## {name}`", "Keep one of them.")
        elif not text and (name != "anchor_text" or note.change != "new-file"):
            yield NoteFault(_section(document, name), name, f"has no text under `## {name}`", "Fill in that section.")


def anchor_faults(document: Document, store: Store) -> Iterator[NoteFault]:
    note = read_note(document)
    if not may_be_target(note.target) or note.change not in CHANGES:
        return
    target = store.by_path.get(store.resolver.file(note.target) or "")
    at_target, at_anchor = document.at("target_file"), _section(document, "anchor_text")
    fix = "Check the claim against its evidence again, then correct the note or decline it."
    if note.change == "new-file":
        if target:
            yield NoteFault(at_target, note.target, f"proposes {note.target}, which already exists", fix)
    elif target is None or target.problem:
        problem = target.problem if target else "is not in the memory folder"
        yield NoteFault(at_target, note.target, f"is for {note.target}, which {problem}", fix)
    elif note.anchor and (count := len(anchor_spans(note.anchor, target.raw))) != 1:
        where = f"is in {note.target} {count} times" if count else f"is not in {note.target}"
        yield NoteFault(at_anchor, note.target, f"has an anchor that {where}", fix)


def anchor_spans(anchor: str, text: str) -> list[tuple[int, int]]:
    """Every place, overlapping or not, that has the anchor as whole words: `port 80` is not in `port 8080`."""
    pattern = r"\r?\n".join(map(re.escape, anchor.split("\n")))
    not_inside_a_word = r"(?:(?<!\w)|(?!\w))"
    matches = re.finditer(f"(?={not_inside_a_word}({pattern}){not_inside_a_word})", text, re.ASCII)
    return [match.span(1) for match in matches]


def evidence_faults(document: Document, store: Store) -> Iterator[NoteFault]:
    evidence = read_note(document).evidence
    cited = [name for name in _FILE_NAME.findall(evidence) if _is_in_memory(name, store)]
    rest = _FILE_NAME.sub(lambda name: " " if name[0] in cited else name[0], evidence)
    if cited and not _OTHER_SOURCE.search(rest):
        fix = "Name the file and line, the command and its output, or the user's words and their date."
        yield NoteFault(_section(document, "evidence"), "evidence", f"has only memory for evidence: {cited[0]}", fix)


def may_be_target(path: str) -> bool:
    is_plain = path.isprintable() and all(part and part[0] not in ".~" for part in path.split("/"))
    return is_plain and (is_memory(path) or (is_index(path) and "/" not in path)) and not path.startswith(f"{ARCHIVE}/")


def _wrapped(text: str) -> str:
    """Text that could start a section, or swallow the next one, goes inside a code fence."""
    if not re.search(r"(?m)^\s*(?:##|<)|```|~~~", text):
        return text
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}markdown\n{text}\n{fence}"


def _unwrapped(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text := trimmed(text))
    return wrapped[2] if wrapped and wrapped[1] not in wrapped[2] else text


def _wrong_values(document: Document) -> Iterator[tuple[str, str, str]]:
    note = read_note(document)
    if not may_be_target(note.target):
        yield "target_file", "is not a live memory's path", "Name a .md file inside the memory folder, as in `db.md`."
    if note.change not in CHANGES:
        yield "change_type", "is unknown", f"Use one of: {', '.join(CHANGES)}."
    elif document.value("target_missing").lower() != str(note.change == "new-file").lower():
        yield "target_missing", "contradicts `change_type`", "It is true for `new-file`, and false otherwise."
    if not read_date(document.value("verified")):
        yield "verified", why_not_a_date(document.value("verified")), "Give the day on which the claim was checked."


def _is_in_memory(name: str, store: Store) -> bool:
    """Whether a name means a file of the memory folder. docs/deploy.md does not, even if deploy.md is a memory."""
    path = re.sub(r"^(?:\./|(?:.*/)?memory/)|:\d+$", "", name.removeprefix(f"{store.folder}/"))
    path = path.removesuffix(".md") + ".md"
    return name.startswith("[[") or any(map(store.resolver.file, (path, f"{ARCHIVE}/{path}")))


def _section(document: Document, name: str) -> Spot:
    return Spot(document.path, dict(section_headings(document)).get(name, 1))
