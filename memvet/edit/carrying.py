"""Bring files of one memory folder into another, with their links and index entries.

Two folders cannot be changed in one transaction. So the destination is committed first, and every step reuses what it
finds there: a run that was interrupted is finished by running it again.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from memvet.display import counted, with_tilde
from memvet.edit.items import Item, entries_for, items_of
from memvet.edit.joining import not_yet_there
from memvet.edit.keys import values_of
from memvet.edit.lines import lines_of, with_lines
from memvet.edit.listing import add_entries, add_lines
from memvet.edit.naming import identities, identity, unused
from memvet.edit.plan import Plan
from memvet.edit.relinking import LOCAL_TARGET, RELATIONS, Moves, bare_names_replaced, links_kept, with_keys_kept
from memvet.edit.room import OVERFLOW
from memvet.errors import Refused
from memvet.memory.document import Document, Memory
from memvet.memory.store import Store
from memvet.probe.memory import ARCHIVE, INDEX, LOG, is_index, is_memory


@dataclass
class Cargo:
    """The files to bring into another folder, and where each ends up. Every key is a path in the source."""

    source: Store
    home: Path
    texts: dict[str, str] = field(default_factory=dict)  # the files to bring, before their links are updated
    names: dict[str, str] = field(default_factory=dict)  # the new name of each file that is to be renamed
    replaces: dict[str, str] = field(default_factory=dict)  # the destination's file that each one replaces
    paths: dict[str, str] = field(default_factory=dict)  # where each is in the destination, once that is known
    elsewhere: dict[str, str] = field(default_factory=dict)  # where to link to files that are not brought
    may_reuse: bool = True  # skip a file that the destination already has, as judged by `gist`
    was_relinked: bool = False  # the files are copies whose links were changed, so links do not tell twins apart
    written: list[str] = field(default_factory=list)  # the files of `texts` that were not there already

    @property
    def newcomers(self) -> list[str]:
        return [path for path in self.written if path not in self.replaces]


def carry(plan: Plan, cargo: Cargo) -> Moves:
    """Place the files, and keep every reference in them and in the destination leading to the file that it meant."""
    before, source = plan.store, cargo.source
    place(plan, cargo)
    after = plan.store.resolver

    arrived = in_full(source.folder, cargo.paths, cargo.home)
    local = in_full(before.folder, {path: path for path in (*before.by_path, *before.others)}, cargo.home)
    local |= in_full(before.folder, _displaced(cargo), cargo.home)
    behind = {path: str(source.folder / path) for path in (*source.by_path, *source.others)}
    moves = Moves(behind | local | arrived | cargo.elsewhere | cargo.paths, source.resolver, after)
    for path in counted(cargo.written, "linking"):
        if path in source.by_path:
            text = relinked(Memory.from_text(path, cargo.texts[path]), cargo.paths[path], moves)
            plan.write(cargo.paths[path], text)
    if cargo.texts:
        # A newcomer's name can fit a link that meant another memory.
        unmoved = {path: path for path in before.by_path} | _displaced(cargo)
        relink_all(plan, before, Moves(unmoved | arrived, before.resolver, after), cargo.replaces.values())
    return moves


def in_full(folder: Path, paths: Mapping[str, str], home: Path) -> dict[str, str]:
    """The same mapping, keyed by each way of spelling a file's full path."""
    roots = {str(folder), str(folder.resolve()), with_tilde(str(folder), str(home))}
    return {f"{root}/{old}": new for root in roots for old, new in paths.items()}


def relink_all(plan: Plan, before: Store, moves: Moves, skipped: Collection[str]) -> None:
    """Update the references in the memories and indexes that do not move themselves."""
    for document in (*before.memories, *before.index.documents):
        if not document.problem and document.path not in skipped:
            is_listing = is_index(document.path)
            text = index_text(document, document.path, before, moves) if is_listing else None
            plan.write(document.path, text or relinked(document, document.path, moves))


def relinked(document: Document, path: str, moves: Moves) -> str:
    if isinstance(document, Memory) and any(key in document.text for key in RELATIONS):
        with suppress(Refused):  # frontmatter that cannot be edited is copied as it is, for lint to report
            document = with_keys_kept(document, path, moves)
    return links_kept(document, path, moves)


def index_text(document: Document, path: str, store: Store, moves: Moves) -> str:
    """An index of `store` as it should read at `path`. Bare file names are updated as well as links."""
    raw = links_kept(document, path, moves)
    renamed: dict[int, dict[str, str]] = {}
    for entry in store.index.entries:
        new = moves.paths.get(entry.path or "", entry.path)
        if entry.spot.path == document.path and entry.path and new and new != entry.path:
            names = renamed.setdefault(entry.spot.line or 0, {})
            # The text of a link to another folder stays as short as it is.
            names |= {} if entry.is_link and posixpath.isabs(new) else {entry.path: new}
    lines = lines_of(raw)
    return with_lines(raw, {number: bare_names_replaced(lines[number - 1], names) for number, names in renamed.items()})


