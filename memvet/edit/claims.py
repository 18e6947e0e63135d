"""Remember which session last wrote each memory, so that closeout commits that session's files and no others.

A claim is one small file, named after the memory's path: writers need no lock, and the last writer holds the claim.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress

from memvet.atomic import StrPath, replacing
from memvet.probe.projects import checkout_of

_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


def current_session() -> str | None:
    """The session that a command is running in, or None at a person's own terminal."""
    return next(filter(None, map(os.environ.get, _SESSION_VARIABLES)), None)


def claim(state_dir: StrPath, memory_dir: StrPath, session_id: str | None, paths: Iterable[StrPath]) -> None:
    """Claim paths that are relative to the memory folder. Outside git, or with no session, there is nothing to do."""
    if not session_id or checkout_of(os.fspath(memory_dir)) is None:
        return
    folder = os.path.realpath(memory_dir)
    # The write has already succeeded. A claim that cannot be kept shows up later, as an unclaimed change.
    with suppress(OSError):
        os.makedirs(os.path.join(state_dir, "claims"), 0o700, exist_ok=True)
        for path in (os.fspath(path) for path in paths):
            with replacing(_claim_file(state_dir, folder, path)) as draft, open(draft, "w") as file:
                json.dump({"memory_dir": folder, "path": path, "session": session_id}, file)


def release(state_dir: StrPath, memory_dir: StrPath, paths: Iterable[str]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.unlink(_claim_file(state_dir, os.path.realpath(memory_dir), path))


def _claim_file(state_dir: StrPath, folder: str, path: str) -> str:
    from hashlib import sha256  # hooks import this module, and most memory folders are not in git

    return os.path.join(state_dir, "claims", sha256(os.fsencode(os.path.join(folder, path))).hexdigest() + ".json")
