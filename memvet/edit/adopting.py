"""Copy a folder that no session loads into one that the client does load. The originals are only ever read."""

import json
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from memvet.display import with_tilde
from memvet.edit.carrying import Cargo, carry, index_text, list_unlisted, travelling_items
from memvet.edit.items import Item, items_of, without_items
from memvet.edit.joining import join
from memvet.edit.keys import with_key
from memvet.edit.moving import carry_acks, carry_log
from memvet.edit.plan import TITLE, Folder, Plan
from memvet.edit.relinking import Moves
from memvet.errors import Refused
from memvet.host.places import Places
from memvet.memory.document import Document, Memory
from memvet.memory.log import log_entries
from memvet.memory.own_files import ACKS, CONFIG
from memvet.memory.store import Store
from memvet.probe.adoption import ADOPTED, digest, page_of, read_ledger
from memvet.probe.files import without_tilde
from memvet.probe.memory import ARCHIVE, INBOX, INDEX, LOG, REPORTS, TEMPLATES, is_index, is_memory, walk
from memvet.probe.projects import client_slug
from memvet.secrets import is_unsearchable


class Page(NamedTuple):
    """The ledger's entries for one source folder. They are shared with the ledger, so changing them changes it."""

    copies: dict[str, str]
    states: dict[str, list[float]]
    lines: list[int]


class Originals(NamedTuple):
    store: Store
    files: dict[str, Document]  # attachments too
    unreadable: dict[str, str]  # the reason for each, as the rest of a sentence that starts with its name
    staying: dict[str, str]  # the files that are never copied, each with the reason


class Source(NamedTuple):
    folder: Path
    is_foreign: bool  # it is not one that this account's client has kept
    into: Places


@dataclass
class Adoption:
    """What becomes of one folder's files, by their paths in it."""

    source: Source
    cargo: Cargo
    staying: dict[str, str]  # why each is not for copying
    held: dict[str, str] = field(default_factory=dict)  # why each is not copied, though it should be
    earlier: dict[str, str] = field(default_factory=dict)  # the copies of those that have changed since their adoption
    indexes: dict[str, Document] = field(default_factory=dict)  # those that are new or have changed


def read_originals(root: Path, is_foreign: bool) -> Originals:
    """Read the folder to adopt. In somebody else's folder, no symlink is followed to the outside."""
    folder = Folder(root, confined=is_foreign)
    found = Originals(Store(root, folder.snapshot()), {}, {}, {})
    for path, entry in sorted(walk(str(root)), key=lambda pair: pair[0]):
        top, document = path.partition("/")[0], found.store.by_path.get(path)
        if top in (TEMPLATES, REPORTS, INBOX, ADOPTED):
            found.staying[top] = "belongs to that folder alone"
        elif document and document.problem and not document.raw:
            found.unreadable[path] = document.problem
        elif document:
            found.files[path] = document
        elif not os.path.isdir(entry.path):
            try:
                found.files[path] = Document.from_text(path, folder.read(path) or "", os.stat(entry.path).st_mtime)
            except Refused as reason:
                found.unreadable[path] = str(reason).removeprefix(f"{path} ").partition(". ")[0].rstrip(".")
        elif entry.is_symlink() and not any(name.startswith(f"{path}/") for name in found.store.by_path):
            found.staying[path] = "is a symlink to a folder"
    return found


def secret_in(document: Document) -> str:
    """Why a file may not be copied without --force, or ""."""
    if is_unsearchable(document.raw, document.path):
        return "is not UTF-8 text, so it cannot be searched for secrets; convert it, or pass --force"
    if document.secrets:
        return f"holds what looks like {document.secrets[0].kind}; take that out, or pass --force"
    return ""


