"""Read and replace files, links and the crontab, and run commands. A kill never leaves a file half written."""

import hashlib
import os
import re
import shlex
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

FileKind = Literal["text", "script", "link", "crontab", "server"]  # servers.py reads and writes the last
Command = list[str]
CRONTAB = Path("crontab")


class Refused(Exception):
    """The installer cannot go on. The message says what is wrong, where, and how to fix it."""


@dataclass(frozen=True)
class Change:
    """The text of one file before and after. None means that there is no file, and a link's text is its target."""

    path: Path
    before: str | None
    after: str | None
    kind: FileKind = "text"


def read(path: Path, kind: FileKind = "text") -> str | None:
    """Return the exact text, with its BOM and line ends, or None if there is no such file."""
    if kind == "link" and path.is_symlink():
        return os.readlink(path)
    data = _crontab_bytes() if kind == "crontab" else _file_bytes(path)
    return None if data is None else data.decode(errors="surrogateescape")


def read_to_edit(path: Path) -> str | None:
    """Read a file that memvet will add to. Refuse any encoding but UTF-8, since mixing two would corrupt the file."""
    text = read(path)
    if foreign := re.search("[\0\udc80-\udcff]", text or ""):
        line = foreign.string.count("\n", 0, foreign.start()) + 1
        raise Refused(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8, without NUL bytes.")
    return text


def read_crontab() -> str:
    return read(CRONTAB, "crontab") or ""


def _file_bytes(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise Refused(f"{path}: this is not a regular file. Move it out of the way.")
    if not os.access(path, os.R_OK):
        raise Refused(f"{path}: this file cannot be read. Make it readable (chmod u+r).")
    return path.read_bytes()


def _crontab_bytes() -> bytes:
    done = subprocess.run(["crontab", "-l"], capture_output=True, env=os.environ | {"LC_ALL": "C"})
    # The command also fails when there is no crontab. Treating any other failure as that would wipe the user's jobs.
    if done.returncode and b"no crontab" not in done.stderr and b"No such file" not in done.stderr:
        reason = done.stderr.decode(errors="replace").strip()
        raise Refused(f"`crontab -l` failed: {reason}\nFix that, or choose another --scheduler.")
    return done.stdout


def require_changeable(change: Change) -> None:
    if change.kind == "crontab":
        return
    target = _target(change)
    if change.kind != "link" and target.is_symlink():
        raise Refused(f"{change.path}: this symlink leads back to itself. Fix the link.")
    if change.kind != "link" and target.exists():
        _require_writable(target)
    require_writable_folder(target.parent)


def require_writable_folder(folder: Path) -> None:
    nearest = next(path for path in [folder, *folder.parents] if os.path.lexists(path))
    if not nearest.is_dir():
        raise Refused(f"{nearest}: this is not a folder. Move it out of the way, or fix the link.")
    _require_writable(nearest)


def _require_writable(path: Path) -> None:
    # Root may write anywhere, but a file without write bits is still meant to be left alone.
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise Refused(f"{path}: this is read-only. Make it writable (chmod u+w).")


def apply_change(change: Change) -> None:
    target = _target(change)
    if change.kind == "crontab":
        run(["crontab", "-"], change.after or "")
    elif change.after is None:
        target.unlink()
    elif change.kind == "link":
        write_link(target, change.after)
    else:
        usual, needed = (0o755, stat.S_IXUSR) if change.kind == "script" else (0o644, 0)
        write(target, change.after, usual, needed)


def _target(change: Change) -> Path:
    """Return the file to write. Text is written where a symlink points, so that the symlink survives."""
    return change.path if change.kind == "link" else Path(os.path.realpath(change.path))


def write(path: Path, text: str, new_mode: int, needed_mode: int = 0) -> None:
    """Replace a file in one step. A new file gets `new_mode`, and an existing one keeps its mode plus `needed_mode`."""
    draft = _draft_of(path)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, new_mode), "wb") as file:
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode) | needed_mode)
        file.write(encoded(text))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def write_link(path: Path, target: str) -> None:
    draft = _draft_of(path)
    draft.symlink_to(target)
    draft.replace(path)


def _draft_of(path: Path) -> Path:
    """Prepare a temporary name beside the file. It never varies, so a run removes the draft that a killed run left."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.memvet-draft")
    draft.unlink(missing_ok=True)
    return draft


def make_folder(folder: Path) -> None:
    for path in missing_folders(folder):
        path.mkdir(0o755)


def missing_folders(folder: Path) -> list[Path]:
    """List those of the folder and its parents that do not exist yet, outermost first."""
    return [path for path in [*reversed(folder.parents), folder] if not os.path.lexists(path)]


def run(command: Command, stdin: str = "", name: str = "") -> str:
    """Run a command and return its output. If it fails, the message calls it `name`, or else quotes it."""
    done = subprocess.run(command, input=encoded(stdin), capture_output=True)
    if done.returncode:
        last_lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()[-8:]
        raise Refused("\n  ".join([f"{name or f'`{shlex.join(command)}`'} failed:", *last_lines]))
    return done.stdout.decode(errors="replace")


def succeeds(command: Command) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def absolute(path: str, home: Path | None = None) -> Path:
    """Make a path absolute without resolving symlinks. A leading `~/` stands for `home`, or else the caller's home."""
    if home and path.startswith("~/"):
        path = f"{home}{path[1:]}"
    return Path(os.path.abspath(os.path.expanduser(path)))


def digest(text: str) -> str:
    """Return a short hash of the text."""
    return hashlib.sha256(encoded(text)).hexdigest()[:16]


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
