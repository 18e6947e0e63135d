"""Let git merge two clones of a memory folder by itself."""

import os
from contextlib import suppress
from pathlib import Path

from memvet.memory.log import ATTRIBUTES, UNION
from memvet.memory.own_files import ACKS
from memvet.probe.files import read
from memvet.probe.memory import LOG, REPORTS
from memvet.probe.projects import checkout_of

# Each of these is a list of lines that both sides add to, so a merge can keep both sides' lines.
_LISTS = ("MEMORY.md", "MEMORY-*.md", f"/{LOG}", f"/{ACKS}", f"/{REPORTS}/*.md")


def keep_mergeable(folder: Path) -> None:
    """In a folder that is kept in git, ask for the union merge. A merge that the user has chosen for a file stays."""
    if checkout_of(str(folder)):
        text = file["text"] if (file := read(str(folder / ATTRIBUTES))) else ""
        chosen = {line.split()[0].lstrip("/") for line in text.splitlines() if "merge" in line}
        if lines := [f"{name} {UNION}\n" for name in _LISTS if name.lstrip("/") not in chosen]:
            _append(folder / ATTRIBUTES, "\n" * (text[-1:] not in "\n") + "".join(lines))


def keep_out_of_git(folder: Path) -> None:
    """For a folder that is about this machine alone."""
    if not os.path.lexists(folder / ".gitignore"):
        _append(folder / ".gitignore", "*\n")


def _append(path: Path, text: str) -> None:
    """The write that this follows has succeeded, so a failure here is left for the next one to make up for."""
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
    with suppress(OSError), open(os.open(path, flags, 0o666), "w") as file:
        file.write(text)
