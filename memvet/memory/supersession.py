"""Who replaces whom, as told by `updates` on the newer memory and `superseded_by` on the older."""

from collections.abc import Iterator
from typing import NamedTuple

from memvet.memory.memory import Memory
from memvet.memory.store import Store


class Supersession(NamedTuple):
    old: Memory
    new: Memory
    new_says_so: bool
    old_says_so: bool


def supersessions(store: Store) -> list[Supersession]:
    """Every pair that either side claims, over the whole folder."""
    memories = [memory for memory in store.by_path.values() if isinstance(memory, Memory)]
    forward = [(old, new) for old in memories for new in _named(store, old, "superseded_by")]
    backward = [(old, new) for new in memories for old in _named(store, new, "updates")]
    said_by_old, said_by_new = set(forward), set(backward)
    return [Supersession(*pair, pair in said_by_new, pair in said_by_old) for pair in dict.fromkeys(forward + backward)]


def successors(pairs: list[Supersession]) -> dict[Memory, Memory]:
    """Each superseded memory's successor: the one that it names itself, when there are several."""
    return {pair.old: pair.new for pair in reversed(pairs)}


def cycles(successor: dict[Memory, Memory]) -> Iterator[list[Memory]]:
    visited: dict[Memory, Memory] = {}  # by the memory from which the walk started
    for start in sorted(successor, key=lambda memory: memory.path):
        trail, memory = [], start
        while memory in successor and memory not in visited:
            visited[memory] = start
            trail.append(memory)
            memory = successor[memory]
        if visited.get(memory) is start and memory in trail:
            yield trail[trail.index(memory) :]


def _named(store: Store, memory: Memory, key: str) -> Iterator[Memory]:
    if key in memory.text:  # spares parsing the many that replace nothing
        yield from filter(None, (store.resolve(name, memory.path) for name in memory.names(key)))
