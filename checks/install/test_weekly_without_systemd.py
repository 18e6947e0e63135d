"""The two schedulers that stand in for systemd."""

import re

from memvet.clients.commands import Commands
from memvet.clients.hooks import starts, words_of
from memvet.clients.layout import REINSTALL, Disk, Layout
from memvet.clients.liveness import is_cron_running, loaded_labels
from memvet.clients.scheduler import CronEntry, Scheduler, read_plist
from memvet.engine import Flag, NotVerified, rule
from memvet.host.places import Places

SUNDAY_AT_THREE = [{"Weekday": sunday, "Hour": 3, "Minute": 0} for sunday in (0, 7)]


@rule("cron-entry", spec="6.6", marks=["install"], severity="error")
def test_cron_entry_runs_the_lint(places: Places, layout: Layout, crontab: list[CronEntry], flag: Flag) -> None:
    """The crontab runs the lint on Sundays at 03:00: once, and by a path that survives cron's reading of `%`."""
    ours = [entry for entry in flag.each(crontab) if str(layout.runner) in words_of(entry.command, places)]
    if not ours:
        fix = "Put its path in quotes in the crontab, with a backslash before each %."
        flag(layout.runner, "is not what the crontab's entry starts", subject="command", fix=fix)
    if len(ours) > 1:
        flag(layout.runner, "is in the crontab twice", subject="repeat", severity="warning", fix="Remove one entry.")
    for entry in ours:
        if re.search(r"run\.sh['\"]?\s+-", entry.command):
            flag(layout.runner, "is given an option by the crontab", subject="option", fix="Remove the option.")
        if not entry.is_sunday_at_three:
            flag(layout.runner, f"is scheduled for `{entry.schedule}`", subject="schedule", fix="Use `0 3 * * 0`.")


@rule("cron-live", spec="6.6", marks=["install"])
def test_cron_is_running(layout: Layout, crontab: list[CronEntry], commands: Commands, flag: Flag) -> None:
    """A cron daemon is running: `crontab` accepts entries whether or not anything will ever read them."""
    flag.each(crontab)
    if not is_cron_running(commands):
        flag(layout.runner, "is in the crontab, but no cron daemon is running", fix="Start the cron service.")


@rule("launchd-plist", spec="6.6", marks=["install"], severity="error")
def test_plist_runs_the_lint(layout: Layout, disk: Disk, scheduler: Scheduler, flag: Flag) -> None:
    """The launch agent runs the lint on Sundays at 03:00: its plist parses, has a label and is not disabled."""
    for path in flag.each(scheduler.require_plists()):
        if (job := read_plist(disk.raw(path))) is None:
            flag(path, "is not a property list", fix=REINSTALL)
            continue
        words = [job["Program"]] if "Program" in job else job.get("ProgramArguments")
        times = job.get("StartCalendarInterval")
        if not job.get("Label"):
            flag(path, "has no label", subject="Label", fix=REINSTALL)
        if job.get("Disabled"):
            flag(path, "is disabled", subject="Disabled", fix="Remove the key.")
        if not isinstance(words, list) or not starts([*map(str, words)], layout.runner):
            flag(path, f"does not start {layout.runner}", subject="ProgramArguments", fix=REINSTALL)
        if not any(time in SUNDAY_AT_THREE for time in (times if isinstance(times, list) else [times])):
            flag(path, "is not set for Sundays at 03:00", subject="StartCalendarInterval", fix=REINSTALL)


@rule("launchd-live", spec="6.6", marks=["install"], severity="error")
def test_launch_agent_is_loaded(disk: Disk, scheduler: Scheduler, commands: Commands, flag: Flag) -> None:
    """launchd has loaded the agent: a plist on disk does nothing until the next login."""
    plists = flag.each(scheduler.require_plists())
    scheduler.require_reachable()
    for path in plists:
        if not (label := (read_plist(disk.raw(path)) or {}).get("Label")):
            raise NotVerified(f"{path} has no label to ask for")
        if str(label) not in loaded_labels(commands):
            flag(path, "is not loaded", fix="Run `launchctl bootstrap gui/$(id -u)` with its path.")
