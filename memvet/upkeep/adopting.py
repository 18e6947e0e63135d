"""Copy the client's per-project memories into the harness. The originals are only ever read."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memvet.probe.adoption import ADOPTED, digest
from memvet.probe.memory import ARCHIVE, INDEX, is_index
from memvet.store.document import Document
from memvet.store.memory import Memory
from memvet.store.store import Store, load_store
from memvet.text.progress import counted
from memvet.upkeep import ledger
from memvet.upkeep.adding import same_fact
from memvet.upkeep.entries import entry, inserted
from memvet.upkeep.lines import split
from memvet.upkeep.listing import OVERFLOW, add_lines, entries_by_type, index_at
from memvet.upkeep.naming import identities, identity, slug, unused
from memvet.upkeep.plan import Plan
from memvet.upkeep.provenance import Project, first_commits, stamped
from memvet.upkeep.relinking import Moves, links_kept, references_kept, words_replaced

_LINK_TARGET = re.compile(r"(\]\([^()\s]*\)|\[\[[^\]|]*|\]: +\S+)")


@dataclass
class Adoption:
    """What becomes of one project's files, by their paths in its own folder."""

    project: Project
    source: Store
    paths: dict[str, str]  # where each is in the harness
    states: dict[str, list[float]]  # with `paths`, its page of the ledger
    edited: dict[str, str]  # those that have changed since they were adopted, and where the copies went
    pristine: set[str]  # those whose copies nobody but `adopt` has written
    copied: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)  # the harness has the same fact already
    held: dict[str, str] = field(default_factory=dict)  # why each stays behind


def adopt(plan: Plan, projects: Sequence[Project], home: Path, with_secrets: bool = False) -> list[Adoption]:
    record = ledger.parsed(plan.read(ADOPTED))
    adoptions = [_begun(plan, project, record) for project in projects]
    if not adoptions:
        return []
    before = plan.store
    taken = identities([*before.by_path, *before.others, INDEX, OVERFLOW])
    by_body: dict[str, list[Memory]] = defaultdict(list)
    # An edited original takes the place of its copy. If that has been edited too, both are kept.
    outdated = {each.paths[path] for each in adoptions for path in each.pristine & each.edited.keys()}
    staying = [memory for memory in before.live if memory.path not in outdated]
    for memory in staying:
        by_body["".join(memory.body.split())].append(memory)
    for adoption in adoptions:
        _copy(plan, adoption, taken, by_body, home, with_secrets)

    after = plan.store
    for adoption in adoptions:
        _relink(plan, adoption, Moves(_destinations(adoption, after), adoption.source.resolver, after.resolver))
    # A newcomer's name can fit a link that meant another memory.
    unmoved = Moves({memory.path: memory.path for memory in before.memories}, before.resolver, after.resolver)
    for memory in staying:
        if not memory.problem:
            plan.write(memory.path, references_kept(memory, memory.path, unmoved))
    _list(plan, adoptions, taken)
    for adoption in adoptions:
        for path in adoption.pristine.union(adoption.copied):
            adoption.states[path][2] = digest(plan.existing(adoption.paths[path]))
    if any(adoption.copied or adoption.merged for adoption in adoptions):
        plan.write(ADOPTED, json.dumps(record, indent=2, sort_keys=True) + "\n")
    return adoptions


def _begun(plan: Plan, project: Project, record: dict[str, Any]) -> Adoption:
    source = load_store(project.folder)
    paths, states = (record[key].setdefault(project.slug, {}) for key in ("folders", "states"))
    known = [document for path, document in source.by_path.items() if path in paths and path in states]
    edited = {each.path: paths[each.path] for each in known if digest(each.raw) != states[each.path][1]}
    return Adoption(project, source, paths, states, edited, ledger.pristine(record, project.slug, plan.read))


def _copy(
    plan: Plan, adoption: Adoption, taken: set[str], by_body: dict[str, list[Memory]], home: Path, with_secrets: bool
) -> None:
    project, source = adoption.project, adoption.source
    committed = first_commits(project.folder)
    for document in counted((*source.memories, *source.index.documents), f"copying {project.name}"):
        original = document.path
        if original in adoption.paths and original not in adoption.edited:
            continue
        if reason := _reason_to_hold(document, with_secrets):
            adoption.held[original] = reason
            continue
        adoption.states[original] = [document.mtime, digest(document.raw), 0]
        is_update = original in adoption.pristine
        path, text = adoption.paths[original] if is_update else _free_path(original, adoption, taken), document.raw
        if isinstance(document, Memory):
            twins = [] if document.is_archived or is_update else by_body["".join(document.body.split())]
            if (same := same_fact(document, twins)) and _is_one_fact(document, same, project, home):
                adoption.paths[original] = same.path
                adoption.merged.append(original)
                continue
            first_seen = plan.memory(path).date("created") if is_update else committed.get(original)
            text = stamped(document, source, project, home, first_seen).raw
            twins.append(Memory.from_text(path, text))
            plan.log(f"{'updated' if is_update else 'adopted'} {path} — from {project.name}")
        if is_update:
            plan.write(path, text)
        else:
            plan.create(path, text, like=project.folder / original)
        taken.add(identity(path))
        adoption.paths[original] = path
        adoption.copied.append(original)


