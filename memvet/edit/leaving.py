"""Take files out of a folder once another has them, and point what stays at their new places."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from memvet.edit.carrying import in_full, list_unlisted, relink_all
from memvet.edit.items import entries_for, without_items
from memvet.edit.keys import without_name
from memvet.edit.plan import Plan
from memvet.edit.records import drop_acks
from memvet.edit.relinking import Moves
from memvet.errors import Refused
from memvet.memory.memory import Memory
from memvet.memory.store import Store


def leave(plan: Plan, gone: Mapping[str, str], home: Path) -> None:
    """`gone` has the full path at which each file now is."""
    store = plan.store
    for index, entries in entries_for(gone, store.index).items():
        if entries and index not in gone:
            plan.write(index, without_items(plan.existing(index), entries))
    for memory in store.memories:
        if memory.path not in gone and not memory.problem:
            plan.write(memory.path, without_predecessors(memory, store, gone).raw)
    before = plan.store
    for path in gone:
        plan.delete(path)
    paths = dict(gone) | in_full(store.folder, gone, home)
    relink_all(plan, before, Moves(paths, before.resolver, plan.store.resolver), gone)
    list_unlisted(plan, sorted(store.index.listed))  # an index that has gone may have listed a memory that stays
    drop_acks(plan, gone)


def without_predecessors(memory: Memory, store: Store, absent: Collection[str]) -> Memory:
    """A supersession cannot cross folders, and a name left in `updates` would one day fit some other memory."""
    for name in memory.names("updates") if "updates" in memory.text else ():
        if store.resolver.resolve(name, memory.path) in absent:
            with suppress(Refused):
                memory = without_name(memory, "updates", name)
    return memory
