"""A throw-away copy of a harness, holding nothing of the user's that the client would run but the harness's own hook.

Each path is copied to the same path below a temporary root, so the odd characters of a real home are put to the test.
"""

import json
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from memvet.clients.hooks import Hook
from memvet.clients.layout import Disk, Layout
from memvet.clients.settings import Settings
from memvet.clients.shell import without_shell, words_of
from memvet.host.places import Places
from memvet.probe.settings import off_switch

CANARY = "- The line by which memvet knows that this index has arrived."

# The session is driven through -p, but stands for one in a terminal, and that is what its hooks are told.
_AS_IN_A_TERMINAL = "CLAUDE_CODE_ENTRYPOINT=cli CLAUDE_CODE_SESSION_ATTENDED=1"
_FOLDERS = ("home", "claude_dir", "memory_dir", "state_dir", "cache_dir", "dev_dir")


class Replica(NamedTuple):
    root: Path
    places: Places  # of the original

    def path(self, original: Path) -> Path:
        return self.root / original.relative_to("/")

    def relocated(self, text: str) -> str:
        """Point a text's paths at the copy, but for memvet's interpreter, which is not copied."""
        record = self.places.record
        folders = {str(getattr(self.places, key)) for key in _FOLDERS} | {record.get(key, "/") for key in _FOLDERS}
        moved = {spelling for folder in folders - {"/"} for spelling in _spellings(folder)}
        kept = _spellings(record["python"]) if "python" in record else set()
        longest_first = "|".join(map(re.escape, sorted(moved | kept, key=len, reverse=True)))
        pattern = rf"(?:(?<![\w.~}}-])|(?<=:-))(?:{longest_first})(?![\w-]|\.\w)"
        return re.sub(pattern, lambda match: match[0] if match[0] in kept else f"{self.root}{match[0]}", text)

    def write(self, original: Path, text: str) -> None:
        path = self.path(original)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("utf-8", "surrogateescape"))


@contextmanager
def replica_of(places: Places, layout: Layout, disk: Disk, settings: Settings, hooks: list[Hook]) -> Iterator[Replica]:
    # The root goes into scripts in front of paths that may be unquoted.
    usual = os.path.realpath(tempfile.gettempdir())
    with tempfile.TemporaryDirectory(prefix="memvet-", dir=usual if shlex.quote(usual) == usual else "/tmp") as root:
        replica = Replica(Path(root), places)
        installed_home = replica.path(Path(places.record.get("home", places.home)))
        installed_home.mkdir(parents=True, exist_ok=True)
        if not (alias := replica.path(places.home)).exists():  # the home is being reached through a symlink
            alias.parent.mkdir(parents=True, exist_ok=True)
            alias.symlink_to(installed_home)
        replica.write(layout.settings, json.dumps(_harmless_settings(replica, layout, settings, hooks)))
        replica.write(layout.reports / f"{date.today()}.md", "")  # so that no lint is overdue
        if not disk.problem(layout.memory_index):
            replica.write(layout.memory_index, f"{CANARY}\n{disk.raw(layout.memory_index)}")
        for path in (layout.claude_md, layout.hook, layout.agent_command):
            if not disk.problem(path):
                replica.write(path, replica.relocated(disk.raw(path)))
                replica.path(path).chmod(disk.status(path)["mode"] & 0o700)
        yield replica


def _harmless_settings(replica: Replica, layout: Layout, settings: Settings, hooks: list[Hook]) -> dict[str, Any]:
    """Only keys that are named here: any other may start a program, or carry a key or an address."""
    kept: dict[str, Any] = {
        "autoMemoryEnabled": not off_switch([settings.layer]),
        "disableAllHooks": settings.values.get("disableAllHooks", False),
        "permissions": {
            kind: [*map(replica.relocated, settings.permissions(kind))] for kind in ("allow", "ask", "deny")
        },
        "hooks": {},
    }
    if folder := settings.values.get("autoMemoryDirectory"):
        kept["autoMemoryDirectory"] = f"{replica.root}{os.path.normpath(folder)}" if folder[0] == "/" else folder
    for hook in hooks:
        if hook.argument is not None:
            words = words_of(hook.command, replica.places)
            shell = words[: len(words) - len(without_shell(words))]
            command = shlex.join([*shell, str(replica.path(layout.hook)), *hook.argument.split()])
            handler = {"type": "command", "command": f"{_AS_IN_A_TERMINAL} {command}"}
            kept["hooks"].setdefault(hook.event, []).append({"matcher": hook.matcher, "hooks": [handler]})
    return kept


def _spellings(path: str) -> set[str]:
    """As it is, inside single or double quotes, and with backslashes."""
    return {
        path,
        path.replace("'", "'\"'\"'"),
        path.replace("'", r"'\''"),
        re.sub(r'[$`"\\]', r"\\\g<0>", path),
        re.sub(r"[^\w/.-]", r"\\\g<0>", path),
    }
