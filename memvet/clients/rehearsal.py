"""Try the harness out as the client and the scheduler would use it, against throw-away state.

Each scene runs the commands exactly as they are registered. memvet's own commands see MEMVET_REHEARSAL, and take the
folder that it names for their state and for the project's memory.
"""

import json
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from memvet.clients import commands
from memvet.clients.commands import client_job, context_in, event_for, job, starts_memvet, why_not_run
from memvet.clients.hooks import Hook
from memvet.clients.layout import Disk, Layout, require_unmoved
from memvet.clients.settings import Settings
from memvet.engine import NotApplicable, NotVerified, fact
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.system import SCRATCH, Job, Outcome, Scene, registered_server, rehearse

TURNS, DUE_TURN = 4, 3  # with a flush every two turns
SAVED = "memory/reference_rehearsal.md"
_FILES = {
    "memory/memvet.toml": "flush_every_turns = 2\n",
    "memory/MEMORY.md": "- [Bad](bad.md) — a memory of no known type\n",
    "memory/bad.md": "---\nname: Bad\ndescription: A memory of no known type\ntype: idea\n---\n\nNothing.\n",
}
_FACT = {"type": "reference", "name": "Rehearsal", "description": "Saved by verify", "body": "Zugzwang."}
_SCHEDULERS_PATH = "/usr/bin:/bin"


class Server(NamedTuple):
    file: Path
    entry: Any  # None when it is not registered
    disabled_in: list[str]
    command: str  # "" unless the entry starts this home's own memvet, and so is ours to run


@fact
def server(host: Host, places: Places, layout: Layout) -> Server:
    file = (places.home if places.claude_dir == places.home / ".claude" else places.claude_dir) / ".claude.json"
    found, command = host.call(registered_server, str(file)), ""
    match found["entry"]:
        case {"command": str(program), "args": ["mcp", *options]} as entry if _is_well_formed(entry):
            own = {str(layout.full_command), str(places.home / ".local/bin/memvet"), "memvet"}
            own.add(f"{places.record.get('claude_dir')}/memvet/memvet")
            # An option that names a place would send the rehearsal's memory there.
            if program in own and options in ([], ["--propose-only"]):
                command = shlex.join([program, "mcp", *options])
    return Server(file, found["entry"], found["disabled_in"], command)


def _is_well_formed(entry: dict[str, Any]) -> bool:
    """The client skips an entry that has a field of the wrong type."""
    variables = entry.get("env", {})
    has_texts = isinstance(variables, dict) and all(isinstance(value, str) for value in variables.values())
    return entry.get("type", "stdio") == "stdio" and has_texts and isinstance(entry.get("alwaysLoad", True), bool)


class Rehearsal(NamedTuple):
    scenes: dict[str, Scene]
    steps: list[tuple[str, Hook]]  # for each outcome of the scene "session"

    def scene(self, name: str) -> Scene:
        if name not in self.scenes:
            raise NotVerified(f"the {name} could not be started")
        return self.scenes[name]

    def outcomes(self, step: str) -> list[tuple[Hook, Outcome]]:
        played = zip(self.steps, self.scene("session")["outcomes"], strict=True)
        return [(hook, outcome) for (name, hook), outcome in played if name == step]

    def heard(self, step: str) -> str:
        """What the hooks gave the model in one step of the session."""
        return "\n".join(context_in(outcome, hook.event) for hook, outcome in self.outcomes(step))


@fact
def rehearsal(
    host: Host, places: Places, layout: Layout, disk: Disk, hooks: list[Hook], saved_settings: Settings, server: Server
) -> Rehearsal:
    require_rehearsable(places)
    disk.require_folder(places.memory_dir)
    scenes: dict[str, list[Job]] = {}
    steps = [] if why_not_run(layout.hook, disk) else _session(hooks)
    if steps:
        scenes["session"] = [client_job(hook.rehearsed, places, saved_settings, event) for _, hook, event in steps]
        for step in scenes["session"]:  # an editor's session, which has no last resort for a checkpoint
            step["variables"].setdefault("CLAUDE_CODE_ENTRYPOINT", "sdk-ts")
    if server.command and not why_not_run(layout.full_command, disk):
        scenes["server"] = [_talk_to(server, places, saved_settings)]
    if not why_not_run(layout.agent_command, disk):
        saving = ["new", *(f"--{key}={value}" for key, value in _FACT.items())]
        lines = (shlex.join([str(layout.agent_command), *words]) for words in (saving, ["search", _FACT["body"]]))
        scenes["command"] = [client_job(line, places, saved_settings) for line in lines]
    if not why_not_run(layout.runner, disk) and starts_memvet(disk.raw(layout.runner)):
        scenes["runner"] = [job(shlex.quote(str(layout.runner)), places, inherited=(), PATH=_SCHEDULERS_PATH)]
    return Rehearsal(host.call(rehearse, scenes, _FILES, commands.TIMEOUT), [(name, hook) for name, hook, _ in steps])


def require_rehearsable(places: Places) -> None:
    if not places.record:
        raise NotApplicable("memvet did not install this harness")
    require_unmoved(places)
    if places.record.get("format") == 1 or "source" not in places.record:  # its commands would write for real
        raise NotVerified("an earlier memvet installed this harness: run `memvet install`")


def _session(hooks: list[Hook]) -> list[tuple[str, Hook, str]]:
    """The steps of a short session, each with a handler that the client would run and the event that it would get."""
    bad_write = {"tool_input": {"file_path": f"{SCRATCH}/memory/bad.md"}}
    script: list[tuple[str, str, str, dict[str, Any]]] = [
        ("start", "SessionStart", "startup", {}),
        *((f"turn {n}", event, "", {}) for n in range(1, TURNS + 1) for event in ("UserPromptSubmit", "Stop")),
        ("write", "PostToolUse", "Write", bad_write),
        ("compaction", "SessionStart", "compact", {"source": "compact"}),
    ]
    steps = []
    for step, event, trigger, fields in script:
        firing = [hook for hook in hooks if hook.event == event and (not trigger or hook.fires_on(trigger))]
        once_each = {hook.command: hook for hook in firing if hook.argument is not None and not hook.part}
        steps += [(step, hook, event_for(event, **fields)) for hook in once_each.values()]
    return steps


def _talk_to(server: Server, places: Places, settings: Settings) -> Job:
    client = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "verify", "version": "1"}}
    messages: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "new", "arguments": _FACT}},
        {"id": 3, "method": "tools/call", "params": {"name": "search", "arguments": {"query": _FACT["body"]}}},
    ]
    lines = "".join(f"{json.dumps({'jsonrpc': '2.0', **message})}\n" for message in messages)
    talk = client_job(server.command, places, settings, lines)
    talk["variables"] |= server.entry.get("env", {})
    return talk | {"is_dialogue": True}


@fact
def runner_is_ours(places: Places, layout: Layout, disk: Disk) -> bool:
    require_unmoved(places)
    if reason := why_not_run(layout.runner, disk):
        raise NotVerified(reason)
    if not places.record:
        raise NotVerified("run.sh was not installed by memvet, and cannot be started without writing a report")
    return starts_memvet(disk.raw(layout.runner))


@fact
def weekly_run(runner_is_ours: bool, rehearsal: Rehearsal) -> Scene | None:
    return rehearsal.scene("runner") if runner_is_ours else None