def adopt(plan: Plan, source: Source, with_secrets: bool = False) -> Adoption:
    originals = read_originals(source.folder, source.is_foreign)
    record = _parsed_ledger(plan.read(ADOPTED))
    page = _page_of_ledger(record, page_of(str(source.folder), str(source.into.claude_dir)))
    pristine, cargo = _untouched_copies(record, page, plan), Cargo(originals.store, source.into.home)
    adoption = Adoption(source, cargo, originals.staying, dict(originals.unreadable))
    own_files: dict[str, Document] = {}
    for path, document in originals.files.items():
        if path in page.copies and (path not in page.states or page.states[path][1] == digest(document.raw)):
            if path in page.states and path not in cargo.source.by_path:  # so that a hook need not read it again
                page.states[path][0] = document.mtime
        elif not with_secrets and (reason := secret_in(document)):
            adoption.held[path] = reason
        elif path in (LOG, ACKS, CONFIG):
            own_files[path] = document
        else:
            _take(adoption, document, page, path in pristine)

    _locate(plan, adoption, page, own_files)
    moves = carry(plan, cargo)
    _bring_indexes(plan, adoption, moves, page)
    _bring_own_files(plan, adoption, own_files)
    for path in filter(is_memory, cargo.written):
        verb = "updated" if path in cargo.replaces else "adopted"
        plan.log(f"{verb} {cargo.paths[path]} — from {with_tilde(str(source.folder), str(cargo.home))}")
    for path in (*cargo.texts, *adoption.indexes):
        page.copies[path] = cargo.paths[path]
        page.states[path][2] = digest(plan.existing(cargo.paths[path])) if path in cargo.written else 0
    if page.copies:
        plan.write(ADOPTED, json.dumps(record, indent=2, sort_keys=True) + "\n")
        plan.receipt = ADOPTED
    return adoption


def _parsed_ledger(text: str | None) -> dict[str, Any]:
    """Refuse a damaged ledger. Treating it as empty would copy again every memory that was since edited or retired."""
    ledger = read_ledger(text)
    lines = ledger.setdefault("lines", {}) if ledger else None
    if ledger is None or not isinstance(lines, dict) or not all(isinstance(page, list) for page in lines.values()):
        raise Refused(f"{ADOPTED}, the record of what has been adopted, is damaged. Repair or restore it.")
    return ledger


def _page_of_ledger(ledger: dict[str, Any], name: str) -> Page:
    copies, states = (ledger[key].setdefault(name, {}) for key in ("folders", "states"))
    return Page(copies, states, ledger["lines"].setdefault(name, []))


def _untouched_copies(ledger: dict[str, Any], page: Page, plan: Plan) -> set[str]:
    """The source's files whose copies are unchanged since `adopt`, and are not also the copy of another file."""
    uses = Counter(copy for copies in ledger["folders"].values() for copy in copies.values())
    texts = {path: plan.read(copy) for path, copy in page.copies.items() if path in page.states and uses[copy] == 1}
    return {path for path, text in texts.items() if text is not None and digest(text) == page.states[path][2]}


def _take(adoption: Adoption, document: Document, page: Page, is_pristine: bool) -> None:
    """Add a file to those to copy. An edited original replaces its copy, unless that was edited too: then both stay."""
    cargo, path = adoption.cargo, document.path
    page.states[path] = [document.mtime, digest(document.raw), 0]
    if is_index(path):
        adoption.indexes[path] = document
        return
    cargo.texts[path] = _stamped(document, adoption.source).raw if isinstance(document, Memory) else document.raw
    if path in page.copies:
        adoption.earlier[path] = page.copies[path]
    if is_pristine:
        cargo.names[path] = cargo.replaces[path] = page.copies[path]


def _stamped(memory: Memory, source: Source) -> Memory:
    """The memory with `repository` corrected, or added where one folder holds the memories of every project."""
    project, home = source.into.project, str(source.into.home)
    if project is None or not project.root:
        return memory
    keys, root = {}, with_tilde(project.root, home)
    stated = without_tilde(memory.value("repository").rstrip("/"), home)
    is_old_path = os.path.isabs(stated) and client_slug(os.path.realpath(stated)) == source.folder.parent.name
    if (is_old_path and os.path.realpath(stated) != project.root) or (project.is_pooled and not stated):
        keys["repository"] = root
    if project.is_pooled:
        keys["adopted_from"] = with_tilde(str(source.folder / memory.path), home)
    for key, value in keys.items():
        with suppress(Refused):  # frontmatter that cannot be edited is copied as it is, for lint to report
            memory = with_key(memory, key, value)
    return memory


