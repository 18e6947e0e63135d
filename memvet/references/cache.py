"""Keep the probe's memos between runs, one file for each table."""

import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memvet import cache
from memvet.errors import CannotCheck
from memvet.host.places import Places
from memvet.probe.memo import Memos, Table
from memvet.probe.once import asked_once

_FORMAT = 2  # of marshal: the last one that gives equal data equal bytes


class _Stored(Memos):
    """Loads a table when the probe first asks for it, which a probe on another host never does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.on_disk: dict[str, bytes | None] = {}

    def __missing__(self, name: str) -> Table:
        data = self.on_disk[name] = cache.load(self.folder, name)
        self[name] = marshal.loads(data) if data else {}
        return self[name]

    def save(self) -> None:
        for name, table in self.items():
            if table and (data := marshal.dumps(table, _FORMAT)) != self.on_disk[name]:
                cache.save(self.folder, name, data)
                self.on_disk[name] = data


_stored_in = asked_once(_Stored)


@contextmanager
def asking(places: Places) -> Iterator[Memos]:
    """Yield the memos for some questions to the host. If git fails there, the rule could not check."""
    memos = _stored_in(places.cache_dir / "references")
    try:
        yield memos
    except OSError as error:
        raise CannotCheck(str(error)) from None
    memos.save()
