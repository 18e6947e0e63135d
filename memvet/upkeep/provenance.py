"""What is known about a memory that the client wrote: when, in which project, and what the index called it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memvet.errors import Refused
from memvet.host.places import Places
from memvet.probe import git
from memvet.probe.memory import TYPES
from memvet.probe.projects import checkout_of, client_slug, folders_with_slug
from memvet.store.dates import read_date
from memvet.store.memory import Memory
from memvet.store.store import Store
from memvet.text.display import with_tilde
from memvet.upkeep.keys import with_key
from memvet.upkeep.relinking import LINK


class Project(NamedTuple):
    folder: Path  # of its memories
    name: str
    repository: str  # empty when its sessions ran in no one repository

    @property
    def slug(self) -> str:
        return self.folder.parent.name


def project_of(folder: Path, places: Places) -> Project:
    slug = folder.parent.name
    match list(folders_with_slug(slug)):
        case [root]:
            is_above_all = places.dev_dir.is_relative_to(root)
            return Project(folder, os.path.basename(root), "" if is_above_all else with_tilde(root, str(places.home)))
        case roots:  # it has moved, or several folders have this slug: the slug's end is all that is known
            name = slug.removeprefix(client_slug(str(places.dev_dir))).removeprefix(client_slug(str(places.home)))
            return Project(folder, name.strip("-") or slug, "" if roots else name.strip("-"))


def stamped(memory: Memory, source: Store, project: Project, home: Path, first_seen: date | None) -> Memory:
    """The memory with its origin. No key that it has is changed, and `verified_at` is never set: nobody has checked."""
    original = project.folder / memory.path
    keys = {} if memory.front.closing_line else _described(memory, source)
    keys["created"] = str(min(filter(None, (first_seen, *_days_it_existed(memory, project)))))
    keys["repository"] = project.repository
    keys["adopted_from"] = with_tilde(str(original), str(home))
    for key, value in keys.items():
        if value and not memory.value(key):
            with suppress(Refused):  # frontmatter past repair is copied as it is, for lint to report
                memory = with_key(memory, key, value)
    return memory


def first_commits(folder: Path) -> dict[str, date]:
    """The day on which git first saw each file, for a folder that is kept in git."""
    if checkout_of(str(folder)) is None:
        return {}
    arguments = ("--diff-filter=A", "--no-renames", "--relative", "--name-only", "-z", "--format=%x01%as", "--", ".")
    days: dict[str, date] = {}
    for commit in (git.output(str(folder), "log", *arguments) or "").split("\x01")[1:]:  # newest first
        day, *paths = commit.split("\0")
        days |= {path.removeprefix("\n"): date.fromisoformat(day) for path in paths}
    return days


def _days_it_existed(memory: Memory, project: Project) -> Iterator[date | None]:
    """The memory was there on each of these days, so the earliest is the nearest to the day on which it was written."""
    info = (project.folder / memory.path).stat()
    yield date.fromtimestamp(min(info.st_mtime, getattr(info, "st_birthtime", info.st_mtime)))
    yield read_date(memory.value("modified"))
    if re.fullmatch(r"[\w-]+", session := memory.value("originSessionId")):
        with suppress(OSError):  # the end of the session that wrote it
            yield date.fromtimestamp((project.folder.parent / f"{session}.jsonl").stat().st_mtime)


def _described(memory: Memory, source: Store) -> dict[str, str]:
    """For a file with no frontmatter: its heading, its index line's hook, and a type only if one is stated."""
    name = next((heading.text for heading in memory.markup.headings), memory.stem)
    entry = next((each for each in source.index.entries if each.path == memory.path and each.is_first), None)
    line = source.by_path[entry.spot.path].lines[(entry.spot.line or 1) - 1] if entry else ""
    hook = line[link.end() :].strip(" —–-:|*") if (link := LINK.search(line)) else ""
    prefix = re.split("[-_]", memory.stem)[0]
    type = prefix if prefix in TYPES else entry.cluster if entry else ""
    return {"name": name, "description": hook or name, "type": type}
