"""What Codex has been given: the rules, the search skill, and a hook that prints the index."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from memvet.clients.hooks import Hook, hooks_for
from memvet.clients.layout import Disk, look_at
from memvet.clients.settings import read_settings
from memvet.engine import NotApplicable, NotVerified, fact
from memvet.host import Host
from memvet.host.places import Places


class Codex(NamedTuple):
    disk: Disk
    agents_md: Path  # the one of the two that Codex loads
    skill: Path
    hooks_file: Path
    index_printer: Path
    config: Path

    def settings(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.disk.document(self.config).text) if self.disk.has(self.config) else {}
        except tomllib.TOMLDecodeError:
            raise NotVerified(f"{self.config} is not valid TOML") from None

    def hook_state(self, hook: Hook) -> dict[str, Any]:
        """What Codex noted when the user reviewed a SessionStart hook, which it knows by its place in hooks.json."""
        *_, group, _, handler = hook.keys
        try:
            states: dict[str, dict[str, Any]] = self.settings().get("hooks", {}).get("state", {})
        except AttributeError:
            raise NotVerified(f"`hooks` in {self.config} is not a table") from None
        paths = (self.hooks_file, self.disk.status(self.hooks_file)["real_path"])
        return next(filter(None, (states.get(f"{path}:session_start:{group}:{handler}") for path in paths)), {})


@fact
def codex(host: Host, places: Places) -> Codex:
    if "codex" not in places.record.get("agents", ()):
        raise NotApplicable("the harness was not installed for Codex")
    home = Path(places.record["codex_home"])
    override, usual = home / "AGENTS.override.md", home / "AGENTS.md"
    skill, hooks_file, config = home / "skills/memory-search/SKILL.md", home / "hooks.json", home / "config.toml"
    printer = places.claude_dir / "memvet/print-index"
    disk = look_at(host, places, [override, usual, skill, hooks_file, config, printer], [])
    is_overridden = not disk.problem(override) and disk.document(override).text.strip()
    return Codex(disk, override if is_overridden else usual, skill, hooks_file, printer, config)


@fact
def codex_hooks(host: Host, places: Places, codex: Codex) -> list[Hook]:
    """hooks.json has the shape of the hooks in Claude Code's settings."""
    registered = read_settings(codex.disk.document(codex.hooks_file))
    hooks = hooks_for(codex.index_printer, registered, host, places, codex.disk)
    return [hook for hook in hooks if hook.event == "SessionStart" and hook.argument == ""]
