"""Follow the `@path` imports of CLAUDE.md files, as the client does."""

from typing import NamedTuple

from memvet.clients.instructions import Instructions
from memvet.engine import Spot, fact
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.memory.imports import imports_in
from memvet.probe.files import read_many

MAX_HOPS = 4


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
        mentions = [each for one in documents for each in imports_in(one, str(places.home)) if each.path not in seen]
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