def _is_one_fact(memory: Memory, twin: Memory, project: Project, home: Path) -> bool:
    """The same words about two projects are two facts, unless the projects share the file through a symlink."""
    original = home / twin.value("adopted_from").removeprefix("~/")
    return memory.type != "project" or original.resolve() == (project.folder / memory.path).resolve()


def _reason_to_hold(document: Document, with_secrets: bool) -> str:
    if document.problem and not document.raw:
        return document.problem
    if document.secrets and not with_secrets:
        return f"holds what looks like {document.secrets[0].kind}; take that out, or pass --force"
    return ""


def _free_path(path: str, adoption: Adoption, taken: set[str]) -> str:
    """A memory keeps its name if it can, and otherwise gains its project's. An index always does."""
    name = slug(adoption.project.name) or "project"
    if is_index(path):
        folder, file = posixpath.split(path)
        path = posixpath.join(folder, file.replace("MEMORY", f"MEMORY-{name}", 1))
    elif identity(path) in taken:
        path = f"{path.removesuffix('.md')}_{name}.md"
    else:
        return path
    return unused(path, taken | identities(adoption.source.by_path))


def _destinations(adoption: Adoption, store: Store) -> dict[str, str]:
    """Where links to each file must lead: to its copy, which may since have been archived, or else to the original."""
    source = adoption.source
    # A held file will come under its own name, so links to it stay as they are unless a namesake would catch them.
    behind = [path for path in source.by_path if path not in adoption.held or store.resolver.file(path)]
    found = {path: str(source.folder / path) for path in (*source.others, *behind, *adoption.paths)}
    for original, copy in adoption.paths.items():
        found[original] = store.resolver.file(copy) or store.resolver.file(f"{ARCHIVE}/{copy}") or found[original]
    return found


def _relink(plan: Plan, adoption: Adoption, moves: Moves) -> None:
    renamed = {old: new for old, new in adoption.paths.items() if old != new and old.islower()}
    for original in counted(adoption.copied, f"linking {adoption.project.name}"):
        path = adoption.paths[original]
        copy = Memory.from_text(original, plan.existing(path))
        text = links_kept(copy, path, moves) if is_index(path) else references_kept(copy, path, moves)
        plan.write(path, _with_bare_names(text, renamed))


def _with_bare_names(text: str, renamed: dict[str, str]) -> str:
    """To an agent, a file name in prose is a link too. Real links and keys have been seen to already."""
    lines, start = split(text), Document.from_text("", text).body_line - 1
    pieces = _LINK_TARGET.split("".join(lines[start:]))
    pieces[::2] = [words_replaced(piece, renamed) for piece in pieces[::2]]
    return "".join(lines[:start] + pieces)


def _list(plan: Plan, adoptions: Sequence[Adoption], taken: set[str]) -> None:
    """A project costs MEMORY.md one line, which leads to a copy of its own index."""
    sub_indexes: list[tuple[Adoption, str]] = []
    for adoption in (each for each in adoptions if each.copied):
        path = adoption.paths.get(INDEX) or _free_path(INDEX, adoption, taken)
        taken.add(identity(path))
        if plan.read(path) is None:
            plan.create(path, f"# Memories of {adoption.project.name}\n")
        sub_indexes.append((adoption, path))
    listed = plan.store.index.listed
    for adoption, path in sub_indexes:
        if path not in listed:
            hook = f"the index of what is known about {adoption.project.name}; read it before working there"
            add_lines(plan, "project", [entry(adoption.project.name, path, hook, plan.config.index_line_characters)])
    listed = plan.store.index.listed
    for adoption, path in sub_indexes:
        copies = dict.fromkeys(
            adoption.paths[each.path] for each in adoption.source.live if each.path in adoption.paths
        )
        unlisted = [plan.memory(copy) for copy in copies if copy not in listed and plan.read(copy) is not None]
        for type, lines in entries_by_type(plan, unlisted, path).items():
            plan.write(path, inserted(index_at(plan, path), type, lines, add_cluster=False))
