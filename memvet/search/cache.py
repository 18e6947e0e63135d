"""Keep an index between searches.

A cache file is never edited. An update happens in memory, and the result is renamed over the old file. So searches need
no locks, a killed one leaves nothing half-written, and one that cannot write (a sandbox, a full disk) still answers.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path


def load(file: Path, edition: int) -> sqlite3.Connection | None:
    """The cache, read-only, or None when there is none that can be trusted."""
    with suppress(OSError, sqlite3.Error):
        info = file.lstat()
        if info.st_mtime == _seal(edition) and info.st_uid == os.getuid():
            return sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)
    return None


def save(index: sqlite3.Connection, file: Path, edition: int) -> None:
    """Store the index where only its owner can read it, if it can be stored at all."""
    draft = file.with_suffix(f".{os.urandom(6).hex()}.draft")
    with suppress(OSError, sqlite3.Error):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        # A killed search leaves its draft. One that is still running loses only its turn to save.
        for abandoned in file.parent.glob(f"{file.stem}.*.draft"):
            abandoned.unlink(missing_ok=True)
        try:
            draft.touch(0o600, exist_ok=False)
            with closing(sqlite3.connect(f"{draft.as_uri()}?mode=rw", uri=True)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                index.backup(copy)
            os.utime(draft, (_seal(edition), _seal(edition)))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def _seal(edition: int) -> int:
    """The mtime that a finished cache is given. Any later write resets it, exposing damage that SQLite would miss."""
    return 10**9 + edition % 10**8 * 2  # in the past, and an even second, which every file system can store
