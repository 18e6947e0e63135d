"""Keep MEMORY.md within what the client loads, by moving its oldest entries to a sub-index."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from datetime import date
from functools import lru_cache
from textwrap import dedent

from memvet.display import plural
from memvet.edit.items import Item, items_of, with_items, without_items
from memvet.edit.lines import line_at, splice, with_line
from memvet.edit.plan import Plan, require_editable
from memvet.errors import Refused
from memvet.memory.document import Document, Memory
from memvet.memory.index import Index, measure_load
from memvet.memory.links import Resolver, linked_path
from memvet.probe.memory import INDEX

OVERFLOW = "MEMORY-more.md"
_OVERFLOW_LINE = f"- [More memories]({OVERFLOW}) — the rest of this index, which does not fit here"
_FULL = 0.98  # the share of the load limit to fill, which leaves room for a few lines that are added by hand
_ALWAYS_LOADED = ("feedback", "user")  # nobody searches for a correction, so it works only if it is in view


def index_at(plan: Plan, path: str) -> Document:
    raw = plan.read(path) or "# Memory Index\n"
    require_editable(path, raw)
    return _parsed(path, raw)


def require_shown(index: Document, longer: str) -> None:
    """Refuse a new link that would not show, because it landed inside an unclosed code fence or comment."""
    if len(_parsed(index.path, longer).markup.links) <= len(index.markup.links):
        raise Refused(f"A line added to {index.path} would be hidden. Close its open code fence or comment.")


def share_of(raw: str) -> float:
    """The share of the load limit that a MEMORY.md with this text uses."""
    return measure_load(_parsed(INDEX, raw)).share


def fits(path: str, raw: str, already: float = 0.0) -> bool:
    """Whether an index stays within the load limit, or within `already`, the share of the limit that it uses now.

    Sub-indexes are read on demand, so they have no limit.
    """
    return path != INDEX or share_of(raw) <= max(_FULL, already)


def make_room(plan: Plan, added: Collection[str] = (), already: float = 0.0) -> list[str]:
    """Bring MEMORY.md back within the limit. Returns the memories whose entries have moved to MEMORY-more.md.

    `added` are the memories that have just been listed. If nothing else can give way, their own entries do.
    """
    root, has_overflow = index_at(plan, INDEX), plan.read(OVERFLOW) is not None
    if fits(INDEX, text := _linked(root.raw) if has_overflow else root.raw, already):
        plan.write(INDEX, text if has_overflow else plan.read(INDEX))
        return []
    moved = _giving_way(plan, root, added, already)
    if moved:
        items = [item._replace(lines=dedent("\n".join(item.lines)).split("\n")) for item in moved]
        plan.write(OVERFLOW, with_items(index_at(plan, OVERFLOW).raw, sorted(items, key=lambda item: item.start)))
    if moved or has_overflow:
        rest = without_items(root.raw, moved)
        # A line of its own for the link must not push out one that loads now.
        is_paid_for = fits(INDEX, _linked(rest), 1.0) or any(item.about not in added for item in moved)
        plan.write(INDEX, _linked(rest, on_own_line=is_paid_for))
    return [item.about for item in moved]


def relieve_index(plan: Plan) -> None:
    """The repair of an index that is past the load limit."""
    if not (moved := make_room(plan)) and not fits(INDEX, index_at(plan, INDEX).raw, 1.0):
        raise Refused(f"{INDEX} has no project or reference entries whose move would help. Shorten it by hand.")
    if moved:
        plan.log(f"updated {INDEX} — moved its {plural(len(moved), 'oldest entry', 'oldest entries')} to {OVERFLOW}")


def _giving_way(plan: Plan, root: Document, added: Collection[str], already: float) -> list[Item]:
    """The fewest entries whose move is enough."""
    live = plan.store.live
    resolver = Resolver([memory.path for memory in live], live)
    entries = _entries(root, resolver)
    old = _oldest_first(plan, entries, added)
    staying = {item.start for item in entries} - {item.start for item in old}
    new = [item for item in reversed(entries) if item.about in added and item.start in staying]
    for items, limit in ((old, already), (old, max(1.0, already)), (old + new, max(1.0, already))):
        if (enough := _enough_of(items, root.raw, limit)) is not None:
            return enough
    # The index cannot be made to fit. Old entries then leave only if that lets more of the others load.
    loaded_now = staying.intersection(_loaded(root, resolver))
    is_gain = len(_loaded(_parsed(INDEX, _linked(without_items(root.raw, old + new))), resolver)) > len(loaded_now)
    return [item for item in old if is_gain or item.about in added] + new


def _enough_of(items: list[Item], raw: str, limit: float) -> list[Item] | None:
    """As few of the first items as the index must lose to fit, or None if losing all of them will not do."""

    def is_enough(count: int) -> bool:
        return fits(INDEX, _linked(without_items(raw, items[:count])), limit)

    return items[: bisect_left(range(len(items)), True, key=is_enough)] if is_enough(len(items)) else None


def _entries(root: Document, resolver: Resolver) -> list[Item]:
    return [item for item in items_of(root, Index({INDEX: root}, resolver)) if item.about]


def _loaded(root: Document, resolver: Resolver) -> list[int]:
    """The first line of each entry that the client loads."""
    cut = measure_load(root).first_lost_line
    return [item.start for item in _entries(root, resolver) if cut is None or item.start < cut]


def _oldest_first(plan: Plan, entries: list[Item], added: Collection[str]) -> list[Item]:
    """The entries that may move. Of two that are equally old, the one that fewer others link to goes first."""
    store = plan.store
    memories = {path: memory for item in entries for path in item.files if (memory := store.memory_at(path))}
    links = ((link.target, path) for path, each in memories.items() if "[" in each.text for link in each.markup.links)
    uses = Counter(store.resolver.resolve(target, path) for target, path in links)

    def age(item: Item) -> tuple[date, bool, int, int]:
        return _last_touched(memories[item.about], plan.today), item.about in added, uses[item.about], item.start

    def may_move(memory: Memory) -> bool:
        return not (memory.type or memory.stem.lower()).startswith(_ALWAYS_LOADED)

    by_age = sorted(entries, key=age)
    return [item for item in by_age[:-1] if all(may_move(memories[path]) for path in item.files)]


def _last_touched(memory: Memory, today: date) -> date:
    """A date in the future comes from a wrong clock, and does not keep an entry in place for years."""
    days = [day for key in ("created", "modified", "verified_at") if (day := memory.date(key))]
    return min(max(days) if days else date.fromtimestamp(memory.mtime) if memory.mtime else today, today)


def _linked(raw: str, on_own_line: bool = True) -> str:
    """The text of MEMORY.md, with a link to MEMORY-more.md at its top, where that always loads."""
    root = _parsed(INDEX, raw)
    if any(linked_path(each.target, INDEX) == OVERFLOW for each in root.markup.links):
        return raw
    if not on_own_line and (first := next((number for number, line in root.prose_lines() if line.strip()), 0)):
        return with_line(raw, first, f"{line_at(raw, first)} ([more memories]({OVERFLOW}))")
    at = next((heading.line for heading in root.markup.headings[:1] if heading.level == 1), root.body_line - 1)
    return splice(raw, at, at, ["", _OVERFLOW_LINE] if at else [_OVERFLOW_LINE, ""])


@lru_cache(maxsize=8)
def _parsed(path: str, raw: str) -> Document:
    return Document.from_text(path, raw)
