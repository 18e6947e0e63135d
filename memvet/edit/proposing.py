"""File a note: in the inbox or, from a sandbox, in an outbox that the owner empties."""

import errno
import os
import sys
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

from memvet.display import displayable
from memvet.edit.naming import identities, slug, unused
from memvet.edit.plan import Folder, Plan
from memvet.edit.transaction import commit, locked
from memvet.edit.waiting import link_to, notes_in, outbox_in, outboxes, working_folders
from memvet.errors import Refused
from memvet.probe.files import names_in
from memvet.probe.memory import INBOX

_DENIED = (errno.EROFS, errno.EACCES, errno.EPERM)
_GITIGNORE = ".gitignore"


def note_name(target: str, today: date) -> str:
    return f"{today}-{time.strftime('%H%M%S')}-{slug(Path(target).stem)}.md"


def file_note(memory_dir: Path, name: str, text: str, today: date, fallbacks: list[str]) -> Path:
    """Where the note went: to the inbox, or else to an outbox in the first of `fallbacks` that can be written."""
    inbox = Folder(memory_dir, confined=True).locate(INBOX)
    if filed := _put_unless_denied(inbox, name, text, today):
        return filed
    for folder in fallbacks:
        outbox = Path(outbox_in(folder, memory_dir))
        if not outbox.is_symlink() and (filed := _put_unless_denied(outbox, name, text, today)):
            with suppress(OSError), open(outbox / _GITIGNORE, "x") as file:
                file.write("*\n")
            with suppress(OSError):
                os.symlink(outbox, link_to(str(outbox), memory_dir))
            return filed
    raise Refused("The proposal was NOT saved: the inbox cannot be written from here. Give it to the user.")


def empty_outboxes(memory_dir: Path, dev_dir: Path, today: date) -> None:
    """Move every note that can be found into the inbox. One that cannot be moved stays where it is."""
    projects = [str(dev_dir / name) for name in (".", *names_in(str(dev_dir)))]
    for outbox in map(Path, outboxes(memory_dir, working_folders(os.getcwd()) + projects)):
        with locked(source := Folder(outbox)):
            for note in map(Path, notes_in(str(outbox))):
                try:
                    _put(memory_dir / INBOX, note.name, source.read(note.name) or "", today)
                    note.unlink()
                except (Refused, OSError) as error:
                    print(displayable(f"{note} stays where it is: {error}"), file=sys.stderr)
            with suppress(OSError):
                if os.listdir(outbox) == [_GITIGNORE]:
                    (outbox / _GITIGNORE).unlink()
                    outbox.rmdir()
                    os.unlink(link_to(str(outbox), memory_dir))


def _put(box: Path, name: str, text: str, today: date) -> Path:
    """Only the box itself is written, which is all that a sandbox may have been given."""
    box.mkdir(0o700, parents=True, exist_ok=True)
    with locked(folder := Folder(box)):
        plan = Plan(folder, today)
        plan.create(name := unused(name, identities(os.listdir(box))), text)
        commit(plan)
    return box / name


def _put_unless_denied(box: Path, name: str, text: str, today: date) -> Path | None:
    try:
        return _put(box, name, text, today)
    except (OSError, Refused) as error:
        if getattr(error.__cause__ or error, "errno", None) in _DENIED:
            return None
        raise
