"""What the harness consists of: which file of payload/ goes where, with the host's own paths filled in."""

import os
import pwd
import re
import shlex
import socket
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from . import disk, merging
from .disk import Change, Medium, Refused
from .merging import Hook, Section, Settings


@dataclass(frozen=True)
class File:
    """A whole file of ours. One that the spec names may have been installed by hand, and is then upgraded."""

    path: Path
    text: str
    medium: Medium = "text"
    in_spec: bool = False


Part = File | Section | Settings


@dataclass(frozen=True)
class Places:
    home: Path
    claude_dir: Path
    dev_dir: Path
    memory_dir: Path
    unit_dir: Path
    state_dir: Path
    cache_dir: Path
    data_dir: Path
    codex_home: Path

    @property
    def is_account_home(self) -> bool:
        """The crontab and the service manager belong to the account, whatever HOME says."""
        try:
            return self.home.resolve() == Path(pwd.getpwuid(os.geteuid()).pw_dir).resolve()
        except KeyError:
            return False

    @property
    def account_dir(self) -> Path:
        """Where the hooks keep their state. Each CLAUDE_CONFIG_DIR has its own, so that no turns cross between them."""
        is_usual = self.claude_dir.resolve() == (self.home / ".claude").resolve()
        name = disk.digest(os.path.relpath(self.claude_dir, self.home))
        return self.state_dir if is_usual else self.state_dir / "accounts" / name

    def backup(self, path: Path, digest: str) -> Path:
        return self.state_dir / "backups" / f"{path.name}.{digest}"


@dataclass(frozen=True)
class Choices:
    python: Path
    scheduler: str
    agents: list[str]
    permissions: bool
    seed_memories: bool


PAYLOAD = Path(__file__).with_name("payload")


def fill(name: str, **values: object) -> str:
    """A payload file, where {{key}} stands for a value and {{key|sh}} for that value quoted for the shell."""

    def value(match: re.Match[str]) -> str:
        return (shlex.quote if match[2] else str)(str(values[match[1]]))

    return re.sub(r"\{\{(\w+)(\|sh)?\}\}", value, (PAYLOAD / name).read_text(encoding="utf-8"))


def runner(places: Places) -> Path:
    return places.claude_dir / "skills/memory-lint/run.sh"


def launcher(places: Places) -> Path:
    return places.claude_dir / "memvet/memvet"


def launcher_on_path(places: Places) -> Path:
    return places.home / ".local/bin/memvet"


def parts(places: Places, choices: Choices) -> list[Part]:
    """In an order that never registers or mentions a script before it is there."""
    claude, skills = places.claude_dir, places.claude_dir / "skills"
    hook, agent = claude / "hooks/memory-flush-prompt.sh", claude / "memvet/memvet-agent"
    values = vars(places) | {"python": choices.python, "agent": agent, "memvet": launcher(places), "hook": hook}
    values["account_dir"] = places.account_dir

    def script(path: Path, in_spec: bool = False) -> File:
        return File(path, fill(f"scripts/{path.name}", **values), "script", in_spec)

    def skill(folder: Path, name: str, in_spec: bool = False) -> File:
        return File(folder / name / "SKILL.md", fill(f"skills/{name}.md", **values), in_spec=in_spec)

    def section(path: Path, *names: str) -> Section:
        return Section(path, "\n".join(fill(f"sections/{name}.md", **values) for name in names))

    templates = sorted(path.name for path in (PAYLOAD / "templates").glob("*.md"))
    rules = _allow_rules(places, agent) if choices.permissions else ()
    found: list[Part] = [
        script(hook, in_spec=True),
        script(runner(places), in_spec=True),
        script(agent),
        script(launcher(places)),
        skill(skills, "memory-search", in_spec=True),
        skill(skills, "memory-lint", in_spec=True),
        skill(skills, "memory-wrap"),
        *(File(places.memory_dir / "_templates" / name, fill(f"templates/{name}")) for name in templates),
        Settings(claude / "settings.json", _hooks(hook), rules),
    ]
    # pipx and uv put their own link under this name.
    if not (on_path := launcher_on_path(places)).is_symlink():
        found.append(File(on_path, fill("scripts/memvet-on-path", **values), "script"))
    claude_md = claude / "CLAUDE.md"
    if "codex" not in choices.agents:
        return [*found, section(claude_md, "claude")]

    # People often link the two agents' skills or instructions, and one file can take only one text.
    codex, print_index = places.codex_home, claude / "memvet/print-index"
    # Codex would cut the middle out of anything over about 2,500 tokens.
    printing = Hook("SessionStart", print_index, options=(("additionalContextLimit", 50_000),))
    found += [script(print_index), Settings(codex / "hooks.json", (printing,))]
    if not _is_same(codex / "skills/memory-search/SKILL.md", skills / "memory-search/SKILL.md"):
        found.append(skill(codex / "skills", "memory-search"))
    if _is_same(agents_md := _codex_instructions(codex), claude_md):
        return [*found, section(claude_md, "claude", "proposing")]
    return [*found, section(claude_md, "claude"), section(agents_md, "codex", "proposing")]


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _hooks(script: Path) -> tuple[Hook, ...]:
    return (
        Hook("PreCompact", script, ("precompact",)),
        Hook("SessionEnd", script, ("sessionend",), options=(("timeout", 10),)),  # or the client kills it after 1.5 s
        Hook("Stop", script, ("stop",)),
        Hook("SessionStart", script, ("sessionstart",)),
        Hook("PostToolUse", script, ("posttooluse",), matcher="Write|Edit|MultiEdit"),
        # The client takes 10,000 characters from a handler. Each of two indexes may need three.
        *(Hook(event, script, (f"index-{n}",)) for event in ("SessionStart", "SubagentStart") for n in range(1, 7)),
    )


