"""Follow the `@path` imports of CLAUDE.md files, as the client does."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memvet.engine import Spot, fact
from memvet.harness.instructions import Instructions
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.probe.files import read_many
from memvet.store.document import Document

MAX_HOPS = 4
_IMPORT = re.compile(r"(?<![^\s*\[])@((?:\\ |[^\s\\*\]`])+)")
_FILE = re.compile(r"(~|\.\.?|\$HOME|\$\{HOME\})/.*|[\w.][^<>{}()]*\.(md|mdx|mdc|txt)", re.IGNORECASE)


class Mention(NamedTuple):
    at: Spot
    written: str
    path: str
    is_meant: bool  # as an import, and not as a handle, a decorator, an npm scope or a bundler's alias


class Import(NamedTuple):
    at: Spot
    written: str
    hop: int
    exists: bool
    exists_from_root: bool  # of the project, which is not where the client looks


@fact
def imports(host: Host, places: Places, instructions: Instructions) -> list[Import]:
    """One round trip for each hop, and one more to see what lies beyond the last."""
    found: list[Import] = []
    documents = instructions.claude_mds
    seen = {document.path for document in documents}
    for hop in range(1, MAX_HOPS + 2):
        mentions = [each for document in documents for each in _mentions(document, places) if each.path not in seen]
        if not mentions:
            break
        from_root = {each.written: str(places.dev_dir / each.written) for each in mentions}
        files = host.call(read_many, [*(each.path for each in mentions), *from_root.values()])
        found += [
            Import(at, written, hop, files[path] is not None, files[from_root[written]] is not None)
            for at, written, path, is_meant in mentions
            if is_meant
        ]
        loaded = {each.path: file for each in mentions if (file := files[each.path])}
        seen |= loaded.keys()
        documents = [Document(path, file) for path, file in loaded.items() if path.endswith(".md")]
    return found


def _mentions(document: Document, places: Places) -> Iterator[Mention]:
    for number, line in document.prose_lines():
        for match in _IMPORT.finditer(line.replace("\0", "")):
            written = re.split(r"[#，。、]", match[1])[0].rstrip(".,:;!?)\"'")
            target = written.replace("\\ ", " ")
            path = f"{places.home}{target[1:]}" if target.startswith("~/") else Path(document.path).parent / target
            is_alone = line.strip() == match[0] and re.fullmatch(r"[\w./-]+\.\w+", written) is not None
            is_meant = is_alone or _FILE.fullmatch(written) is not None
            yield Mention(Spot(document.path, number), written, os.path.normpath(path), is_meant)
