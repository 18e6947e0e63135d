"""The `@path` imports of a CLAUDE.md, as the client finds them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memvet.memory.document import Document, Spot
from memvet.probe.files import without_tilde

_IMPORT = re.compile(r"(?<![^\s*\[])@((?:\\ |[^\s\\*\]`])+)")
_FILE = re.compile(r"(~|\.\.?|\$HOME|\$\{HOME\})/.*|[\w.][^<>{}()]*\.(md|mdx|mdc|txt)", re.IGNORECASE)


class ImportedPath(NamedTuple):
    at: Spot
    written: str
    path: str
    is_meant: bool  # as an import, and not as a handle, a decorator, an npm scope or a bundler's alias


def imports_in(document: Document, home: str) -> Iterator[ImportedPath]:
    for number, line in document.prose_lines() if "@" in document.text else ():
        for match in _IMPORT.finditer(line.replace("\0", "")) if "@" in line else ():
            written = re.split(r"[#，。、]", match[1])[0].rstrip(".,:;!?)\"'")
            target = written.replace("\\ ", " ")
            path = Path(document.path).parent / without_tilde(target, home)
            is_alone = line.strip() == match[0] and re.fullmatch(r"[\w./-]+\.\w+", written) is not None
            is_meant = is_alone or _FILE.fullmatch(written) is not None
            yield ImportedPath(Spot(document.path, number), written, os.path.normpath(path), is_meant)
