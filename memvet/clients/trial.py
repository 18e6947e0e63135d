"""One scripted session of the user's own client, on a throw-away copy of the harness.

The copy holds nothing of the user's that the client would run but the harness's own scripts. Each path is copied to the
same path below a temporary root, so the odd characters of a real home are put to the test.
"""

import json
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from memvet.clients import switches
from memvet.clients.guidance import SECTION
from memvet.clients.hooks import Hook
from memvet.clients.layout import MANAGED_SETTINGS, Disk, Layout, require_unmoved
from memvet.clients.rehearsal import Server
from memvet.clients.settings import Settings
from memvet.clients.stand_in import Request, ToolCall, environment, headless, stand_in
from memvet.errors import CannotCheck, NotVerified
from memvet.host import LOCAL, Host
from memvet.host.places import Places
from memvet.probe.memory import INDEX
from memvet.probe.projects import project_at
from memvet.probe.settings import off_switch

CANARY = "- The line by which memvet knows that this index has arrived."
OWN_CANARY = "- The line by which memvet knows that a project's index has arrived."

# The session is driven through -p, but stands for one in a terminal, and that is what its hooks are told.
_AS_IN_A_TERMINAL = "CLAUDE_CODE_ENTRYPOINT=cli CLAUDE_CODE_SESSION_ATTENDED=1"
_FOLDERS = ("home", "claude_dir", "memory_dir", "state_dir", "cache_dir", "dev_dir")


class Replica(NamedTuple):
    root: Path
    places: Places  # of the original

    def path(self, original: Path) -> Path:
        return self.root / original.relative_to("/")

    def relocated(self, text: str) -> str:
        """Point a text's paths at the copy, but for memvet's interpreter, which is not copied."""
        record = self.places.record
        folders = {str(getattr(self.places, key)) for key in _FOLDERS} | {record.get(key, "/") for key in _FOLDERS}
        moved = {spelling for folder in folders - {"/"} for spelling in _spellings(folder)}
        kept = _spellings(record["python"]) if "python" in record else set()
        longest_first = "|".join(map(re.escape, sorted(moved | kept, key=len, reverse=True)))
        pattern = rf"(?:(?<![\w.~}}-])|(?<=:-))(?:{longest_first})(?![\w-]|\.\w)"
        return re.sub(pattern, lambda match: match[0] if match[0] in kept else f"{self.root}{match[0]}", text)

    def write(self, original: Path, text: str) -> None:
        path = self.path(original)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("utf-8", "surrogateescape"))


@contextmanager
def replica_of(
    places: Places, layout: Layout, disk: Disk, settings: Settings, hooks: list[Hook], server: Server
) -> Iterator[Replica]:
    # The root goes into scripts in front of paths that may be unquoted.
    usual = os.path.realpath(tempfile.gettempdir())
    with tempfile.TemporaryDirectory(prefix="memvet-", dir=usual if shlex.quote(usual) == usual else "/tmp") as root:
        replica = Replica(Path(root), places)
        installed_home = replica.path(Path(places.record.get("home", places.home)))
        installed_home.mkdir(parents=True, exist_ok=True)
        if not (alias := replica.path(places.home)).exists():  # the home is being reached through a symlink
            alias.parent.mkdir(parents=True, exist_ok=True)
            alias.symlink_to(installed_home)
        replica.write(layout.settings, json.dumps(_harmless_settings(replica, layout, settings, hooks)))
        replica.write(layout.reports / f"{date.today()}.md", "")  # so that no lint is overdue
        if not disk.problem(layout.memory_index):
            replica.write(layout.memory_index, f"{CANARY}\n{disk.raw(layout.memory_index)}")
        if places.record:
            folders = {key: f"{root}{value}" for key, value in places.record.items() if key.endswith(("_dir", "home"))}
            replica.write(layout.record, json.dumps(places.record | folders))
        if server.command:
            entry = {key: server.entry[key] for key in ("args", "alwaysLoad") if key in server.entry}
            servers = {"memvet": entry | {"command": str(replica.path(layout.full_command))}}
            replica.write(places.claude_dir / ".claude.json", json.dumps({"mcpServers": servers}))
        skills = (layout.search_skill, layout.lint_skill, layout.wrap_skill)
        for path in (layout.claude_md, layout.hook, layout.agent_command, layout.full_command, *skills):
            if not disk.problem(path):
                replica.write(path, replica.relocated(disk.raw(path)))
                replica.path(path).chmod(disk.status(path)["mode"] & 0o700)
        yield replica


def _harmless_settings(replica: Replica, layout: Layout, settings: Settings, hooks: list[Hook]) -> dict[str, Any]:
    """Copy only the keys that are named here, since any other may start a program or hold a key or an address."""
    kept: dict[str, Any] = {
        "autoMemoryEnabled": not off_switch([settings.layer]),
        **{key: _relocated(settings.values[key], replica) for key in switches.KEYS if key in settings.values},
        "env": {name: value for name, value in settings.variables.items() if name in switches.VARIABLES},
        "sandbox": {key: value for key, value in settings.values.get("sandbox", {}).items() if isinstance(value, bool)},
        "permissions": {
            kind: [*map(replica.relocated, settings.permissions(kind))] for kind in ("allow", "ask", "deny")
        },
        "hooks": {},
    }
    if folder := settings.values.get("autoMemoryDirectory"):
        kept["autoMemoryDirectory"] = f"{replica.root}{os.path.normpath(folder)}" if folder[0] == "/" else folder
    for hook in hooks:
        if hook.argument is not None:
            handler = hook.fields | {"command": f"export {_AS_IN_A_TERMINAL}; {replica.relocated(hook.rehearsed)}"}
            kept["hooks"].setdefault(hook.event, []).append({"matcher": hook.matcher, "hooks": [handler]})
    return kept


