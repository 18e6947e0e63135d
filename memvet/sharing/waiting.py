"""Find the notes that wait for the memory's owner, without reading them.

A sandboxed agent cannot write the inbox, so it leaves its note in an outbox in its working folder, and a link to that
outbox in /tmp. A reboot may clear the link but never the note, which is then found from that folder.
"""

import os
from contextlib import suppress
from zlib import crc32

from memvet.probe.files import names_in
from memvet.probe.memory import INBOX
from memvet.sharing.claims import StrPath

_LINKS = "/tmp"  # not $TMPDIR, which the two agents need not share


def count(memory_dir: StrPath, cwd: StrPath | None = None) -> int:
    """How many notes wait, in the inbox and in the outboxes that can be found from `cwd`."""
    return sum(len(notes_in(folder)) for folder in (os.path.join(memory_dir, INBOX), *outboxes(memory_dir, cwd)))


def is_note(name: str) -> bool:
    return name.endswith(".md") and name != "README.md" and not name.startswith(".")


def notes_in(folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in names_in(folder) if is_note(name))
    return [path for path in paths if os.path.isfile(path) and not os.path.islink(path)]


def outbox_in(folder: StrPath, memory_dir: StrPath) -> str:
    return os.path.join(os.path.realpath(folder), f".memvet-outbox-{_tag(memory_dir)}")


def link_to(outbox: str, memory_dir: StrPath) -> str:
    return os.path.join(_LINKS, _link_prefix(memory_dir) + _tag(outbox))


def outboxes(memory_dir: StrPath, cwd: StrPath | None) -> list[str]:
    prefix = _link_prefix(memory_dir)
    links = (os.path.join(_LINKS, name) for name in names_in(_LINKS) if name.startswith(prefix))
    folders = [os.path.dirname(os.path.realpath(link)) for link in links] + ([os.fspath(cwd)] if cwd else [])
    return sorted(filter(_is_own_folder, {outbox_in(folder, memory_dir) for folder in folders}))


def _is_own_folder(path: str) -> bool:
    """Notes are moved out of an outbox, so it must be neither another user's nor a link to some other folder."""
    with suppress(OSError):
        return os.lstat(path).st_uid == os.getuid() and os.path.isdir(path) and not os.path.islink(path)
    return False


def _link_prefix(memory_dir: StrPath) -> str:
    return f"memvet-outbox-{_tag(memory_dir)}-"


def _tag(path: StrPath) -> str:
    return f"{crc32(os.fsencode(os.path.realpath(path))):08x}"
