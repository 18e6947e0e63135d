"""Work out everything that an install or an uninstall would do. Nothing here writes."""

import json
import os
import sys
from argparse import Namespace
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from . import disk, environment, first_memory, layout, merging, schedulers, sections, servers
from .choices import Record, choose, is_pooled, make_record, record_path, require_prerequisites
from .disk import Change, Command, FileKind, Refused
from .environment import Environment
from .layout import File, Part, Places
from .merging import SettingsEntries
from .sections import Section

_CODEX_APPROVAL = (
    "Codex skips the hook that shows it the index until you trust it: run /hooks in Codex and review print-index."
)
_FORCE_HINT = "--force replaces it and keeps a backup."
_REPLACES_HANDWRITTEN = "replaces the section that was installed by hand. Lines of your own stay, below memvet's."
_OTHER_HOME = "had another home's paths, and gets this one's."


@dataclass
class Plan:
    """Everything that one run will do. The fields are applied in this order."""

    environment: Environment | None = None
    unpooling: Command | None = None  # moves pooled memories back to their projects
    stop_commands: list[Command] = field(default_factory=list)
    trees_to_delete: list[Path] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    folders_to_create: list[Path] = field(default_factory=list)
    folders_to_prune: list[Path] = field(default_factory=list)
    start_commands: list[Command] = field(default_factory=list)
    registering: Command | None = None  # lists the repositories with memory, so that a renamed one is recognised
    gains: dict[Path, list[str]] = field(default_factory=dict)  # the entries that each settings file gets
    file_notes: dict[str, list[Path]] = field(default_factory=dict)  # each note, with the files that it is true of
    notes: list[str] = field(default_factory=list)

    def take_notes(self, decisions: list[Decision]) -> None:
        for change, _, notes, gains in decisions:
            self.gains |= {change.path: list(gains)} if gains else {}
            for note in notes:
                self.file_notes.setdefault(note, []).append(change.path)


class Ownership(TypedDict):
    """What the record remembers about a part, so that a later run can tell memvet's text from the user's."""

    kind: FileKind | Literal["section", "settings"]
    original: str | None  # the digest of the file that the first install found
    ours: list[str]  # the digests of every text that memvet wrote; for settings, the entries that it added


class Decision(NamedTuple):
    """What happens to one part, what the record will say about it, and what to tell the user."""

    change: Change
    ownership: Ownership | None = None
    notes: tuple[str, ...] = ()
    gains: tuple[str, ...] = ()


def plan_install(args: Namespace, places: Places, record: Record) -> Plan:
    require_prerequisites(places)
    choices = choose(args, places, record)
    plan = Plan()
    parts = [*layout.harness_parts(places, choices), *schedulers.files(choices.scheduler, places)]
    if choices.python == environment.python_in(places.data_dir):
        plan.environment = environment.to_build(places.data_dir, choices.semantic)
        plan.trees_to_delete = environment.outdated(places.data_dir, plan.environment)
        parts.append(File(_environment_claim(places), f"{places.claude_dir}\n"))

    known = record.get("owned") or _recover_ownership(parts, places)
    unpooled = _plan_unpooling(plan, args, places, record, choices.python) if is_pooled(places, record) else None
    placed = {
        str(part.path): _install_part(part, known.get(str(part.path)), places, args.force, unpooled) for part in parts
    }
    in_use = {os.path.realpath(path) for path in placed}
    removed = [_remove_part(Path(old), known[old], places) for old in known if os.path.realpath(old) not in in_use]
    removals = [*filter(None, [unpooled]), *(decision.change for decision in removed)]
    # Unpooling rewrites the existing index and log, so the installer must not change them too.
    has_index_and_log = unpooled and (places.memory_dir / "log.md").exists()
    additions = (
        [] if has_index_and_log else first_memory.initial_memory(places.memory_dir, _today(args), choices.seed_memories)
    )
    additions += [decision.change for decision in placed.values()]
    plan.folders_to_create = _new_folders(places, additions)
    if choices.scheduler == "cron":
        additions.append(schedulers.with_cron_line(places))
    elif record.get("scheduler") == "cron":
        removals += schedulers.without_cron_line(places)

    new_record = make_record(places, choices, record) | {
        "folders": sorted({*record.get("folders", []), *map(str, plan.folders_to_create)}),
        "owned": {path: decision.ownership for path, decision in placed.items() if decision.ownership},
    }
    # The record is written after the removals and before the additions, so that it lists every file of memvet's
    # even if the run is killed.
    plan.changes = _effective(*removals, _record_change(places, new_record), *additions)
    plan.stop_commands, plan.start_commands = schedulers.commands(choices.scheduler, plan.changes, places)
    if plan.changes and first_memory.has_any_memory(places):
        folders = (places.home, places.claude_dir, places.dev_dir, places.account_dir)
        plan.registering = environment.call_command(choices.python, "memvet.hooks.register.main", *folders)
    plan.take_notes([*removed, *placed.values()])
    if any(change.path == places.codex_hooks_file for change in _effective(*additions)):
        plan.notes.append(_CODEX_APPROVAL)
    plan.notes += _command_notes(plan, places, record)
    return plan


