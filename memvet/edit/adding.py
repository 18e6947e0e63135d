"""Add a memory or replace one, with its index line and its log entry."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, cast
from urllib.parse import quote

from memvet.display import counted
from memvet.edit.keys import with_key, with_name, written
from memvet.edit.listing import add_entries, hand_over
from memvet.edit.naming import identities, identity, unused
from memvet.edit.plan import Plan
from memvet.edit.relinking import Moves, destination, reference, references_kept
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.links import Resolver
from memvet.memory.similarity import similarity, word_pairs, wording
from memvet.memory.store import Store, successors, supersessions
from memvet.probe.files import MAX_BYTES
from memvet.probe.memory import ARCHIVE, LOG
from memvet.secrets import find_secrets


class Added(NamedTuple):
    path: str
    is_new: bool  # false when that file already holds the fact


def supersede(plan: Plan, old_path: str, new_path: str) -> str:
    """Plan the steps that are still needed to replace one memory by another. Returns the old one's archived path."""
    store, earlier = plan.store, plan.changes
    old, new = plan.memory(old_path), plan.memory(new_path)
    newest = _end_of_chain(store, old_path, new_path)
    paths = {*store.by_path, *store.others}
    archived = old.path if old.is_archived else unused(f"{ARCHIVE}/{old.path}", identities(paths - {old.path}))
    # These resolvers know only paths, so no memory is parsed. A link by `name` needs no update after a move.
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


def composed(keys: Mapping[str, str | list[str]], body: str) -> str:
    front = "".join(f"{key}: {written(value)}\n" for key, value in keys.items() if value)
    return f"---\n{front}---\n\n{body}\n"


def add(plan: Plan, path: str, text: str, force: bool = False, is_rival: Callable[[Memory], bool] = bool) -> Added:
    """Plan a new memory, and supersede whatever it `updates`. Its file is numbered if the name is or was in use.

    It is compared only with the memories for which `is_rival` is true: in a pooled folder, those of the same project.
    """
    store, memory = plan.store, Memory.from_text(path, text)
    _require_storable(memory)
    replaced = {old.path for name in memory.names("updates") if (old := store.resolve(name))}
    others = [other for other in store.live if other.path not in replaced and is_rival(other)]

    if same := same_fact(memory, others):
        added = Added(same.path, is_new=False)
    else:
        if not force:
            _require_distinct(memory, others, plan.config.duplicate_similarity)
        added = Added(unused(path, _names_in_use(store, memory.stem)), is_new=True)
        plan.create(added.path, text)
        plan.log(f"added {added.path} — {memory.description}")
    for old_path in sorted(replaced):
        supersede(plan, old_path, added.path)
    if added.is_new and not replaced:
        add_entries(plan, [plan.memory(added.path)])
    return added


def require_no_secret(*texts: str) -> None:
    for secret in find_secrets("\n".join(texts)):
        raise Refused(f"The text holds what looks like {secret.kind}. Say where the secret is kept, not what it is.")


def same_fact(memory: Memory, others: Iterable[Memory]) -> Memory | None:
    """A memory with the same type and body. A short body can match by chance, so its name or description must too."""
    words = memory.body.split()
    clues = sorted(words, key=len)[-3:]  # rule out nearly every other file before its frontmatter is parsed
    pairs = word_pairs(memory.body)
    is_telling = similarity(pairs, pairs) > 0
    for other in others:
        if all(map(other.text.__contains__, clues)) and other.body.split() == words and other.type == memory.type:
            shares_label = other.name == memory.name or other.description == memory.description
            if words and (is_telling or shares_label):
                return other
    return None


def _mentioning(store: Store, memory: Memory) -> set[str]:
    """The other memories that could refer to this one by its file name."""
    spellings = {memory.stem, destination(memory.stem), quote(memory.stem, errors="surrogateescape")}
    found = {other.path for spelling in spellings for other in store.memories if spelling in other.text}
    return found - {memory.path}


def _end_of_chain(store: Store, old: str, new: str) -> Memory:
    """The current memory once `new` has replaced `old`. Refuses to give a memory two successors, or to make a cycle."""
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


def _names_in_use(store: Store, stem: str) -> set[str]:
    """The names of the files, and those under `updates`: a new file with such a name would count as superseded."""
    retired = (name for other in store.memories if stem in other.text for name in other.names("updates"))
    return identities([*store.by_path, *store.others, *(f"{name.removesuffix('.md')}.md" for name in retired)])


def _require_storable(memory: Memory) -> None:
    if memory.problem:
        raise Refused(f"The memory {memory.problem}.")
    if len(memory.raw.encode()) > MAX_BYTES:
        raise Refused(f"The memory is larger than the limit of {MAX_BYTES:,} bytes.")
    require_no_secret(memory.text)
    for fault in memory.front.faults:
        raise Refused(f"The memory {fault.message}. {fault.fix}")


def _require_distinct(memory: Memory, others: list[Memory], threshold: float) -> None:
    def refusal(other: Memory, how: str) -> Refused:
        return Refused(
            f"{other.path} {how}. Edit that file, replace it with --updates={other.path}, or keep both with --force."
        )

    ours, name = word_pairs(memory.body), identity(memory.path)
    for other in counted(others, "comparing"):
        if identity(other.path) == name:
            raise refusal(other, "already has this name")
        # The whole text has every pair that its body has, so most files are ruled out unparsed.
        if len(ours & word_pairs(other.text)) >= threshold * len(ours) > 0:
            is_same = wording(other.body) == wording(memory.body) != ""
            alike = 1.0 if is_same else similarity(ours, word_pairs(other.body))
            if alike >= threshold:
                raise refusal(other, f"says nearly the same ({alike:.0%} alike)")
