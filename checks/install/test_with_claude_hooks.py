"""Whether the flush reaches the model in the real client."""

import re
from datetime import date

from memvet.clients.commands import Commands, last_line
from memvet.clients.hooks import Hook, why_not_fired
from memvet.clients.layout import REINSTALL, Disk, Layout
from memvet.clients.settings import Settings
from memvet.engine import Flag, NotVerified, Spot, rule
from memvet.host.places import Places

# For each event, what its matcher must cover and what is lost without it.
DELIVERING = {
    "Stop": ((), "no checkpoint ever asks the model to save"),
    "SessionStart": (("startup", "resume", "clear", "compact"), "no flush follows a compaction or a short session"),
}
OLDEST_CLIENT = (2, 1, 163)
RECENT_DAYS = 7
SHOWN_ERRORS = 5


@rule("flush-delivered", marks=["install", "client"], severity="error")
def test_flush_can_reach_the_model(settings: Settings, hooks: list[Hook], commands: Commands, flag: Flag) -> None:
    """The flush can reach the model: only Stop and SessionStart put a prompt before a model that can still write.

    What PreCompact prints goes to the summary, which has no tools. What SessionEnd prints goes nowhere, and
    neither does plain text from Stop. The client does not wait for an `async` Stop hook, so the turn ends unflushed.
    """
    for event, (triggers, loss) in flag.each(DELIVERING).items():
        if gap := why_not_fired(hooks, event, *triggers):
            flag(settings.path, f"{gap}, so {loss}", subject=event, fix=REINSTALL)
    for hook in hooks:
        outcome = commands.outcomes.get(hook.name)
        if hook.event == "Stop" and outcome and outcome["output"].startswith("[memory flush"):
            flag(hook.at, "has a Stop hook that prints plain text, which no model sees", subject="Stop", fix=REINSTALL)
        elif hook.event == "Stop" and hook.async_key:
            message = f"sets `{hook.async_key}` on the Stop hook, so the turn ends before the flush prompt comes"
            flag(hook.at, message, subject="Stop", fix="Remove the key.")
        elif hook.event in DELIVERING and re.search(r"(?<![2>])>>?\s*/dev/null", hook.command):
            flag(hook.at, f"throws away what the {hook.event} hook prints", subject=hook.event, fix=REINSTALL)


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
