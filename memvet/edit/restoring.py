"""Take back what a format 1 `adopt` did to a copy, and keep every edit that was made to it afterwards."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from memvet.edit.keys import values_of, with_key, without_key
from memvet.edit.lines import line_at, split, with_line
from memvet.edit.pooled import Copy
from memvet.edit.relinking import LOCAL_TARGET, bare_names_replaced, meaning
from memvet.errors import Refused
from memvet.memory.document import Document
from memvet.memory.links import Resolver
from memvet.memory.memory import Memory

_STAMPS = {"name", "description", "type", "created", "repository", "adopted_from"}


def unstamped(memory: Memory, copy: Copy | None, original: Document | None) -> Memory:
    """Without the keys that were added to it. A twin also takes back the labels of the original that it stood for."""
    stamps = ["adopted_from", "repository"] if memory.value("adopted_from") else []
    if copy and original and stamps and (created := memory.date("created")):
        # The date that was stamped is never after the original's own time.
        stamps += ["created"] * (created <= date.fromtimestamp(copy.state[0] if copy.state else original.mtime))
    with suppress(Refused):  # frontmatter past repair was not stamped either
        for key in stamps:
            if not (original and original.value(key)):
                memory = without_key(memory, key)
        for key in ("name", "description") if copy and copy.is_twin else ():
            if original and original.value(key) not in ("", memory.value(key)):
                memory = with_key(memory, key, original.value(key))
    return memory


def says_the_same(memory: Memory, copy: Copy, original: Document) -> bool:
    """For a file that the ledger has no digest of, and whose frontmatter cannot be compared with the original's."""
    has_only_stamps = copy.state is None and not original.front.closing_line and values_of(memory).keys() <= _STAMPS
    ours, theirs = (LOCAL_TARGET.sub("", each.body).split() for each in (memory, original))
    return (copy.is_twin or has_only_stamps) and not memory.is_archived and ours == theirs


def with_old_names(memory: Memory, names: Mapping[str, str]) -> Memory:
    """Where a copy got another name, that was also written wherever its project's memories mentioned the file."""
    lines, start = split(memory.raw), memory.body_line - 1
    body = bare_names_replaced("".join(lines[start:]), names)
    return Memory.from_text(memory.path, "".join(lines[:start]) + body)


def as_first_spelt(relinked: Document, copied: Document, original: Document, resolver: Resolver) -> str:
    """A line that differs from the original's only in how its links are spelt goes back to the original's spelling."""
    firsts = {_sense(original, number, resolver): line_at(original.raw, number) for number in _linking(original)}
    raw, shift = relinked.raw, copied.body_line - relinked.body_line
    for number in _linking(relinked):
        # A name that led nowhere in the project may have fitted another project's memory in the pool.
        before = line_at(copied.raw, number + shift)
        if line := before if before in firsts.values() else firsts.get(_sense(relinked, number, resolver)):
            raw = with_line(raw, number, line)
    return raw


def _linking(document: Document) -> set[int]:
    return set() if document.problem else {link.line for link in document.markup.links}


def _sense(document: Document, number: int, resolver: Resolver) -> tuple[str, ...]:
    links = (link for link in document.markup.links if link.line == number)
    targets = (
        f"{meaning(link, document.path, resolver) or link.target}#{link.target.partition('#')[2]}" for link in links
    )
    return LOCAL_TARGET.sub("", document.lines[number - 1]), *targets
