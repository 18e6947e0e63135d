"""Permissions, and the settings that outrank the user's."""

import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path

from memvet.clients.commands import Commands
from memvet.clients.layout import MANAGED_SETTINGS, REINSTALL, Disk, Layout, require_unmoved
from memvet.clients.settings import SWITCHES, ProjectSettings, Settings, read_settings
from memvet.clients.switches import dropped_by
from memvet.clients.units import is_true
from memvet.engine import Flag, NotApplicable, rule
from memvet.engine.results import Severity
from memvet.host.places import Places
from memvet.probe.cited import PATH_WILDCARDS, glob_expression
from memvet.probe.settings import off_switch

_RULE = re.compile(r"(\w+)(?:\((.*)\))?", re.DOTALL)


def covers_folder(rule: str, tool: str, places: Places) -> bool:
    """Whether a rule for `tool` takes in the whole memory folder. Its path starts with `~/`, or `//` for the root."""
    pattern = _pattern(rule, tool)
    if pattern is None or not pattern.startswith(("~/", "//")):
        return pattern == ""
    base = places.home if pattern.startswith("~") else Path("/")
    if not places.memory_dir.is_relative_to(base):
        return False
    # As in .gitignore, a pattern that fits a folder takes in everything below it.
    expression = glob_expression(pattern[2:].removesuffix("/"), PATH_WILDCARDS)
    return re.match(rf"{expression}(/|$)", f"{places.memory_dir.relative_to(base)}/any.md") is not None


def allows_command(rule: str, program: Path, arguments: str) -> bool:
    """In a Bash rule, `*` stands for any text, and a final `:*` means the same as ` *`."""
    pattern = _pattern(rule, "Bash")
    if not pattern:
        return pattern == ""
    expression = glob_expression(re.sub(r":\*$", " *", pattern), {"*": ".*", "**": ".*", "**/": ".*/"})
    spellings = (str(program), shlex.quote(str(program)), f'"{program}"')
    return any(re.fullmatch(expression, f"{spelling} {arguments}") for spelling in spellings)


def _pattern(rule: str, tool: str) -> str | None:
    """What is in the brackets, less their own escapes: "" when there are none, and None for another tool's rule."""
    match = _RULE.fullmatch(rule)
    return re.sub(r"\\([()\\])", r"\1", match[2] or "") if match and match[1] == tool else None


def covers_tool(rule: str, tool: str) -> bool:
    return rule == "mcp__memvet" or fnmatchcase(f"mcp__memvet__{tool}", rule)


def covers_skill(rule: str) -> bool:
    pattern = _pattern(rule, "Skill")
    return pattern is not None and fnmatchcase("memory-search", re.sub(r"[: ]\*$", "*", pattern) or "*")


AGENT_ACTIONS = ("search", "new", "supersede", "move")
TOOLS = ("search", "new", "supersede", "confirm", "retire")


@rule("settings-override", marks=["install", "client"])
def test_no_setting_drops_a_part_of_the_harness(
    places: Places,
    layout: Layout,
    disk: Disk,
    saved_settings: Settings,
    project_settings: ProjectSettings,
    commands: Commands,
    flag: Flag,
) -> None:
    """No setting drops the rules, a skill, a hook or a tool: not the user's, a project's or an administrator's.

    The projects are those that the client has been used in, and the repositories up to two levels below the dev folder.
    A project that turns auto memory off, or keeps it in a folder of its own, has made a choice that memvet follows.
    """
    folders = [folder for path in MANAGED_SETTINGS for folder in (path.parent, path.with_name("managed-settings.d"))]
    paths = [path for folder in folders for path in sorted(disk.inside(folder)) if path.suffix == ".json"]
    managed = [read_settings(disk.document(p)) for p in paths if not disk.problem(p) and p.name != "managed-mcp.json"]
    fix = "Remove the key, or `memvet ack` this if it is meant."
    for files in flag.each([[saved_settings], *project_settings, managed]):
        if files in project_settings and off_switch([file.layer for file in files]):
            continue
        for file, keys, loss in dropped_by(files, layout, disk, is_managed=files is managed):
            if file is not saved_settings or keys != ("disableAllHooks",):  # `hooks-enabled` has that one
                severity: Severity = "warning" if files in project_settings else "error"
                if files is managed and keys[0].endswith("McpServers"):  # agents then save with memvet-agent
                    severity = "note"
                flag(file.at(*keys), f"turns off {loss}", subject=keys[-1], severity=severity, fix=fix)
    for path in (path for path in paths if path.name == "managed-mcp.json" and places.record):
        flag(path, "replaces the user's MCP servers, so agents save with `memvet-agent`", severity="note", fix=fix)
    shell = commands["variables"]["answer"].split("\n") if "variables" in commands.outcomes else []
    for name, _, value in (line.partition("=") for line in shell):
        if name in SWITCHES and is_true(value):
            flag(
                places.claude_dir,
                f"is used with {name} set, which turns off {SWITCHES[name]}",
                subject=name,
                fix="Unset it.",
            )


@rule("allow-rules", marks=["install", "client"])
def test_memory_needs_no_prompts(places: Places, layout: Layout, settings: Settings, flag: Flag) -> None:
    """Memory can be used without prompts: an agent that must ask before each search soon stops searching.

    The rules must also be narrow. The full `memvet` command can name any folder and any host, so none may allow it.
    """
    allowed = settings.permissions("allow")
    full_commands = (layout.full_command, Path("memvet"))
    actions = AGENT_ACTIONS if places.record else ()
    for kind in ("deny", "ask"):  # both outrank any allow rule
        for entry in flag.each(settings.permissions(kind)):
            is_folder = any(covers_folder(entry, tool, places) for tool in ("Read", "Edit"))
            if (places.record and any(covers_tool(entry, tool) for tool in TOOLS)) or covers_skill(entry):
                message = f"has the `{kind}` rule {entry}, which covers memvet's tools or skills"
                flag(settings.at("permissions", kind), message, subject=entry, fix="Narrow that rule.")
            elif is_folder or any(allows_command(entry, layout.agent_command, f"{action} x") for action in actions):
                covered = "the memory folder" if is_folder else "`memvet-agent`"
                message = f"has the `{kind}` rule {entry}, which covers {covered}"
                flag(settings.at("permissions", kind), message, subject=entry, fix="Narrow that rule.")
    for entry in flag.each(allowed):
        if "memvet" in entry and any(allows_command(entry, command, "lint --hosts=a") for command in full_commands):
            message = "lets the agent run the full `memvet` command unasked"
            flag(settings.at("permissions", "allow"), message, subject=entry, fix="Allow only memvet-agent.")
    if places.record.get("permissions") is False:
        raise NotApplicable("installed with --no-permissions")
    require_unmoved(places)
    if not any(covers_folder(entry, "Read", places) for entry in allowed):
        flag(settings.path, "has no rule that allows reading the memory folder", subject="Read", fix=REINSTALL)
    for action in actions:
        if not any(allows_command(entry, layout.agent_command, f"{action} x") for entry in allowed):
            flag(settings.path, f"has no rule that allows `memvet-agent {action}`", subject="Bash", fix=REINSTALL)
    if missing := [tool for tool in TOOLS if actions and not any(covers_tool(entry, tool) for entry in allowed)]:
        flag(settings.path, f"has no rule that allows the tool `{missing[0]}`", subject="mcp", fix=REINSTALL)
