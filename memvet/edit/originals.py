"""Read a folder that is to be adopted: what can be copied, what is held back, and what is not for copying."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from memvet.edit.plan import Folder
from memvet.errors import Refused
from memvet.memory.document import Document
from memvet.memory.store import Store
from memvet.probe.adoption import ADOPTED
from memvet.probe.memory import INBOX, REPORTS, TEMPLATES, walk

_UTF_16 = re.compile(r"\udcff\udcfe|\udcfe\udcff|\x00?(?:[\t-~]\x00){4}")


class Originals(NamedTuple):
    store: Store
    files: dict[str, Document]  # attachments too
    unreadable: dict[str, str]  # why, worded to follow the name
    staying: dict[str, str]  # why, likewise


def read_originals(root: Path, is_foreign: bool) -> Originals:
    """Somebody else made the symlinks of a foreign folder, so none is followed out of it."""
    folder = Folder(root, confined=is_foreign)
    found = Originals(Store(root, folder.snapshot()), {}, {}, {})
    for path, entry in sorted(walk(str(root)), key=lambda pair: pair[0]):
        top, document = path.partition("/")[0], found.store.by_path.get(path)
        if top in (TEMPLATES, REPORTS, INBOX, ADOPTED):
            found.staying[top] = "belongs to that folder alone"
        elif document and document.problem and not document.raw:
            found.unreadable[path] = document.problem
        elif document:
            found.files[path] = document
        elif not os.path.isdir(entry.path):
            try:
                found.files[path] = Document.from_text(path, folder.read(path) or "", os.stat(entry.path).st_mtime)
            except Refused as reason:
                found.unreadable[path] = str(reason).removeprefix(f"{path} ").partition(". ")[0].rstrip(".")
        elif entry.is_symlink() and not any(name.startswith(f"{path}/") for name in found.store.by_path):
            found.staying[path] = "is a symlink to a folder"
    return found


def secret_in(document: Document) -> str:
    """Why a file may not be copied without --force, or ""."""
    if _UTF_16.match(document.raw) or (document.path.endswith(".md") and "\0" in document.raw):
        return "is not UTF-8 text, so it cannot be searched for secrets; convert it, or pass --force"
    if document.secrets:
        return f"holds what looks like {document.secrets[0].kind}; take that out, or pass --force"
    return ""
