"""Start the shared memory with an index, a log and the seeds, and find what memory a home has already."""

import re
import socket
from contextlib import suppress
from datetime import date
from pathlib import Path

from . import disk, merging, sections
from .disk import Change, Refused
from .layout import Places, fill_payload

MEMORY_SUBFOLDERS = ("archive", "_templates", "lint-reports")
_SEEDS = {
    "feedback_elixir_phoenix_conventions.md": "the spec's Elixir and Phoenix rules",
    "feedback_low_dependency_functional.md": "the spec's style: few dependencies, immutable data",
}


def initial_memory(folder: Path, today: date, with_seeds: bool) -> list[Change]:
    """Create the shared memory's index, log and seed memories, which belong to the user from then on.

    The log is written last, because it records that the rest is done: a seed that it names is never added again.
    """
    index, log = disk.read_to_edit(folder / "MEMORY.md"), disk.read_to_edit(folder / "log.md")
    seeds = [name for name in _SEEDS if with_seeds and name not in (log or "")]
    seeds = [name for name in seeds if not (folder / "archive" / name).exists()]
    written = [name for name in seeds if not (folder / name).exists()]
    entries = [f"- seeded {name}\n" for name in seeds]
    if "initialized memory harness" not in (log or ""):
        entries.insert(0, f"- initialized memory harness on {socket.gethostname()}\n")
    return [
        *(Change(folder / name, None, fill_payload(f"memory/{name}", today=today)) for name in written),
        Change(folder / "MEMORY.md", index, _with_seeds(_with_type_sections(index or ""), seeds)),
        Change(folder / "log.md", log, _with_log_entries(log or fill_payload("memory/log.md"), today, entries)),
    ]


def _with_type_sections(index: str) -> str:
    """Append the sections, one for each memory type, that the index lacks.

    The existing lines stay first, so that none of them is pushed past the limit of what the client loads.
    """
    fresh = fill_payload("memory/index.md")
    if not index.strip(f"{merging.BOM} \t\r\n"):
        return merging.append_lines(index, fresh)
    _, *clusters, lifecycle = (block.rstrip() + "\n" for block in re.split("(?m)^(?=## )", fresh))
    lines = merging.split_lines(index)[1]
    missing = [block for block in clusters if _type_heading(lines, re.findall(r"\((\w+)\)", block)[0]) is None]
    if missing and "## archive lifecycle" not in index.lower():
        missing.append(lifecycle)
    return merging.append_lines(index, "\n".join(missing)) if missing else index


def _with_seeds(index: str, seeds: list[str]) -> str:
    """Add a line for each seed memory to the end of the index's feedback section."""
    entries = "".join(f"- [{name}]({name}) — {_SEEDS[name]}\n" for name in seeds if name not in index)
    bom, lines = merging.split_lines(index)
    start = _type_heading(lines, "feedback")
    if not entries or start is None:
        return index
    stop = next((number for number in sections.heading_lines(lines) if number > start), len(lines))
    last = max(number for number in range(start, stop) if lines[number].strip())
    above = merging.append_lines(
        "".join(lines[: last + 1]), entries, blank_line=not lines[last].startswith(("- ", "* "))
    )
    return bom + above + "".join(lines[last + 1 :])


def _type_heading(lines: list[str], memory_type: str) -> int | None:
    """Return the number of the line with the heading for this type of memory, or None."""
    return next(
        (number for number in sections.heading_lines(lines) if f"({memory_type})" in lines[number].lower()), None
    )


def _with_log_entries(log: str, today: date, entries: list[str]) -> str:
    """Append the entries to the log, under a heading for today."""
    if not entries:
        return log
    if re.findall(r"(?m)^## +(\S+)", log)[-1:] == [str(today)]:
        return merging.append_lines(log, "".join(entries), blank_line=False)
    return merging.append_lines(log, "".join([f"## {today}\n\n", *entries]))


def existing_memories(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*.md"))
    return sorted(str(path) for path in paths if path.parts[0] not in ("MEMORY.md", "log.md", *MEMORY_SUBFOLDERS[1:]))


def has_any_memory(places: Places) -> bool:
    """Tell whether the home has any memory: shared, a project's, a sub-agent's, or in a folder named in settings."""
    folders = [
        places.memory_dir,
        *places.claude_dir.glob("projects/*/memory"),
        *places.claude_dir.glob("agent-memory/*"),
    ]
    for path in [places.settings_file, *places.dev_dir.glob("*/.claude/settings*.json")]:
        with suppress(Refused):  # the client ignores a file that it cannot read
            folders += [Path(folder) for folder in [merging.configured_memory_dir(path, places.home)] if folder]
    return any(next(folder.glob("*.md"), None) for folder in folders)
