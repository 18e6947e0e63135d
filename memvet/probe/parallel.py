"""Use more than one core: threads for work that waits on git, and forks for work that Python does itself."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_MAX_WORKS = 4096  # the positions of so many fit in any pipe


def in_threads(work: Callable[[T], R], items: Sequence[T], at_once: int = 2 * CORES) -> list[R]:
    if len(items) < 2:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor  # takes as long to import as a small repository does to list

    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(work, items))


def in_forks(works: Sequence[Callable[[], R]]) -> Callable[[int], R]:
    """Start some works in copies of this process, one for each core. The function returned waits for one's result.

    A work whose copy has failed or been killed is done again here, which shows why. With another thread running, a copy
    could inherit a lock that is never released, so every work is then put off until its result is asked for.
    multiprocessing needs a fresh interpreter to import the probe, and a remote one cannot.
    """
    can_fork = CORES > 1 and 1 < len(works) <= _MAX_WORKS and len(sys._current_frames()) == 1
    arrivals = _from_copies(works) if can_fork else iter(())
    next(arrivals, None)  # this starts them
    results: dict[int, R] = {}

    def result(position: int) -> R:
        while position not in results:
            arrived = next(arrivals, None)
            results.update(arrived or {position: works[position]()})
        if len(results) == len(works):
            next(arrivals, None)  # so that the copies are waited for
        return results[position]

    return result


def _from_copies(works: Sequence[Callable[[], R]]) -> Iterator[dict[int, R]]:
    """Yield nothing once the copies have started, and then each result by its position, as it comes.

    A copy that is free takes the next position from one pipe. It rings on another when it has a result to send.
    """
    import pickle

    (waiting, queue), (bell, ring) = os.pipe(), os.pipe()
    with open(queue, "wb") as positions:
        positions.write(b"".join(position.to_bytes(2, "big") for position in range(len(works))))
    children, pipes = [], []
    with ExitStack() as stack:
        for number in range(min(CORES, len(works))):
            reading, writing = os.pipe()
            if (child := os.fork()) == 0:
                try:
                    os.close(bell)
                    os.close(reading)
                    _work_off(works, waiting, partial(os.write, ring, bytes([number])), writing)
                finally:
                    os._exit(0)
            os.close(writing)
            children.append(child)
            pipes.append(stack.enter_context(open(reading, "rb")))
        os.close(waiting)
        os.close(ring)
        stack.callback(os.close, bell)
        yield {}
        while rung := os.read(bell, 1):
            with suppress(EOFError, pickle.UnpicklingError):  # it was killed halfway through
                yield pickle.load(pipes[rung[0]])
    for child in children:
        os.waitpid(child, 0)


def _work_off(works: Sequence[Callable[[], R]], waiting: int, ring: Callable[[], object], writing: int) -> None:
    import pickle

    gc.disable()  # a copy ends soon, and collecting would copy every page that it shares with its parent
    with open(writing, "wb") as pipe:
        while taken := os.read(waiting, 2):
            position = int.from_bytes(taken, "big")
            data = pickle.dumps({position: works[position]()})
            ring()
            pipe.write(data)
            pipe.flush()
