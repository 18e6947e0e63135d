"""The client's settings that make it leave out the rules, a skill, a hook or a tool."""

import re
from collections.abc import Iterator
from typing import Any

from memvet.clients.layout import Disk, Layout
from memvet.clients.settings import SWITCHES, Settings
from memvet.clients.units import is_true
from memvet.probe.cited import PATH_WILDCARDS, glob_expression
from memvet.probe.settings import deciding

Loss = tuple[tuple[str, ...], str]  # the keys of a setting, and what it turns off

_HOOKS, _TOOLS = "the flush and the shared index", "memvet's tools"
_ONLY_WHEN_MANAGED = {
    "allowManagedHooksOnly": _HOOKS,
    "allowManagedPermissionRulesOnly": "the rules that let agents save without asking",
    "strictPluginOnlyCustomization": "the user's own hooks, skills or MCP servers",
}
_LEAST_MILLISECONDS = {"MCP_TIMEOUT": 2000, "MCP_CONNECT_TIMEOUT_MS": 2000}
# What `verify --live` carries over to its copy, beside the hooks and the permission rules.
KEYS = ("claudeMdExcludes", "skillOverrides", "allowedMcpServers", "deniedMcpServers", "disableAllHooks")
VARIABLES = (*SWITCHES, *_LEAST_MILLISECONDS, "MEMVET_CHECK")


def dropped_by(
    files: list[Settings], layout: Layout, disk: Disk, is_managed: bool
) -> Iterator[tuple[Settings, tuple[str, ...], str]]:
    """Each setting that drops something, with its file. The stronger of `files` comes last, and can undo another's."""
    for position, file in enumerate(files):
        for keys, loss in _losses(file, layout, disk, is_managed):
            is_list = isinstance(_value_in([file], keys), list)  # those add up
            if is_list or _value_in(files[position + 1 :], keys) is None:
                yield file, keys, loss


def _value_in(files: list[Settings], keys: tuple[str, ...]) -> Any:
    return deciding([file.layer for file in files], *keys)[1]


def _losses(file: Settings, layout: Layout, disk: Disk, is_managed: bool) -> Iterator[Loss]:
    values = file.values
    for key, loss in ({"disableAllHooks": _HOOKS} | (_ONLY_WHEN_MANAGED if is_managed else {})).items():
        if values.get(key) and values[key] != ["agents"]:
            yield (key,), loss
    for name, value in file.variables.items():
        if name in SWITCHES and is_true(value.strip()):
            yield ("env", name), SWITCHES[name]
        elif value.isdigit() and 0 < int(value) < _LEAST_MILLISECONDS.get(name, 0):
            yield ("env", name), f"{_TOOLS}, which take longer than that"
        elif name == "CLAUDE_CODE_SHELL_PREFIX" and value:
            yield ("env", name), "the proof that the hooks work, as another program then starts them"
    names = [str(layout.claude_md), disk.status(layout.claude_md)["real_path"]] if disk.has(layout.claude_md) else []
    for pattern in values.get("claudeMdExcludes", ()):
        if any(
            re.fullmatch(glob_expression(pattern, PATH_WILDCARDS | {"**/": "(?:.*/)?"}, braces=True), name)
            for name in names
        ):
            yield ("claudeMdExcludes",), "the rules in CLAUDE.md"
    for skill in (layout.search_skill, layout.lint_skill, layout.wrap_skill):
        keys = ("skillOverrides", skill.parent.name)
        if _value_in([file], keys) in ("off", *["user-invocable-only"] * (skill == layout.search_skill)):
            yield keys, f"the skill {skill.parent.name}"
    if disk.has(layout.record):
        ours = ({"serverName": "memvet"}, {"serverCommand": [str(layout.full_command), "mcp"]})
        allowed, denied = (values.get(key) for key in ("allowedMcpServers", "deniedMcpServers"))
        if isinstance(denied, list) and any(entry in ours for entry in denied):
            yield ("deniedMcpServers",), _TOOLS
        if isinstance(allowed, list) and not any(entry in ours for entry in allowed):
            yield ("allowedMcpServers",), _TOOLS
