"""Files that only save time. Any of them can be deleted or damaged, and none outlives the code that wrote it."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from memvet.atomic import replacing

_DIGEST = sha256().digest_size
_WRITERS = ("memory/*.py", "probe/*.py", "references/*.py", "secrets.py")  # the code that decides what is kept


def load(folder: Path, name: str) -> bytes | None:
    """What was stored under a name, if it is whole."""
    with suppress(OSError):
        data = _file(folder, name).read_bytes()
        if data[:_DIGEST] == _digest(name, data[_DIGEST:]):
            return data[_DIGEST:]
    return None


def save(folder: Path, name: str, data: bytes) -> None:
    """If it cannot be stored, the next run is no faster."""
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_file(folder, name)) as draft:
            Path(draft).write_bytes(_digest(name, data) + data)


def discard(folder: Path, name: str) -> None:
    with suppress(OSError):
        _file(folder, name).unlink()


def _file(folder: Path, name: str) -> Path:
    return folder / sha256(os.fsencode(name)).hexdigest()[:24]


def _digest(name: str, data: bytes) -> bytes:
    return sha256(_edition() + os.fsencode(name) + data).digest()


@cache
def _edition() -> bytes:
    sources = (path.read_bytes() for pattern in _WRITERS for path in sorted(Path(__file__).parent.glob(pattern)))
    return sha256(b"".join([sys.version.encode(), *sources])).digest()
