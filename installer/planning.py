"""Work out everything that an install or an uninstall would do. Nothing here writes."""

import json
import os
import sys
from argparse import Namespace
from datetime import date
from pathlib import Path

from . import departures, disk, environment, layout, memory, ownership, schedulers, settings
from .choices import FORMAT, Choices, Places, Record, record_path
from .model import Change, File, Plan, Refused

_SEED_QUESTION = (
    "The harness comes with two sets of coding conventions: one for Elixir and Phoenix, and one for a functional\n"
    "style with few dependencies. They would apply in all your projects. Add them to the shared memory?"
)
_CODEX_APPROVAL = (
    "Codex skips the hook that shows it the index until you trust it: run /hooks in Codex and review print-index."
)


def plan_install(args: Namespace, places: Places, record: Record) -> Plan:
    departures.require_prerequisites(places)
    choices = _choose(args, places, record)
    plan = Plan()
    parts = [*layout.parts(places, choices), *schedulers.parts(choices.scheduler, places)]
    if choices.python == environment.python_in(places.data_dir):
        plan.environment = environment.needed(places.data_dir)
        plan.trees_to_delete = environment.outdated(places.data_dir, plan.environment)
        parts.append(File(_environment_claim(places), f"{places.claude_dir}\n"))

    known = record.get("owned") or ownership.recovered(parts, places)
    unpooled = _unpool(plan, args, places, record, choices.python) if _is_pooled(places, record) else None
    placed = {
        str(part.path): ownership.place(part, known.get(str(part.path)), places, args.force, unpooled) for part in parts
    }
    in_use = {os.path.realpath(path) for path in placed}
    retired = [ownership.retire(Path(old), known[old], places) for old in known if os.path.realpath(old) not in in_use]
    removals = [*filter(None, [unpooled]), *(outcome.change for outcome in retired)]
    # The upgrade rewrites the index and the log, which the earlier install has already started.
    is_started = unpooled and (places.memory_dir / "log.md").exists()
    additions = [] if is_started else memory.changes(places.memory_dir, _today(args), choices.seed_memories)
    additions += [outcome.change for outcome in placed.values()]
    plan.folders = _new_folders(places, additions)
    if choices.scheduler == "cron":
        additions.append(schedulers.with_cron_line(places))
    elif record.get("scheduler") == "cron":
        removals += schedulers.without_cron_line(places)

    new_record = _record(places, choices, record) | {
        "folders": sorted({*record.get("folders", []), *map(str, plan.folders)}),
        "owned": {path: outcome.ownership for path, outcome in placed.items() if outcome.ownership},
    }
    # The record changes between the two, so that after a kill it still covers everything of ours on disk.
    plan.changes = _needed(*removals, _record_change(places, new_record), *additions)
    plan.stop, plan.start = schedulers.commands(choices.scheduler, plan.changes, places)
    if plan.changes and memory.has_own(places):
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
    retired = [ownership.retire(Path(path), owned, places) for path, owned in reversed(record["owned"].items())]
    plan = Plan(notes=[note for outcome in retired for note in outcome.notes])
    if _is_pooled(places, record):  # or the projects would go back to the memory of the day of the install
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


def _is_pooled(places: Places, record: Record) -> bool:
    path = places.claude_dir / "settings.json"
    ours = record["owned"].get(str(path), {}).get("ours", []) if record.get("format") == 1 else []
    return settings.is_pooled_by_us(path, ours)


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
    return Change(path, text := disk.read_to_edit(path), settings.without_memory_dir(path, text))


def _choose(args: Namespace, places: Places, record: Record) -> Choices:
    """What is not asked for anew stays as it was last time."""
    return Choices(
        python=environment.choose_python(args.python, record.get("python"), places.data_dir),
        scheduler=schedulers.choose(args.scheduler or record.get("scheduler", "auto"), places),
        agents=args.agent or record.get("agents", ["claude"]),
        permissions=record.get("permissions", True) if args.permissions is None else args.permissions,
        seed_memories=_wants_seeds(args, places, record),
    )


def _wants_seeds(args: Namespace, places: Places, record: Record) -> bool:
    """The seeds are somebody else's conventions, so they come unasked only to a home that has no memory at all."""
    chosen = record.get("seed_memories") if args.seed_memories is None else args.seed_memories
    if chosen is not None:
        return bool(chosen)
    is_fresh = not memory.has_own(places)
    if args.dry_run or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return is_fresh
    print(_SEED_QUESTION, "[Y/n]" if is_fresh else "[y/N]", end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline().strip().lower()
    return answer.startswith("y") if answer else is_fresh


def _new_folders(places: Places, additions: list[Change]) -> list[Path]:
    wanted = [places.dev_dir, *(places.memory_dir / name for name in memory.FOLDERS)]
    wanted += [change.path.parent for change in additions]
    return sorted({missing for folder in wanted for missing in disk.missing_folders(folder)})


def _record(places: Places, choices: Choices, last: Record) -> Record:
    configured = settings.memory_dir_in(places.claude_dir / "settings.json", places.home)
    follows_settings = configured == str(places.memory_dir) and not _is_pooled(places, last)
    is_same_folder = last.get("memory_dir") == str(places.memory_dir)
    return {
        "format": FORMAT,
        "version": environment.VERSION,
        **vars(places),
        "account_dir": places.account_dir,
        "follows_settings": follows_settings,
        **vars(choices),
        "preexisting": last["preexisting"] if is_same_folder else memory.existing_memories(places.memory_dir),
        "departures": departures.departures(places, choices, follows_settings),
        "prerequisites": departures.failed_prerequisites(places, choices.scheduler, last),
    }


def _record_change(places: Places, record: Record | None) -> Change:
    path = record_path(places.claude_dir)
    text = json.dumps(record, indent=2, ensure_ascii=False, default=str) + "\n" if record else None
    return Change(path, disk.read(path), text)


def _environment_claim(places: Places) -> Path:
    """Installs under several CLAUDE_CONFIG_DIRs share one environment, which goes with the last of them."""
    return places.data_dir / "used-by" / disk.digest(str(places.claude_dir))


def _needed(*changes: Change) -> list[Change]:
    return [change for change in changes if ownership.is_needed(change)]
