"""Which project a folder belongs to, and which memory folder Claude Code loads there."""

from __future__ import annotations

import json
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memvet.probe.files import names_in, read, without_tilde
from memvet.probe.memory import can_list
from memvet.probe.settings import chosen_folder, layers_for, off_switch, own_layers

_SLUG_LIMIT = 200
_TOP_OF_A_TRANSCRIPT = 65_536  # bytes
_NAME_VARIABLE = "CLAUDE_CODE_PROJECT_DIR_NAME"


class Project(NamedTuple):
    name: str
    root: str  # its main checkout, or a plain folder outside git; "" when that has been moved or deleted
    folder: str  # of its memories; it need not exist yet
    is_pooled: bool = False  # the user keeps every project's memories there, so only `repository` tells them apart
    is_loaded: bool = True  # the client itself gives the model that folder's index
    opted_out_by: str = ""  # the project's own settings file that turns auto memory off
    agent: str = ""  # the sub-agent whose memory this is, if it is not the project's own
    is_left_behind: bool = False  # no session loads this folder any more


def client_slug(path: str) -> str:
    """The name that the client gives to a project's folder. It works on UTF-16 units, as JavaScript does."""
    if sys.platform == "darwin":  # there both spellings of é name one folder, and the client uses the composed one
        path = unicodedata.normalize("NFC", path)
    units = memoryview(path.encode("utf-16-le", "surrogatepass")).cast("H")
    slug = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= _SLUG_LIMIT:
        return slug
    code = 0
    for unit in units:
        code = (code * 31 + unit) % 2**32
    code, digits = min(code, 2**32 - code), ""
    while code or not digits:
        code, digit = divmod(code, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:_SLUG_LIMIT]}-{digits}"


def checkout_of(path: str) -> str | None:
    """The nearest folder at or above `path` that has a .git."""
    folder = os.path.realpath(path)
    while not has_git(folder):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def project_root(cwd: str) -> str:
    """The folder that the client files a session under: the main checkout, or `cwd` itself outside git."""
    checkout = checkout_of(cwd)
    if checkout is None:
        return os.path.realpath(cwd)
    pointer = read(os.path.join(checkout, ".git"))
    worktree = re.fullmatch(r"gitdir: (.*)/\.git/worktrees/[^/]+\s*", pointer["text"]) if pointer else None
    return os.path.realpath(os.path.join(checkout, worktree[1])) if worktree else checkout


def folders_with_slug(slug: str) -> Iterator[str]:
    """The folders that have this slug. A slug cannot be reversed, so every name that fits is followed from the root.

    If the way leads only into a folder that cannot be listed, the project may well be there. It then gets a path in
    that folder which has the same slug, so that it counts as unreadable and not as moved.
    """
    hidden: list[str] = []
    found = list(_follow_slug(slug, "/", hidden))
    return iter(found or [path for path in hidden if client_slug(path) == slug][:1])


def _follow_slug(slug: str, below: str, hidden: list[str]) -> Iterator[str]:
    names = names_in(below)
    if not names and not can_list(below):
        # It may still be possible to enter it, so the names that the slug spells out are tried.
        words = slug[len(client_slug(os.path.join(below, ""))) :].split("-")
        spelt = ["-".join(words[:count]) for count in range(1, len(words) + 1)]
        names = [name for name in spelt if name and os.path.isdir(os.path.join(below, name))]
        hidden += [] if names else [os.path.join(below, spelt[-1])]
    for name in names:
        path = os.path.join(below, name)
        fitted = client_slug(path)
        on_the_way = slug.startswith(f"{fitted}-") or (len(fitted) > _SLUG_LIMIT and slug[:_SLUG_LIMIT] in fitted)
        if (fitted == slug or on_the_way) and os.path.isdir(path) and not os.path.islink(path):
            yield from [path] if fitted == slug else _follow_slug(slug, path, hidden)


def default_folder(claude_dir: str, root: str, given: str = "") -> str:
    return os.path.join(claude_dir, "projects", given or client_slug(root), "memory")


def is_same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def is_config_variable(claude_dir: str) -> bool:
    """Whether CLAUDE_CONFIG_DIR is set, and to this folder."""
    variable = os.environ.get("CLAUDE_CONFIG_DIR", "")
    return bool(variable) and is_same(variable, claude_dir)


def _given_name(claude_dir: str) -> str:
    """The name that this environment gives to a session's folder under projects/, in place of the slug, or "".

    The client takes it only together with CLAUDE_CONFIG_DIR, and never from the `env` of its settings.
    """
    name = os.environ.get(_NAME_VARIABLE, "")
    is_valid = name and re.fullmatch(r"(?ai)(?!(con|prn|aux|nul|com\d|lpt\d)$)[\w-]{1,64}", name)
    return name if is_valid and is_config_variable(claude_dir) else ""


