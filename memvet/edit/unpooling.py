"""Return each memory of a pooled folder to its project's folder, with every change made to it since it was pooled."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import count
from pathlib import Path

from memvet.atomic import replacing
from memvet.edit.archiving import unlist
from memvet.edit.carrying import Cargo, carry, carry_entries, index_text, list_unlisted, place, travelling_items
from memvet.edit.items import Item, entries_for, without_items
from memvet.edit.joining import join
from memvet.edit.keys import values_of, with_key, without_key
from memvet.edit.lines import line_at, split, with_line
from memvet.edit.listing import entries_by_type
from memvet.edit.moving import carry_acks, carry_log, entries_about, leave, without_predecessors
from memvet.edit.plan import Plan
from memvet.edit.pooled import SHARED, Copy, Pool
from memvet.edit.relinking import LOCAL_TARGET, Moves, bare_names_replaced, meaning
from memvet.edit.room import fits
from memvet.edit.transaction import stage
from memvet.errors import Refused
from memvet.memory.document import Document, Memory
from memvet.memory.links import Resolver
from memvet.memory.own_files import ACKS
from memvet.memory.store import Store, successors, supersessions
from memvet.probe.adoption import ADOPTED, digest
from memvet.probe.memory import ARCHIVE, INDEX, LOG, is_index

_STAMPS = {"name", "description", "type", "created", "repository", "adopted_from"}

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


def unstamped(memory: Memory, copy: Copy | None, original: Document | None) -> Memory:
    """Remove the keys that `adopt` added. A file that stood in for an original gets that one's name and description."""
    stamps = ["adopted_from", "repository"] if memory.value("adopted_from") else []
    if copy and original and stamps and (created := memory.date("created")):
        # The date that was stamped is never after the original's own time.
        stamps += ["created"] * (created <= date.fromtimestamp(copy.state[0] if copy.state else original.mtime))
    with suppress(Refused):  # `adopt` added no keys to frontmatter that cannot be edited
        for key in stamps:
            if not (original and original.value(key)):
                memory = without_key(memory, key)
        for key in ("name", "description") if copy and copy.is_twin else ():
            if original and original.value(key) not in ("", memory.value(key)):
                memory = with_key(memory, key, original.value(key))
    return memory


def says_the_same(memory: Memory, copy: Copy, original: Document) -> bool:
    """Compare a copy with its original by the body alone, where neither the ledger nor the frontmatter can tell."""
    has_only_stamps = copy.state is None and not original.front.closing_line and values_of(memory).keys() <= _STAMPS
    ours, theirs = (LOCAL_TARGET.sub("", each.body).split() for each in (memory, original))
    return (copy.is_twin or has_only_stamps) and not memory.is_archived and ours == theirs


def with_old_names(memory: Memory, names: Mapping[str, str]) -> Memory:
    """Put back the original file names in a memory's text, where `adopt` had renamed the files."""
    lines, start = split(memory.raw), memory.body_line - 1
    body = bare_names_replaced("".join(lines[start:]), names)
    return Memory.from_text(memory.path, "".join(lines[:start]) + body)


def as_first_spelt(relinked: Document, copied: Document, original: Document, resolver: Resolver) -> str:
    """A line that differs from the original's only in how its links are spelt goes back to the original's spelling."""
    firsts = {_sense(original, number, resolver): line_at(original.raw, number) for number in _linking(original)}
    raw, shift = relinked.raw, copied.body_line - relinked.body_line
    for number in _linking(relinked):
        # A name that led nowhere in the project may have fitted another project's memory in the pool.
        before = line_at(copied.raw, number + shift)
        if line := before if before in firsts.values() else firsts.get(_sense(relinked, number, resolver)):
            raw = with_line(raw, number, line)
    return raw


def back_up(plan: Plan, backup_dir: Path, home: Path) -> None:
    """Copy each file that a plan changes into `backup_dir`, under its path from the home.

    An earlier backup with other content is kept, and the new one gets a number.
    """
    root = plan.folder.root
    below = backup_dir / root.relative_to(home if root.is_relative_to(home) else root.anchor)
    for path, before, _, _ in plan.changes:
        if before is None:
            continue
        data = before.encode("utf-8", "surrogateescape")
        names = (below / f"{path}{f'.{number}' * (number > 1)}" for number in count(1))
        target = next(name for name in names if not name.exists() or name.read_bytes() == data)
        if not target.exists():
            backup_dir.mkdir(0o700, parents=True, exist_ok=True)
            backup_dir.chmod(0o700)
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target, backup_dir / ".memvet-backup") as draft:
                stage(Path(draft), before, target, like=str(root / path))


def unpool(shared: Plan, pool: Pool, plans: Mapping[str, Plan], home: Path) -> list[Homecoming]:
    """Plan the return of every file. `plans` has an empty plan for each folder that owns one."""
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


def _linking(document: Document) -> set[int]:
    return set() if document.problem else {link.line for link in document.markup.links}


def _sense(document: Document, number: int, resolver: Resolver) -> tuple[str, ...]:
    links = (link for link in document.markup.links if link.line == number)
    targets = (
        f"{meaning(link, document.path, resolver) or link.target}#{link.target.partition('#')[2]}" for link in links
    )
    return LOCAL_TARGET.sub("", document.lines[number - 1]), *targets


def _loaded(pool: Pool, folder: str, plan: Plan, home: Path) -> Homecoming:
    own = [path for path, owners in sorted(pool.owners.items()) if folder in owners]
    copies = {path: copy for path in own for copy in reversed(pool.copies.get(path, [])) if copy.folder == folder}
    homecoming = Homecoming(pool.name_of(folder), plan, Cargo(pool.store, home, was_relinked=True), copies)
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
    """Bring back an edited sub-index. It replaces an unchanged original, and is merged into a changed one."""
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
    """Take archived memories out of the index. A successor that has no line yet takes over its predecessor's."""
    for path in paths:
        store = plan.store
        if successor := successors(supersessions(store)).get(store.memory_at(path) or plan.memory(path)):
            unlist(plan, store.index, {path: successor})
        for index, entries in entries_for([path], plan.store.index).items():
            plan.write(index, without_items(plan.existing(index), entries))