def _locate(plan: Plan, adoption: Adoption, page: Page, own_files: dict[str, Document]) -> None:
    """Work out where to link to the files that are not copied now. An earlier copy may have been archived."""
    cargo, resolver = adoption.cargo, plan.store.resolver
    for path, copy in page.copies.items():
        if path not in cargo.texts and (found := resolver.file(copy) or resolver.file(f"{ARCHIVE}/{copy}")):
            cargo.paths[path] = found
    cargo.paths |= {path: path for path in adoption.indexes}
    # These will come under their own names, so links to them stay as they are unless a namesake would catch them.
    coming = [*adoption.held, *own_files, *(path for path in cargo.source.others if _is_folder(cargo, path))]
    cargo.elsewhere = {path: path for path in coming if not resolver.file(path)}


def _is_folder(cargo: Cargo, path: str) -> bool:
    return (cargo.source.folder / path).is_dir() and not (cargo.source.folder / path).is_symlink()


def _bring_indexes(plan: Plan, adoption: Adoption, moves: Moves, page: Page) -> None:
    """Copy each index whole if the destination has none of that name, and otherwise merge the two."""
    cargo, is_copy = adoption.cargo, False
    documents = dict(adoption.indexes)
    if cargo.newcomers:  # a newly copied file may have its line in an index that has not changed
        known = (each for each in cargo.source.index.documents if each.path in page.copies)
        documents |= {each.path: each for each in known if each.path not in adoption.held}
    for path, document in sorted(documents.items(), key=lambda pair: pair[0] == INDEX):
        items = travelling_items(document, path, cargo, moves)
        if path in adoption.indexes and not (plan.read(path) or "").strip():
            plan.replace(path, index_text(document, path, cargo.source, moves), like=cargo.source.folder / path)
            is_copy |= path == INDEX
        else:
            new = [item for item in items if _digest(item) not in page.lines and not _is_retired(item, cargo, page)]
            _drop_outdated(plan, {item.about for item in new}, set(page.lines) - set(map(_digest, items)))
            join(plan, path, new)
        page.lines.extend(sorted(set(map(_digest, items)) - set(page.lines)))
    if not is_copy:
        list_unlisted(plan, (cargo.paths[path] for path in cargo.newcomers))


def _digest(item: Item) -> int:
    return digest("\n".join(item.lines if item.about else [*item.headings, *item.lines]))


def _is_retired(item: Item, cargo: Cargo, page: Page) -> bool:
    """Whether it is the line of a memory whose copy has been archived or deleted."""
    first = next(iter(item.files), "")
    return first in page.copies and first not in cargo.texts and cargo.paths.get(first) != page.copies[first]


def _drop_outdated(plan: Plan, relisted: set[str], outdated: set[int]) -> None:
    """Remove the entries that the source has since reworded, unless they have been edited here too."""
    index = plan.store.index
    for document in index.documents:
        entries = (item for item in items_of(document, index) if item.about and item.about in relisted)
        plan.write(document.path, without_items(document.raw, (item for item in entries if _digest(item) in outdated)))


def _bring_own_files(plan: Plan, adoption: Adoption, own_files: dict[str, Document]) -> None:
    """Bring the log, the acks and the settings, as far as that is possible without replacing the destination's."""
    cargo, project = adoption.cargo, adoption.source.into.project
    for path, document in own_files.items():
        # The harness's log would make lint take a project's folder for the harness.
        is_fit = not document.text.startswith(TITLE) if path == LOG else not (project and project.is_pooled)
        if path == ACKS:
            carry_acks(plan, document.raw, cargo.paths, with_others=True)
        elif plan.read(path) is None and not (path == LOG and plan.entries) and is_fit:
            plan.create(path, document.raw, like=cargo.source.folder / path)
        elif path == LOG and (entries := list(log_entries(document.raw))):
            carry_log(plan, entries, cargo.paths)
        elif not (plan.read(path) or "").startswith(document.raw):
            adoption.staying[path] = "is not copied, as it would replace or override the one in use"
