"""Install the memory harness in an environment of its own, verify it, and print a report to paste back."""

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

from . import choices, disk, environment, layout, merging, planning, schedulers
from .disk import Change, Refused
from .layout import Places
from .planning import Plan


def add_shared_options(parser: ArgumentParser) -> None:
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
    add("--agent", metavar="claude[,codex]", type=_agents, help="the agents that use the memory (default: claude)")
    seeding = "add the spec's two sets of coding conventions (default: ask, or only in a home with no memory)"
    add("--seed-memories", action=BooleanOptionalAction, help=seeding)
    add("--permissions", action=BooleanOptionalAction, help="allow recall and saving without prompts (default: yes)")
    add("--python", metavar="PY", help="use this interpreter, which has memvet, instead of making an environment")


def _agents(text: str) -> list[str]:
    agents = sorted({name.strip() for name in text.split(",")})
    if agents not in (["claude"], ["claude", "codex"]):
        raise ArgumentTypeError("choose claude or claude,codex (Codex reads the memory that Claude Code writes)")
    return agents


def install(args: Namespace) -> int:
    def job() -> int:
        places = _carry_out(args, lambda *found: planning.plan_install(args, *found), sys.stdout)
        if not args.dry_run:
            print(f"Installed. To check it: {shlex.quote(str(layout.launcher(places)))} verify")
        return 0

    return _guarded("memvet install", job)


def uninstall(args: Namespace) -> int:
    def job() -> int:
        _carry_out(args, lambda *found: planning.plan_uninstall(args, *found), sys.stdout)
        return 0

    return _guarded("memvet uninstall", job)


def main() -> int:
    parser = ArgumentParser(prog="install.py", description=__doc__, allow_abbrev=False)
    add_install_options(parser)
    parser.add_argument("--agent-name", metavar="NAME", help="the agent that runs this, for the report")
    parser.add_argument("--model", metavar="NAME", help="its model, for the report")
    parser.add_argument("--uninstall", action="store_true", help="remove what install added; memories stay")
    args = parser.parse_args()
    if args.uninstall:
        return uninstall(args)
    return install(args) if args.dry_run else _guarded(parser.prog, lambda: _install_and_verify(args))


def _install_and_verify(args: Namespace) -> int:
    """Standard output is the report alone."""
    _carry_out(args, lambda *found: planning.plan_install(args, *found), sys.stderr)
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


def _carry_out(
    args: Namespace, planner: Callable[[layout.Places, choices.Record], Plan], output: TextIO
) -> layout.Places:
    with _alone_in(choices.locate(args)[0].home):
        places, record = choices.locate(args)
        plan = planner(places, record)
        require_possible(plan, places)

        def show(text: str) -> None:
            text = re.sub(rf"(?m)^(\w+ +){re.escape(str(places.home))}/", r"\1~/", text)
            print(text.encode(output.encoding, "backslashreplace").decode(output.encoding), file=output, flush=True)

        show("\n".join(describe(plan, with_diff=args.dry_run)) or "Nothing to change.")
        if args.dry_run:
            unpool(plan, show)
        else:
            apply(plan, places, show)
    return places


@contextmanager
def _alone_in(home: Path) -> Iterator[None]:
    """Wait for any other installer. The lock is on the folder itself, so a dry run still writes nothing."""
    descriptor = os.open(home, os.O_RDONLY)
    with suppress(OSError):  # NFS cannot lock a folder
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(descriptor)


def _guarded(program: str, job: Callable[[], int]) -> int:
    # The hooks run whatever the environment holds, so nobody else may write to it.
    os.umask(os.umask(0o077) | 0o022)
    try:
        return job()
    except (Refused, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        traceback.print_exc()  # not Python's own status 1, which would mean findings
        return 2


def describe(plan: Plan, with_diff: bool) -> Iterator[str]:
    if plan.environment:
        yield f"build   {plan.environment.folder}"
    yield from (f"run     {shlex.join(command)}" for command in plan.stop)
    yield from (f"delete  {tree}" for tree in plan.trees_to_delete)
    for change in plan.changes:
        yield f"{'create' if change.before is None else 'delete' if change.after is None else 'update'}  {change.path}"
        if with_diff:
            old, new = _shown(change, change.before), _shown(change, change.after)
            # No context lines: the user's settings and crontab may hold secrets.
            yield from unified_diff(old, new, str(change.path), str(change.path), n=0, lineterm="")
    filled = {folder for change in plan.changes for folder in change.path.parents}
    yield from (f"create  {folder}/" for folder in plan.folders if folder not in filled)
    yield from (f"run     {shlex.join(command)}" for command in plan.start)
    yield from (f"note    {note}" for note in plan.notes)


def _shown(change: Change, text: str | None) -> list[str]:
    if text and change.path.suffix == ".json":
        # Without commas, so that the line before an addition does not count as changed.
        text = json.dumps(merging.parse(change.path, text), indent=2, separators=("", ": "), ensure_ascii=False)
    return (text or "").splitlines()


def require_possible(plan: Plan, places: Places) -> None:
    for folder in plan.folders:
        disk.require_writable_folder(folder)
    for change in plan.changes:
        disk.require_possible(change)
    if any(map(_is_backed_up, plan.changes)):
        disk.require_writable_folder(places.state_dir / "backups")


def _is_backed_up(change: Change) -> bool:
    """A file is only ever deleted when all of it is ours."""
    return change.before is not None and change.after is not None


def unpool(plan: Plan, show: Callable[[str], None]) -> None:
    if plan.unpooling and (said := disk.run(plan.unpooling, name="the upgrade of the memories").rstrip()):
        show(said)


def apply(plan: Plan, places: Places, show: Callable[[str], None]) -> None:
    if plan.environment:
        environment.build(plan.environment)
    unpool(plan, show)
    for command in plan.stop:
        disk.run(command)
    for change in filter(_is_backed_up, plan.changes):
        text = change.before or ""
        disk.write(places.backup(change.path, disk.digest(text)), text, 0o600)
    for tree in plan.trees_to_delete:
        if tree.is_symlink():
            tree.unlink()
        else:
            shutil.rmtree(tree)
    for change in plan.changes:
        if disk.read(change.path, change.medium) != change.before:
            raise Refused(f"{change.path} changed while the installer was running, and was left alone. Run it again.")
        disk.make(change)
    for folder in plan.folders:
        disk.make_folder(folder)
    for folder in plan.folders_to_prune:
        with suppress(OSError):  # it holds something of the user's
            folder.rmdir()
    for command in plan.start:
        disk.run(command)
    if plan.registering:
        disk.succeeds(plan.registering)  # the next session start makes up for a failure
