"""A whole memory folder, and which of its memories replace which."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memvet.errors import CannotCheck
from memvet.host import LOCAL, Host
from memvet.memory.document import Document, Memory
from memvet.memory.index import Index
from memvet.memory.links import Resolver
from memvet.probe.files import read
from memvet.probe.memory import (
    CLOSED,
    INBOX,
    LOG,
    PROJECT_LOG_TITLE,
    TEMPLATES,
    Snapshot,
    is_index,
    is_memory,
    snapshot,
)

# Dropbox and Nextcloud, Syncthing, and ownCloud say what the copy is. iCloud and Google Drive only number it.
_CONFLICT = re.compile(
    r" \([^()/]*(?:conflicted copy|[Cc]ase [Cc]onflict)[^()/]*\)|\.sync-conflict-[\w-]+|_conflict-\d{8}-\d+"
)
_NUMBER = re.compile(r" (?:\d\d?|\(\d\d?\))(?=\.\w+$)")


class Store:
    """The files of a memory folder. `only` limits the lists to some files; links and the index still see them all.

    `without_conflicts` keeps the copies that a sync tool has left out of the lists of memories.
    """

    def __init__(
        self, folder: Path, found: Snapshot, only: frozenset[str] | None = None, without_conflicts: bool = False
    ) -> None:
        self.folder = folder
        self.others = found["others"]
        self.by_path = {
            path: (Memory if is_memory(path) else Document)(path, file) for path, file in sorted(found["files"].items())
        }
        self.documents = [document for path, document in self.by_path.items() if only is None or path in only]
        left_out = self.conflicts if without_conflicts else {}
        self.memories = [one for one in self.documents if isinstance(one, Memory) and one.path not in left_out]
        self.live = [memory for memory in self.memories if not memory.is_archived]
        self.archived = [memory for memory in self.memories if memory.is_archived]
        self.inbox = [note for note in self.documents if note.path.rpartition("/")[0] == INBOX]
        self.log = self.by_path.get(LOG)

    @property
    def is_harness(self) -> bool:
        """Whether the folder shows any sign of the harness. Without one, it is the client's native memory."""
        return TEMPLATES in self.others or (self.log is not None and not self.has_project_log)

    @property
    def is_a_sub_agents(self) -> bool:
        """Sub-agents often keep notes in MEMORY.md itself and in long topic files, which works well enough."""
        return self.folder.parent.name in ("agent-memory", "agent-memory-local")

    @property
    def has_project_log(self) -> bool:
        return self.log is not None and self.log.text.startswith(PROJECT_LOG_TITLE)

    @cached_property
    def conflicts(self) -> dict[str, str]:
        """The original's path for each copy that a sync tool has left. A numbered name that the index lists is none."""
        paths = {*self.by_path, *self.others}
        named = {path: original for path in paths if (original := _CONFLICT.sub("", path)) != path}
        numbered = {path: original for path in paths if path != (original := _NUMBER.sub("", path)) in paths}
        return {path: original for path, original in numbered.items() if path not in self.index.listed} | named

    def require_whole(self) -> None:
        """Call this before saying that a file is not there."""
        for document in self.by_path.values():
            if document.problem == CLOSED:
                raise CannotCheck(f"{self.folder / document.path} {CLOSED}")

    @cached_property
    def resolver(self) -> Resolver:
        memories = [document for document in self.by_path.values() if isinstance(document, Memory)]
        return Resolver([*self.by_path, *self.others], memories)

    @cached_property
    def index(self) -> Index:
        return Index(
            {path: document for path, document in self.by_path.items() if is_index(path)},
            self.resolver,
            str(self.folder),
        )

    def live_of_type(self, type: str) -> list[Memory]:
        return [memory for memory in self.live if memory.type == type]

    def memory_at(self, path: str | None) -> Memory | None:
        document = self.by_path.get(path or "")
        return document if isinstance(document, Memory) else None

    def resolve(self, name: str, source: str = "") -> Memory | None:
        """The memory, live or archived, that a wikilink or a relationship key in `source` means."""
        return self.memory_at(self.resolver.resolve(name, source))


class Supersession(NamedTuple):
    old: Memory
    new: Memory
    new_says_so: bool
    old_says_so: bool


def load_store(
    folder: Path, host: Host = LOCAL, only: frozenset[str] | None = None, without_conflicts: bool = False
) -> Store:
    found = host.call(snapshot, str(folder))
    if found is None and host.call(read, str(folder)):
        raise CannotCheck(closed_folder(folder))
    if found is None:
        advice = "run `memvet install`, or pass --memory-dir=DIR"
        raise CannotCheck(f"there is no memory folder to read at {folder}: {advice}")
    return Store(folder, found, only, without_conflicts)


def closed_folder(folder: Path) -> str:
    return f"the memory folder {folder} cannot be read: check its permissions, and where it leads"


def supersessions(store: Store) -> list[Supersession]:
    """Every pair in the folder in which either memory says that one replaces the other."""
    memories = [memory for memory in store.by_path.values() if isinstance(memory, Memory)]
    forward = [(old, new) for old in memories for new in _named(store, old, "superseded_by")]
    backward = [(old, new) for new in memories for old in _named(store, new, "updates")]
    said_by_old, said_by_new = set(forward), set(backward)
    return [Supersession(*pair, pair in said_by_new, pair in said_by_old) for pair in dict.fromkeys(forward + backward)]


def successors(pairs: list[Supersession]) -> dict[Memory, Memory]:
    """Each superseded memory's successor: the one that it names itself, when there are several."""
    return {pair.old: pair.new for pair in reversed(pairs)}


def cycles(successor: dict[Memory, Memory]) -> Iterator[list[Memory]]:
    """Each group of memories that supersede each other in a circle."""
    visited: dict[Memory, Memory] = {}  # for each memory, the one from which the walk that reached it started
    for start in sorted(successor, key=lambda memory: memory.path):
        trail, memory = [], start
        while memory in successor and memory not in visited:
            visited[memory] = start
            trail.append(memory)
            memory = successor[memory]
        if visited.get(memory) is start and memory in trail:
            yield trail[trail.index(memory) :]


def _named(store: Store, memory: Memory, key: str) -> Iterator[Memory]:
    if key in memory.text:  # most memories replace nothing, and need not be parsed
        yield from filter(None, (store.resolve(name, memory.path) for name in memory.names(key)))
