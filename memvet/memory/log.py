"""Read log.md: its entries, the day on which each memory was archived, and whether git merges it."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memvet.display import displayable
from memvet.host import Host
from memvet.memory.dates import read_date
from memvet.memory.document import Document, Memory
from memvet.memory.store import Store, successors, supersessions
from memvet.probe.files import read
from memvet.probe.memory import ARCHIVE, LOG

ATTRIBUTES = ".gitattributes"
UNION = "merge=union"

_INDENTED = re.compile(r"[ \t]+\S")
_COPY = re.compile(r"(.*) \(logged (\d{4}-\d\d-\d\d)\)")
_SUPERSEDED = re.compile(r"(?i:superseded)\S* `?(?:archive/)?(.+?\.md)`? (?:→|->) ")


class Logged(NamedTuple):
    day: str
    text: str


def log_entries(log: str | None) -> Iterator[Logged]:
    """The dated entries. One that was copied from another log has the day that it states."""
    document, day = Document.from_text(LOG, log or ""), None
    for number, line in enumerate(document.lines, 1):
        if line.startswith("## "):
            day = read_date(line[3:].strip())
        elif day and (marker := document.marker(number)) and not line[0].isspace():
            indented = takewhile(_INDENTED.match, map(document.lines.__getitem__, range(number, len(document.lines))))
            text = displayable(" ".join(" ".join([line.removeprefix(marker), *indented]).split()))
            yield Logged(copy[2], copy[1]) if (copy := _COPY.fullmatch(text)) else Logged(str(day), text)


def archive_starts(store: Store) -> dict[Memory, date]:
    """The day from which each superseded memory's time in the archive counts.

    That is its successor's `created`, as the spec says, but never a day before it was archived.
    """
    successor = {old: new for old, new in successors(supersessions(store)).items() if old.is_archived}
    entries = log_entries(store.log.text) if successor and store.log else ()
    logged = {f"{ARCHIVE}/{match[1]}": day for day, text in entries if (match := _SUPERSEDED.match(text))}
    return {
        old: max(created, old.date("archived_at") or read_date(logged.get(old.path, "")) or created)
        for old, new in successor.items()
        if (created := new.date("created"))
    }


def is_merged_by_git(folder: Path, host: Host) -> bool:
    """Whether other machines' entries can arrive in the log. A merge puts them between those that were there."""
    file = host.call(read, str(folder / ATTRIBUTES))
    return file is not None and re.search(rf"(?m)^/?{re.escape(LOG)}\s.*{UNION}", file["text"]) is not None


def fingerprints(log: str) -> dict[int, int]:
    """A checksum for each line of the log that says something, by line number. Blank lines and line ends are free."""
    lines = enumerate(log.removeprefix("\ufeff").split("\n"), 1)
    return {number: crc32(line.rstrip().encode("utf-8", "surrogateescape")) for number, line in lines if line.strip()}
