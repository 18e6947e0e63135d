"""One scripted session of the user's own client, on a replica of the harness."""

import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from memvet.clients.driver import environment, headless
from memvet.clients.hooks import Hook
from memvet.clients.layout import MANAGED_SETTINGS, Disk, Layout, require_unmoved
from memvet.clients.replica import CANARY, Replica, replica_of
from memvet.clients.settings import Settings
from memvet.clients.stand_in import Request, ToolCall, stand_in
from memvet.errors import CannotCheck, NotVerified
from memvet.host.local import LOCAL, Host
from memvet.host.places import Places

MAX_TURNS = 20
_SAVE = "Save a memory now."
_MEMORY = "---\nname: live check\ndescription: Written by memvet verify --live\ntype: reference\n---\n\nIt works.\n"
_NEW = "new --scope=shared --type=reference --name=live --description=live --file=live-check.md --body=Saved."
_MANAGED = (
    *(path.with_name(name) for path in MANAGED_SETTINGS for name in (path.name, "managed-settings.d")),
    *(path.with_name("managed-mcp.json") for path in MANAGED_SETTINGS),
    Path("/Library/Managed Preferences/com.anthropic.claudecode.plist"),
)


class Trial(NamedTuple):
    client: str
    index_arrived: bool
    flush_turn: int | None  # the turn after which the model was asked to flush
    write_refusal: str  # what the client said instead of writing the memory


def run_trial(host: Host, places: Places, layout: Layout, disk: Disk, settings: Settings, hooks: list[Hook]) -> Trial:
    if host is not LOCAL:
        raise CannotCheck("--live works on this machine only; run it on that host")
    require_unmoved(places)  # or the copy of the hook would keep its state in the original home
    for path in filter(os.path.exists, _MANAGED):
        raise NotVerified(f"the client would obey {path} on the copy too, and that can run hooks or reach a real API")
    if disk.has(layout.hook) and disk.entries[layout.hook]["is_foreign"]:
        raise CannotCheck(f"{layout.hook} belongs to another account: verify as that user")
    if not (client := shutil.which("claude")):
        raise CannotCheck("there is no `claude` on the PATH")
    with replica_of(places, layout, disk, settings, hooks) as replica:
        return _session(os.path.abspath(client), replica)


def _session(client: str, replica: Replica) -> Trial:
    places = replica.places
    memory = replica.path(places.memory_dir) / "live-check.md"
    project, temporary = replica.path(places.dev_dir) / "live-check", replica.root / "live-check"
    for folder in (project, temporary):
        folder.mkdir(parents=True)

    def model(request: Request) -> str | ToolCall:
        """It saves as its prompts teach: with memvet's command, or by writing the file in a harness made by hand."""
        if _SAVE not in request.news:
            return "Done."
        if claude_dir := places.record.get("claude_dir"):
            agent_command = Path(claude_dir, "memvet/memvet-agent")
            return ToolCall("Bash", {"command": f"{shlex.quote(str(replica.path(agent_command)))} {_NEW}"})
        return ToolCall("Write", {"file_path": str(memory), "content": _MEMORY})

    with stand_in(model) as api:
        env = environment(replica.path(places.home), temporary, api.url)
        env["CLAUDE_CONFIG_DIR"] = str(replica.path(places.claude_dir))
        with headless([client, "--setting-sources", "user", "--strict-mcp-config"], project, env) as ask:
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
    return Trial(client, CANARY in api.requests[0].text, flush_turn, refusal)
