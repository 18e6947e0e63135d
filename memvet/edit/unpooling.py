"""Put each memory of a pooled folder back in its project's, with all that has happened to it since."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from memvet.edit.carrying import Cargo, carry, carry_entries, index_text, list_unlisted, place, travelling_items
from memvet.edit.items import Item, entries_for, without_items
from memvet.edit.joining import join
from memvet.edit.leaving import leave, without_predecessors
from memvet.edit.listing import entries_by_type, fits, hand_over
from memvet.edit.plan import Plan
from memvet.edit.pooled import SHARED, Copy, Pool
from memvet.edit.records import carry_acks, carry_log, entries_about
from memvet.edit.relinking import Moves
from memvet.edit.restoring import as_first_spelt, says_the_same, unstamped, with_old_names
from memvet.memory.acks import ACKS
from memvet.memory.document import Document
from memvet.memory.memory import Memory
from memvet.memory.store import Store
from memvet.memory.supersession import successors, supersessions
from memvet.probe.adoption import ADOPTED, digest
from memvet.probe.memory import ARCHIVE, INDEX, LOG, is_index

_READOPTED = re.compile(r"updated .* — from [^ ]+")


@dataclass
class Homecoming:
    """What one project gets back. Every key is a path in the pool."""

    name: str
    plan: Plan
    cargo: Cargo
    copies: dict[str, Copy]
    rivals: dict[str, str] = field(default_factory=dict)  # the originals that have changed as well as their copies

    @property
    def changed(self) -> list[str]:
        paths = {change.path for change in self.plan.changes}
        return [path for path in self.cargo.written if self.cargo.paths[path] in paths]


def unpool(shared: Plan, pool: Pool, plans: Mapping[str, Plan], home: Path) -> list[Homecoming]:
    """`plans` has an empty plan for each folder that owns a file."""
    homecomings = [_loaded(pool, folder, plan, home) for folder, plan in plans.items()]
    # A link from one project's memory to another's needs the name that its target is going to have.
    gone: dict[str, str] = {}
    for each in homecomings:
        place(each.plan.copy(), trial := replace(each.cargo, paths=dict(each.cargo.paths), written=[]))
        for path, new in trial.paths.items():
            if SHARED not in pool.owners[path]:
                gone.setdefault(path, str(each.plan.folder.root / new))
    for each in homecomings:
        each.cargo.elsewhere = gone
        _bring_home(each, pool, shared)
        for path, new in each.cargo.paths.items():
            if path in gone and not is_index(path):
                shared.log(f"moved {path} — to {each.name}" + (f", as {new}" if new != path else ""))
    leave(shared, gone, home)
    if shared.read(ADOPTED) is not None:
        shared.delete(ADOPTED)
    return homecomings


def _loaded(pool: Pool, folder: str, plan: Plan, home: Path) -> Homecoming:
    own = [path for path, owners in sorted(pool.owners.items()) if folder in owners]
    copies = {path: copy for path in own for copy in reversed(pool.copies.get(path, [])) if copy.folder == folder}
    homecoming = Homecoming(pool.name_of(folder), plan, Cargo(pool.store, home), copies)
    homecoming.cargo.paths = {path: copy.original for path, copy in copies.items() if is_index(path)}
    names = {path.removeprefix(f"{ARCHIVE}/"): copy.original for path, copy in copies.items()}
    names = {new: old for new, old in names.items() if new != old.removeprefix(f"{ARCHIVE}/") and old.islower()}
    others, store = pool.store.by_path.keys() - own, plan.store
    for memory in filter(None, map(pool.store.memory_at, own)):
        memory = without_predecessors(memory, pool.store, others)
        if memory.path in copies:
            _load_copy(homecoming, with_old_names(memory, names), store, pool.is_untouched(memory.path))
        else:
            homecoming.cargo.texts[memory.path] = unstamped(memory, None, None).raw
    return homecoming


def _load_copy(homecoming: Homecoming, memory: Memory, store: Store, is_untouched: bool) -> None:
    cargo, path, copy = homecoming.cargo, memory.path, homecoming.copies[memory.path]
    original, retired = (store.by_path.get(each) for each in (copy.original, f"{ARCHIVE}/{copy.original}"))
    if original and (is_untouched or says_the_same(memory, copy, original)):
        cargo.paths[path] = original.path
    elif retired and not original and is_untouched and retired.body == memory.body:
        cargo.paths[path] = retired.path
    else:
        cargo.texts[path] = unstamped(memory, copy, original or retired).raw
        cargo.names[path] = f"{ARCHIVE}/" * memory.is_archived + copy.original.removeprefix(f"{ARCHIVE}/")
        if original and _is_as_adopted(original, copy):
            cargo.replaces[path] = original.path
        elif original:
            homecoming.rivals[path] = original.path


def _is_as_adopted(original: Document, copy: Copy) -> bool:
    return copy.state is not None and copy.state[1] == digest(original.raw)


def _bring_home(homecoming: Homecoming, pool: Pool, shared: Plan) -> None:
    plan, cargo = homecoming.plan, homecoming.cargo
    before, moves = plan.store, carry(plan, cargo)
    for path, old in cargo.replaces.items():
        relinked, copied = plan.memory(cargo.paths[path]), Document.from_text(path, cargo.texts[path])
        plan.write(relinked.path, as_first_spelt(relinked, copied, before.by_path[old], moves.after))

    own_indexes = sorted(filter(is_index, homecoming.copies), key=lambda path: cargo.paths[path] == INDEX)
    for path in own_indexes:
        _bring_index(homecoming, pool, shared, path, before, moves)
    common = [each.path for each in pool.store.index.documents if each.path not in pool.copies]
    carry_entries(plan, cargo, moves, cargo.paths, common)
    carry_entries(plan, cargo, moves, cargo.newcomers, own_indexes)
    _unlist_archived(plan, [cargo.paths[path] for path, old in cargo.replaces.items() if cargo.paths[path] != old])
    is_first_index = before.index.root is None and (plan.read(INDEX) is not None or bool(cargo.newcomers))
    kept = before.by_path if is_first_index else sorted(before.index.listed)
    list_unlisted(plan, [*kept, *(cargo.paths[path] for path in cargo.newcomers)])

    entries = entries_about(cargo.texts, shared.read(LOG))
    carry_log(plan, [entry for entry in entries if not _READOPTED.fullmatch(entry.text)], cargo.paths)
    carry_acks(plan, shared.read(ACKS), cargo.paths)
    for path in homecoming.changed:
        plan.log(f"moved {cargo.paths[path]} — from the shared memory")


def _bring_index(homecoming: Homecoming, pool: Pool, shared: Plan, path: str, before: Store, moves: Moves) -> None:
    """An edited sub-index takes the place of an original that is as it was, and is otherwise joined to it."""
    plan, cargo, copy = homecoming.plan, homecoming.cargo, homecoming.copies[path]
    document, original = pool.store.by_path[path], before.by_path.get(copy.original)
    if original and pool.is_untouched(path):
        return
    text = index_text(document, copy.original, pool.store, moves)
    if original and _is_as_adopted(original, copy):
        text = as_first_spelt(Document.from_text(original.path, text), document, original, moves.after)
    is_free = _is_as_adopted(original, copy) if original else plan.read(copy.original) is None
    if copy.state and is_free and fits(copy.original, text, already=1.0):
        plan.write(copy.original, text)
        return
    # `adopt` gave a line to each memory that had none, and a title to an index that it made itself.
    settled = (pool.store.memory_at(each) for each in cargo.paths.keys() - cargo.newcomers)
    made = {line for lines in entries_by_type(shared, filter(None, settled), path).values() for line in lines}
    items = travelling_items(document, copy.original, cargo, moves)
    items = [_untitled(item) for item in items if not (item.lines and document.lines[item.start - 1] in made)]
    join(plan, copy.original, [item for item in items if item.lines or item.headings])


def _untitled(item: Item) -> Item:
    return item._replace(headings=tuple(line for line in item.headings if not line.startswith("# Memories of ")))


def _unlist_archived(plan: Plan, paths: list[str]) -> None:
    """A successor that has no line yet takes that of the memory that it has superseded."""
    for path in paths:
        store = plan.store
        if successor := successors(supersessions(store)).get(store.memory_at(path) or plan.memory(path)):
            hand_over(plan, store.index, path, successor)
        for index, entries in entries_for([path], plan.store.index).items():
            plan.write(index, without_items(plan.existing(index), entries))
