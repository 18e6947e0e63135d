"""Work out everything that an install or an uninstall would do. Nothing here writes."""

import json
import os
import sys
from argparse import Namespace
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from . import disk, environment, layout, merging, schedulers
from .choices import Record, choose, is_pooled, make_record, record_path, require_prerequisites
from .disk import Change, Command, Medium, Refused
from .environment import Environment
from .layout import File, Part, Places
from .merging import Section, Settings


class Ownership(TypedDict):
    """What the record remembers about a part, so that a later run can tell our work from the user's."""

    kind: Literal["text", "script", "link", "crontab", "section", "settings"]
    original: str | None  # the digest of the file that the first install found
    ours: list[str]  # the digests of every text that we wrote; for settings, the entries that we added


@dataclass
class Plan:
    """The fields are applied in this order."""

    environment: Environment | None = None
    unpooling: Command | None = None  # puts the memories of a format 1 install back in their projects
    stop: list[Command] = field(default_factory=list)
    trees_to_delete: list[Path] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    folders_to_prune: list[Path] = field(default_factory=list)
    start: list[Command] = field(default_factory=list)
    registering: Command | None = None  # notes the repositories that have memory, to know them after a rename
    notes: list[str] = field(default_factory=list)


_CODEX_APPROVAL = (
    "Codex skips the hook that shows it the index until you trust it: run /hooks in Codex and review print-index."
)


def plan_install(args: Namespace, places: Places, record: Record) -> Plan:
    require_prerequisites(places)
    choices = choose(args, places, record)
    plan = Plan()
    parts = [*layout.parts(places, choices), *schedulers.parts(choices.scheduler, places)]
    if choices.python == environment.python_in(places.data_dir):
        plan.environment = environment.needed(places.data_dir)
        plan.trees_to_delete = environment.outdated(places.data_dir, plan.environment)
        parts.append(File(_environment_claim(places), f"{places.claude_dir}\n"))

    known = record.get("owned") or recovered(parts, places)
    unpooled = _unpool(plan, args, places, record, choices.python) if is_pooled(places, record) else None
    placed = {str(part.path): place(part, known.get(str(part.path)), places, args.force, unpooled) for part in parts}
    in_use = {os.path.realpath(path) for path in placed}
    retired = [retire(Path(old), known[old], places) for old in known if os.path.realpath(old) not in in_use]
    removals = [*filter(None, [unpooled]), *(outcome.change for outcome in retired)]
    # The upgrade rewrites the index and the log, which the earlier install has already started.
    is_started = unpooled and (places.memory_dir / "log.md").exists()
    additions = [] if is_started else layout.changes(places.memory_dir, _today(args), choices.seed_memories)
    additions += [outcome.change for outcome in placed.values()]
    plan.folders = _new_folders(places, additions)
    if choices.scheduler == "cron":
        additions.append(schedulers.with_cron_line(places))
    elif record.get("scheduler") == "cron":
        removals += schedulers.without_cron_line(places)

    new_record = make_record(places, choices, record) | {
        "folders": sorted({*record.get("folders", []), *map(str, plan.folders)}),
        "owned": {path: outcome.ownership for path, outcome in placed.items() if outcome.ownership},
    }
    # The record changes between the two, so that after a kill it still covers everything of ours on disk.
    plan.changes = _needed(*removals, _record_change(places, new_record), *additions)
    plan.stop, plan.start = schedulers.commands(choices.scheduler, plan.changes, places)
    if plan.changes and layout.has_own(places):
        folders = (places.home, places.claude_dir, places.dev_dir, places.account_dir)
        plan.registering = environment.calling(choices.python, "memvet.hooks.register.main", *folders)
    plan.notes += [note for outcome in [*retired, *placed.values()] for note in outcome.notes]
    if any(change.path == places.codex_home / "hooks.json" for change in _needed(*additions)):
        plan.notes.append(_CODEX_APPROVAL)
    on_path = layout.launcher_on_path(places)
    if str(on_path.parent) not in os.get_exec_path() and any(change.path == on_path for change in plan.changes):
        plan.notes.append(f"{on_path.parent} is not on your PATH. Add it, or type {on_path} for `memvet`.")
    return plan


