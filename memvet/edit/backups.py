"""Keep a copy of every file that a plan is about to change or delete."""

import os
from itertools import count
from pathlib import Path

from memvet.edit.journal import stage
from memvet.edit.plan import Plan


def back_up(plan: Plan, backup_dir: Path, home: Path) -> None:
    """Each goes to its path from the home. An earlier backup with other bytes stays, and the new one gets a number."""
    root = plan.folder.root
    below = backup_dir / root.relative_to(home if root.is_relative_to(home) else root.anchor)
    for path, before, _, _ in plan.changes:
        if before is None:
            continue
        data = before.encode("utf-8", "surrogateescape")
        names = (below / f"{path}{f'.{number}' * (number > 1)}" for number in count(1))
        target = next(name for name in names if not name.exists() or name.read_bytes() == data)
        if not target.exists():
            backup_dir.mkdir(0o700, parents=True, exist_ok=True)
            backup_dir.chmod(0o700)
            target.parent.mkdir(parents=True, exist_ok=True)
            (draft := backup_dir / ".memvet-backup").unlink(missing_ok=True)
            stage(draft, before, target, like=str(root / path))
            os.replace(draft, target)