def _codex_instructions(codex_home: Path) -> Path:
    """Codex reads the override in place of AGENTS.md, unless it is blank."""
    override = codex_home / "AGENTS.override.md"
    return override if (disk.read(override) or "").strip() else codex_home / "AGENTS.md"


def from_home(path: Path, home: Path) -> str:
    return f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)


def _allow_rules(places: Places, agent: Path) -> tuple[str, ...]:
    # A Read rule is a gitignore pattern, in which // starts at the root. A Bash rule knows only *.
    def pattern(folder: Path) -> str:
        return re.sub(r"[\\*\[\]]", r"\\\g<0>", re.sub("^/", "//", from_home(folder, places.home)))

    command = re.sub(r"[\\*]", r"\\\g<0>", shlex.quote(str(agent)))
    rules = (_rule("Read", f"{pattern(places.memory_dir)}/**"), _rule("Bash", f"{command} *"))
    if merging.is_auto_memory_off(places.claude_dir / "settings.json"):  # the client then lets none of them be read
        return (*rules, _rule("Read", f"{pattern(places.claude_dir)}/projects/*/memory/**"))
    return rules


def _rule(tool: str, pattern: str) -> str:
    escaped = re.sub(r"[\\()]", r"\\\g<0>", pattern)
    return f"{tool}({escaped})"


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
            folders += [Path(folder) for folder in [merging.memory_dir_in(path, places.home)] if folder]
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
    if not index.strip(f"{merging.BOM} \t\r\n"):
        return merging.append(index, fresh)
    _, *clusters, lifecycle = (block.rstrip() + "\n" for block in re.split("(?m)^(?=## )", fresh))
    rows = merging.split(index)[1]
    missing = [block for block in clusters if _cluster(rows, re.findall(r"\((\w+)\)", block)[0]) is None]
    if missing and "## archive lifecycle" not in index.lower():
        missing.append(lifecycle)
    return merging.append(index, "\n".join(missing)) if missing else index


def _cluster(rows: list[str], memory_type: str) -> int | None:
    return next((number for number in merging.headings(rows) if f"({memory_type})" in rows[number].lower()), None)


def _with_seeds(index: str, seeds: list[str]) -> str:
    entries = "".join(f"- [{name}]({name}) — {_SEEDS[name]}\n" for name in seeds if name not in index)
    bom, rows = merging.split(index)
    start = _cluster(rows, "feedback")
    if not entries or start is None:
        return index
    stop = next((number for number in merging.headings(rows) if number > start), len(rows))
    last = max(number for number in range(start, stop) if rows[number].strip())
    above = merging.append("".join(rows[: last + 1]), entries, blank_line=not rows[last].startswith(("- ", "* ")))
    return bom + above + "".join(rows[last + 1 :])


def _logged(log: str, today: date, entries: list[str]) -> str:
    if not entries:
        return log
    if re.findall(r"(?m)^## +(\S+)", log)[-1:] == [str(today)]:
        return merging.append(log, "".join(entries), blank_line=False)
    return merging.append(log, "".join([f"## {today}\n\n", *entries]))
