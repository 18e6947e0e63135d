"""Whether the flush reaches the model in the real client."""

import re
from datetime import date

from memvet.clients.commands import Commands, last_line
from memvet.clients.hooks import Hook, why_not_fired, why_not_heard
from memvet.clients.layout import REINSTALL, Disk, Layout
from memvet.clients.settings import Settings
from memvet.engine import Flag, NotVerified, Spot, rule
from memvet.host.places import Places
from memvet.memory.own_files import Config

# For each event, what its matcher must cover and what is lost without it.
DELIVERING = {
    "Stop": ((), "no checkpoint ever asks the model to save"),
    "SessionStart": (("startup", "resume", "clear", "compact"), "no flush follows a compaction or a short session"),
}
HEARD = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "Stop")
RAREST_FLUSH = 100
OLDEST_CLIENT = (2, 1, 163)
RECENT_DAYS = 7
SHOWN_ERRORS = 5


@rule("flush-delivered", marks=["install", "client"], severity="error")
def test_flush_can_reach_the_model(
    places: Places, settings: Settings, hooks: list[Hook], commands: Commands, config: Config, flag: Flag
) -> None:
    """The flush can reach the model: only UserPromptSubmit, Stop and SessionStart speak to one that can still write.

    What PreCompact prints goes to the summary, which has no tools. What SessionEnd prints goes nowhere, and nor does
    plain text from Stop. A handler's own fields, or a command that sends the answer elsewhere, can lose it too.
    """
    for event, (triggers, loss) in flag.each(DELIVERING).items():
        if gap := why_not_fired(hooks, event, *triggers):
            flag(settings.path, f"{gap}, so {loss}", subject=event, fix=REINSTALL)
    if places.record and (gap := why_not_fired(hooks, "UserPromptSubmit")):
        message = f"{gap}, so checkpoints are drawn on screen and editors get none"
        flag(settings.path, message, subject="UserPromptSubmit", severity="warning", fix=REINSTALL)
    for hook in (hook for hook in hooks if hook.event in HEARD):
        outcome = commands.outcomes.get(hook.name)
        if hook.event == "Stop" and outcome and outcome["output"].startswith("[memory flush"):
            flag(hook.at, "has a Stop hook that prints plain text, which no model sees", subject="Stop", fix=REINSTALL)
        elif cause := why_not_heard(hook):
            flag(hook.at, cause, subject=hook.event, fix="Remove that key.")
        elif re.search(r"(?<![2>])>>?\s*/dev/null", hook.rehearsed):
            flag(hook.at, f"throws away what the {hook.event} hook prints", subject=hook.event, fix=REINSTALL)
        elif hook.names_script and hook.argument is None:
            message = f"has a {hook.event} command that does more than start the hook, so it cannot be tried safely"
            fix = "Give the rest of the command a handler of its own."
            flag(hook.at, message, subject=hook.event, severity="warning", fix=fix)
    if config.flush_every_turns > RAREST_FLUSH:
        message = f"asks for a flush only every {config.flush_every_turns} turns, and the model waits for it"
        flag("memvet.toml", message, subject="flush_every_turns", severity="warning", fix="Lower that number.")


@rule("write-hook", marks=["install", "client"])
def test_writes_are_checked(settings: Settings, hooks: list[Hook], flag: Flag) -> None:
    """Writes are checked at once: the PostToolUse hook tells the model of a bad memory while it can still mend it."""
    if gap := why_not_fired(hooks, "PostToolUse", *flag.each(("Write", "Edit"))):
        flag(settings.path, gap, subject="PostToolUse", fix=REINSTALL)


@rule("client-version", marks=["install", "client"], severity="error")
def test_client_is_recent_enough(places: Places, commands: Commands, flag: Flag) -> None:
    """Claude Code is 2.1.163 or newer: earlier releases discard the context that a Stop hook returns."""
    outcome = commands["client"]
    version = re.search(r"(\d+)\.(\d+)\.(\d+) \(Claude Code\)", outcome["output"])
    if outcome["status"] == 127:
        raise NotVerified("there is no `claude` on the PATH")
    if not version:
        raise NotVerified(f"`claude --version` gave no version: {last_line(outcome)}")
    flag.each([version])
    if tuple(map(int, version.groups())) < OLDEST_CLIENT:
        message = f"is used by Claude Code {'.'.join(version.groups())}, which drops the Stop hook's flush prompt"
        flag(places.claude_dir, message, subject="claude", fix="Run `claude update`.")


@rule("hook-errors", marks=["install", "client"])
def test_hooks_logged_no_errors(layout: Layout, disk: Disk, today: date, flag: Flag) -> None:
    """The hooks have logged no errors: they never interrupt a session, so their log is the only sign of trouble.

    The last five lines are shown. They become notes once the log has been quiet for a week.
    """
    log, fix = layout.hook_errors, "Remove the cause, then delete the log."
    if not disk.has(log):
        return
    if problem := disk.problem(log):
        flag(log, problem, fix=fix)
        return
    is_recent = (today - date.fromtimestamp(disk.status(log)["mtime"])).days <= RECENT_DAYS
    errors = [(number, line) for number, line in enumerate(disk.document(log).lines, 1) if line.strip()]
    for number, line in flag.each(errors)[-SHOWN_ERRORS:]:
        at = Spot(str(log), number)
        flag(at, f"records: {line}", subject=f"error {number}", severity="warning" if is_recent else "note", fix=fix)
