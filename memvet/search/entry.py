"""Turn one file into rows for the search index. This is imported only when a file has changed."""

import re
from datetime import date
from typing import NamedTuple

from memvet.memory.document import Memory
from memvet.memory.links import linked_path
from memvet.probe.files import read
from memvet.probe.memory import is_index
from memvet.secrets import MASK

_DATE_KEYS = ("verified_at", "event_date", "created", "modified")  # the first that a memory has gives its age
_UNTELLING_KEYS = {*_DATE_KEYS, "name", "description", "type", "repository", "node_type", "originSessionId"}
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
# The captions in italics and the two explanations that the index of the harness starts with.
_OPENINGS = "Each memory has one line|One line per memory|A superseded memory stays|Superseded files live"
_OWN_EXPLANATION = re.compile(rf"(?m)^(?:_[^_\n]+_$|(?:{_OPENINGS})(?:.*\S\n(?=[a-z]))?.*)")


class Searchable(NamedTuple):
    """One row of the index. Secrets are masked, so that none is cached, shown, or confirmed by searching for it."""

    path: str
    type: str
    day: str
    archived: bool
    problem: str
    name: str
    description: str
    other_values: str
    body: str
    body_line: int
    repository: str
    about: str = ""  # for a line of an index, the file that it lists


def read_entries(folder: str, path: str) -> list[Searchable]:
    """One entry for a memory. An index has one for each line that lists a file, and for each section's other text."""
    file = read(f"{folder}/{path}")
    if file is None:
        return []
    memory = Memory(path, file)
    whole = _entry(memory)
    return _index_entries(memory, whole) if is_index(path) else [whole]


def _index_entries(index: Memory, whole: Searchable) -> list[Searchable]:
    entries = [whole._replace(name="", description="", other_values="", body="")]  # stands for the file itself
    lines = dict(enumerate(whole.body.split("\n"), whole.body_line))
    for link in index.markup.links:
        if (about := linked_path(link.target, index.path)) and link.line in lines:
            about = about.removesuffix(".md") + ".md"
            hook = _LINK_TARGET.sub("]", lines.pop(link.line))
            entries.append(entries[0]._replace(body=hook, body_line=link.line, about=about, problem=""))
    headings = {heading.line: heading.text for heading in index.markup.headings}
    starts = sorted({whole.body_line, *headings})
    for start, stop in zip(starts, [*starts[1:], len(index.lines) + 1], strict=True):
        text = "\n".join("" if number in headings else lines.get(number, "") for number in range(start, stop))
        if (text := _OWN_EXPLANATION.sub(lambda match: "\n" * match[0].count("\n"), text)).strip():
            name = lines.get(start, "").strip("# ") if start in headings else ""
            entries.append(entries[0]._replace(name=name, body=text, body_line=start, problem=""))
    return entries


def _entry(memory: Memory) -> Searchable:
    day = next(filter(None, map(memory.date, _DATE_KEYS)), None) or date.fromtimestamp(memory.mtime)
    others = [value for key in memory.front.fields if key not in _UNTELLING_KEYS for value in memory.names(key)]

    def clean(text: str) -> str:
        for secret in sorted(memory.secret_values, key=len, reverse=True):
            text = text.replace(secret, MASK + "\n" * secret.count("\n"))
        return text.encode("utf-8", "replace").decode()

    name, description, other_values, body = map(clean, (memory.name, memory.description, " ".join(others), memory.body))
    return Searchable(
        path=clean(memory.path),
        type=clean(memory.type),
        day=day.isoformat(),
        archived=memory.is_archived,
        problem=memory.problem,
        name=name,
        description=" ".join(description.split()),
        other_values=other_values,
        body=body,
        body_line=memory.body_line,
        repository=clean(memory.repository),
    )
