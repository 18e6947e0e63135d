"""Which memory folders no session loads, whose they are, and what `memvet adopt` has yet to copy from them.

A folder that has adopted others keeps a ledger, with one page for each source:

{"format": 1,
 "folders": {source: {original's path: the copy's path}},
 "states":  {source: {original's path: [its mtime, its digest, the copy's digest]}},
 "lines":   {source: [the digest of each index item that was brought, so that one deleted since does not come back]}}
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple, TypedDict
from zlib import crc32

from memvet.probe.files import names_in, read
from memvet.probe.identity import Identity, address_digest, clone_stamp, has_commit, read_register, remotes_of
from memvet.probe.memory import INDEX, MAX_LOG_BYTES, is_memory, walk
from memvet.probe.projects import (
    Project,
    agents_of,
    client_slug,
    default_folder,
    folders_with_slug,
    has_markdown,
    is_same,
    known_projects,
    project_root,
)
from memvet.probe.settings import off_switch, own_layers
from memvet.probe.versions import has_versions

ADOPTED = "memvet-adopted.json"


class LeftBehind(NamedTuple):
    """A folder with memories that a project's sessions would want, and do not get."""

    folder: str
    # "moved": its repository is no longer at that path. "split": the client loads another folder there.
    # "pooled": the user has chosen one folder for all projects. "cloned": it serves another clone of the repository.
    cause: str
    owner: str  # the root of the project that should adopt it; "" when that is not known
    files: list[str]  # those that have not been adopted


def left_behind(projects: list[Project], claude_dir: str, state_dir: str, shared_dir: str) -> list[LeftBehind]:
    """Every folder of the account that no session loads. One with several possible owners is listed for each."""
    by_root = {project.root: project for project in projects}
    loaded = [shared_dir, *(project.folder for project in projects)]
    in_use = set(map(os.path.realpath, loaded))
    willing = [project for project in projects if not project.opted_out_by]
    found = [each for project in willing for each in earlier_folders(project, claude_dir, state_dir)]
    found = [each for each in found if each.cause == "cloned" or unadopted(each.folder, loaded, claude_dir)]
    for slug in names_in(os.path.join(claude_dir, "projects")):
        folder = os.path.join(claude_dir, "projects", slug, "memory")
        if not has_markdown(folder) or os.path.realpath(folder) in in_use or any(folder == one.folder for one in found):
            continue
        owner = by_root.get(next(map(project_root, folders_with_slug(slug)), ""))
        if not (owner and owner.opted_out_by) and (files := unadopted(folder, loaded, claude_dir)):
            cause = "moved" if owner is None else "pooled" if owner.is_pooled else "split"
            found.append(LeftBehind(folder, cause, owner.root if owner else "", files))
    return found


class Account(TypedDict):
    """All the memory of one CLAUDE_CONFIG_DIR but the shared folder. Between hosts, its tuples travel as lists."""

    projects: list[Project]
    left_behind: list[LeftBehind]
    folders: list[Project]  # each folder that has memories, once: projects', those left behind, and sub-agents'


def read_ledger(text: str | None) -> dict[str, Any] | None:
    """An empty ledger when there is no text, and None when it is damaged."""
    if text is None:
        return {"format": 1, "folders": {}, "states": {}}
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        ledger: dict[str, Any] = json.loads(text.lstrip("\ufeff"))
        copies = [copy for page in ledger["folders"].values() for copy in page.values()]
        states = [state for page in ledger.setdefault("states", {}).values() for state in page.values()]
        are_states = all(isinstance(state, list) and len(state) == 3 for state in states)
        if are_states and all(isinstance(copy, str) for copy in copies):
            return ledger
    return None


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogateescape"))


def page_of(source: str, claude_dir: str) -> str:
    """A source's name in the ledger: its slug for one of the client's own folders, and otherwise its path."""
    slug_dir = os.path.dirname(source)
    is_clients = os.path.basename(source) == "memory" and is_same(os.path.dirname(slug_dir), f"{claude_dir}/projects")
    return os.path.basename(slug_dir) if is_clients else os.path.realpath(source)


