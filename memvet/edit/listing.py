"""List memories in an index and unlist them, without ever pushing MEMORY.md past what the client loads."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from memvet.display import displayable
from memvet.edit.lines import line_at, splice, with_line
from memvet.edit.plan import Plan
from memvet.edit.relinking import LINK, destination, seen_from
from memvet.errors import Refused
from memvet.memory.document import Document, Memory
from memvet.memory.index import Entry, Index, cluster_type, measure_load
from memvet.memory.links import Resolver, linked_path
from memvet.memory.markup import Heading, starts_item
from memvet.memory.words import words
from memvet.probe.memory import ARCHIVE, INDEX

CLUSTERS = {
    "user": "About the user (user)",
    "feedback": "Workflow preferences (feedback)",
    "project": "Active projects (project)",
    "reference": "External references (reference)",
}
_MARKUP = re.compile(r"[\\`\[\]<]")

OVERFLOW = "MEMORY-more.md"
_OVERFLOW_LINE = f"- [More memories]({OVERFLOW}) — the rest of this index, which does not fit here"
_FULL = 0.98  # the share of the load limit to fill, which leaves room for the link to MEMORY-more.md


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


def index_at(plan: Plan, path: str) -> Document:
    return _parsed(path, plan.read(path) or "# Memory Index\n")


def add_lines(plan: Plan, type: str, lines: Sequence[str]) -> None:
    """Add to the type's cluster in MEMORY.md, and to the same cluster in MEMORY-more.md once that is full.

    An entry may run over several lines.
    """
    for position, line in enumerate(lines):
        root = index_at(plan, INDEX)
        longer = fits(INDEX, root.raw) and inserted(root, type, line.split("\n"), plan.is_harness)
        if not longer or not fits(INDEX, longer):
            rest = "\n".join(lines[position:]).split("\n")
            plan.write(OVERFLOW, inserted(index_at(plan, OVERFLOW), type, rest, add_cluster=True))
            link_overflow(plan)
            return
        if "](" in line:
            require_shown(root, longer)
        plan.write(INDEX, longer)


def require_shown(index: Document, longer: str) -> None:
    """Refuse a new link that would not show, because it landed inside an unclosed code fence or comment."""
    if len(_parsed(index.path, longer).markup.links) <= len(index.markup.links):
        raise Refused(f"A line added to {index.path} would be hidden. Close its open code fence or comment.")


def add_entries(plan: Plan, memories: Iterable[Memory]) -> None:
    for type, lines in entries_by_type(plan, memories).items():
        add_lines(plan, type, lines)


def hand_over(plan: Plan, index: Index, old: str, new: Memory) -> None:
    """Take a superseded memory out of the index. An unlisted successor takes over its line, if that fits."""
    heads = {each.path for each in index.entries if each.is_first}
    is_listed = new.path in heads or new.is_archived
    # A file that was moved by hand has left behind a line that leads nowhere.
    name = old.removeprefix(f"{ARCHIVE}/")
    mentions = [each for each in index.entries if each.path == old or (not each.path and each.target == name)]
    for mention in {each.spot: each for each in reversed(mentions)}.values():  # a line at a time, bottom up
        path, number = mention.spot.path, mention.spot.line or 0
        document = index_at(plan, path)
        if not _owns_line(mention, index, heads):
            plan.write(path, _pointed_at(new, document, mention))
            is_listed |= mention.is_first
            continue
        raw = splice(document.raw, number, document.item_end(number), [])
        marker = document.marker(number)
        taken = marker and with_line(raw, number, marker + _entry_for(plan, new, path).removeprefix("- "))
        if taken and not is_listed and mention.cluster in ("", new.type) and fits(path, taken, _share(document)):
            plan.write(path, taken)
            is_listed = True
        else:
            plan.write(path, splice(raw, number - 1, number, []))
    if not is_listed and new.path not in plan.store.index.listed:
        add_entries(plan, [new])


def fits(path: str, raw: str, already: float = 0.0) -> bool:
    """Whether an index stays within the load limit, or within `already`, the share of the limit that it uses now."""
    return _share(_parsed(path, raw)) <= max(_FULL, already)


def link_overflow(plan: Plan) -> None:
    root = index_at(plan, INDEX)
    if any(linked_path(each.target, INDEX) == OVERFLOW for each in root.markup.links):
        return
    # The link goes near the top, where it always loads. In a file that was filled by hand, the last entries give way.
    allowed = max(1.0, _share(root))
    top = next((heading.line for heading in root.markup.headings[:1] if heading.level == 1), root.body_line - 1)
    plan.write(INDEX, splice(root.raw, top, top, ["", _OVERFLOW_LINE] if top else [_OVERFLOW_LINE, ""]))
    while _share(root := index_at(plan, INDEX)) > allowed:
        entries = Index({INDEX: root}, Resolver([], [])).entries
        movable = [each for each in entries if root.marker(each.spot.line or 0)]
        if not movable or movable[-1].target == OVERFLOW:
            raise Refused(f"{INDEX} is at the load limit and has no entry to move. Shorten it.")
        first = movable[-1].spot.line or 0
        last = root.item_end(first)
        moved = [root.lines[first - 1].lstrip(), *root.lines[first:last]]
        plan.write(OVERFLOW, inserted(index_at(plan, OVERFLOW), movable[-1].cluster, moved, add_cluster=True))
        plan.write(INDEX, splice(root.raw, first - 1, last, []))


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
    return entry(memory.name, seen_from(index_path, memory.path), memory.description, plan.config.index_line_characters)


@lru_cache(maxsize=8)
def _parsed(path: str, raw: str) -> Document:
    return Document.from_text(path, raw)


def _share(index: Document) -> float:
    """The share of the load limit that an index uses. Sub-indexes are read on demand, so they use none."""
    return measure_load(index).share if index.path == INDEX else 0.0


def _owns_line(mention: Entry, index: Index, heads: set[str | None]) -> bool:
    """Whether a line can be removed with a file: it is an item or row about it, and is no other file's only entry."""
    document = next(each for each in index.documents if each.path == mention.spot.path)
    line = document.lines[(mention.spot.line or 0) - 1]
    others = [each.path for each in index.entries if each.spot == mention.spot and each.path != mention.path]
    is_item = document.marker(mention.spot.line or 0) or line.lstrip().startswith(("|", "["))
    return mention.is_first and bool(is_item) and all(path in heads for path in others if path)


def _pointed_at(new: Memory, document: Document, mention: Entry) -> str:
    """The index, with the links to the old file on one line changed to lead to the new one."""
    number, path = mention.spot.line or 0, seen_from(document.path, new.path)

    def redirected(match: re.Match[str]) -> str:
        target = match["name"] or linked_path(match["path"], document.path)
        return link(new.name, path) if target == mention.target else match[0]

    line = line_at(document.raw, number)
    edited = LINK.sub(redirected, line)
    if edited == line and mention.is_first:
        edited = line.replace(posixpath.basename(mention.target), path, 1)
    return with_line(document.raw, number, edited)
