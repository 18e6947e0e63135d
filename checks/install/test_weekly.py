"""The weekly lint, whichever scheduler starts it."""

import re
from datetime import date, timedelta
from typing import Any

from memvet.clients.commands import Commands, last_line
from memvet.clients.layout import REINSTALL, Disk, Layout
from memvet.clients.scheduler import Scheduler, cron_entries
from memvet.engine import Flag, NotVerified, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.files import names_in, read
from memvet.probe.system import Scene

BROKEN = re.compile("The lint could not run|The weekly run broke")
OVERDUE_DAYS = 8  # a week, and a day for a machine that was off


@rule("runner-starts", spec="6.5", marks=["install"], severity="error")
def test_runner_lints_and_reports(places: Places, layout: Layout, weekly_run: Scene | None, flag: Flag) -> None:
    """run.sh lints and leaves a report: here it does so on a throw-away folder, in a scheduler's bare environment.

    A runner written by hand has no such mode, and a check must not write a report. It is left not verified, and
    `lint-overdue` tells whether its reports arrive.
    """
    flag.each([layout.runner])
    if weekly_run is None:
        flag(layout.runner, "no longer starts memvet's linter", fix=REINSTALL)
        return
    [outcome] = weekly_run["outcomes"]
    if outcome["status"] not in (0, 1) or not any("/lint-reports/" in name for name in weekly_run["files"]):
        message = f"leaves no lint report (status {outcome['status']}: {last_line(outcome)})"
        flag(layout.runner, message, fix=REINSTALL)
    elif set(re.findall("in place of (.*)", outcome["answer"])) - {places.record["memory_dir"]}:
        flag(layout.runner, f"does not lint {places.memory_dir}, but another home's memory", fix=REINSTALL)


@rule("weekly-job", spec="6.6, 9", marks=["install"], severity="error")
def test_lint_is_scheduled(
    places: Places, layout: Layout, disk: Disk, scheduler: Scheduler, commands: Commands, flag: Flag
) -> None:
    """The lint is scheduled: by a systemd timer, or else by launchd or cron."""
    commands.show(flag, "7. Weekly timer is enabled", "scheduled")
    disk.require_folder(places.claude_dir)
    flag.each([scheduler])
    match scheduler.kind:
        case "systemd":
            for unit in (layout.service, layout.timer):
                if problem := disk.problem(unit):
                    flag(disk.first_missing(unit), problem, fix=REINSTALL)
        case "launchd":
            if not scheduler.plists:
                flag(layout.launch_agents, "has no plist for memory-lint", fix=REINSTALL)
        case "cron":
            scheduler.require_reachable()
            if not cron_entries(commands["scheduled"]["output"]):
                flag(layout.runner, "is started by no timer, launch agent or crontab entry", fix=REINSTALL)
        case _:
            raise NotVerified("installed with no scheduler: an overdue lint runs when a session starts")


@rule("lint-overdue", spec="6.5, 6.6", marks=["install"])
def test_reports_keep_coming(
    host: Host, layout: Layout, disk: Disk, last_run: dict[str, Any], today: date, flag: Flag
) -> None:
    """Lint reports keep coming: whatever a scheduler says of itself, a dated report is the proof that it fired.

    Before the first report, the days count from when run.sh was written, and a late one is only a note: an image that
    was built weeks ago has never had the chance.
    """
    disk.require_folder(layout.reports)
    names = flag.each(host.call(names_in, str(layout.reports)))
    days = sorted(day for name in names if (day := report_day(name)) and day <= today + timedelta(1))
    newest = host.call(read, str(layout.reports / f"{days[-1]}.md")) if days else None
    is_broken = newest is not None and (not newest["text"].strip() or BROKEN.search(newest["text"][:300]) is not None)
    fix = f"Run {layout.runner}, and see what the checks of the scheduler say."
    if days and (age := (today - max(days)).days) > OVERDUE_DAYS:
        flag(layout.reports.name, f"has had no new report for {age} days", fix=fix)
    if not days and (age := (today - date.fromtimestamp(disk.status(layout.runner)["mtime"])).days) > OVERDUE_DAYS:
        flag(layout.reports.name, f"has no report yet, {age} days after the install", severity="note", fix=fix)
    if is_broken or last_run.get("broken"):
        flag(layout.reports.name, "shows that the last run broke", subject="broken", fix="Its report has the cause.")


def report_day(name: str) -> date | None:
    try:
        return date.fromisoformat(name.removesuffix(".md"))
    except ValueError:
        return None
