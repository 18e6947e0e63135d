"""The systemd timer and its service."""

from collections.abc import Callable
from pathlib import Path

from memvet.clients.commands import Commands, starts_memvet
from memvet.clients.hooks import starts
from memvet.clients.layout import Disk, Layout, require_unmoved
from memvet.clients.liveness import Properties
from memvet.clients.scheduler import Scheduler
from memvet.clients.units import command_words, is_sunday_at_three, is_true, read_unit, seconds
from memvet.engine import Flag, rule
from memvet.host.places import Places

Wanted = dict[str, tuple[str, Callable[[str], bool]]]  # by directive: the spec's value, and a test for its equals

TIMER: Wanted = {
    "Timer.OnCalendar": ("Sun *-*-* 03:00:00", is_sunday_at_three),
    "Timer.Persistent": ("true", is_true),
    "Timer.RandomizedDelaySec": ("10m", lambda value: seconds(value) == 600),
    "Timer.Unit": ("memory-lint.service", lambda value: value in ("", "memory-lint.service")),
    "Install.WantedBy": ("timers.target", lambda value: "timers.target" in value.split()),
}
LISTS = ("Service.ExecStart", "Service.SuccessExitStatus", "Timer.OnCalendar", "Install.WantedBy")
ENABLE = "Run `systemctl --user daemon-reload && systemctl --user enable --now memory-lint.timer`."


@rule("systemd-units", spec="6.6", marks=["install"], severity="error")
def test_units_say_what_the_spec_says(
    places: Places, layout: Layout, disk: Disk, scheduler: Scheduler, flag: Flag
) -> None:
    """The units run the lint on Sundays at 03:00: they are read with their drop-ins, and any spelling will do."""
    scheduler.require("systemd")
    require_unmoved(places)
    service: Wanted = {
        "Service.Type": ("oneshot", "oneshot".__eq__),
        "Service.ExecStart": (str(layout.runner), lambda line: starts(command_words(line, places.home), layout.runner)),
        "Service.Nice": ("10", "10".__eq__),
    }
    if not disk.problem(layout.runner) and starts_memvet(disk.raw(layout.runner)):
        # Findings are status 1, which would otherwise leave the user manager degraded.
        service["Service.SuccessExitStatus"] = ("1", lambda value: "1" in value.split())
    for path in disk.readable(layout.service, layout.timer):
        files = [path, *(conf for conf in disk.inside(Path(f"{path}.d")) if not disk.problem(conf))]
        unit = read_unit({file: disk.document(file).text for file in files})
        for name, (wanted, is_equal) in flag.each(TIMER if path == layout.timer else service).items():
            given = unit.get(name, []) if name in LISTS else unit.get(name, [])[-1:]
            if not any(map(is_equal, [directive.value for directive in given] or [""])):
                section, key = name.split(".")
                at, message = (given[-1].at, f"has {key}={given[-1].value}") if given else (path, f"sets no {key}")
                flag(at, message, subject=key, fix=f"Set {key}={wanted} under [{section}].")


@rule("timer-enabled", spec="6.6, 9", marks=["install"], severity="error")
def test_timer_is_enabled(places: Places, layout: Layout, disk: Disk, scheduler: Scheduler, flag: Flag) -> None:
    """The timer is enabled: timers.target links to it, so it starts with the user manager."""
    scheduler.require("systemd")
    require_unmoved(places)
    flag.each(disk.readable(layout.timer))
    if not disk.has(layout.timer_link):
        flag(layout.timer, "is not enabled", fix=ENABLE)


@rule("timer-live", spec="6.6", marks=["install"], severity="error")
def test_timer_is_live(layout: Layout, live_timer: Properties, flag: Flag) -> None:
    """The timer is live: `is-enabled` says "enabled" even with no systemd running, so the manager itself is asked."""
    flag.each([layout.timer])
    loaded, active, state = (live_timer.get(key) for key in ("LoadState", "ActiveState", "SubState"))
    if loaded != "loaded":
        flag(layout.timer, f"is not loaded by systemd ({loaded})", fix=ENABLE)
    elif state not in ("waiting", "running"):
        flag(layout.timer, f"will not fire: it is {active} ({state})", fix=ENABLE)
    if (result := live_timer.get("Result", "success")) != "success":
        fix = "See `journalctl --user -u memory-lint.service`."
        flag(layout.service, f"failed on its last run ({result})", severity="warning", fix=fix)


@rule("timer-lingering", spec="6.6", marks=["install"], severity="note")
def test_user_lingers(layout: Layout, live_timer: Properties, commands: Commands, flag: Flag) -> None:
    """The user lingers: otherwise the timer stops at logout, and a missed lint waits for the next login."""
    flag.each([layout.timer])
    if commands["linger"]["status"] != 0 or "Linger=no" in commands["linger"]["output"]:
        flag(layout.timer, "fires only while you are logged in: lingering is off", fix="Run `loginctl enable-linger`.")
