"""What the harness consists of: which file of payload/ goes where, with the host's own paths filled in."""

import json
import os
import pwd
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from . import disk, merging, servers
from .disk import FileKind
from .merging import Hook, SettingsEntries
from .sections import Section

PAYLOAD = Path(__file__).with_name("payload")
TOOLS = ("search", "new", "supersede", "confirm", "retire", "propose")
_PLACEHOLDER = r"\{\{(\w+)(\|sh)?\}\}"
_PATH_OF_AN_INSTALL = re.compile(r"/memvet/(memvet|env/)|/memory\b")


@dataclass(frozen=True)
class Places:
    """The folders that one install uses."""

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
        """Whether this is the account's real home. The crontab and the service manager ignore HOME."""
        try:
            return self.home.resolve() == Path(pwd.getpwuid(os.geteuid()).pw_dir).resolve()
        except KeyError:
            return False

    @property
    def has_usual_claude_dir(self) -> bool:
        return self.claude_dir.resolve() == (self.home / ".claude").resolve()

    @property
    def account_dir(self) -> Path:
        """The folder for the hooks' state. Each CLAUDE_CONFIG_DIR has its own, so that their sessions stay apart."""
        name = disk.digest(os.path.relpath(self.claude_dir, self.home))
        return self.state_dir if self.has_usual_claude_dir else self.state_dir / "accounts" / name

    @property
    def settings_file(self) -> Path:
        return self.claude_dir / "settings.json"

    @property
    def codex_hooks_file(self) -> Path:
        return self.codex_home / "hooks.json"

    @property
    def backup_dir(self) -> Path:
        return self.state_dir / "backups"

    def backup(self, path: Path, digest: str) -> Path:
        return self.backup_dir / f"{path.name}.{digest}"


@dataclass(frozen=True)
class Choices:
    """What the user asked for, apart from folders. Later runs remember these."""

    python: Path
    source: Path  # where the installer came from, to run it again if that Python goes
    scheduler: str
    agents: list[str]
    permissions: bool
    seed_memories: bool
    semantic: bool


@dataclass(frozen=True)
class File:
    """A file that memvet owns as a whole."""

    path: Path
    text: str
    kind: FileKind = "text"
    in_spec: bool = False  # the spec names it, so a copy that was installed by hand is replaced


Part = File | Section | SettingsEntries


def harness_parts(places: Places, choices: Choices) -> list[Part]:
    """List the parts of the harness, ordered so that each script exists before anything refers to it."""
    claude, skills = places.claude_dir, places.claude_dir / "skills"
    hook, agent = claude / "hooks/memory-flush-prompt.sh", claude / "memvet/memvet-agent"
    values = vars(places) | {"python": choices.python, "agent": agent, "memvet": launcher(places), "hook": hook}
    reinstall = f"Run `{shlex.quote(str(launcher(places)))} install`."
    python_is_gone = json.dumps({"systemMessage": f"memvet is off, because its Python is gone or broken. {reinstall}"})
    values |= {"account_dir": places.account_dir, "source": choices.source, "python_is_gone": python_is_gone}

    def script(path: Path, in_spec: bool = False) -> File:
        return File(path, fill_payload(f"scripts/{path.name}", **values), "script", in_spec)

    def skill(folder: Path, name: str, in_spec: bool = False) -> File:
        return File(folder / name / "SKILL.md", fill_payload(f"skills/{name}.md", **values), in_spec=in_spec)

    def section(path: Path, *names: str) -> Section:
        return Section(path, "\n".join(fill_payload(f"sections/{name}.md", **values) for name in names))

    templates = sorted(path.name for path in (PAYLOAD / "templates").glob("*.md"))
    rules = _allow_rules(places, agent) if choices.permissions else ()
    found: list[Part] = [
        script(hook, in_spec=True),
        script(lint_script(places), in_spec=True),
        script(agent),
        script(launcher(places)),
        skill(skills, "memory-search", in_spec=True),
        skill(skills, "memory-lint", in_spec=True),
        skill(skills, "memory-wrap"),
        *(File(places.memory_dir / "_templates" / name, fill_payload(f"templates/{name}")) for name in templates),
        SettingsEntries(places.settings_file, places.home, _claude_hooks(hook), rules),
        *(File(path, servers.for_claude(launcher(places)), "server") for path in _servers_files(places)),
    ]
    # pipx and uv put a link of their own at this path, and it is left alone.
    if not (on_path := launcher_on_path(places)).is_symlink():
        found.append(File(on_path, fill_payload("scripts/memvet-on-path", **values), "script"))
    claude_md = claude / "CLAUDE.md"
    if "codex" not in choices.agents:
        return [*found, section(claude_md, "claude")]

    codex, print_index = places.codex_home, claude / "memvet/print-index"
    # Without this limit, Codex cuts the middle out of any hook output over about 2,500 tokens.
    printing = Hook("SessionStart", print_index, options=(("additionalContextLimit", 50_000),))
    found += [script(print_index), SettingsEntries(places.codex_hooks_file, places.home, (printing,))]
    found.append(File(codex / "config.toml", servers.for_codex(launcher(places), choices.permissions), "server"))
    # People often symlink one agent's skills or instructions to the other's. Such a file must be written only once.
    if not _is_same_file(codex / "skills/memory-search/SKILL.md", skills / "memory-search/SKILL.md"):
        found.append(skill(codex / "skills", "memory-search"))
    if _is_same_file(agents_md := _codex_instructions(codex), claude_md):
        return [*found, section(claude_md, "claude", "proposing")]
    return [*found, section(claude_md, "claude"), section(agents_md, "codex", "proposing")]