def _relocated(value: Any, replica: Replica) -> Any:
    if isinstance(value, list):
        return [_relocated(each, replica) for each in value]
    if isinstance(value, dict):
        return {key: _relocated(each, replica) for key, each in value.items()}
    return replica.relocated(value) if isinstance(value, str) else value


def _spellings(path: str) -> set[str]:
    """The ways in which a script can spell a path: as it is, inside single or double quotes, or with backslashes."""
    return {
        path,
        path.replace("'", "'\"'\"'"),
        path.replace("'", r"'\''"),
        re.sub(r'[$`"\\]', r"\\\g<0>", path),
        re.sub(r"[^\w/.-]", r"\\\g<0>", path),
    }


MAX_TURNS = 20
_SAVE = "Save a memory now."
_MEMORY = "---\nname: live check\ndescription: Written by memvet verify --live\ntype: reference\n---\n\nIt works.\n"
_TOOL = "mcp__memvet__new"
_FACT = {"scope": "shared", "type": "reference", "name": "a", "description": "b", "file": "live-check.md", "body": "c"}
_MANAGED = (
    *(path.with_name(name) for path in MANAGED_SETTINGS for name in (path.name, "managed-settings.d")),
    *(path.with_name("managed-mcp.json") for path in MANAGED_SETTINGS),
    Path("/Library/Managed Preferences/com.anthropic.claudecode.plist"),
)


class Trial(NamedTuple):
    client: str
    arrived: dict[str, bool]  # the rules, the skills and each index
    flush_turn: int | None  # the turn in which the model was asked to flush
    write_refusal: str  # what the client said instead of writing the memory


def run_trial(
    host: Host, places: Places, layout: Layout, disk: Disk, settings: Settings, hooks: list[Hook], server: Server
) -> Trial:
    if host.name != LOCAL.name:
        raise CannotCheck("--live works on this machine only; run it on that host")
    require_unmoved(places)  # or the copy of the hook would keep its state in the original home
    for path in filter(os.path.exists, _MANAGED):
        raise NotVerified(f"the client would obey {path} on the copy too, and that can run hooks or reach a real API")
    if disk.has(layout.hook) and disk.entries[layout.hook]["is_foreign"]:
        raise CannotCheck(f"{layout.hook} belongs to another account: verify as that user")
    if not (client := shutil.which("claude")):
        raise CannotCheck("there is no `claude` on the PATH")
    with replica_of(places, layout, disk, settings, hooks, server) as replica:
        return _session(os.path.abspath(client), replica)


def _session(client: str, replica: Replica) -> Trial:
    places = replica.places
    memory = replica.path(places.memory_dir) / "live-check.md"
    project, temporary = replica.path(places.dev_dir) / "live-check", replica.root / "live-check"
    for folder in (project, temporary):
        folder.mkdir(parents=True)
    own = project_at(str(project), str(replica.path(places.home)), str(replica.path(places.claude_dir)))
    Path(own.folder).mkdir(parents=True, exist_ok=True)
    with open(Path(own.folder, INDEX), "a") as index:
        index.write(f"{OWN_CANARY}\n")

    def model(request: Request) -> str | ToolCall:
        """It saves as its prompts teach: with the tool, else with the command, or by hand in a harness made by hand."""
        if _SAVE not in request.news:
            return "Done."
        if any(tool["name"] == _TOOL for tool in request.body["tools"]):
            return ToolCall(_TOOL, _FACT)
        if claude_dir := places.record.get("claude_dir"):
            options = " ".join(f"--{key}={value}" for key, value in _FACT.items())
            agent_command = Path(claude_dir, "memvet/memvet-agent")
            return ToolCall("Bash", {"command": f"{shlex.quote(str(replica.path(agent_command)))} new {options}"})
        return ToolCall("Write", {"file_path": str(memory), "content": _MEMORY})

    with stand_in(model) as api:
        env = environment(replica.path(places.home), temporary, api.url)
        env["CLAUDE_CONFIG_DIR"] = str(replica.path(places.claude_dir))
        with headless([client, "--setting-sources", "user"], project, env) as ask:
            flush_turn = None
            for turn in range(1, MAX_TURNS + 1):
                answer = ask(f"Turn {turn}.")
                if not api.requests:
                    raise CannotCheck(f"{client} did not call the stand-in API. It said: {answer}")
                # The first request has CLAUDE.md, which may well mention the flush.
                if any("[memory flush" in request.news for request in api.requests[1:]):
                    flush_turn = turn
                    break
            ask(_SAVE)
    said = [result.text for request in api.requests for result in request.results]
    refusal = "" if memory.exists() else " ".join(said).replace(str(replica.root), "") or "nothing"
    first = api.requests[0].text
    arrived = {
        "rules": f"## {SECTION}" in first,
        "skills": "- memory-search" in first,
        "index": CANARY in first,
        "project's index": OWN_CANARY in first,
    }
    return Trial(client, arrived, flush_turn, refusal)