def plan_uninstall(args: Namespace, places: Places, record: Record) -> Plan:
    if not record:
        return Plan(notes=[f"{record_path(places.claude_dir)} does not exist, so memvet installed nothing here."])
    # Backwards, so that a hook is unregistered before its script goes.
    retired = [retire(Path(path), owned, places) for path, owned in reversed(record["owned"].items())]
    plan = Plan(notes=[note for outcome in retired for note in outcome.notes])
    if is_pooled(places, record):  # or the projects would go back to the memory of the day of the install
        _unpool(plan, args, places, record, None)
    crontab = schedulers.without_cron_line(places) if record["scheduler"] == "cron" else []
    plan.changes = _needed(*crontab, *(outcome.change for outcome in retired), _record_change(places, None))
    plan.stop, plan.start = schedulers.commands("none", plan.changes, places)
    claim = _environment_claim(places)
    if set(claim.parent.glob("*")) <= {claim}:
        plan.trees_to_delete = [*sorted(places.data_dir.glob("env*")), *filter(Path.exists, [places.cache_dir])]
    folders = map(Path, reversed(record["folders"]))
    plan.folders_to_prune = [folder for folder in folders if not folder.is_relative_to(places.memory_dir)]
    plan.notes.append(f"All memory stays, the shared one in {places.memory_dir}. Backups are in {places.state_dir}.")
    if not record.get("follows_settings"):
        index = layout.from_home(places.memory_dir / "MEMORY.md", places.home).replace(" ", "\\ ")
        plan.notes.append(f"To keep the shared index loading, add this line to {places.claude_dir}/CLAUDE.md: @{index}")
    return plan


def _today(args: Namespace) -> date:
    today: date | None = getattr(args, "today", None)
    return today or date.today()


def _unpool(plan: Plan, args: Namespace, places: Places, record: Record, python: Path | None) -> Change:
    """Plan the memories' way back to their projects, and return the change that takes out `autoMemoryDirectory`.

    Both come before the record's new format, so that a run that is killed in between is finished by the next.
    """
    function, backups = "memvet.commands.upgrading.main", places.state_dir / "backups/memory"
    mode = "preview" if args.dry_run else "apply"
    arguments = (places.home, places.claude_dir, record["memory_dir"], backups, _today(args), mode)
    if python and not args.dry_run:
        plan.unpooling = environment.calling(python, function, *arguments)
    else:
        plan.unpooling = environment.running_this_code([sys.executable, record["python"]], function, *arguments)
    if plan.unpooling is None and not args.dry_run:
        raise Refused("The memories must go back to their projects first, and memvet's Python is gone. Install again.")
    if plan.unpooling is None:
        plan.notes.append("The memories will go back to their projects. No Python here can preview that yet.")
    plan.notes.append(f"Each project loads its own memory again. Files that change are kept in {backups}.")
    path = places.claude_dir / "settings.json"
    return Change(path, text := disk.read_to_edit(path), merging.without_memory_dir(path, text))


def _new_folders(places: Places, additions: list[Change]) -> list[Path]:
    wanted = [places.dev_dir, *(places.memory_dir / name for name in layout.FOLDERS)]
    wanted += [change.path.parent for change in additions]
    return sorted({missing for folder in wanted for missing in disk.missing_folders(folder)})


def _record_change(places: Places, record: Record | None) -> Change:
    path = record_path(places.claude_dir)
    text = json.dumps(record, indent=2, ensure_ascii=False, default=str) + "\n" if record else None
    return Change(path, disk.read(path), text)


def _environment_claim(places: Places) -> Path:
    """Installs under several CLAUDE_CONFIG_DIRs share one environment, which goes with the last of them."""
    return places.data_dir / "used-by" / disk.digest(str(places.claude_dir))