def unadopted(source: str, destinations: list[str], claude_dir: str) -> list[str]:
    """The files of which no destination has a copy, or only a copy of an earlier text.

    With a damaged ledger that is all of them, so that none goes out of sight. An agent can write a ledger, so the
    names come from the disk, and no entry can lead a search elsewhere.
    """
    page, copies, states = page_of(source, claude_dir), {}, {}
    for destination in destinations:
        file = read(os.path.join(destination, ADOPTED), MAX_LOG_BYTES)
        if file and (ledger := read_ledger(file["text"])):
            copies.update(ledger["folders"].get(page, {}))
            states.update(ledger["states"].get(page, {}))
    return sorted(
        path
        for path, entry in (walk(source) if names_in(source) else ())
        if (path not in copies and (is_memory(path) or path == INDEX))
        or (path in states and _is_edited(entry.path, *states[path][:2]))
    )


def earlier_folders(project: Project, claude_dir: str, state_dir: str) -> list[LeftBehind]:
    """The memory folders that this repository had at other paths.

    A folder that another clone still uses is included only while this clone has no memories of its own.
    """
    clone, remotes = clone_stamp(project.root), None
    found = []
    for root, identities in read_register(state_dir).items() if clone else ():
        folder = default_folder(claude_dir, root)
        if root == project.root or is_same(folder, project.folder) or not has_markdown(folder):
            continue
        is_in_use = os.path.isdir(root) and project_root(root) == root
        if is_in_use and has_markdown(project.folder):
            continue
        remotes = remotes_of(project.root) if remotes is None else remotes
        is_ours = any(_is_clone(each, root, clone, remotes) for each in identities) or (
            # Projects that began from one template share a first commit, so that alone ties no living repository.
            not is_in_use and any(has_commit(project.root, each["first_commit"]) for each in identities)
        )
        has_opted_out = is_in_use and off_switch(own_layers(root, root, claude_dir))
        if is_ours and not has_opted_out and (files := unadopted(folder, [project.folder], claude_dir)):
            found.append(LeftBehind(folder, "cloned" if is_in_use else "moved", project.root, files))
    return found


def account(home: str, claude_dir: str, dev_dir: str, state_dir: str, shared_dir: str, *others: str) -> Account:
    """Survey one account's memory. `others` are folders of further projects, such as the one where a command runs."""
    projects = known_projects(home, claude_dir, dev_dir, *others)
    behind = left_behind(projects, claude_dir, state_dir, shared_dir)
    # A folder that an opted-out project shares with others stays theirs.
    willing = [project for project in projects if not project.opted_out_by]
    owners = [Project("all projects", "", one.folder, is_pooled=True) if one.is_pooled else one for one in willing]
    names = {project.root: project.name for project in projects}
    for folder, cause, owner, _ in behind:
        if cause != "cloned":
            name = names.get(owner) or _name_in_slug(folder, dev_dir, home)
            owners.append(Project(f"{name} (left behind)", owner, folder, is_left_behind=True))
    folders = {os.path.realpath(one.folder): one for one in reversed([*owners, *agents_of(willing, claude_dir)])}
    folders.pop(os.path.realpath(shared_dir), None)
    # A folder whose every file was deleted still counts if it has earlier versions, so that `fix` can restore them.
    with_memories = sorted(
        one
        for one in folders.values()
        if has_markdown(one.folder) or (not one.is_left_behind and has_versions(state_dir, one.folder))
    )
    return {"projects": projects, "left_behind": behind, "folders": with_memories}


def _is_clone(earlier: Identity, earlier_root: str, clone: str, remotes: list[str]) -> bool:
    return earlier["clone"] == clone or not {*earlier["remotes"], address_digest(earlier_root)}.isdisjoint(remotes)


def _name_in_slug(folder: str, dev_dir: str, home: str) -> str:
    slug = os.path.basename(os.path.dirname(folder))
    above = (f"{client_slug(os.path.realpath(path))}-" for path in (dev_dir, home))
    return next((slug[len(prefix) :] for prefix in above if slug.startswith(prefix)), slug)


def _is_edited(path: str, mtime: float, original: int) -> bool:
    """Whether an original has changed since it was adopted. It is read only if its mtime has, as this runs often."""
    with suppress(OSError):
        file = read(path) if os.stat(path).st_mtime != mtime else None
        return file is not None and digest(file["text"]) != original
    return False
