"""Give a memory another scope, together with the memories that it has superseded."""

from pathlib import Path

from memvet.edit.carrying import Cargo, carry, carry_entries, list_unlisted, relinked
from memvet.edit.keys import with_key, without_key
from memvet.edit.leaving import leave
from memvet.edit.plan import Plan
from memvet.edit.records import carry_acks, carry_log, entries_about
from memvet.errors import Refused
from memvet.memory.acks import ACKS
from memvet.memory.memory import Memory
from memvet.memory.store import Store
from memvet.memory.supersession import supersessions
from memvet.probe.memory import LOG


def lineage(store: Store, memory: Memory) -> list[Memory]:
    """The memory, and then every other that a supersession ties to it."""
    pairs, found = supersessions(store), [memory]
    for pair in pairs:
        if pair.old is memory and pair.new is not memory:
            raise Refused(f"{memory.path} is superseded by {pair.new.path}. Move that one, and this one goes with it.")
    for member in found:  # grows as ties are found
        tied = (each for pair in pairs if member in (pair.old, pair.new) for each in (pair.old, pair.new))
        found += [each for each in dict.fromkeys(tied) if each not in found]
        if member.problem:
            raise Refused(f"{member.path} {member.problem}.")
    return found


def scoped(memory: Memory, repository: str | None) -> Memory:
    """With that `repository` key, or with none for "". None leaves it as it is."""
    if repository is None:
        return memory
    return with_key(memory, "repository", repository) if repository else without_key(memory, "repository")


def move(source: Plan, destination: Plan, memories: list[Memory], labels: tuple[str, str], home: Path) -> Cargo:
    """`labels` are what the two logs call the source and the destination."""
    texts = {memory.path: memory.raw for memory in memories}
    trial, tried = Cargo(source.store, home, texts), destination.copy()
    moves = carry(tried, trial)
    # The source is deleted, so a file that is there already stands for it only if even the references are the same.
    is_exact = all(relinked(each, new := trial.paths[each.path], moves) == tried.read(new) for each in memories)
    cargo = Cargo(source.store, home, texts, may_reuse=is_exact)
    moves = carry(destination, cargo)
    carry_entries(destination, cargo, moves, cargo.paths, cargo.source.by_path)
    list_unlisted(destination, cargo.paths.values())
    carry_log(destination, entries_about(cargo.paths, source.read(LOG)), cargo.paths)
    carry_acks(destination, source.read(ACKS), cargo.paths)
    for path in cargo.written:
        destination.log(f"moved {cargo.paths[path]} — from {labels[0]}")
    leave(source, {path: str(destination.folder.root / new) for path, new in cargo.paths.items()}, home)
    for path, new in cargo.paths.items():
        source.log(f"moved {path} — to {labels[1]}" + (f", as {new}" if new != path else ""))
    return cargo
