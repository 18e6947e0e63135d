"""Keep the probe's memos between runs, one file for each table. Any of the files can be deleted or damaged."""

import marshal
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from memvet import __version__
from memvet.atomic import replacing
from memvet.errors import CannotCheck
from memvet.host.places import Places
from memvet.probe.memo import Memos, Table

_FORMAT = 2  # of marshal: the last one that gives equal data equal bytes
_LAYOUT = 3  # raise it when the probe changes what it keeps in a table
_DIGEST = sha256().digest_size


class _Stored(Memos):
    """Loads a table when the probe first asks for it, which a probe on another host never does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.digests: dict[str, bytes] = {}

    def file(self, name: str) -> Path:
        return self.folder / sha256(os.fsencode(name)).hexdigest()[:24]

    def __missing__(self, name: str) -> Table:
        self[name] = {}
        with suppress(OSError):
            data = self.file(name).read_bytes()
            if data[:_DIGEST] == _digest(name, data[_DIGEST:]):
                self[name], self.digests[name] = marshal.loads(data[_DIGEST:]), data[:_DIGEST]
        return self[name]

    def save(self) -> None:
        for name, table in self.items():
            data = marshal.dumps(table, _FORMAT)
            if table and (digest := _digest(name, data)) != self.digests.get(name):
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
                with replacing(self.file(name)) as draft:
                    Path(draft).write_bytes(digest + data)


@contextmanager
def asking(places: Places) -> Iterator[Memos]:
    """Yield the memos for some questions to the host. If git fails there, the rule could not check."""
    memos = _Stored(places.cache_dir / "references")
    try:
        yield memos
    except OSError as error:
        raise CannotCheck(str(error)) from None
    with suppress(OSError):  # the next run is then no faster
        memos.save()


def _digest(name: str, data: bytes) -> bytes:
    return sha256(os.fsencode(f"{__version__} {_LAYOUT} {name}") + data).digest()
