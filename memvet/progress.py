"""One line on a terminal that says what is being done."""

import sys
from collections.abc import Collection, Iterator
from typing import TypeVar

from memvet.display import displayable

T = TypeVar("T")
_STEP = 200  # a job with fewer files is over before anyone could read the line


def show_progress(text: str) -> None:
    """Each call replaces the last, and an empty text clears the line. Pipes and logs get nothing."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{displayable(text)}", end="", file=sys.stderr, flush=True)


def counted(things: Collection[T], doing: str) -> Iterator[T]:
    try:
        for done, thing in enumerate(things, 1):
            if done % _STEP == 0:
                show_progress(f"{doing}: {done:,} of {len(things):,}")
            yield thing
    finally:
        if len(things) >= _STEP:
            show_progress("")
