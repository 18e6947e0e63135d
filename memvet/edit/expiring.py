"""Delete archived memories whose time is up, and point whatever referred to them at their successors."""

from collections.abc import Collection, Mapping

from memvet.edit.keys import with_name_replaced, without_name
from memvet.edit.plan import Plan, RefusedInPart
from memvet.edit.relinking import RELATIONS, meaning, named, reference, retargeted, unlinked
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.links import Resolver, linked_path
from memvet.memory.log import archive_starts
from memvet.memory.store import Store, successors, supersessions


def delete_expired(plan: Plan, paths: Collection[str]) -> None:
    store = plan.store
    successor = {old.path: new.path for old, new in successors(supersessions(store)).items()}
    days, doomed = plan.config.archive_days, set(paths)
    starts = {memory.path: day for memory, day in archive_starts(store).items()}
    # An earlier repair may only now have finished a supersession, which starts its time anew.
    early = (path for path in paths if (plan.today - starts.get(path, plan.today)).days <= days)
    reasons = {(path, ""): f"{path} has not been in the archive for {days} days." for path in early}
    for old, new in successor.items():
        if new in doomed and old not in doomed:
            reasons[new, ""] = f"{old} stays in the archive and names {new} as its successor."
    if reasons:
        raise RefusedInPart(reasons)
    heirs = {path: _heir(path, successor, doomed) for path in paths}
    after = Resolver(store.by_path.keys() - heirs.keys(), [])
    for memory in store.memories:
        if memory.path not in heirs and not memory.problem:
            plan.write(memory.path, _links_handed_on(_keys_handed_on(memory, store, heirs, after), store, heirs, after))
    for path in paths:
        plan.delete(path)
        plan.log(f"deleted {path} ({days}-day TTL expired)")


def _heir(path: str, successor: Mapping[str, str], deleted: Collection[str]) -> str:
    """The first memory in the chain of successors that is not being deleted."""
    heir = path
    for _ in deleted:
        heir = successor.get(heir, heir)
        if heir not in deleted:
            return heir
    raise Refused(f"{path} has no successor that stays.")


def _keys_handed_on(memory: Memory, store: Store, heirs: Mapping[str, str], after: Resolver) -> Memory:
    """Point relationship keys at the successors. A name under `updates` could match a later memory, so it goes."""
    for key in RELATIONS:
        for name in dict.fromkeys(memory.names(key) if key in memory.text else ()):
            if heir := heirs.get(named(key, name, memory.path, store.resolver) or ""):
                heir_name = reference(heir, memory.path, after)
                if key == "updates" or heir == memory.path or heir_name in memory.names(key):
                    memory = without_name(memory, key, name)
                else:
                    memory = with_name_replaced(memory, key, name, heir_name)
    return memory


def _links_handed_on(memory: Memory, store: Store, heirs: Mapping[str, str], after: Resolver) -> str:
    paths = {}
    for link in memory.markup.links if "[" in memory.text else ():
        target = meaning(link, memory.path, store.resolver)
        if target is None and linked_path(link.target, memory.path):  # written before the file was archived by hand
            target = store.resolver.resolve(link.target, memory.path)
        if heir := heirs.get(target or ""):
            paths[link] = heir
    raw = unlinked(memory.raw, [link for link, heir in paths.items() if heir == memory.path])
    return retargeted(raw, {link: heir for link, heir in paths.items() if heir != memory.path}, memory.path, after)
