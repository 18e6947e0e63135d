"""Let git merge two clones of a memory folder by itself."""

import os
from contextlib import suppress
from pathlib import Path

from memvet.memory.log import ATTRIBUTES, UNION
from memvet.memory.own_files import ACKS
from memvet.probe.adoption import ADOPTED
from memvet.probe.files import read
from memvet.probe.memory import LOG, REPORTS
from memvet.probe.projects import checkout_of

IGNORED = ".gitignore"

# Each of these is a list of lines that both sides add to, so a merge can keep both sides' lines.
_LISTS = ("MEMORY.md", "MEMORY-*.md", f"/{LOG}", f"/{ACKS}", f"/{REPORTS}/*.md")


def keep_mergeable(folder: Path) -> None:
    """In a folder that is kept in git, ask for the union merge. A merge that the user has chosen for a file stays."""
    if not checkout_of(str(folder)):
        return
    chosen = {line.split()[0].lstrip("/") for line in _text(folder / ATTRIBUTES).splitlines() if "merge" in line}
    _add_lines(folder / ATTRIBUTES, [f"{name} {UNION}" for name in _LISTS if name.lstrip("/") not in chosen])
    if (folder / ADOPTED).exists() and ADOPTED not in _text(folder / IGNORED):  # it names this machine's folders
        _add_lines(folder / IGNORED, [f"/{ADOPTED}"])


def keep_out_of_git(folder: Path) -> None:
    """For a folder that is about this machine alone."""
    if not os.path.lexists(folder / IGNORED):
        _add_lines(folder / IGNORED, ["*"])


def _text(path: Path) -> str:
    return file["text"] if (file := read(str(path))) else ""


def _add_lines(path: Path, lines: list[str]) -> None:
    """The write that this follows has succeeded, so a failure here is left for the next one to make up for."""
    if lines:
        opening = "" if _text(path)[-1:] in "\n" else "\n"
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
        with suppress(OSError), open(os.open(path, flags, 0o666), "w") as file:
            file.write(opening + "".join(f"{line}\n" for line in lines))
