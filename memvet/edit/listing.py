"""List memories in an index, and unlist them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from memvet.display import displayable
from memvet.edit.items import items_of
from memvet.edit.lines import lines_of, splice, with_lines
from memvet.edit.plan import Plan, require_editable
from memvet.edit.relinking import LINK, destination, seen_from
from memvet.edit.room import index_at, make_room, require_shown, share_of
from memvet.memory.document import Document, Memory
from memvet.memory.index import Entry, Index, cluster_type
from memvet.memory.links import linked_path
from memvet.memory.markup import Heading, starts_item
from memvet.memory.words import words
from memvet.probe.memory import ARCHIVE, INDEX
from memvet.secrets import masking, secret_values

CLUSTERS = {
    "user": "About the user (user)",
    "feedback": "Workflow preferences (feedback)",
    "project": "Active projects (project)",
    "reference": "External references (reference)",
}
_MARKUP = re.compile(r"[\\`\[\]<]")


def link(title: str, path: str) -> str:
    return f"[{_as_text(title)}]({destination(path)})"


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


def entries_by_type(plan: Plan, memories: Iterable[Memory], index_path: str = INDEX) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {}
    for memory in memories:
        lines.setdefault(memory.type, []).append(_entry_for(plan, memory, index_path))
    return lines


def add_lines(plan: Plan, by_type: Mapping[str, Sequence[str]], paths: Collection[str]) -> None:
    """Add the entries of some memories to MEMORY.md, each in its type's cluster. An entry may have several lines."""
    if not by_type:
        return
    original = index_at(plan, INDEX).raw
    for type, entries in by_type.items():
        headings = index_at(plan, INDEX).markup.headings
        by_cluster: dict[Heading | None, list[str]] = {}
        for text in entries:
            by_cluster.setdefault(_cluster_for(headings, type, text.partition("\n")[0]), []).extend(text.split("\n"))
        for lines in by_cluster.values():
            root = index_at(plan, INDEX)
            longer = inserted(root, type, lines, plan.is_harness)
            if any("](" in line for line in lines):
                require_shown(root, longer)
            plan.write(INDEX, longer)
    if {*make_room(plan, added=paths)} == {*paths}:  # none of them could stay, so a heading made for them goes too
        plan.write(INDEX, original)
        make_room(plan, already=1.0)


def add_entries(plan: Plan, memories: Collection[Memory]) -> None:
    add_lines(plan, entries_by_type(plan, memories), {memory.path for memory in memories})


def hand_over(plan: Plan, index: Index, heirs: Mapping[str, Memory]) -> dict[str, list[str]]:
    """Take memories out of the index. Each one's heir takes over its line, unless it is archived or listed already.

    Returns the text that each has lost from the index.
    """
    for document in index.documents:  # one that cannot be read may list them
        require_editable(document.path, document.raw)
    heads = {each.path for each in index.entries if each.is_first}
    unlisted = {heir.path: heir for heir in heirs.values() if heir.path not in heads and not heir.is_archived}
    listed, added = set(index.listed), set(unlisted)
    removed: dict[str, list[str]] = {old: [] for old in heirs}
    share = share_of(index.root.raw) if index.root else 0.0
    for path, by_line in _mentions(index, heirs).items():
        document = index_at(plan, path)
        lines, items = lines_of(document.raw), {item.start: item for item in items_of(document, index)}
        edits: dict[int, str | None] = {}
        for number, mentions in by_line.items():
            if number in edits:  # it has gone with the entry above it
                continue
            (first, old), item, marker = mentions[0], items.get(number), document.marker(number)
            is_entry = first.is_first and (marker or lines[number - 1].lstrip().startswith(("|", "[")))
            if is_entry and item and item.lines and all(file in heads or file in heirs for file in item.files):
                removed[old] += item.lines
                edits |= dict.fromkeys(item.numbers)
                if marker and first.cluster in ("", heirs[old].type) and (heir := unlisted.pop(heirs[old].path, None)):
                    edits[number] = marker + _entry_for(plan, heir, path).removeprefix("- ")
                continue
            for mention, old in mentions:
                lines[number - 1], links = _pointed_at(heirs[old], lines[number - 1], mention)
                removed[old] += links
                listed.add(heirs[old].path)
                if mention.is_first:
                    unlisted.pop(heirs[old].path, None)
            edits[number] = lines[number - 1]
        plan.write(path, with_lines(document.raw, edits))
    make_room(plan, added, already=share)
    if unlisted.keys() & listed:  # the line that mentioned one in passing may have gone
        unlisted = {path: heir for path, heir in unlisted.items() if path not in plan.store.index.listed}
    add_entries(plan, unlisted.values())
    return removed


def _appended(index: Document, start: int, stop: int, lines: Sequence[str]) -> str:
    """Put lines after the last list among index.lines[start:stop], or else after the last text there."""
    numbers = range(stop, start, -1)
    bullet = next((number for number in numbers if index.marker(number)), 0)
    if bullet and starts_item(lines[0]):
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
    """The heading to list a type under. If it has several, such as one a project, the one whose words the entry has."""
    fitting: list[Heading] = []
    level = None
    for heading in headings:
        if cluster_type(heading) or (level and heading.level <= level):
            level = heading.level if cluster_type(heading) == type and type else None
        if level:
            fitting.append(heading)
    named = (heading for heading in fitting if set() < set(words(heading.text)) - {type} <= set(words(line)))
    return next(named, fitting[0] if fitting else None)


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


def _entry_for(plan: Plan, memory: Memory, index_path: str) -> str:
    """A password may be known only by the words around it, so labels that share a file with one are masked first."""
    labels = f"name: {memory.name}\n{memory.name}: {memory.description}\n{memory.text}"
    name, hook = map(masking(secret_values(labels)), (memory.name, memory.description))
    return entry(name, seen_from(index_path, memory.path), hook, plan.config.index_line_characters)


def _mentions(index: Index, paths: Collection[str]) -> dict[str, dict[int, list[tuple[Entry, str]]]]:
    """Where some memories are mentioned, by index and line. Each mention comes with the memory's path."""
    # A file that was moved by hand has left behind a line that leads nowhere.
    moved = {path.removeprefix(f"{ARCHIVE}/"): path for path in paths}
    found: dict[str, dict[int, list[tuple[Entry, str]]]] = {}
    for each in index.entries:
        if (path := each.path or moved.get(each.target, "")) in paths:
            found.setdefault(each.spot.path, {}).setdefault(each.spot.line or 0, []).append((each, path))
    return found


def _pointed_at(new: Memory, line: str, mention: Entry) -> tuple[str, list[str]]:
    """A line with its links to the old file changed to lead to the new one, and the links as they were."""
    path, replaced = seen_from(mention.spot.path, new.path), []

    def redirected(match: re.Match[str]) -> str:
        if (match["name"] or linked_path(match["path"], mention.spot.path)) != mention.target:
            return match[0]
        replaced.append(match[0])
        return link(masking(new.secret_values)(new.name), path)

    edited = LINK.sub(redirected, line)
    if not replaced and (mention.is_first or new.is_archived):
        edited = line.replace(posixpath.basename(mention.target), path, 1)
    return edited, replaced
