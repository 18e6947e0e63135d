"""Find the notes that wait for the memory's owner, without reading them."""

import os
from zlib import crc32

from memvet.atomic import StrPath
from memvet.probe.files import names_in
from memvet.probe.memory import INBOX
from memvet.probe.projects import checkout_of


def count(memory_dir: StrPath, *working_folders: StrPath) -> int:
    boxes = [os.path.join(memory_dir, INBOX), *old_outboxes(memory_dir, *working_folders)]
    return sum(len(notes_in(box)) for box in boxes)


def is_note(name: str) -> bool:
    return name.endswith(".md") and name != "README.md" and not name.startswith(".")


def notes_in(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in names_in(folder) if is_note(name))
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]


def old_outboxes(memory_dir: StrPath, *working_folders: StrPath) -> list[str]:
    """Version 0.1 kept a sandboxed agent's notes in its working folder, where some may still wait.

    Notes are moved out of such a folder, so it must be neither another user's nor a link.
    """
    name = f".memvet-outbox-{crc32(os.fsencode(os.path.realpath(memory_dir))):08x}"
    folders = {checkout_of(os.fspath(folder)) or folder for folder in working_folders} | set(working_folders)
    boxes = {os.path.join(os.path.realpath(folder), name) for folder in folders}
    return sorted(b for b in boxes if os.path.isdir(b) and not os.path.islink(b) and os.stat(b).st_uid == os.getuid())
