"""Show a plan, check that it can be carried out, and carry it out."""

import json
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import unified_diff

from . import disk, environment, jsonfile
from .choices import Places
from .model import Change, Plan, Refused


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
        text = json.dumps(jsonfile.parse(change.path, text), indent=2, separators=("", ": "), ensure_ascii=False)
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
