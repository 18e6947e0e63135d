"""Work out which folders `adopt` is to copy, and into which project each goes."""

import os
import shlex
from pathlib import Path

from memvet.display import with_tilde
from memvet.edit.adopting import Source
from memvet.errors import Refused
from memvet.host import LOCAL
from memvet.host.places import Places, find_account, named_project
from memvet.probe.adoption import Account
from memvet.probe.files import names_in, read
from memvet.probe.memory import INDEX
from memvet.probe.projects import Project, checkout_of, default_folder, has_markdown, is_same


def choose_sources(
    names: list[str], shared: Places, here: Project | None, is_chosen: bool, is_alone: bool
) -> tuple[list[Source], list[str]]:
    """The sources, and a sentence on each folder that is left out because its owner is not known.

    `is_chosen` says that --project has named the project here, and `is_alone` that --memory-dir has named `shared`.
    """
    account = find_account(shared, LOCAL, *([here.root] if here and here.root else []))
    owners = _owners(account)
    found: dict[str, Project | None] = {}
    for name in names:
        if folder := _memory_folder(name, account, here):
            found[folder] = None if is_alone else here or _only_owner(folder, owners, shared)
        else:
            project = _willing(named_project(name, shared))
            behind = _left_by(project, find_account(shared, LOCAL, project.root))
            found |= dict.fromkeys(behind, None if is_alone else here if is_chosen else project)
    if not names and here:
        found = dict.fromkeys(_left_by(here, account), here)
    elif not names:
        known = {folder: each[0] for folder, each in owners.items() if len(each) == 1}
        found = {f: one for f, one in known.items() if not is_alone or is_same(one.folder, str(shared.memory_dir))}
    unclear = [folder for folder, each in owners.items() if len(each) != 1 and folder not in found and not names]
    sources = [_source(folder, project, shared, account) for folder, project in found.items()]
    return list(filter(None, sources)), [_whose(folder, owners[folder], shared) for folder in unclear]


def _owners(account: Account) -> dict[str, list[Project]]:
    """For each folder that was left behind, the projects that may own it."""
    owners: dict[str, list[Project]] = {}
    for folder, _, owner, _ in account["left_behind"]:
        owners.setdefault(folder, []).extend(project for project in account["projects"] if project.root == owner)
    return owners


def _left_by(project: Project, account: Account) -> list[str]:
    return [each.folder for each in account["left_behind"] if each.owner == project.root]


def _memory_folder(name: str, account: Account, here: Project | None) -> str | None:
    """The memory folder that an argument names, or None when it names a project."""
    path = os.path.abspath(os.path.expanduser(name))
    projects = [each for each in account["projects"] if each.name == name or is_same(each.root, path)]
    if any(_left_by(each, account) or (here and each.root == here.root) for each in projects):
        return None
    if not os.path.isdir(path):
        stranded = [each for each in account["folders"] if each.name in (name, f"{name} (left behind)")]
        slugs = [each.folder for each in account["left_behind"] if Path(each.folder).parent.name == name]
        return next(iter(slugs + [each.folder for each in stranded if not each.root and not each.agent]), None)
    if INDEX in names_in(path) or os.path.basename(path) == "memory":
        return path
    if projects or checkout_of(path) == os.path.realpath(path):
        return None
    if not checkout_of(path) and not has_markdown(path):
        raise Refused(f"{name} holds no memories, and is no project's folder.")
    files = (read(os.path.join(path, each)) for each in names_in(path) if each.endswith(".md"))
    return path if not checkout_of(path) or any(file and file["text"].startswith("---") for file in files) else None


def _only_owner(folder: str, owners: dict[str, list[Project]], shared: Places) -> Project:
    projects = next((each for behind, each in owners.items() if is_same(behind, folder)), [])
    if len(projects) != 1:
        raise Refused(_whose(folder, projects, shared))
    return projects[0]


def _whose(folder: str, projects: list[Project], shared: Places) -> str:
    whose = (
        f"may be the memory of {' or '.join(each.name for each in projects)}" if projects else "has no known project"
    )
    shown = with_tilde(folder, str(shared.home))
    typed = shown if shlex.quote(folder) == folder else shlex.quote(folder)
    return f"{shown} {whose}. To adopt it, run: memvet adopt {typed} --project=NAME"


def _willing(project: Project) -> Project:
    if project.opted_out_by:
        raise Refused(
            f"{project.opted_out_by} turns auto memory off, so memvet copies nothing to or from {project.name}."
        )
    return project


def _source(folder: str, project: Project | None, shared: Places, account: Account) -> Source | None:
    """Describe a folder to adopt, or return None if it is already the destination."""
    into, real = shared.of(project and _willing(project)), Path(folder).resolve()
    if real == into.memory_dir.resolve():
        return None
    if real == shared.shared_dir.resolve():
        raise Refused("That is the shared memory, which every project has. Use `memvet move` to give one a memory.")
    if into.memory_dir.resolve().is_relative_to(real):
        raise Refused(f"{folder} holds the folder that it would be copied into. Name a memory folder itself.")
    is_own = Path(folder).parent.parent.resolve() == (shared.claude_dir / "projects").resolve()
    for each in account["projects"]:
        own_folders = [default_folder(str(shared.claude_dir), each.root), *[each.folder] * (not each.is_pooled)]
        if any(is_same(folder, own) for own in own_folders):
            _willing(each)
            is_own = True
    return Source(Path(folder), not is_own, into)
