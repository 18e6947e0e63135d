"""The harness at work: a session, a save by each route, and a search, all against throw-away state."""

from memvet.clients.commands import last_line
from memvet.clients.layout import REINSTALL, Layout
from memvet.clients.rehearsal import DUE_TURN, SAVED, TURNS, Rehearsal, Server
from memvet.clients.settings import Settings
from memvet.engine import Flag, NotVerified, rule
from memvet.probe.system import Scene

FIX = f"Look for a change to the hook's script, its command or the settings' `env`. {REINSTALL}"


@rule("session-works", marks=["install", "client"], severity="error")
def test_a_session_gets_what_it_needs(settings: Settings, rehearsal: Rehearsal, flag: Flag) -> None:
    """A session gets what it needs: word that flushes are on, a checkpoint when one is due, and a check of its writes.

    The hooks are run as they are registered, with the settings' `env`, and their answers are read as the client would.
    """
    wanted = {
        "start": ("flushes are on", "no word that flushes are on"),
        f"turn {DUE_TURN}": ("[memory flush", "no checkpoint when one is due"),
        "write": ("[memory check]", "no word of a bad memory that it writes"),
        "compaction": ("[memory flush", "no flush after a compaction"),
    }
    flushed = [turn for turn in range(1, TURNS + 1) if "[memory flush" in rehearsal.heard(f"turn {turn}")]
    for step, (words, loss) in flag.each(wanted).items():
        # Other rules report a hook that is not registered, or cannot be run.
        if (
            (outcomes := rehearsal.outcomes(step))
            and words not in rehearsal.heard(step)
            and not ("turn" in step and flushed)
        ):
            hook, outcome = outcomes[0]
            message = f"has hooks that give the model {loss} ({hook.event} said: {last_line(outcome)[:200]})"
            flag(hook.at, message, subject=step, fix=FIX)
    if {DUE_TURN, DUE_TURN + 1} <= set(flushed):
        flag(settings.path, "has no Stop hook that ends a flush, so one comes on every turn", subject="Stop", fix=FIX)
    if not all(map(rehearsal.outcomes, wanted)):
        raise NotVerified("some of the hooks are not registered, or could not be run")


@rule("tools-work", marks=["install", "client"], severity="error")
def test_the_tools_save_and_find(server: Server, rehearsal: Rehearsal, flag: Flag) -> None:
    """The MCP tools save a memory and find it again: they are the only route that works in the client's sandbox."""
    flag.each([server])
    for root in server.disabled_in:
        message, fix = f"turns memvet's tools off in {root}", "Enable the server with /mcp in a session there."
        flag(server.file, message, subject=root, severity="warning", fix=fix)
    if server.entry is None:
        flag(server.file, "does not register memvet's MCP server", fix=REINSTALL)
    elif not server.command:
        flag(
            server.file,
            "has a `memvet` server that is malformed, or does not just start this home's `memvet mcp`",
            fix=REINSTALL,
        )
    elif failure := _why_not_saved(rehearsal.scene("server")):
        flag(server.file, f"has a `memvet` server that {failure}", fix=REINSTALL)


@rule("agent-works", marks=["install", "client"], severity="error")
def test_the_command_saves_and_finds(layout: Layout, rehearsal: Rehearsal, flag: Flag) -> None:
    """`memvet-agent` saves a memory and finds it again: it is the route wherever MCP is forbidden."""
    if failure := _why_not_saved(flag.each([rehearsal.scene("command")])[0]):
        flag(layout.agent_command, failure, fix=REINSTALL)


def _why_not_saved(scene: Scene) -> str:
    first, last = scene["outcomes"][0], scene["outcomes"][-1]
    if SAVED not in scene["files"]:
        return f"saves nothing (status {first['status']}: {last_line(first)[:200]})"
    if SAVED not in last["answer"] or last["status"]:
        return f"does not find what it has saved (status {last['status']}: {last_line(last)[:200]})"
    return ""
