"""The settings files that Claude Code reads for a session, and what they say about memory."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from memvet.probe.files import json_object, without_tilde

SWITCH_VARIABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
MANAGED_SETTINGS = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
)


class Layer(NamedTuple):
    """One settings file. In a list of layers, the stronger one comes last."""

    path: str
    values: dict[str, Any]
    is_projects: bool = False


class Switch(NamedTuple):
    """The setting that turns auto memory off. It has no path when it is a variable of the session's shell."""

    path: str
    keys: tuple[str, ...]


def layers_for(start: str, root: str, claude_dir: str) -> list[Layer]:
    """The settings of a session that starts in a folder of the project at `root`."""
    user = os.path.join(claude_dir, "settings.json")
    managed = [Layer(path, json_object(path)) for path in MANAGED_SETTINGS]
    return [Layer(user, json_object(user)), *own_layers(start, root, claude_dir), *managed]


def own_layers(start: str, root: str, claude_dir: str) -> list[Layer]:
    """The project's own files. In the home folder, .claude/settings.json is the user's and not a project's."""
    places = ((start, "settings.json"), (root, "settings.local.json"), (start, "settings.local.json"))
    paths = dict.fromkeys(os.path.join(folder, ".claude", name) for folder, name in places)
    user = os.path.realpath(os.path.join(claude_dir, "settings.json"))
    return [
        Layer(path, json_object(path), is_projects=True)
        for path in paths
        if os.path.exists(path) and os.path.realpath(path) != user
    ]


def deciding(layers: list[Layer], *keys: str) -> tuple[Layer | None, Any]:
    """The strongest layer that has a value at some nested keys, and that value."""
    for layer in reversed(layers):
        value: Any = layer.values
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return layer, value
    return None, None


def off_switch(layers: list[Layer], variable: str = "") -> Switch | None:
    """What turns auto memory off, if anything does. Whichever way it is set, the variable wins over the setting."""
    layer, value = deciding(layers, "env", SWITCH_VARIABLE)
    spelt = str(variable if layer is None else value).strip().lower()
    if spelt in ("1", "true", "yes", "on"):
        return Switch(layer.path if layer else "", ("env", SWITCH_VARIABLE))
    layer, is_enabled = deciding(layers, "autoMemoryEnabled")
    if layer and is_enabled is False and spelt not in ("0", "false", "no", "off"):
        return Switch(layer.path, ("autoMemoryEnabled",))
    return None


def chosen_folder(layers: list[Layer], home: str) -> tuple[str, bool]:
    """The folder that `autoMemoryDirectory` names, or "", and whether it was chosen for every project at once.

    The client takes an absolute path, or one below `~/`. For any other it falls back to the project's usual folder.
    """
    layer, value = deciding(layers, "autoMemoryDirectory")
    if layer is None or not isinstance(value, str) or not value.startswith(("/", "~/")) or "\0" in value:
        return "", False
    folder = os.path.normpath(without_tilde(value, home))
    is_too_wide = folder == "/" or (value.startswith("~") and f"{home}/".startswith(f"{folder}/"))
    return ("", False) if is_too_wide else (folder, not layer.is_projects)