def project_at(start: str, home: str, claude_dir: str, switch_variable: str = "", given: str | None = None) -> Project:
    """The project of a session that starts in `start`.

    `switch_variable` is its CLAUDE_CODE_DISABLE_AUTO_MEMORY. `given` is its CLAUDE_CODE_PROJECT_DIR_NAME, which
    defaults to that of this process.
    """
    root = project_root(start)
    given = _given_name(claude_dir) if given is None else given
    layers = layers_for(start, root, claude_dir)
    folder, is_users_choice = chosen_folder(layers, home)
    # In a sub-folder or a worktree the client overlooks the settings at the top, but an opt-out still means it there.
    tops = dict.fromkeys((start, checkout_of(start) or root, root))
    switches = (off_switch(own_layers(top, root, claude_dir)) for top in tops)
    return Project(
        name=os.path.basename(root) or root,
        root=root,
        folder=folder or default_folder(claude_dir, root, given),
        is_pooled=is_users_choice,
        is_loaded=not off_switch(layers, switch_variable),
        opted_out_by=next((switch.path for switch in switches if switch), ""),
    )


def known_projects(home: str, claude_dir: str, dev_dir: str, *others: str) -> list[Project]:
    """The projects that the client has been used in, the repositories in the dev folder, and those of `others`."""
    used = [path for slug in names_in(os.path.join(claude_dir, "projects")) for path in folders_with_slug(slug)]
    given = _given_names(os.path.join(claude_dir, "projects"))
    roots = sorted({*given, *map(project_root, [*used, *_repositories_in(dev_dir), *others])})
    projects = [project_at(root, home, claude_dir, given=given.get(root, "")) for root in roots]
    namesakes = Counter(project.name for project in projects)
    return [
        project._replace(name="/".join(project.root.split("/")[-2:])) if namesakes[project.name] > 1 else project
        for project in projects
    ]


def _given_names(projects_dir: str) -> dict[str, str]:
    """By root, the CLAUDE_CODE_PROJECT_DIR_NAME of each project whose last session had one.

    The variable is often set for one project alone, so only the transcripts say whose such a folder is.
    """
    names = [name for name in names_in(projects_dir) if not name.startswith("-")]  # every slug does
    sessions = sorted((*each, name) for name in names for each in _transcripts(os.path.join(projects_dir, name)))
    last = {project_root(start): (time, name) for time, path, name in sessions for start in _start_of(path)}
    return {
        root: name
        for root, (time, name) in last.items()
        if all(other < time for other, _ in _transcripts(os.path.join(projects_dir, client_slug(root))))
    }


def _transcripts(folder: str) -> Iterator[tuple[float, str]]:
    for path in (os.path.join(folder, name) for name in names_in(folder) if name.endswith(".jsonl")):
        with suppress(OSError):
            if os.path.isfile(path):
                yield os.path.getmtime(path), path


def _start_of(transcript: str) -> list[str]:
    """The folder in which a session started, if the top of its transcript says so and the folder is still there."""
    with suppress(OSError, ValueError), open(transcript, "rb") as file:
        found = re.search(rb'"cwd":\s*("/(?:[^"\\]|\\.)*")', file.read(_TOP_OF_A_TRANSCRIPT))
        return list(filter(os.path.isdir, [json.loads(found[1])])) if found else []
    return []


def agents_of(projects: list[Project], claude_dir: str) -> list[Project]:
    """The memory folders of sub-agents: the user's, and those of some projects."""
    homes = {os.path.join(claude_dir, "agent-memory"): Project("", "", "")}
    for project in projects:
        for name in ("agent-memory", "agent-memory-local"):
            homes.setdefault(os.path.join(project.root, ".claude", name), project)
    return [
        Project(f"{owner.name}:{agent}".lstrip(":"), owner.root, os.path.join(home, agent), agent=agent)
        for home, owner in homes.items()
        for agent in names_in(home)
        if has_markdown(os.path.join(home, agent)) and not os.path.isfile(os.path.join(home, agent))
    ]


def has_markdown(folder: str) -> bool:
    """Whether a folder has Markdown files. One that cannot be listed counts too, so that it gets reported."""
    return any(name.endswith(".md") for name in names_in(folder)) or (not can_list(folder) and read(folder) is not None)


def is_about(repository: str, root: str, home: str) -> bool:
    """Whether a memory's `repository` key means a project. A URL or another machine's path counts by its last name."""
    path = without_tilde(repository.rstrip("/"), home)
    if os.path.isabs(path) and os.path.isdir(path):
        return project_root(path) == root
    names = (repository_name(path), os.path.basename(root))
    return len({unicodedata.normalize("NFC", name).lower() for name in names}) == 1


def repository_name(repository: str) -> str:
    return re.sub(r"\.git$", "", re.split("[/:]", repository.rstrip("/"))[-1])


def has_git(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _repositories_in(dev_dir: str) -> Iterator[str]:
    """The repositories one and two levels down, as many people group them by owner, and folders with a .claude/."""
    for child in (os.path.join(dev_dir, name) for name in names_in(dev_dir)):
        for folder in [child, *(os.path.join(child, name) for name in ([] if has_git(child) else names_in(child)))]:
            if has_git(folder) or os.path.isdir(os.path.join(folder, ".claude")):
                yield folder
