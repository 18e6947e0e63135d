"""Join the items of one index to another, leaving out those that it has already."""

from bisect import bisect_left
from collections.abc import Sequence

from memvet.edit.items import Item, items_of, section_of, with_items
from memvet.edit.plan import Plan
from memvet.edit.room import OVERFLOW, fits, index_at, make_room, require_shown
from memvet.memory.index import MAX_LINES
from memvet.memory.words import exact_words
from memvet.probe.memory import INDEX


def words_of(item: Item) -> set[str]:
    return exact_words("\n".join(item.lines))


def join(plan: Plan, path: str, items: Sequence[Item]) -> None:
    """Add the items that an index lacks. What would take MEMORY.md past the load limit goes to MEMORY-more.md."""
    items = not_yet_there(plan, path, items)
    if not items:
        return
    index = index_at(plan, path)
    raw = with_items(index.raw, items)
    if any(item.about and "](" in item.lines[0] for item in items):
        require_shown(index, raw)
    if fits(path, raw, already=1.0):
        plan.write(path, raw)
        return
    # Corrections have to load, so older entries give way to them. The other newcomers take what room is left.
    store = plan.store
    urgent = {item.about for item in items if (memory := store.memory_at(item.about)) and memory.type == "feedback"}
    if urgent:
        plan.write(path, with_items(index.raw, [item for item in items if item.about in urgent]))
        make_room(plan, added=urgent)
        join(plan, path, [item for item in items if item.about not in urgent])
        return
    counts = range(1, min(len(items), MAX_LINES) + 1)
    room = bisect_left(counts, True, key=lambda count: not fits(path, with_items(index.raw, items[:count])))
    plan.write(path, with_items(index.raw, items[:room]))
    plan.write(OVERFLOW, with_items(index_at(plan, OVERFLOW).raw, items[room:]))
    make_room(plan, already=1.0)


def not_yet_there(plan: Plan, path: str, items: Sequence[Item]) -> list[Item]:
    """The items that an index lacks.

    An entry is present if any line about its file has all its words. Other text has to be in the same section.
    """
    index = plan.store.index
    said: dict[str, list[set[str]]] = {}
    for document in index.documents:
        for item in items_of(document, index):
            said.setdefault(item.about, []).append(words_of(item))
    documents = (index_at(plan, each) for each in ([INDEX, OVERFLOW] if path == INDEX else [path]))
    placed = {
        (section, text)
        for document in documents
        for item in items_of(document)
        for section in (section_of(item.headings), ())
        for text in ("\n".join(item.lines), *item.lines)
    }

    def is_there(item: Item) -> bool:
        if item.about and any(words_of(item) <= words for words in said.get(item.about, [])):
            return True
        section = section_of(item.headings)
        is_each_line_there = len(item.lines) > 1 and all((section, line) in placed for line in item.lines)
        return is_each_line_there or (section, "\n".join(item.lines)) in placed

    return [item for item in items if not is_there(item)]
