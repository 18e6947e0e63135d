"""What a session is told as it starts. A part that fails is logged, and the others still arrive."""

import os

from memvet.hooks import weekly
from memvet.hooks.client import loads_the_index
from memvet.hooks.event import MAX_CONTEXT, Event, reply
from memvet.hooks.flush import after_start
from memvet.hooks.harness import Harness
from memvet.probe.adoption import unadopted
from memvet.probe.files import read
from memvet.probe.memory import INDEX
from memvet.probe.projects import client_slug, project_root
from memvet.sharing import waiting
from memvet.text.display import displayable, plural

Listing = tuple[str, list[str]]  # what it is and where the whole of it can be read, then its lines

_CUT = "[The rest does not fit here: read the file for it.]"


def at_start(harness: Harness, event: Event) -> str:
    flush, notices, listings = "", [], []
    with harness.errors_logged():
        flush = after_start(harness, event)
    if event.source != "compact":
        with harness.errors_logged():
            notices += weekly.news(harness)
        with harness.errors_logged():
            notices += _waiting_notes(harness, event)
        with harness.errors_logged():
            weekly.start_if_overdue(harness)
    for find in (_own_index, _hidden_index):
        with harness.errors_logged():
            listings += find(harness, event)

    parts = [part for part in (flush, *notices) if part]
    listings.sort(key=lambda listing: sum(map(len, listing[1])))  # what a short one leaves goes to a long one
    for done, listing in enumerate(listings):
        room = MAX_CONTEXT - sum(_units(part) + 2 for part in parts)
        parts.append(_fitted(listing, room // (len(listings) - done)))
    return reply("SessionStart", "\n\n".join(parts), "\n".join(notices))


def _waiting_notes(harness: Harness, event: Event) -> list[str]:
    """Only their number: what another agent wrote is not to be trusted before the owner has seen it."""
    count = waiting.count(harness.memory_dir, event.start_dir)
    notes = plural(count, "note from another agent waits", "notes from other agents wait")
    return [f"Memory inbox: {notes} for review: {harness.command('memvet')} inbox"] if count else []


def _own_index(harness: Harness, event: Event) -> list[Listing]:
    if loads_the_index(harness, event):
        return []
    path = os.path.join(harness.memory_dir, INDEX)
    return [(f"The user's memory index, {path}:", lines)] if (lines := _index_lines(path)) else []


def _hidden_index(harness: Harness, event: Event) -> list[Listing]:
    """The memory that the client kept for this project before autoMemoryDirectory pointed it elsewhere."""
    folder = os.path.join(harness.claude_dir, "projects", client_slug(project_root(event.start_dir)), "memory")
    names = unadopted(harness.claude_dir, harness.memory_dir).get(folder) if os.path.isdir(folder) else None
    if not names:
        return []
    path = os.path.join(folder, INDEX)
    heading = (
        f"This project has earlier memories in {folder}/. Read them there, but save new ones in {harness.memory_dir}/."
        f" The user can bring them over with: {harness.command('memvet')} adopt\n"
    )
    if lines := _index_lines(path):
        return [(f"{heading}Their index, {path}:", lines)]
    return [(f"{heading}They have no index:", [f"- {displayable(name)}" for name in names])]


def _index_lines(path: str) -> list[str]:
    from memvet.store.document import Document  # with the YAML and Markdown parsers, which most starts do not need
    from memvet.store.load_limit import loaded_lines

    file = read(path)
    lines = (line for _, line in loaded_lines(Document(INDEX, file))) if file else ()
    return displayable("\n".join(lines), multiline=True).splitlines()


def _fitted(listing: Listing, room: int) -> str:
    heading, lines = listing
    kept, room = [heading], room - _units(heading) - len(_CUT) - 1
    for line in lines:
        if (room := room - _units(line) - 1) < 0:
            return "\n".join([*kept, _CUT])
        kept.append(line)
    return "\n".join(kept)


def _units(text: str) -> int:
    """Its length as the client counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