def _command_notes(plan: Plan, places: Places, record: Record) -> list[str]:
    """Say what the user would not expect of the `memvet` command that they type."""
    on_path = layout.launcher_on_path(places)
    if on_path.is_symlink() and not record:
        return [
            "The hooks run their own copy of memvet. After an upgrade with pipx or uv, run `memvet install` again.",
            f"Removing memvet from pipx or uv leaves them running. To remove them: {layout.launcher(places)} uninstall",
        ]
    if str(on_path.parent) not in os.get_exec_path() and any(change.path == on_path for change in plan.changes):
        return [f"{on_path.parent} is not on your PATH. Add it, or type {on_path} for `memvet`."]
    if environment.is_running_from(places.data_dir) and not plan.changes and not plan.environment:
        return [
            "Nothing to change. This is the installed copy, which cannot upgrade itself. Run the newer code's "
            "installer: `python3 installer/install.py`, or `uvx --from WHEEL-OR-URL memvet install`."
        ]
    return []


def plan_uninstall(args: Namespace, places: Places, record: Record) -> Plan:
    if not record:
        return Plan(notes=[f"{record_path(places.claude_dir)} does not exist, so memvet installed nothing here."])
    # Parts are removed in reverse order, so that a hook is unregistered before its script is deleted.
    removed = [_remove_part(Path(path), owned, places) for path, owned in reversed(record["owned"].items())]
    plan = Plan()
    plan.take_notes(removed)
    # Without unpooling, each project would be left with only the memories that it had before the install.
    if is_pooled(places, record):
        _plan_unpooling(plan, args, places, record, None)
    crontab = schedulers.without_cron_line(places) if record["scheduler"] == "cron" else []
    plan.changes = _effective(*crontab, *(decision.change for decision in removed), _record_change(places, None))
    plan.stop_commands, plan.start_commands = schedulers.commands("none", plan.changes, places)
    claim = _environment_claim(places)
    if set(claim.parent.glob("*")) <= {claim}:
        plan.trees_to_delete = [*sorted(places.data_dir.glob("env*")), *filter(Path.exists, [places.cache_dir])]
    folders = map(Path, reversed(record["folders"]))
    plan.folders_to_prune = [folder for folder in folders if not folder.is_relative_to(places.memory_dir)]
    plan.notes.append(
        f"All memories are kept. The shared memory is in {places.memory_dir}, and backups are in {places.state_dir}."
    )
    if not record.get("follows_settings"):
        index = layout.abbreviate_home(places.memory_dir / "MEMORY.md", places.home).replace(" ", "\\ ")
        plan.notes.append(f"To keep the shared index loading, add this line to {places.claude_dir}/CLAUDE.md: @{index}")
    return plan


