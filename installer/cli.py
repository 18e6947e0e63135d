"""The installer's commands: read the options, show the plan, and carry it out."""

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import traceback
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from . import choices, disk, environment, layout, planning, schedulers, servers
from .choices import Record
from .disk import Change, Refused
from .layout import Places
from .planning import Plan
from .screen import Screen, describe

_DESCRIPTION = (
    "Install the memory harness in an environment of its own, and verify it. A pipe gets the report to paste."
)


def main() -> int:
    parser = ArgumentParser(prog="install.py", description=_DESCRIPTION, allow_abbrev=False)
    add_install_options(parser)
    parser.add_argument("--agent-name", metavar="NAME", help="the agent that runs this, for the report")
    parser.add_argument("--model", metavar="NAME", help="its model, for the report")
    parser.add_argument("--uninstall", action="store_true", help="remove what install added; memories stay")
    args = parser.parse_args()
    if args.uninstall:
        return uninstall(args)
    return _run_guarded(parser.prog, lambda: _install(args, with_report=True))


def add_shared_options(parser: ArgumentParser) -> None:
    """Add the options that install and uninstall have in common."""
    add = parser.add_argument
    add("--dry-run", action="store_true", help="list the files that would change, and write nothing")
    add("--diff", action="store_true", help="a dry run that also shows the lines that would change")
    add("--home", metavar="DIR", help="the home folder (default: yours)")
    add("--claude-dir", metavar="DIR", help="the client's folder (default: $CLAUDE_CONFIG_DIR or ~/.claude)")
    parser.set_defaults(dev_dir=None, memory_dir=None)


def add_install_options(parser: ArgumentParser) -> None:
    add_shared_options(parser)
    add = parser.add_argument
    add("--today", metavar="YYYY-MM-DD", type=date.fromisoformat, help="act as if this were the date")
    add("--force", action="store_true", help="replace files of the harness that you edited, keeping backups")
    add = parser.add_argument_group("choices, which later runs remember").add_argument
    add("--dev-dir", metavar="DIR", help="the code that memories cite (default: $AILI_DEV_DIR or ~/Development)")
    add("--memory-dir", metavar="DIR", help="the shared memory (default: your autoMemoryDirectory, or the spec's)")
    add("--scheduler", choices=["auto", *schedulers.PROGRAMS, "none"], help="what runs the weekly lint (default: auto)")
    add(
        "--agent", metavar="claude[,codex]", type=_parse_agents, help="the agents that use the memory (default: claude)"
    )
    seeding = "add the spec's two sets of coding conventions (default: ask, or only in a home with no memory)"
    add("--seed-memories", action=BooleanOptionalAction, help=seeding)
    add("--permissions", action=BooleanOptionalAction, help="allow recall and saving without prompts (default: yes)")
    add("--python", metavar="PY", help="use this interpreter, which has memvet, instead of making an environment")
    meaning = "also search by meaning, which downloads a model: the default one, or this name or folder"
    add("--semantic", metavar="MODEL", nargs="?", const="", help=meaning)


def _parse_agents(text: str) -> list[str]:
    agents = sorted({name.strip() for name in text.split(",")})
    if agents not in (["claude"], ["claude", "codex"]):
        raise ArgumentTypeError("choose claude or claude,codex (Codex reads the memory that Claude Code writes)")
    return agents


def install(args: Namespace) -> int:
    return _run_guarded("memvet install", lambda: _install(args, with_report=False))


def uninstall(args: Namespace) -> int:
    def job() -> int:
        _carry_out(args, planning.plan_uninstall, Screen(sys.stdout))
        return 0

    return _run_guarded("memvet uninstall", job)


def _install(args: Namespace, with_report: bool) -> int:
    """Install, and on a terminal verify too.

    `with_report` always verifies, returns the status of that, and gives the report to an output that is no terminal.
    """
    is_dry_run = args.dry_run or args.diff
    is_reporting = with_report and not is_dry_run and not sys.stdout.isatty()
    screen = Screen(sys.stderr if is_reporting else sys.stdout)
    _carry_out(args, planning.plan_install, screen)
    if is_dry_run:
        return 0
    places, record = choices.locate(args)
    if args.semantic is not None:
        model = _run_memvet(record, places, "model", *filter(None, [args.semantic]))
        failed = "Memories are matched by words alone for now. To try again: memvet model"
        screen.show(f"note    {failed if model.returncode else model.stdout.decode(errors='replace').strip()}")
    memvet = "memvet" if _is_on_path(places, record) else _as_typed(layout.launcher(places))
    if not is_reporting and not sys.stdout.isatty():
        screen.show(f"Installed. To check it: {memvet} verify. For the report to paste: {memvet} verify --format=md")
        return 0
    options = {
        "format": "md" if is_reporting else "text",
        "dev-dir": places.dev_dir,
        "today": args.today,
        "agent-name": getattr(args, "agent_name", None),
        "model": getattr(args, "model", None),
    }
    verified = _run_memvet(record, places, "verify", *(f"--{name}={value}" for name, value in options.items() if value))
    report = verified.stdout.decode(errors="replace")
    if is_reporting:
        sys.stdout.buffer.write(verified.stdout)
        sys.stdout.flush()
    screen.show_verdict(report.rstrip().rpartition("\n")[2] if is_reporting else report, lines_to_come=2)
    if verified.returncode:
        screen.show(f"Next: deal with what the checks found, until this passes: {memvet} verify")
    else:
        screen.show(f"Next: start a new Claude Code session. To see what memory it gets: {memvet} status")
    screen.show(f"For the report to paste: {memvet} verify --format=md")
    return verified.returncode if with_report else 0


