"""The parts of the harness: which file of payload/ goes where, with the host's own paths filled in."""

import os
import re
import shlex
from pathlib import Path

from . import disk, settings
from .choices import Choices, Places
from .model import File, Hook, Part, Section, Settings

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
    if settings.is_auto_memory_off(places.claude_dir / "settings.json"):  # the client then lets none of them be read
        return (*rules, _rule("Read", f"{pattern(places.claude_dir)}/projects/*/memory/**"))
    return rules


def _rule(tool: str, pattern: str) -> str:
    escaped = re.sub(r"[\\()]", r"\\\g<0>", pattern)
    return f"{tool}({escaped})"
