"""Read and replace files, links and the crontab, so that a kill at any moment leaves each of them whole."""

import hashlib
import os
import re
import shlex
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Medium = Literal["text", "script", "link", "crontab"]
Command = list[str]


class Refused(Exception):
    """The installer will not go on. The message names the file, the place and the remedy."""


@dataclass(frozen=True)
class Change:
    """None stands for no file. The text of a link is its target."""

    path: Path
    before: str | None
    after: str | None
    medium: Medium = "text"


CRONTAB = Path("crontab")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def digest(text: str) -> str:
    return hashlib.sha256(encoded(text)).hexdigest()[:16]


def read(path: Path, medium: Medium = "text") -> str | None:
    """The exact text, with its BOM and line ends; None if there is no such file."""
    if medium == "link" and path.is_symlink():
        return os.readlink(path)
    data = _crontab() if medium == "crontab" else _bytes_of(path)
    return None if data is None else data.decode(errors="surrogateescape")


def read_to_edit(path: Path) -> str | None:
    """Adding UTF-8 to a file in another encoding would spoil it."""
    text = read(path)
    if foreign := re.search("[\0\udc80-\udcff]", text or ""):
        line = foreign.string.count("\n", 0, foreign.start()) + 1
        raise Refused(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8, without NUL bytes.")
    return text


def _bytes_of(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise Refused(f"{path}: this is not a regular file. Move it out of the way.")
    if not os.access(path, os.R_OK):
        raise Refused(f"{path}: this file cannot be read. Make it readable (chmod u+r).")
    return path.read_bytes()


def _crontab() -> bytes:
    done = subprocess.run(["crontab", "-l"], capture_output=True, env=os.environ | {"LC_ALL": "C"})
    # An empty crontab is a failure too. Taking any other failure for one would wipe the user's jobs.
    if done.returncode and b"no crontab" not in done.stderr and b"No such file" not in done.stderr:
        reason = done.stderr.decode(errors="replace").strip()
        raise Refused(f"`crontab -l` failed: {reason}\nMend that, or choose another --scheduler.")
    return done.stdout


def missing_folders(folder: Path) -> list[Path]:
    """The folder and those above it that do not exist yet, outermost first."""
    return [path for path in [*reversed(folder.parents), folder] if not os.path.lexists(path)]


def require_writable_folder(folder: Path) -> None:
    nearest = next(path for path in [folder, *folder.parents] if os.path.lexists(path))
    if not nearest.is_dir():
        raise Refused(f"{nearest}: this is not a folder. Move it out of the way, or mend the link.")
    _require_writable(nearest)


def require_possible(change: Change) -> None:
    if change.medium == "crontab":
        return
    target = _target(change)
    if change.medium != "link" and target.is_symlink():
        raise Refused(f"{change.path}: this symlink leads back to itself. Mend the link.")
    if change.medium != "link" and target.exists():
        _require_writable(target)
    require_writable_folder(target.parent)


def _require_writable(path: Path) -> None:
    # Root may write anywhere, but a file without write bits is still meant to be left alone.
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise Refused(f"{path}: this is read-only. Make it writable (chmod u+w).")


def _target(change: Change) -> Path:
    """Text goes to the far end of any symlinks, so that they survive."""
    return change.path if change.medium == "link" else Path(os.path.realpath(change.path))


def make(change: Change) -> None:
    target = _target(change)
    if change.medium == "crontab":
        run(["crontab", "-"], change.after or "")
    elif change.after is None:
        target.unlink()
    elif change.medium == "link":
        link(target, change.after)
    else:
        usual, needed = (0o755, stat.S_IXUSR) if change.medium == "script" else (0o644, 0)
        write(target, change.after, usual, needed)


def make_folder(folder: Path) -> None:
    for path in missing_folders(folder):
        path.mkdir(0o755)


def write(path: Path, text: str, new_mode: int, needed_mode: int = 0) -> None:
    draft = _draft_of(path)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, new_mode), "wb") as file:
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode) | needed_mode)
        file.write(encoded(text))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def link(path: Path, target: str) -> None:
    draft = _draft_of(path)
    draft.symlink_to(target)
    draft.replace(path)


def _draft_of(path: Path) -> Path:
    """Always the same name, so that the next run clears away what a killed one left."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.memvet-draft")
    draft.unlink(missing_ok=True)
    return draft


def succeeds(command: Command) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def run(command: Command, stdin: str = "", name: str = "") -> str:
    """What the command printed. `name` stands for it in the refusal that follows a failure."""
    done = subprocess.run(command, input=encoded(stdin), capture_output=True)
    if done.returncode:
        last_lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()[-8:]
        raise Refused("\n  ".join([f"{name or f'`{shlex.join(command)}`'} failed:", *last_lines]))
    return done.stdout.decode(errors="replace")