def travelling_items(document: Document, path: str, cargo: Cargo, moves: Moves) -> list[Item]:
    """The items of one of the source's indexes, as they should read in the destination's index at `path`."""
    items = items_of(document, cargo.source.index, index_text(document, path, cargo.source, moves))
    return [item._replace(about=cargo.paths.get(item.about, "")) for item in items]


def carry_entries(plan: Plan, cargo: Cargo, moves: Moves, paths: Collection[str], indexes: Collection[str]) -> None:
    """Bring the lines that some of the source's indexes have for some files, word for word, each to its cluster."""
    live = {path for path in paths if is_memory(path) and not cargo.paths[path].startswith(f"{ARCHIVE}/")}
    items = []
    for index, entries in entries_for(live, cargo.source.index).items():
        if entries and index in indexes:
            starts = {entry.start for entry in entries}
            travelling = travelling_items(cargo.source.by_path[index], INDEX, cargo, moves)
            items += [item._replace(headings=()) for item in travelling if item.start in starts]
    by_type: dict[str, list[str]] = {}
    items = not_yet_there(plan, INDEX, items)
    for item in items:
        by_type.setdefault(plan.memory(item.about).type, []).append(dedent("\n".join(item.lines)))
    add_lines(plan, by_type, {item.about for item in items})


def list_unlisted(plan: Plan, paths: Iterable[str]) -> None:
    store = plan.store
    memories = filter(None, map(store.memory_at, dict.fromkeys(paths)))
    unlisted = (each for each in memories if each.path not in store.index.listed and each.stem not in store.index.stems)
    add_entries(plan, [each for each in unlisted if not each.is_archived and not each.is_readme])


def gist(memory: Memory) -> str:
    """A value that is equal for a memory and its copy. It ignores link targets, `created` and `adopted_from`."""
    keys = {key: value for key, value in values_of(memory).items() if key not in ("adopted_from", "created")}
    keys |= {key: len(memory.names(key)) for key in RELATIONS}
    text = memory.body if memory.front.whole else memory.text
    return repr((memory.is_archived, sorted(keys.items()), LOCAL_TARGET.sub("", text)))


def place(plan: Plan, cargo: Cargo) -> None:
    """Write each file under a free name, unless the destination already has an identical file to use."""
    store, source = plan.store, cargo.source
    taken = identities([*store.by_path, *store.others, INDEX, OVERFLOW, LOG])
    reserved = identities(cargo.names.get(path, path) for path in (*source.by_path, *source.others))
    twins: dict[str, list[str]] = {}
    for memory in store.memories if cargo.texts else ():
        if memory.path not in cargo.replaces.values():
            twins.setdefault(_likeness(memory, store, cargo), []).append(memory.path)
    for path, text in counted(cargo.texts.items(), "copying"):
        name, old = cargo.names.get(path, path), cargo.replaces.get(path)
        if old is None and cargo.may_reuse and (twin := _twin(plan, name, text, twins, taken, cargo)):
            cargo.paths[path] = twin
            continue
        if old is None:
            name = unused(name, taken | reserved) if identity(name) in taken else name
            reserved.add(identity(name))
        if name != old and plan.read(name) is not None:
            name = unused(name, taken | reserved | {identity(name)})
        if old and name != old:
            plan.delete(old)
        plan.replace(name, text, like=source.folder / path)
        cargo.paths[path] = name
        cargo.written.append(path)


def _likeness(memory: Memory, store: Store, cargo: Cargo) -> str:
    """Equal for two memories that say the same and link to the same names, whatever folder or number those have."""
    targets = () if cargo.was_relinked else LOCAL_TARGET.findall(memory.body)
    files = (store.resolver.resolve(target, memory.path) or target for target in targets)
    return repr((gist(memory), [re.sub(r"^.*/|(?:_\d+)*(?:\.md)?(?:[#>].*)?$", "", file) for file in files]))


def _twin(
    plan: Plan, name: str, text: str, twins: Mapping[str, list[str]], taken: Collection[str], cargo: Cargo
) -> str | None:
    """The destination's file that already has this content, if there is one."""
    if is_memory(name):
        fitting = twins.get(_likeness(Memory.from_text(name, text), cargo.source, cargo), []) if twins else []
        return name if name in fitting else next(iter(fitting), None)
    with suppress(Refused):  # a namesake that cannot be read is no twin
        return name if identity(name) in taken and plan.read(name) == text else None
    return None


def _displaced(cargo: Cargo) -> dict[str, str]:
    return {old: cargo.paths[path] for path, old in cargo.replaces.items()}
