"""Start the shared memory: the index, the log and the seed memories. They are the user's from then on."""

import re
import socket
from contextlib import suppress
from datetime import date
from pathlib import Path

from . import disk, lines, sections, settings
from .choices import Places
from .layout import fill
from .model import Change, Refused

FOLDERS = ("archive", "_templates", "lint-reports")
_SEEDS = {
    "feedback_elixir_phoenix_conventions.md": "conventions for Elixir and Phoenix that came with the harness",
    "feedback_low_dependency_functional.md": "the harness's conventions: standard library first, immutable data",
}


def existing_memories(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*.md"))
    return sorted(str(path) for path in paths if path.parts[0] not in ("MEMORY.md", "log.md", *FOLDERS[1:]))


def has_own(places: Places) -> bool:
    """Whether the home has any memory: a project's, a sub-agent's, or in a folder that some settings name."""
    folders = [
        places.memory_dir,
        *places.claude_dir.glob("projects/*/memory"),
        *places.claude_dir.glob("agent-memory/*"),
    ]
    for path in [places.claude_dir / "settings.json", *places.dev_dir.glob("*/.claude/settings*.json")]:
        with suppress(Refused):  # the client ignores a file that it cannot read
            folders += [Path(folder) for folder in [settings.memory_dir_in(path, places.home)] if folder]
    return any(next(folder.glob("*.md"), None) for folder in folders)


def changes(folder: Path, today: date, with_seeds: bool) -> list[Change]:
    """The log comes last, since it is the proof that the rest was done: a seed that it names is never seeded again."""
    index, log = disk.read_to_edit(folder / "MEMORY.md"), disk.read_to_edit(folder / "log.md")
    seeds = [name for name in _SEEDS if with_seeds and name not in (log or "")]
    seeds = [name for name in seeds if not (folder / "archive" / name).exists()]
    written = [name for name in seeds if not (folder / name).exists()]
    entries = [f"- seeded {name}\n" for name in seeds]
    if "initialized memory harness" not in (log or ""):
        entries.insert(0, f"- initialized memory harness on {socket.gethostname()}\n")
    return [
        *(Change(folder / name, None, fill(f"memory/{name}", today=today)) for name in written),
        Change(folder / "MEMORY.md", index, _with_seeds(_with_clusters(index or ""), seeds)),
        Change(folder / "log.md", log, _logged(log or fill("memory/log.md"), today, entries)),
    ]


def _with_clusters(index: str) -> str:
    """Append the clusters that an index lacks. Its own lines stay where they are, ahead of the load limit."""
    fresh = fill("memory/index.md")
    if not index.strip(f"{lines.BOM} \t\r\n"):
        return lines.append(index, fresh)
    _, *clusters, lifecycle = (block.rstrip() + "\n" for block in re.split("(?m)^(?=## )", fresh))
    rows = lines.split(index)[1]
    missing = [block for block in clusters if _cluster(rows, re.findall(r"\((\w+)\)", block)[0]) is None]
    if missing and "## archive lifecycle" not in index.lower():
        missing.append(lifecycle)
    return lines.append(index, "\n".join(missing)) if missing else index


def _cluster(rows: list[str], memory_type: str) -> int | None:
    return next((number for number in sections.headings(rows) if f"({memory_type})" in rows[number].lower()), None)


def _with_seeds(index: str, seeds: list[str]) -> str:
    entries = "".join(f"- [{name}]({name}) — {_SEEDS[name]}\n" for name in seeds if name not in index)
    bom, rows = lines.split(index)
    start = _cluster(rows, "feedback")
    if not entries or start is None:
        return index
    stop = next((number for number in sections.headings(rows) if number > start), len(rows))
    last = max(number for number in range(start, stop) if rows[number].strip())
    above = lines.append("".join(rows[: last + 1]), entries, blank_line=not rows[last].startswith(("- ", "* ")))
    return bom + above + "".join(rows[last + 1 :])


def _logged(log: str, today: date, entries: list[str]) -> str:
    if not entries:
        return log
    if re.findall(r"(?m)^## +(\S+)", log)[-1:] == [str(today)]:
        return lines.append(log, "".join(entries), blank_line=False)
    return lines.append(log, "".join([f"## {today}\n\n", *entries]))
