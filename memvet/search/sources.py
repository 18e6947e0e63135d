"""List the files that a search covers, each under a stamp that changes whenever the file does."""

import os
import time
from collections.abc import Iterable, Iterator
from stat import S_ISLNK
from zlib import crc32

from memvet.probe.memory import is_index, is_memory, walk

Source = tuple[str, str]  # a memory folder, and a path in it; a plain tuple, as every search makes thousands
CLOCK_TICK = 2_000_000_000  # nanoseconds; the coarsest that a file system keeps its times


def list_sources(folders: list[str], only: dict[str, list[str]], *, confined: bool) -> dict[int, Source]:
    """The memories and indexes of some folders, by stamp.

    `only` limits a folder to certain files. With `confined`, a symlink to anything but a memory there is left out.
    """
    # Several projects may share one folder through symlinks.
    by_real_path = {os.path.realpath(folder): folder for folder in folders}
    sources: dict[int, Source] = {}
    for folder in by_real_path.values():
        paths = only[folder] if folder in only else (path for path, _ in walk(folder))
        sources.update(_stamped(folder, filter(_is_searched, paths), list(by_real_path) if confined else None))
    return sources


def _is_searched(path: str) -> bool:
    return is_memory(path) or is_index(path)


def _stamped(folder: str, paths: Iterable[str], bounds: list[str] | None) -> Iterator[tuple[int, Source]]:
    """The stamp includes the ctime, which no program can set, so it shows an edit that keeps the size and mtime."""
    now, folder_code = time.time_ns(), crc32(os.fsencode(folder))
    descriptor = os.open(folder, os.O_RDONLY)  # so that the folder's path is resolved once, not for each file
    try:
        for path in paths:
            try:
                info = os.lstat(path, dir_fd=descriptor)
                if "/" in path or S_ISLNK(info.st_mode):
                    if bounds and not _is_memory_within(f"{folder}/{path}", bounds):
                        continue
                    info = os.stat(path, dir_fd=descriptor)
            except OSError:  # deleted a moment ago, or a symlink that leads nowhere
                continue
            # A file that has only just changed could change again within the same tick, so its stamp is never reused.
            unsettled = now if abs(now - info.st_ctime_ns) < CLOCK_TICK else 0
            name = crc32(path.encode("utf-8", "surrogateescape"), folder_code)
            yield hash((name, info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns, unsettled)), (folder, path)
    finally:
        os.close(descriptor)


def _is_memory_within(file: str, folders: list[str]) -> bool:
    real = os.path.realpath(file)
    return any(real.startswith(f"{folder}/") and _is_searched(real[len(folder) + 1 :]) for folder in folders)