def _run_memvet(record: Record, places: Places, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Run a command of the memvet that was just installed. Its errors and its progress go straight to the user."""
    where = [f"--home={places.home}", f"--claude-dir={places.claude_dir}"]
    return subprocess.run([record["python"], "-I", "-m", "memvet", *arguments, *where], stdout=subprocess.PIPE)


def _is_on_path(places: Places, record: Record) -> bool:
    """Tell whether a plain `memvet` in the caller's shell starts memvet, and means this install."""
    command = layout.launcher_on_path(places)
    callers = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    is_memvet = command.is_file() and (command.is_symlink() or str(command) in record["owned"])
    return is_memvet and str(command.parent) in os.get_exec_path() and callers.resolve() == places.claude_dir.resolve()


def _as_typed(program: Path) -> str:
    """Spell a program as briefly as the caller's shell allows."""
    short = layout.abbreviate_home(program, Path.home())
    return short if shlex.quote(short.lstrip("~")) == short.lstrip("~") else shlex.quote(str(program))


def _run_guarded(program: str, job: Callable[[], int]) -> int:
    """Run a job with a safe umask, and turn any error into a message and an exit status."""
    # The hooks run the code in memvet's environment, so other users must not be able to write to it.
    os.umask(os.umask(0o077) | 0o022)
    try:
        return job()
    except (Refused, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        traceback.print_exc()  # Python would exit with 1, which memvet reserves for findings
        return 2


def _carry_out(args: Namespace, planner: Callable[[Namespace, Places, Record], Plan], screen: Screen) -> None:
    """Make a plan and show it, and apply it unless this is a dry run."""
    args.dry_run |= args.diff
    with _locked(choices.locate(args)[0].home):
        places, record = choices.locate(args)
        plan = planner(args, places, record)
        _require_applicable(plan, places)
        if any(map(_needs_backup, plan.changes)):
            plan.notes.append(f"Each file that changes is backed up in {places.backup_dir}.")
        screen.show(describe(plan, places, each_file=args.dry_run, with_diff=args.diff))
        if not args.dry_run:
            _apply(plan, places, screen.show)
            return
        _run_unpooling(plan, screen.show)
        if plan.changes and not args.diff:
            screen.show("Nothing was written. --diff shows the lines that would change.")


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    """Wait until no other installer runs in this home. The folder itself is locked, so a dry run writes nothing."""
    descriptor = os.open(home, os.O_RDONLY)
    with suppress(OSError):  # NFS cannot lock a folder
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(descriptor)


def _require_applicable(plan: Plan, places: Places) -> None:
    """Refuse the whole plan, before anything is written, if some file or folder cannot be written."""
    for folder in plan.folders_to_create:
        disk.require_writable_folder(folder)
    for change in plan.changes:
        disk.require_changeable(change)
    if any(map(_needs_backup, plan.changes)):
        disk.require_writable_folder(places.backup_dir)


def _apply(plan: Plan, places: Places, show: Callable[[str], None]) -> None:
    if plan.environment:
        environment.build(plan.environment)
    _run_unpooling(plan, show)
    for command in plan.stop_commands:
        disk.run(command)
    for change in filter(_needs_backup, plan.changes):
        text = change.before or ""
        disk.write(places.backup(change.path, disk.digest(text)), text, 0o600)
    for tree in plan.trees_to_delete:
        if tree.is_symlink():
            tree.unlink()
        else:
            shutil.rmtree(tree)
    for change in plan.changes:
        if servers.read(change.path, change.kind) != change.before:
            raise Refused(f"{change.path} changed while the installer was running, and was left alone. Run it again.")
        servers.apply_change(change)
    for folder in plan.folders_to_create:
        disk.make_folder(folder)
    for folder in plan.folders_to_prune:
        with suppress(OSError):  # the folder still holds something of the user's
            folder.rmdir()
    try:
        for command in plan.start_commands:
            disk.run(command)
    except Refused as error:  # all else is in place, and session starts make up for a scheduler
        show(f"note    {' '.join(str(error).split())}\nnote    {schedulers.remedy(command)} {choices.CATCH_UP}")
    if plan.registering:
        disk.succeeds(plan.registering)  # if this fails, the next session start does the same work


def _run_unpooling(plan: Plan, show: Callable[[str], None]) -> None:
    """Run the command that moves pooled memories back to their projects. In a dry run it only shows the moves."""
    if plan.unpooling and (
        output := disk.run(plan.unpooling, name="moving the memories back to their projects").rstrip()
    ):
        show(output)


def _needs_backup(change: Change) -> bool:
    """Tell whether a change needs a backup. A deletion does not, since only files that memvet wrote are deleted."""
    return change.before is not None and change.after is not None
