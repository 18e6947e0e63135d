"""The memory folders that Claude Code keeps by itself: one for each project, and one for each sub-agent."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TypedDict

from memvet.probe.files import names_in, read

_SLUG_LIMIT = 200


class Folder(TypedDict):
    memory_dir: str
    repositories: list[str]  # none when the project has moved; several when their slugs collide
    agent: str  # the sub-agent's name, or "" for a project's own memory


def client_slug(path: str) -> str:
    """The name that the client gives to a project's folder. It works on UTF-16 units, as JavaScript does."""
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
    while not os.path.exists(os.path.join(folder, ".git")):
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


def folders_with_slug(slug: str, below: str = "/") -> Iterator[str]:
    """A slug cannot be reversed, so descend from the root along every name that fits it."""
    for name in names_in(below):
        path = os.path.join(below, name)
        fitted = client_slug(path)
        on_the_way = slug.startswith(f"{fitted}-") or (len(fitted) > _SLUG_LIMIT and slug[:_SLUG_LIMIT] in fitted)
        if (fitted == slug or on_the_way) and os.path.isdir(path) and not os.path.islink(path):
            yield from [path] if fitted == slug else folders_with_slug(slug, path)


def memory_folders(claude_dir: str) -> list[Folder]:
    """Every folder of this user that holds Markdown, with the repository that it is about."""
    found: list[Folder] = []
    agent_homes: dict[str, list[str]] = {os.path.join(claude_dir, "agent-memory"): []}
    for slug in names_in(os.path.join(claude_dir, "projects")):
        repositories = list(folders_with_slug(slug))
        memory_dir = os.path.join(claude_dir, "projects", slug, "memory")
        found.append({"memory_dir": memory_dir, "repositories": repositories, "agent": ""})
        for repository in repositories:
            for scope in ("agent-memory", "agent-memory-local"):
                agent_homes.setdefault(os.path.join(repository, ".claude", scope), [repository])
    for home, repositories in agent_homes.items():
        for agent in names_in(home):
            found.append({"memory_dir": os.path.join(home, agent), "repositories": repositories, "agent": agent})
    return [folder for folder in found if any(name.endswith(".md") for name in names_in(folder["memory_dir"]))]
