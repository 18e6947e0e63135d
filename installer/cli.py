"""The installer's commands: read the options, show the plan, and carry it out."""

import fcntl
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import traceback
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from difflib import unified_diff
from pathlib import Path
from typing import TextIO

from . import choices, disk, environment, layout, merging, planning, schedulers, servers
from .choices import Record
from .disk import Change, Refused
from .layout import Places
from .planning import Plan

_DESCRIPTION = "Install the memory harness in an environment of its own, verify it, and print a report to paste back."


def main() -> int:
    parser = ArgumentParser(prog="install.py", description=_DESCRIPTION, allow_abbrev=False)
    add_install_options(parser)
    parser.add_argument("--agent-name", metavar="NAME", help="the agent that runs this, for the report")
    parser.add_argument("--model", metavar="NAME", help="its model, for the report")
    parser.add_argument("--uninstall", action="store_true", help="remove what install added; memories stay")
    args = parser.parse_args()
    if args.uninstall:
        return uninstall(args)
    return install(args) if args.dry_run else _run_guarded(parser.prog, lambda: _install_and_verify(args))


def add_shared_options(parser: ArgumentParser) -> None:
    """Add the options that install and uninstall have in common."""
    add = parser.add_argument
    add("--dry-run", action="store_true", help="show the plan as a diff, and write nothing")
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


def _parse_agents(text: str) -> list[str]:
    agents = sorted({name.strip() for name in text.split(",")})
    if agents not in (["claude"], ["claude", "codex"]):
        raise ArgumentTypeError("choose claude or claude,codex (Codex reads the memory that Claude Code writes)")
    return agents


def install(args: Namespace) -> int:
    def job() -> int:
        places = _carry_out(args, planning.plan_install, sys.stdout)
        if not args.dry_run:
            print(f"Installed. To check it: {shlex.quote(str(layout.launcher(places)))} verify")
        return 0

    return _run_guarded("memvet install", job)


def uninstall(args: Namespace) -> int:
    def job() -> int:
        _carry_out(args, planning.plan_uninstall, sys.stdout)
        return 0

    return _run_guarded("memvet uninstall", job)


def _install_and_verify(args: Namespace) -> int:
    """Install, then run `memvet verify`. The plan goes to standard error, leaving standard output to the report."""
    _carry_out(args, planning.plan_install, sys.stderr)
    places, record = choices.locate(args)
    options = {
        "home": places.home,
        "claude-dir": places.claude_dir,
        "dev-dir": places.dev_dir,
        "today": args.today,
        "agent-name": args.agent_name,
        "model": args.model,
    }
    given = [f"--{name}={value}" for name, value in options.items() if value]
    return subprocess.run([record["python"], "-I", "-m", "memvet", "verify", "--format=md", *given]).returncode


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


def _carry_out(args: Namespace, planner: Callable[[Namespace, Places, Record], Plan], output: TextIO) -> Places:
    """Make a plan and show it, and apply it unless this is a dry run."""
    with _locked(choices.locate(args)[0].home):
        places, record = choices.locate(args)
        plan = planner(args, places, record)
        _require_applicable(plan, places)

        def show(text: str) -> None:
            text = re.sub(rf"(?m)^(\w+ +){re.escape(str(places.home))}/", r"\1~/", text)
            print(text.encode(output.encoding, "backslashreplace").decode(output.encoding), file=output, flush=True)

        show("\n".join(_describe(plan, with_diff=args.dry_run)) or "Nothing to change.")
        if args.dry_run:
            _run_unpooling(plan, show)
        else:
            _apply(plan, places, show)
    return places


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


def _describe(plan: Plan, with_diff: bool) -> Iterator[str]:
    """Yield the lines that show a plan to the user."""
    if plan.environment:
        yield f"build   {plan.environment.folder}"
    yield from (f"run     {shlex.join(command)}" for command in plan.stop_commands)
    yield from (f"delete  {tree}" for tree in plan.trees_to_delete)
    for change in plan.changes:
        if change.kind == "server":
            yield f"update  {change.path} (memvet's MCP server alone)"
            continue
        yield f"{'create' if change.before is None else 'delete' if change.after is None else 'update'}  {change.path}"
        if with_diff:
            old, new = _diff_lines(change, change.before), _diff_lines(change, change.after)
            # The diff has no context lines, because the user's settings and crontab may hold secrets.
            yield from unified_diff(old, new, str(change.path), str(change.path), n=0, lineterm="")
    filled = {folder for change in plan.changes for folder in change.path.parents}
    yield from (f"create  {folder}/" for folder in plan.folders_to_create if folder not in filled)
    yield from (f"run     {shlex.join(command)}" for command in plan.start_commands)
    yield from (f"note    {note}" for note in plan.notes)


def _diff_lines(change: Change, text: str | None) -> list[str]:
    """Return the lines of a text as the diff shows them."""
    if text and change.path.suffix == ".json":
        # Commas are left out, so that the line before an addition does not count as changed.
        text = json.dumps(merging.parse_json(change.path, text), indent=2, separators=("", ": "), ensure_ascii=False)
    return (text or "").splitlines()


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
    for command in plan.start_commands:
        disk.run(command)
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
