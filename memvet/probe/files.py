"""Read files without being stopped by a FIFO, a symlink loop or a huge file."""

from __future__ import annotations

import json
import os
import stat
from typing import Any, TypedDict

MAX_BYTES = 1024 * 1024


class File(TypedDict):
    text: str  # exactly as stored, with its BOM and line ends; empty when there is a problem
    problem: str  # why there is no text, worded to follow the file's name
    mtime: float


class Status(TypedDict):
    kind: str  # "file", "folder" or "other"
    mode: int
    mtime: float
    readable: bool
    writable: bool
    executable: bool
    real_path: str


def read(path: str, limit: int = MAX_BYTES) -> File | None:
    """One file, or None when nothing has that name."""
    try:
        info = os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            return {"text": "", "problem": "is not a regular file", "mtime": info.st_mtime}
        if info.st_size > limit:
            return {"text": "", "problem": f"is larger than the limit of {limit:,} bytes", "mtime": info.st_mtime}
        with open(path, "rb", buffering=0) as file:
            return {"text": file.read().decode("utf-8", "surrogateescape"), "problem": "", "mtime": info.st_mtime}
    except OSError as error:
        if isinstance(error, (FileNotFoundError, NotADirectoryError)) and not os.path.islink(path):
            return None
        reason = "is a symlink that leads nowhere" if isinstance(error, FileNotFoundError) else "cannot be read"
        return {"text": "", "problem": f"{reason} ({error.strerror})", "mtime": 0.0}


def read_many(paths: list[str]) -> dict[str, File | None]:
    return {path: read(path) for path in paths}


def json_object(path: str, limit: int = MAX_BYTES) -> dict[str, Any]:
    """A file that does not parse counts as empty, as it does for the client. Reporting it is the checks' job."""
    file = read(path, limit)
    try:
        value = json.loads(file["text"].lstrip("\ufeff")) if file else {}
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def status(path: str) -> Status | None:
    """What a path leads to, after symlinks, or None when it leads nowhere."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    return {
        "kind": "file" if stat.S_ISREG(info.st_mode) else "folder" if stat.S_ISDIR(info.st_mode) else "other",
        "mode": stat.S_IMODE(info.st_mode),
        "mtime": info.st_mtime,
        "readable": os.access(path, os.R_OK),
        "writable": os.access(path, os.W_OK),
        "executable": os.access(path, os.X_OK),
        "real_path": os.path.realpath(path),
    }


def status_many(paths: list[str]) -> dict[str, Status | None]:
    return {path: status(path) for path in paths}


def names_in(folder: str) -> list[str]:
    """The sorted names in a folder; none when it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def without_tilde(path: str, home: str) -> str:
    """The path with a leading ~ spelt out. The home need not be the caller's, so `expanduser` will not do."""
    return home + path[1:] if path == "~" or path.startswith("~/") else path
