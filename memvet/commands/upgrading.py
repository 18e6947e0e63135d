"""Put the memories that a format 1 install pooled back in their projects' folders. The installer runs this:

python -I -c 'from memvet.commands.upgrading import main; main()' HOME CLAUDE_DIR SHARED_DIR BACKUP_DIR TODAY MODE

MODE is `preview`, which takes no lock and writes nothing, or `apply`.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import NoReturn

from memvet.commands.writing import say
from memvet.display import plural, with_tilde
from memvet.edit.plan import Folder, Plan
from memvet.edit.pooled import SHARED, Pool
from memvet.edit.transaction import commit, locked, locked_together
from memvet.edit.unpooling import Homecoming, back_up, unpool
from memvet.errors import Refused, guarded
from memvet.host.places import Places, Where, find_places
from memvet.probe.memory import is_index


def main() -> NoReturn:
    sys.exit(guarded("memvet", lambda: run(sys.argv[1:])))


def run(arguments: list[str]) -> int:
    if len(arguments) != 6 or arguments[-1] not in ("preview", "apply"):
        raise Refused("The upgrade takes HOME CLAUDE_DIR SHARED_DIR BACKUP_DIR TODAY, and then preview or apply.")
    home, claude_dir, shared_dir, backup_dir, today, mode = arguments
    places = find_places(Where(home, claude_dir, None, shared_dir))
    if places.shared_dir.is_dir():
        for line in _upgrade(places, Path(backup_dir), date.fromisoformat(today), mode == "apply"):
            say(with_tilde(line, home))
    return 0


def _upgrade(places: Places, backup_dir: Path, today: date, is_applied: bool) -> list[str]:
    shared = Plan(Folder(places.shared_dir), today)
    with ExitStack() as locks:
        if is_applied:
            locks.enter_context(locked(shared.folder))
        pool = Pool(shared.store, places)
        folders = sorted({folder for owners in pool.owners.values() for folder in owners} - {SHARED})
        plans = {folder: Plan(Folder(Path(folder), shared=places.shared_dir), today) for folder in folders}
        save = locks.enter_context(locked_together(plan.folder for plan in plans.values() if is_applied))
        homecomings = unpool(shared, pool, plans, places.home)
        if is_applied:
            for plan in (*plans.values(), shared):
                back_up(plan, backup_dir, places.home)
            for plan in plans.values():
                save(plan)
            commit(shared)
    if not shared.changes and not any(plan.changes for plan in plans.values()):
        return []
    return [line for homecoming in homecomings for line in _told(homecoming, with_files=not is_applied)]


def _told(homecoming: Homecoming, with_files: bool) -> Iterator[str]:
    cargo, changed, folder = homecoming.cargo, homecoming.changed, homecoming.plan.folder.root
    fates = {path: "already there" for path in cargo.paths if not is_index(path)}
    fates |= {path: "updated" if path in cargo.replaces else "brought back" for path in changed}
    counts = [(fate, list(fates.values()).count(fate)) for fate in ("brought back", "updated", "already there")]
    told = ", ".join(f"{count:,} {fate}" for fate, count in counts if count)
    yield f"{homecoming.name}: {plural(len(fates), 'memory', 'memories')} ({told or 'only its index'}) in {folder}"
    for path, fate in sorted(fates.items()):
        new, rival = cargo.paths[path], homecoming.rivals.get(path)
        if rival and rival != new:
            yield f"  Both {rival} and its copy have changed, so both are kept. The copy is now {new}."
        elif with_files:
            yield f"  {fate}: {path}" + (f" as {new}" if new != path else "")