def _needed(*changes: Change) -> list[Change]:
    return [change for change in changes if is_needed(change)]


_FORCE = "--force replaces it and keeps a backup."


class Outcome(NamedTuple):
    change: Change
    ownership: Ownership | None = None
    notes: tuple[str, ...] = ()


def place(part: Part, known: Ownership | None, places: Places, force: bool, earlier: Change | None = None) -> Outcome:
    """`earlier` is a change to the same file that the plan makes first."""
    medium = part.medium if isinstance(part, File) else "text"
    before = disk.read(part.path, medium) if isinstance(part, File) else disk.read_to_edit(part.path)
    before = earlier.after if earlier and earlier.path == part.path else before
    found = None if before is None else disk.digest(before)
    original, ours = (known["original"], known["ours"]) if known else (found, [])
    backup = f"The old file is kept as {places.backup(part.path, found or '')}."
    notes: tuple[str, ...] = ()
    owned: Ownership

    match part:
        case Settings():
            after, entries = merging.merge_settings(part, before, ours, force)
            owned = {"kind": "settings", "original": original, "ours": sorted(set(entries))}
            notes = tuple(f"{part.path} gains: {entry}" for entry in entries if entry not in ours)
        case Section():
            owned = {"kind": "section", "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            present = merging.current(part.path, before or "")
            after = before if present == part.text else merging.merge_section(part.path, before or "", part.text)
            if present is None and merging.written_by_hand(before or ""):
                notes = (f"{part.path}: replaces the section that was installed by hand. {backup}",)
            elif present is not None and disk.digest(present) not in owned["ours"] and not force:
                after, notes = before, (f"{part.path}: memvet's section has your edits, so it stays. {_FORCE}",)
        case File():
            owned = {"kind": medium, "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            after = part.text
            if found is not None and found not in owned["ours"]:
                if force or (part.in_spec and found == original):
                    notes = (f"{part.path}: replaces a file that memvet did not write. {backup}",)
                elif found == original:
                    return Outcome(Change(part.path, before, before), None, (f"{part.path}: yours stays. {_FORCE}",))
                else:
                    after, notes = before, (f"{part.path}: it has your edits, so it stays. {_FORCE}",)
    return Outcome(Change(part.path, before, after, medium), owned, notes)


def recovered(parts: list[Part], places: Places) -> dict[str, Ownership]:
    """Stand in for a record that was lost, or our own files would pass for the user's and outlast an uninstall."""
    if "# Installed by memvet." not in (disk.read(layout.runner(places)) or ""):
        return {}

    def entries(part: Part) -> list[str]:
        return merging.merge_settings(part, None, [])[1] if isinstance(part, Settings) else []

    return {str(part.path): {"kind": "text", "original": None, "ours": entries(part)} for part in parts}


def retire(path: Path, owned: Ownership, places: Places) -> Outcome:
    """Put back what was there before memvet, as far as the user has not changed it since."""
    kind = owned["kind"]
    medium: Medium = "link" if kind == "link" else "text"
    before = disk.read(path, medium)
    if before is None or disk.digest(before) == owned["original"]:
        return Outcome(Change(path, before, before))
    original = disk.read(places.backup(path, owned["original"])) if owned["original"] else None
    if kind == "settings":
        return Outcome(Change(path, before, merging.remove_settings(path, before, owned["ours"], original)))
    text = merging.current(path, before) if kind == "section" else before
    if text is None:
        return Outcome(Change(path, before, before))
    if disk.digest(text) not in owned["ours"]:
        return Outcome(Change(path, before, before), None, (f"{path}: it has your edits, so it stays.",))
    after = merging.remove_section(path, before, original) if kind == "section" else original
    return Outcome(Change(path, before, after, medium))


def is_needed(change: Change) -> bool:
    lost_its_mode = change.medium == "script" and not os.access(change.path, os.X_OK)
    return change.before != change.after or lost_its_mode
