"""Work out which project each file belongs to, in a folder where a format 1 install pooled every project's memories."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memvet.edit.naming import slug
from memvet.edit.room import OVERFLOW
from memvet.host.places import Places
from memvet.memory.document import Document, Memory
from memvet.memory.store import Store, supersessions
from memvet.probe.adoption import ADOPTED, digest, read_ledger
from memvet.probe.files import names_in, read
from memvet.probe.memory import ARCHIVE, INDEX, MAX_LOG_BYTES, is_index, is_memory
from memvet.probe.projects import (
    client_slug,
    default_folder,
    folders_with_slug,
    is_about,
    is_same,
    known_projects,
    project_root,
)

SHARED = ""  # in place of a project's folder
_ORIGIN = re.compile(r"/projects/([\w-]+)/memory/(.+)")


class Copy(NamedTuple):
    """The original of which a file in the pool is a copy."""

    folder: str
    original: str
    state: list[float] | None  # the ledger's, if it has one

    @property
    def is_twin(self) -> bool:
        """Whether the pool already had the same fact, so that `adopt` reused that file and wrote no copy."""
        return self.state is not None and not self.state[2]


class Pool:
    def __init__(self, store: Store, places: Places) -> None:
        self.store, self._places = store, places
        self._folders = {os.path.realpath(places.shared_dir): SHARED}  # two projects may share one through a symlink
        tops = {places.home, places.dev_dir, places.dev_dir.resolve()}
        self._above = {client_slug(str(path)) for top in tops for path in (top, *top.parents)}
        claude_dir = str(places.claude_dir)
        self._projects = {
            project: self._known(default_folder(claude_dir, project.root) if project.is_pooled else project.folder)
            for project in known_projects(str(places.home), claude_dir, str(places.dev_dir))
            if client_slug(project.root) not in self._above
        }
        self.copies: dict[str, list[Copy]] = {}
        for path, copy in self._adopted():
            self.copies.setdefault(path, []).append(copy)
        self._add_sub_indexes()

    def name_of(self, folder: str) -> str:
        names = (project.name for project, own in self._projects.items() if own == folder)
        dev_slug = f"{client_slug(str(self._places.dev_dir.resolve()))}-"
        return next(names, Path(folder).parent.name.removeprefix(dev_slug))

    def is_untouched(self, path: str) -> bool:
        """Whether a copy is as `adopt` left it."""
        written = (copy for copy in self.copies[path] if copy.state and copy.state[2] == digest(self._raw(path)))
        return any(path.startswith(f"{ARCHIVE}/") == copy.original.startswith(f"{ARCHIVE}/") for copy in written)

    @cached_property
    def owners(self) -> dict[str, set[str]]:
        """The folders in which each file belongs, by the best evidence that there is for it."""
        memories = [memory for memory in self.store.memories if memory.raw]
        owners = {memory.path: self._stated_owners(memory) for memory in memories}
        ties = [(old.path, new.path) for old, new, *_ in supersessions(self.store) if old.raw and new.raw]
        _spread(owners, ties)
        for memory in memories:
            owners[memory.path] = owners[memory.path] or self._owner_by_session(memory)
        _spread(owners, ties)
        owners |= {path: {copy.folder for copy in copies} for path, copies in self.copies.items() if is_index(path)}
        return {path: folders for path, folders in owners.items() if folders - {SHARED}}

    def _raw(self, path: str) -> str:
        return self.store.by_path[path].raw

    def _known(self, folder: str) -> str:
        return self._folders.setdefault(os.path.realpath(folder), folder)

    def _folder_of(self, name: str) -> str:
        """The memory folder for a slug. For a session at or above the dev folder, that is the shared one."""
        return SHARED if name in self._above else self._known(f"{self._places.claude_dir}/projects/{name}/memory")

    def _adopted(self) -> Iterator[tuple[str, Copy]]:
        """Each adopted file with its original, found through the ledger or else through its `adopted_from` key."""
        file = read(str(self.store.folder / ADOPTED), MAX_LOG_BYTES)
        ledger = read_ledger(file["text"] if file else None) or {"folders": {}, "states": {}}
        unplaced, placed = {}, set()
        for name, page in ledger["folders"].items():
            for original, copy in page.items() if re.fullmatch(r"[\w-]+", name) else ():
                if _is_plain(original):
                    found = Copy(self._folder_of(name), original, ledger["states"].get(name, {}).get(original))
                    if path := self._located(copy, name, found):
                        placed.add(path)
                        yield path, found
                    else:
                        unplaced[name, original] = found.state
        for memory in self.store.memories:
            if memory.path not in placed and (origin := _origin(memory)) and _is_plain(origin[1]):
                yield memory.path, Copy(self._folder_of(origin[0]), origin[1], unplaced.pop(origin, None))

    def _located(self, path: str, name: str, copy: Copy) -> str | None:
        """Where a copy is now. It may have been archived, and another memory may have taken its name."""
        documents = [each for spelt in (path, f"{ARCHIVE}/{path}") if (each := self.store.by_path.get(spelt))]
        for document in sorted(documents, key=lambda each: _origin(each) != (name, copy.original)):
            origin = _origin(document)
            if document.raw and (is_index(path) or copy.is_twin or origin == (name, copy.original)):
                return document.path
            original = read(os.path.join(copy.folder, copy.original)) if copy.folder and not origin else None
            if original and document.raw and Document(path, original).value("name") == document.value("name"):
                return document.path
        return None

    def _add_sub_indexes(self) -> None:
        """Add the sub-indexes that the ledger does not name: MEMORY-<project>.md and MEMORY-<project>-<topic>.md."""
        for path, document in self.store.by_path.items():
            match = re.fullmatch(r"(.*/)?MEMORY-([^-]+?)(-.+)?\.md", path)
            if not match or path in self.copies or path == OVERFLOW or not document.raw:
                continue
            names = {slug(match[2]), re.sub(r"_\d+$", "", slug(match[2]))}
            listed = (entry.path or "" for entry in self.store.index.entries if entry.spot.path == path)
            folders = {copy.folder for each in listed for copy in self.copies.get(each, [])} - {SHARED}
            endings = tuple(f"_{name}" for name in names)
            fitting = {each for each in folders if slug(Path(each).parent.name[-60:]).endswith(endings)}
            if not match[1] and not match[3]:
                fitting = fitting or {own for one, own in self._projects.items() if slug(one.name) in names}
            if len(fitting) == 1:
                self.copies[path] = [Copy(fitting.pop(), f"{match[1] or ''}MEMORY{match[3] or ''}.md", None)]

    def _stated_owners(self, memory: Memory) -> set[str]:
        repository = memory.value("repository")
        if copies := self.copies.get(memory.path):
            was_shared = not repository and all(copy.is_twin for copy in copies)
            return {copy.folder for copy in copies} | ({SHARED} if was_shared else set())
        if repository:
            home = str(self._places.home)
            fitting = {own for project, own in self._projects.items() if is_about(repository, project.root, home)}
            if len(fitting) == 1:
                return fitting
        return set(self._listers.get(memory.path, ()))

    @cached_property
    def _listers(self) -> dict[str, set[str]]:
        listers: dict[str, set[str]] = {}
        for entry in self.store.index.entries:
            if entry.path and entry.is_first and entry.spot.path != INDEX:
                listers.setdefault(entry.path, set()).update(c.folder for c in self.copies.get(entry.spot.path, []))
        return listers

    def _owner_by_session(self, memory: Memory) -> set[str]:
        """The project of the session that wrote a memory. A `user` memory holds everywhere, so it has no such owner."""
        names = self._sessions.get(memory.value("originSessionId"), [])
        if memory.type == "user" or len(names) != 1 or names[0] in self._above:
            return set()
        if root := next(map(project_root, folders_with_slug(names[0])), None):
            return {own for project, own in self._projects.items() if is_same(project.root, root)}
        return {folder} if os.path.isdir(folder := self._folder_of(names[0])) else set()

    @cached_property
    def _sessions(self) -> dict[str, list[str]]:
        """The slugs under which the client keeps each transcript."""
        sessions: dict[str, list[str]] = {}
        for name in names_in(projects := f"{self._places.claude_dir}/projects"):
            for file in names_in(f"{projects}/{name}"):
                if file.endswith(".jsonl"):
                    sessions.setdefault(file.removesuffix(".jsonl"), []).append(name)
        return sessions


def _spread(owners: dict[str, set[str]], ties: list[tuple[str, str]]) -> None:
    """Give each successor the owners of its predecessor, and a predecessor with no owner those of its successor."""
    for _ in ties:
        growing = [(old, new) for old, new in ties if owners[old] - owners[new] or (owners[new] and not owners[old])]
        if not growing:
            return
        for old, new in growing:
            owners[new] |= owners[old]
            owners[old] = owners[old] or set(owners[new])


def _origin(document: Document) -> tuple[str, str] | None:
    """The slug and the path of the original."""
    match = _ORIGIN.search(document.value("adopted_from")) if "adopted_from" in document.text else None
    return (match[1], match[2]) if match else None


def _is_plain(path: str) -> bool:
    """Whether a path stays inside a memory folder. An agent can write the ledger and the keys, so they are checked."""
    return (is_memory(path) or is_index(path)) and all(part and part[0] != "." for part in path.split("/"))