def fill_payload(name: str, **values: object) -> str:
    """Read a payload file, replacing {{key}} with a value and {{key|sh}} with that value quoted for the shell."""

    def value(match: re.Match[str]) -> str:
        return (shlex.quote if match[2] else str)(str(values[match[1]]))

    return re.sub(_PLACEHOLDER, value, (PAYLOAD / name).read_text(encoding="utf-8"))


def with_own_paths(text: str, wanted: str, home: Path) -> str:
    """Give this home's paths to a text that memvet wrote for another home, as happens with shared dotfiles.

    Only the lines that the payload fills in are replaced, each by its like in `wanted`, so the user's edits stay.
    """
    unquoted = str(home).partition("'")[0]  # quoting for the shell changes what follows an apostrophe
    in_home = re.compile(rf"(?<![\w./-]){re.escape(unquoted)}[/']")
    if in_home.search(text) or not in_home.search(wanted) or not _PATH_OF_AN_INSTALL.search(text):
        return text
    path = Path("{{path}}")
    templates = [file.read_text(encoding="utf-8") for file in sorted(PAYLOAD.glob("s*/*"))]
    templates += [servers.for_claude(path), servers.for_codex(path, True), f"{path}/memory-lint.timer"]
    for line in (line for template in templates for line in template.splitlines() if re.search(_PLACEHOLDER, line)):
        literals = re.split(_PLACEHOLDER, line)[::3]
        like = re.compile("^" + "'?[/{].*?".join(map(re.escape, literals)) + "$", re.MULTILINE)
        if len(fresh := like.findall(wanted)) == 1:
            text = like.sub(fresh[0].replace("\\", "\\\\"), text)
    return text


def lint_script(places: Places) -> Path:
    return places.claude_dir / "skills/memory-lint/run.sh"


def launcher(places: Places) -> Path:
    return places.claude_dir / "memvet/memvet"


def launcher_on_path(places: Places) -> Path:
    return places.home / ".local/bin/memvet"


def _servers_files(places: Places) -> list[Path]:
    """List the .claude.json files that this account's sessions may read.

    The client reads the one in CLAUDE_CONFIG_DIR whenever that is set, even to ~/.claude, and otherwise the home's.
    So ~/.claude can have both, as when a shell sets the variable and an editor does not.
    """
    in_home, in_folder = places.home / ".claude.json", places.claude_dir / ".claude.json"
    if not places.has_usual_claude_dir:
        return [in_folder]
    variable = os.environ.get("CLAUDE_CONFIG_DIR")
    is_named = places.claude_dir != places.home / ".claude" or (
        variable and _is_same_file(Path(variable), places.claude_dir)
    )
    is_read = (is_named or in_folder.exists()) and not _is_same_file(in_folder, in_home)
    return [in_home, in_folder] if is_read else [in_home]


def _claude_hooks(script: Path) -> tuple[Hook, ...]:
    return (
        Hook("PreCompact", script, ("precompact",)),
        # Without a timeout, the client kills this hook after 1.5 seconds.
        Hook("SessionEnd", script, ("sessionend",), options=(("timeout", 10),)),
        Hook("UserPromptSubmit", script, ("userpromptsubmit",), options=(("timeout", 10),)),
        Hook("Stop", script, ("stop",)),
        Hook("SessionStart", script, ("sessionstart",)),
        Hook("PostToolUse", script, ("posttooluse",), matcher="Write|Edit|MultiEdit|Read|Bash"),
        # A command that fails may still have removed files, and it fires no PostToolUse.
        Hook("PostToolUseFailure", script, ("posttooluse",), matcher="Bash"),
        # The client accepts 10,000 characters from one hook, and each of the two indexes may need three hooks.
        *(Hook(event, script, (f"index-{n}",)) for event in ("SessionStart", "SubagentStart") for n in range(1, 7)),
    )


def _allow_rules(places: Places, agent: Path) -> tuple[str, ...]:
    """Return the permission rules that let the agent recall and save memories without asking."""

    # A Read rule is a gitignore pattern, in which // starts at the root. In a Bash rule only * is special.
    def pattern(folder: Path) -> str:
        return escape(re.sub("^/", "//", abbreviate_home(folder, places.home)), "*[]")

    command = escape(shlex.quote(str(agent)), "*")
    reading, running = _allow_rule("Read", f"{pattern(places.memory_dir)}/**"), _allow_rule("Bash", f"{command} *")
    rules = (reading, running, *(f"mcp__memvet__{tool}" for tool in TOOLS))
    # With auto memory off, the client also asks before it reads a project's memory.
    if merging.is_auto_memory_off(places.settings_file):
        return (*rules, _allow_rule("Read", f"{pattern(places.claude_dir)}/projects/*/memory/**"))
    return rules


def _allow_rule(tool: str, pattern: str) -> str:
    return f"{tool}({escape(pattern, '()')})"


def escape(text: str, special: str) -> str:
    """Put a backslash before each of the special characters, and before each backslash."""
    return "".join(f"\\{character}" if character in f"\\{special}" else character for character in text)


def abbreviate_home(path: Path, home: Path) -> str:
    return f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)


def _codex_instructions(codex_home: Path) -> Path:
    """Return the file that Codex reads: AGENTS.override.md unless that is missing or blank, and otherwise AGENTS.md."""
    override = codex_home / "AGENTS.override.md"
    return override if (disk.read(override) or "").strip() else codex_home / "AGENTS.md"


def _is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
