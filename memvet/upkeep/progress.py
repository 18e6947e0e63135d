"""Count the files of a long job on the terminal."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from memvet.text.display import displayable
from memvet.text.progress import show_progress

T = TypeVar("T")
_STEP = 200  # a job with fewer files is over before anyone could read the line


def counted(things: Collection[T], doing: str) -> Iterator[T]:
    try:
        for done, thing in enumerate(things, 1):
            if done % _STEP == 0:
                show_progress(f"{displayable(doing)}: {done:,} of {len(things):,}")
            yield thing
    finally:
        if len(things) >= _STEP:
            show_progress("")