def _install_part(
    part: Part, known: Ownership | None, places: Places, force: bool, earlier: Change | None = None
) -> Decision:
    """Decide how to put one part in place without losing anything of the user's.

    `known` is what the record says about the part. `earlier` is a change that the plan makes first, which may be to the
    same file.
    """
    kind = part.kind if isinstance(part, File) else "text"
    before = servers.read(part.path, kind) if isinstance(part, File) else disk.read_to_edit(part.path)
    before = earlier.after if earlier and earlier.path == part.path else before
    found = None if before is None else disk.digest(before)
    original, ours = (known["original"], known["ours"]) if known else (found, [])
    notes: tuple[str, ...] = ()
    owned: Ownership

    match part:
        case SettingsEntries():
            after, entries = merging.merge_settings(part, before, ours, force)
            owned = {"kind": "settings", "original": original, "ours": sorted(set(entries))}
            return Decision(Change(part.path, before, after), owned, gains=tuple(set(entries) - set(ours)))
        case Section():
            owned = {"kind": "section", "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            present, text = sections.marked_section(part.path, before or ""), part.text
            if present is None and sections.handwritten_section(before or ""):
                notes = (_REPLACES_HANDWRITTEN,)
            elif present is not None and disk.digest(present) not in owned["ours"] and not force:
                text, notes = _with_edits_kept(present, part.text, owned, places, "memvet's section")
            after = before if present == text else sections.merge_section(part.path, before or "", text)
        case File():
            owned = {"kind": kind, "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            after = part.text
            is_present = kind != "server" or servers.is_entry(before)
            if before is not None and is_present and found not in owned["ours"]:
                if force or (part.in_spec and found == original):
                    notes = ("replaces a file that memvet did not write.",)
                else:
                    after, notes = _with_edits_kept(before, part.text, owned, places, "it")
                if after == before and found == original:
                    note = f"you already have a file here, and yours stays. {_FORCE_HINT}"
                    return Decision(Change(part.path, before, before), None, (note,))
    return Decision(Change(part.path, before, after, kind), owned, notes)


def _with_edits_kept(
    present: str, wanted: str, owned: Ownership, places: Places, subject: str
) -> tuple[str, tuple[str, ...]]:
    """Return what becomes of a text that this install did not write, and the notes that tell the user."""
    text = layout.with_own_paths(present, wanted, places.home)
    notes = (_OTHER_HOME,) if text != present else ()
    if disk.digest(text) in owned["ours"]:
        return wanted, notes
    return text, (*notes, f"{subject} has your edits, which stay. {_FORCE_HINT}")


def _remove_part(path: Path, owned: Ownership, places: Places) -> Decision:
    """Decide how to take one part out: restore what was there before memvet, but keep the user's later edits."""
    kind = owned["kind"]
    read_as: FileKind = "link" if kind == "link" else "server" if kind == "server" else "text"
    if path == layout.launcher_on_path(places) and path.is_symlink():  # pipx or uv has taken the name over
        return Decision(Change(path, None, None))
    before = servers.read(path, read_as)
    unchanged = Change(path, before, before)
    if (
        before is None
        or disk.digest(before) == owned["original"]
        or (kind == "server" and not servers.is_entry(before))
    ):
        return Decision(unchanged)
    original = disk.read(places.backup(path, owned["original"])) if owned["original"] else None
    if kind == "settings":
        return Decision(Change(path, before, merging.remove_settings(path, before, owned["ours"], original)))
    text = sections.marked_section(path, before) if kind == "section" else before
    if text is None:
        return Decision(unchanged)
    if disk.digest(text) not in owned["ours"]:
        return Decision(unchanged, None, ("it has your edits, so it stays.",))
    after = sections.remove_section(path, before, original) if kind == "section" else original
    return Decision(Change(path, before, after, read_as))


def _recover_ownership(parts: list[Part], places: Places) -> dict[str, Ownership]:
    """Reconstruct what memvet owns if it is installed but the record is lost.

    Without this, memvet's files would be taken for the user's, and an uninstall would leave them behind.
    """
    if "# Installed by memvet." not in (disk.read(layout.lint_script(places)) or ""):
        return {}

    def entries(part: Part) -> list[str]:
        return merging.merge_settings(part, None, [])[1] if isinstance(part, SettingsEntries) else []

    return {str(part.path): {"kind": "text", "original": None, "ours": entries(part)} for part in parts}


def _today(args: Namespace) -> date:
    today: date | None = getattr(args, "today", None)
    return today or date.today()


def _plan_unpooling(plan: Plan, args: Namespace, places: Places, record: Record, python: Path | None) -> Change:
    """Plan to move pooled memories back to their projects, and return the change that removes `autoMemoryDirectory`.

    Both happen before the record gets its new format, so that if this run is killed, the next one finishes the job.
    """
    function, backups = "memvet.commands.upgrading.main", places.backup_dir / "memory"
    mode = "preview" if args.dry_run else "apply"
    arguments = (places.home, places.claude_dir, record["memory_dir"], backups, _today(args), mode)
    if python and not args.dry_run:
        plan.unpooling = environment.call_command(python, function, *arguments)
    else:
        plan.unpooling = environment.call_command_from_source([sys.executable, record["python"]], function, *arguments)
    if plan.unpooling is None and not args.dry_run:
        raise Refused(
            "the memories must be moved back to their projects first, but memvet's Python is missing. "
            "Run the install again, and then uninstall."
        )
    if plan.unpooling is None:
        plan.notes.append("The memories will move back to their projects. Previewing that needs memvet's dependencies.")
    plan.notes.append(f"Each project loads its own memory again. Changed files are backed up in {backups}.")
    path = places.settings_file
    return Change(path, text := disk.read_to_edit(path), merging.without_memory_dir(path, text))


def _new_folders(places: Places, additions: list[Change]) -> list[Path]:
    wanted = [places.dev_dir, *(places.memory_dir / name for name in first_memory.MEMORY_SUBFOLDERS)]
    wanted += [change.path.parent for change in additions]
    return sorted({missing for folder in wanted for missing in disk.missing_folders(folder)})


def _record_change(places: Places, record: Record | None) -> Change:
    path = record_path(places.claude_dir)
    text = json.dumps(record, indent=2, ensure_ascii=False, default=str) + "\n" if record else None
    return Change(path, disk.read(path), text)


def _environment_claim(places: Places) -> Path:
    """Return the file that marks the environment as used by this install.

    Installs under several CLAUDE_CONFIG_DIRs share one environment, which is deleted when the last of them is removed.
    """
    return places.data_dir / "used-by" / disk.digest(str(places.claude_dir))


def _effective(*changes: Change) -> list[Change]:
    """Keep the changes that alter a file, or that make a script executable again."""
    return [
        change
        for change in changes
        if change.before != change.after or (change.kind == "script" and not os.access(change.path, os.X_OK))
    ]
