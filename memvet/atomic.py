"""Replace a file whole or not at all. The Stop hook imports this, so it needs only `os` and `contextlib`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(target: StrPath, draft: StrPath = "") -> Iterator[str]:
    """Yield the path of a draft to create. It is renamed over `target` if the block succeeds, and deleted if not.

    By default each process has its own draft, beside the target. A caller that holds a lock can name a fixed one, so
    that a killed process leaves nothing behind that the next does not clear away.
    """
    draft = os.fspath(draft) or os.path.join(os.path.dirname(target), f".memvet-{os.getpid()}.draft")
    _remove(draft)
    try:
        yield draft
        os.replace(draft, target)
    except BaseException:
        _remove(draft)
        raise


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
