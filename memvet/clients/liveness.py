"""What the running scheduler says about the weekly lint."""

from pathlib import Path, PurePosixPath

from memvet.clients.commands import Commands, last_line
from memvet.clients.layout import Disk, Layout
from memvet.clients.scheduler import CronEntry, Scheduler, cron_entries
from memvet.engine import NotVerified, fact

Properties = dict[str, str]


@fact
def live_timer(layout: Layout, disk: Disk, scheduler: Scheduler, commands: Commands) -> Properties:
    """The properties of the timer and of its service, from this home's own user manager."""
    scheduler.require("systemd")
    scheduler.require_reachable()
    disk.readable(layout.timer)
    if commands["timer"]["status"] != 0:
        raise NotVerified(f"no systemd user manager answers, so no timer can fire: {last_line(commands['timer'])}")
    lines = f"{commands['timer']['output']}\n{commands['service']['output']}".split("\n")
    properties = {key: value for key, _, value in (line.partition("=") for line in lines)}
    loaded_from = Path(properties.get("FragmentPath", ""))
    if loaded_from != layout.timer and not disk.is_account_home:
        raise NotVerified("the systemd user manager serves the account's home, and HOME names another")
    return properties


@fact
def crontab(scheduler: Scheduler, commands: Commands) -> list[CronEntry]:
    """The crontab's entries for the lint. With none, a rule that asks for them is not verified."""
    scheduler.require("cron")
    scheduler.require_reachable()
    if entries := cron_entries(commands["scheduled"]["output"]):
        return entries
    raise NotVerified("the crontab has no entry for the lint")


def is_cron_running(commands: Commands) -> bool:
    names = {PurePosixPath(line.strip()).name for line in commands["processes"]["output"].split("\n")}
    return not names.isdisjoint(("cron", "crond", "cronie", "fcron"))


def loaded_labels(commands: Commands) -> set[str]:
    """The last column of `launchctl list`."""
    if commands["loaded"]["status"] != 0:
        raise NotVerified(f"launchd does not answer: {last_line(commands['loaded'])}")
    return {line.rpartition("\t")[2] for line in commands["loaded"]["output"].split("\n")}
