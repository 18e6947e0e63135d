"""Keep what a lint has read out of many files, so that the next one reads only those that have changed.

Every rule still runs on every file. Nothing is kept of a file that holds a secret.
"""

import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyromark
import yaml

from memvet import cache
from memvet.memory.document import Document

_WORTH_KEEPING = 50_000  # characters; fewer are read in about a hundredth of a second


@contextmanager
def readings_kept(documents: list[Document], cache_dir: Path, title: str) -> Iterator[None]:
    """Give the documents their earlier readings, and store those that they have after the block, under a title."""
    folder, name = cache_dir / "readings", f"{title} {yaml.__version__} {pyromark.__version__}"
    if sum(len(document.text) for document in documents) < _WORTH_KEEPING:
        cache.discard(folder, name)  # it may hold the text of files that have been deleted
        yield
        return
    earlier = _Records(io.BytesIO(data)).load() if (data := cache.load(folder, name)) else {}
    by_digest = {sha256(document.text.encode()).digest(): document for document in documents}
    for digest in by_digest.keys() & earlier.keys():
        by_digest[digest].readings |= earlier[digest]
    yield
    kept = {digest: document.readings for digest, document in by_digest.items() if not document.secrets}
    if kept.keys() != earlier.keys() or any(len(kept[digest]) > len(earlier[digest]) for digest in kept):
        cache.save(folder, name, pickle.dumps(kept))


class _Records(pickle.Unpickler):
    """Builds only memvet's named tuples and ranges, so that no file in the cache can make it run anything."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if found is range or (module.startswith("memvet.") and isinstance(found, type) and issubclass(found, tuple)):
            return found
        raise pickle.UnpicklingError(f"the cache holds {module}.{name}, which memvet never stores")
