"""Use more than one core: threads for work that waits on git, and forks for work that Python does itself."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def in_threads(work: Callable[[T], R], items: Sequence[T], at_once: int = 2 * CORES) -> list[R]:
    if len(items) < 2:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor  # takes as long to import as a small repository does to list

    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(work, items))


def in_fork(work: Callable[[], R]) -> Callable[[], R]:
    """Start `work` in a copy of this process, and return a function that waits for its result.

    With another thread running, the copy could inherit a lock that is never released, so the work is then put off until
    its result is asked for. multiprocessing needs a fresh interpreter to import the probe, and a remote one cannot.
    """
    if len(sys._current_frames()) > 1:
        return work
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    return partial(_result_of, child, reading, work)


def _result_of(child: int, reading: int, work: Callable[[], R]) -> R:
    with open(reading, "rb") as pipe:
        data = pipe.read()
    # Doing the work again here shows why it failed, or makes up for a child that was killed.
    result: R = work() if os.waitpid(child, 0)[1] else pickle.loads(data)
    return result
