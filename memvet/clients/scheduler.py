"""Which scheduler runs the weekly lint, and how cron and launchd were told to."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from memvet.clients.layout import Disk, Layout
from memvet.engine import NotApplicable, NotVerified, fact
from memvet.host.places import Places


class Scheduler(NamedTuple):
    kind: str  # "systemd", "launchd", "cron" or "none"
    plists: list[Path]
    is_reachable: bool  # a scheduler belongs to an account, so only the caller's own can be asked

    def require(self, kind: str) -> None:
        if self.kind != kind:
            raise NotApplicable(f"the weekly lint does not use {kind}")

    def require_plists(self) -> list[Path]:
        self.require("launchd")
        if not self.plists:
            raise NotVerified("there is no plist for memory-lint")
        return self.plists

    def require_reachable(self) -> None:
        if not self.is_reachable:
            raise NotVerified(f"{self.kind} belongs to the account that owns this home: verify as that user")


class CronEntry(NamedTuple):
    schedule: str
    command: str  # as the shell gets it

    @property
    def is_sunday_at_three(self) -> bool:
        return re.fullmatch(r"0?0 0?3 \* \* (0|7|sun)", self.schedule, re.IGNORECASE) is not None


@fact
def scheduler(places: Places, layout: Layout, disk: Disk) -> Scheduler:
    """The user's choice at install, or else what the files show. With no unit and no plist, it must be cron."""
    plists = disk.inside(layout.launch_agents)
    has_units = disk.has(layout.timer) or disk.has(layout.service)
    kind = places.record.get("scheduler") or ("systemd" if has_units else "launchd" if plists else "cron")
    return Scheduler(kind, plists, places.is_own_home)


def cron_entries(crontab: str) -> list[CronEntry]:
    """The lines that mention the lint's runner. Cron ends a command at the first % that has no backslash."""
    lines = re.findall(r"^[ \t]*(@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(.*memory-lint/run\.sh.*)", crontab, re.MULTILINE)
    return [
        CronEntry(" ".join(schedule.split()), re.split(r"(?<!\\)%", command)[0].replace("\\%", "%"))
        for schedule, command in lines
    ]


def read_plist(raw: str) -> dict[str, Any] | None:
    import plistlib
    from xml.parsers.expat import ExpatError

    try:
        job = plistlib.loads(raw.encode("utf-8", "surrogateescape"))
    except ValueError, ExpatError:
        return None
    return job if isinstance(job, dict) else None
