"""Find the notes that wait for the memory's owner, without reading them.

A sandboxed agent cannot write the inbox, so it leaves its note in an outbox in its working folder, and a link to that
outbox in /tmp. A reboot may clear the link but never the note, which is then found from that folder.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from zlib import crc32

from memvet.atomic import StrPath
from memvet.probe.files import names_in
from memvet.probe.memory import INBOX
from memvet.probe.projects import checkout_of

_LINKS = "/tmp"  # not $TMPDIR, which the two agents need not share


def count(memory_dir: StrPath, starts: Iterable[StrPath] = ()) -> int:
    """How many notes wait, in the inbox and in the outboxes that can be found from some working folders."""
    folders = [folder for start in starts for folder in working_folders(start)]
    boxes = [os.path.join(memory_dir, INBOX), *outboxes(memory_dir, folders)]
    return sum(len(notes_in(box)) for box in boxes)


def is_note(name: str) -> bool:
    return name.endswith(".md") and name != "README.md" and not name.startswith(".")


def notes_in(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in names_in(folder) if is_note(name))
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]


def working_folders(cwd: StrPath) -> list[str]:
    """Where an outbox may be. The top of the checkout comes first: the owner's session is likeliest to start there."""
    return list(filter(None, (checkout_of(os.fspath(cwd)), os.fspath(cwd))))


def outbox_in(folder: StrPath, memory_dir: StrPath) -> str:
    return os.path.join(os.path.realpath(folder), f".memvet-outbox-{_tag(memory_dir)}")


def link_to(outbox: str, memory_dir: StrPath) -> str:
    return os.path.join(_LINKS, _link_prefix(memory_dir) + _tag(outbox))


def outboxes(memory_dir: StrPath, folders: list[str]) -> list[str]:
    """The outboxes in these folders, and those that a link leads to."""
    prefix = _link_prefix(memory_dir)
    links = (os.path.join(_LINKS, name) for name in names_in(_LINKS) if name.startswith(prefix))
    linked = [os.path.dirname(os.path.realpath(link)) for link in links]
    return sorted(filter(_is_own_folder, {outbox_in(folder, memory_dir) for folder in folders + linked}))


def _is_own_folder(path: str) -> bool:
    """Notes are moved out of an outbox, so it must be neither another user's nor a link to some other folder."""
    with suppress(OSError):
        return os.lstat(path).st_uid == os.getuid() and os.path.isdir(path) and not os.path.islink(path)
    return False


def _link_prefix(memory_dir: StrPath) -> str:
    return f"memvet-outbox-{_tag(memory_dir)}-"


def _tag(path: StrPath) -> str:
    return f"{crc32(os.fsencode(os.path.realpath(path))):08x}"
