"""Keep what a lint has read out of a large folder's files, so that the next one reads only those that have changed.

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
from memvet.memory.store import Store

_WORTH_KEEPING = 50_000  # characters in a folder; a smaller one is read in about a hundredth of a second


@contextmanager
def readings_kept(store: Store, cache_dir: Path, reader: str) -> Iterator[None]:
    """Give the documents their earlier readings, and store those that they have after the block, under `reader`."""
    if sum(len(document.text) for document in store.documents) < _WORTH_KEEPING:
        yield
        return
    folder, name = cache_dir / "readings", f"{reader} {store.folder} {yaml.__version__} {pyromark.__version__}"
    earlier = _Records(io.BytesIO(data)).load() if (data := cache.load(folder, name)) else {}
    by_digest = {sha256(document.text.encode()).digest(): document for document in store.documents}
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
