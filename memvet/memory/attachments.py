"""The text files that lie beside the memories, such as a `.env` or an editor's backup, and travel with them."""

import glob
import posixpath
from collections.abc import Iterator
from pathlib import PurePosixPath

from memvet.host.local import Host
from memvet.memory.document import Document
from memvet.memory.store import Store
from memvet.probe.files import read_many, status_many
from memvet.probe.memory import ARCHIVE, REPORTS
from memvet.probe.system import survey

_FILES_AT_ONCE = 32  # of up to 1 MiB each
# A file past the size limit is not opened, so only its name can say that it is no text.
_BINARY = ".db .docx .gif .gz .jpeg .jpg .mov .mp3 .mp4 .pdf .png .sqlite .tar .tgz .webp .xlsx .zip"


def attachments(store: Store, host: Host) -> Iterator[Document]:
    """Dot files count. Dot folders such as .git do not, nor does a file that a symlink leads to."""
    paths = _plain_files(store, host)
    for start in range(0, len(paths), _FILES_AT_ONCE):
        for path, file in host.call(read_many, paths[start : start + _FILES_AT_ONCE]).items():
            if file and "\0" not in file["text"]:
                yield Document(posixpath.relpath(path, store.folder), file)


def _plain_files(store: Store, host: Host) -> list[str]:
    binary = tuple(_BINARY.split())
    names = [name for name in store.others if not name.startswith(REPORTS + "/") and not name.lower().endswith(binary)]
    paths = [f"{store.folder}/{name}" for name in names]
    found = host.call(status_many, [str(store.folder), f"{store.folder}/{ARCHIVE}", *paths])
    folders = {path: status["real_path"] for path, status in found.items() if status and status["kind"] == "folder"}

    def is_no_symlink(path: str, real_path: str) -> bool:
        parent, name = posixpath.split(path)
        return parent in folders and PurePosixPath(folders[parent], name) == PurePosixPath(real_path)

    entered = [str(store.folder), f"{store.folder}/{ARCHIVE}"]
    entered += [path for path, real_path in folders.items() if is_no_symlink(path, real_path)]
    dotted = host.call(survey, [], [f"{glob.escape(folder)}/.*" for folder in set(entered)], [])["entries"]
    found |= {path: entry["status"] for path, entry in dotted.items()}
    files = {path: status for path, status in found.items() if status and status["kind"] == "file"}
    return sorted(path for path, status in files.items() if is_no_symlink(path, status["real_path"]))
