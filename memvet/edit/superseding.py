"""Replace one memory with another: all of §2, from whichever step was reached by hand."""

from typing import cast
from urllib.parse import quote

from memvet.edit.entries import destination
from memvet.edit.keys import with_key, with_name
from memvet.edit.listing import hand_over
from memvet.edit.naming import identities, unused
from memvet.edit.plan import Plan
from memvet.edit.relinking import Moves, reference, references_kept
from memvet.errors import Refused
from memvet.memory.links import Resolver
from memvet.memory.memory import Memory
from memvet.memory.store import Store
from memvet.memory.supersession import successors, supersessions
from memvet.probe.memory import ARCHIVE, LOG


def supersede(plan: Plan, old_path: str, new_path: str) -> str:
    """Plan whatever is still to do, and return the old memory's path in the archive."""
    store, earlier = plan.store, plan.changes
    old, new = plan.memory(old_path), plan.memory(new_path)
    newest = _end_of_chain(store, old_path, new_path)
    paths = {*store.by_path, *store.others}
    archived = old.path if old.is_archived else unused(f"{ARCHIVE}/{old.path}", identities(paths - {old.path}))
    # These know paths only, which spares parsing every memory. A link by `name` finds its file wherever that is.
    moves = Moves({old.path: archived}, Resolver(paths, []), Resolver(paths - {old.path} | {archived}, []))

    if old.path not in (store.resolver.resolve(name, new.path) for name in new.names("updates")):
        plan.write(new.path, with_name(new, "updates", reference(old.path, new.path, moves.before)).raw)
    if [store.resolver.resolve(name, archived) for name in old.names("superseded_by")] != [new.path]:
        plan.write(old.path, with_key(old, "superseded_by", reference(new.path, archived, moves.after)).raw)
    hand_over(plan, store.index, old.path, newest)
    if not old.is_archived:
        plan.move(old.path, archived)
        for path in sorted({new.path, *_mentioning(store, old)}):
            plan.write(path, references_kept(plan.memory(path), path, moves))

    entry = f"superseded {old.path.removeprefix(f'{ARCHIVE}/')} → {new.path.removeprefix(f'{ARCHIVE}/')}"
    if plan.changes != earlier and not (old.is_archived and entry in (plan.read(LOG) or "")):
        plan.log(entry)
    return archived


def _mentioning(store: Store, memory: Memory) -> set[str]:
    """The other memories that could refer to this one by its file name."""
    spellings = {memory.stem, destination(memory.stem), quote(memory.stem, errors="surrogateescape")}
    found = {other.path for spelling in spellings for other in store.memories if spelling in other.text}
    return found - {memory.path}


def _end_of_chain(store: Store, old: str, new: str) -> Memory:
    """The memory that holds once `new` has replaced `old`. Refuses what would fork the chain or close it."""
    successor = {earlier.path: later.path for earlier, later in successors(supersessions(store)).items()}
    if old == new:
        raise Refused(f"{old} cannot supersede itself.")
    if successor.get(old, new) != new:
        raise Refused(f"{old} is already superseded by {successor[old]}. Supersede that one instead.")
    if old not in successor and (new in successor or new.startswith(f"{ARCHIVE}/")):
        raise Refused(f"{new} is itself superseded or archived, so it cannot take the place of another memory.")
    chain = [old, new]
    while chain[-1] in successor:
        if successor[chain[-1]] in chain:
            raise Refused(f"{old} and {new} supersede each other in a cycle. Decide by hand which is current.")
        chain.append(successor[chain[-1]])
    return cast(Memory, store.by_path[chain[-1]])
