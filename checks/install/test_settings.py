"""settings.json, and the hooks that the spec registers in it."""

import re

from memvet.clients.commands import Commands, last_line, why_not_run
from memvet.clients.hooks import Hook, why_not_fired
from memvet.clients.layout import REINSTALL, Disk, Layout, require_unmoved
from memvet.clients.settings import Settings, dotted
from memvet.engine import Flag, NotVerified, Spot, rule
from memvet.host.places import Places

TRIGGERS = {"PreCompact": ("manual", "auto"), "SessionEnd": ("clear", "logout", "prompt_input_exit", "other")}


@rule("settings-valid", spec="6.3, 9", marks=["install"], severity="error")
def test_settings_are_valid(
    layout: Layout, disk: Disk, saved_settings: Settings, commands: Commands, flag: Flag
) -> None:
    """The client accepts settings.json: for one comment or one key of the wrong type, it ignores the whole file.

    The shapes are in schemas/settings.schema.json. A faulty hook costs only itself, and is a warning, unless its event
    is PreToolUse or PermissionRequest.
    """
    commands.show(flag, "3. settings.json parses", "settings")
    flag.each(disk.readable(layout.settings))
    for fault in saved_settings.faults:
        loss = "is ignored by the client" if fault.drops_file else "has a hook that the client skips"
        flag(
            Spot(saved_settings.path, fault.line),
            f"{loss}: {fault.cause}",
            subject=dotted(fault.keys),
            severity="error" if fault.drops_file else "warning",
            fix="Correct that line.",
        )


@rule("hooks-enabled", spec="6.3", marks=["install"], severity="error")
def test_hooks_are_enabled(settings: Settings, flag: Flag) -> None:
    """Hooks are enabled: `disableAllHooks` stops the flush along with every other hook."""
    flag.each([settings])
    if settings.values.get("disableAllHooks"):
        flag(settings.at("disableAllHooks"), "turns every hook off", subject="disableAllHooks", fix="Remove the key.")


@rule("hooks-registered", spec="6.3", marks=["install"], severity="error")
def test_hooks_are_registered(
    places: Places, layout: Layout, settings: Settings, hooks: list[Hook], flag: Flag
) -> None:
    """The hook is registered for PreCompact and SessionEnd: once each, by its own path, with the event's argument."""
    for event, triggers in flag.each(TRIGGERS).items():
        if gap := why_not_fired(hooks, event, *triggers):
            flag(settings.path, gap, subject=event, fix=REINSTALL)
    require_unmoved(places)
    first: dict[tuple[str, str, int], Hook] = {}
    for hook in hooks:
        if not hook.names_script:
            fix = f"Name {layout.hook}, in quotes if its path has a space or a quote."
            flag(hook.at, f"has a {hook.event} command that misses the hook script", subject=hook.event, fix=fix)
        elif hook.argument not in (None, usual := hook.event.lower().removesuffix("failure"), f"index-{hook.part}"):
            message = f"does not give the {hook.event} hook the argument `{usual}`"
            flag(hook.at, message, subject=hook.event, fix=REINSTALL)
        elif first.setdefault((hook.event, hook.matcher.strip("*"), hook.part), hook).command != hook.command:
            message = f"runs the hook twice on {hook.event}"  # the client merges only identical commands
            flag(hook.at, message, subject=hook.event, severity="warning", fix="Remove one of the two.")


@rule("hooks-run", spec="6.2, 9", marks=["install"], severity="error")
def test_hooks_run_as_registered(
    places: Places, layout: Layout, disk: Disk, hooks: list[Hook], commands: Commands, flag: Flag
) -> None:
    """The hook runs exactly as registered: through /bin/sh, with status 0, and with both of its flush prompts.

    MEMVET_CHECK=1 keeps it from writing anything. Other tools' hooks are never run, and so neither is a command line
    that starts something else beside this hook.
    """
    step = "2. Hook script prints something"
    if reason := why_not_run(layout.hook, disk):
        commands.show(flag, step, "hook")
        raise NotVerified(reason)
    direct = commands["hook"]
    flag.show(step, f"{direct['command']} | head -3", "\n".join(direct["output"].split("\n")[:3]), direct["status"])
    require_unmoved(places)
    if direct["status"] != 0 or "[memory flush" not in direct["output"]:
        message = f"prints no flush prompt for `precompact` (status {direct['status']}: {last_line(direct)})"
        flag(layout.hook, message, fix=REINSTALL)
        return
    if "[memory flush" not in commands["ending"]["answer"]:
        flag(layout.hook, "prints no flush prompt for `sessionend`", subject="sessionend", fix=REINSTALL)
    for hook in flag.each([hook for hook in hooks if hook.argument is not None]):
        if (outcome := commands[hook.name])["status"] != 0:
            message = f"has a {hook.event} hook that ends with status {outcome['status']}: {last_line(outcome)}"
            flag(hook.at, message, subject=hook.event, fix=REINSTALL)
        # memvet's hook ends with status 0 whatever goes wrong, and prints each error after the time.
        elif re.search(r"(?m)^[\d-]{10}T" if places.record else r"\S", outcome["errors"]):
            message = f"has a {hook.event} hook that reports: {last_line(outcome)}"
            flag(hook.at, message, subject=hook.event, severity="warning", fix="Remove the cause.")
    if mixed := [hook.event for hook in hooks if hook.names_script and hook.argument is None]:
        raise NotVerified(f"the {mixed[0]} command does more than start the hook, so it was not run")
