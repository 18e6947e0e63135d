"""Permissions, and the settings that outrank the user's."""

import re
import shlex
from pathlib import Path

from memvet.clients.layout import MANAGED_SETTINGS, REINSTALL, Disk, Layout, require_unmoved
from memvet.clients.settings import ProjectSettings, Settings, read_settings
from memvet.engine import Flag, NotApplicable, rule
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


AGENT_ACTIONS = ("search", "new", "supersede", "move")


@rule("settings-override", marks=["install", "client"])
def test_nothing_overrides_the_harness(disk: Disk, project_settings: ProjectSettings, flag: Flag) -> None:
    """No stronger settings turn the hooks off: a project's, and an administrator's, outrank the user's own.

    The projects are those that the client has been used in, and the repositories up to two levels below the dev folder.
    A project that turns auto memory off, or keeps it in a folder of its own, has made a choice that memvet follows.
    """
    managed = [[read_settings(disk.document(path))] for path in MANAGED_SETTINGS if not disk.problem(path)]
    fix = "Remove the key, or `memvet ack` this if it is meant."
    for files in flag.each(project_settings + managed):
        if files not in managed and off_switch([file.layer for file in files]):
            continue
        for key in ("disableAllHooks", "allowManagedHooksOnly") if files in managed else ("disableAllHooks",):
            deciding = next((file for file in reversed(files) if key in file.values), None)
            if deciding and deciding.values[key]:
                flag(deciding.at(key), "turns off the flush and the shared index", subject=key, fix=fix)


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
            if is_folder or any(allows_command(entry, layout.agent_command, f"{action} x") for action in actions):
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
