"""The systemd timer and its service."""

from collections.abc import Callable

from memvet.clients.commands import Commands, starts_memvet, why_not_run
from memvet.clients.hooks import starts
from memvet.clients.layout import REINSTALL, Disk, Layout, require_unmoved
from memvet.clients.liveness import Properties
from memvet.clients.scheduler import Scheduler
from memvet.clients.units import command_words, is_harmless, is_sunday_at_three, is_true, seconds, unit_at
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
CHECKED = {*TIMER, *LISTS, "Service.Type", "Service.Nice"}
NOT_ENABLED = ("disabled", "masked", "masked-runtime", "static", "bad")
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
        unit = unit_at(path, disk)
        for name, (wanted, is_equal) in flag.each(TIMER if path == layout.timer else service).items():
            given = unit.get(name, []) if name in LISTS else unit.get(name, [])[-1:]
            judge = all if name == "Service.ExecStart" else any  # a command that fails stops those after it
            if not judge(map(is_equal, [directive.value for directive in given] or [""])):
                section, key = name.split(".")
                at, message = (given[-1].at, f"has {key}={given[-1].value}") if given else (path, f"sets no {key}")
                flag(at, message, subject=key, fix=f"Set {key}={wanted} under [{section}].")


@rule("units-understood", spec="6.6", marks=["install"])
def test_nothing_else_in_the_units_stops_the_lint(
    places: Places, layout: Layout, disk: Disk, scheduler: Scheduler, commands: Commands, flag: Flag
) -> None:
    """Nothing else in the units can stop the lint: systemd accepts them, and memvet knows what each directive does.

    A condition, a sandbox or a limit can skip or break the run while the timer looks healthy.
    """
    scheduler.require("systemd")
    require_unmoved(places)
    for path in flag.each(disk.readable(layout.service, layout.timer)):
        for name, given in unit_at(path, disk).items():
            if given and name not in CHECKED and not all(is_harmless(name, each.value) for each in given):
                fix = "Remove it, or `memvet ack` this once you have seen the lint run with it."
                flag(given[-1].at, f"has {name.partition('.')[2]}=, which may stop the lint", subject=name, fix=fix)
    complaints = [line for line in commands["units"]["output"].split("\n") if "memory-lint." in line]
    if commands["units"]["status"] not in (0, 127) and complaints and not why_not_run(layout.runner, disk):
        flag(layout.service, f"is refused by systemd-analyze: {complaints[0]}", severity="error", fix=REINSTALL)


@rule("timer-enabled", spec="6.6, 9", marks=["install"], severity="error")
def test_timer_is_enabled(
    places: Places, layout: Layout, disk: Disk, scheduler: Scheduler, commands: Commands, flag: Flag
) -> None:
    """The timer is enabled: `systemctl is-enabled` says so, and it starts with the user manager.

    Where systemctl cannot be asked, timers.target must have a link to the timer, and not a copy of it.
    """
    scheduler.require("systemd")
    require_unmoved(places)
    flag.each(disk.readable(layout.timer))
    is_linked = (
        disk.has(layout.timer_link)
        and disk.status(layout.timer_link)["real_path"] == disk.status(layout.timer)["real_path"]
    )
    if not is_linked:
        flag(layout.timer, "is not enabled", fix=ENABLE)
    elif (state := commands["scheduled"]["answer"].strip()) in NOT_ENABLED:
        flag(layout.timer, f"is {state}, says `systemctl is-enabled`", fix=ENABLE)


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
