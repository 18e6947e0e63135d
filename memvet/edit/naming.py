"""Choose file names, and find the memory that a command's argument names."""

import os
import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path

from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.store import Store
from memvet.probe.memory import ARCHIVE, is_memory

_MAX_STEM = 60  # characters, of up to four bytes each; file systems allow 255 bytes


def slug(text: str) -> str:
    words = "".join(each if each.isalnum() or unicodedata.category(each)[0] == "M" else " " for each in text)
    return "_".join(unicodedata.normalize("NFC", words).lower().split())[:_MAX_STEM].rstrip("_")


def title_words(title: str) -> list[str]:
    """The same for a title and for the client's kebab-case form of it. Symbols stay, since they can be all it has."""
    return re.sub("[_-]", " ", unicodedata.normalize("NFC", title).casefold()).split()


def file_name(type: str, name: str) -> str:
    """`feedback_no_mocks.md`, as the spec and the client both name them."""
    stem = slug(name).removeprefix(f"{type}_")
    return f"{type}_{stem or 'memory'}.md"


def chosen_name(name: str) -> str:
    path = name if name.endswith(".md") else f"{name}.md"
    if not re.fullmatch(r"\w[\w .-]*", path) or not is_memory(path) or identity(path) == "memory.md":
        raise Refused(f"{name} cannot name a memory. Use letters, digits, - and _, with no folder.")
    return path


def identity(path: str) -> str:
    """Equal for two paths that a link, or a file system that ignores case, could not tell apart."""
    return unicodedata.normalize("NFC", path).casefold().removeprefix(f"{ARCHIVE}/")


def identities(paths: Iterable[str]) -> set[str]:
    return set(map(identity, paths))


def unused(path: str, taken: Container[str]) -> str:
    """`path`, or the first of path_2, path_3, ... whose identity is not taken."""
    stem, suffix = os.path.splitext(path)
    numbered = (path if number == 1 else f"{stem}_{number}{suffix}" for number in count(1))
    return next(each for each in numbered if identity(each) not in taken)


def as_path(name: str, folder: Path) -> str:
    """A file's name as it may be typed, absolute or without .md, as a path from the memory folder."""
    if os.path.isabs(name):
        real = os.path.join(os.path.realpath(os.path.dirname(name)), os.path.basename(name))
        name = min((os.path.relpath(name, folder), os.path.relpath(real, folder.resolve())), key=len)
    return os.path.normpath(name).removesuffix(".md") + ".md"


def find_memory(store: Store, name: str) -> Memory:
    """The memory that an argument names. Unlike a link it must match exactly, so that no similar file is changed."""
    path = as_path(name, store.folder)
    if path.startswith("../"):
        raise Refused(f"{name} is outside the memory folder.")
    for candidate in (path, f"{ARCHIVE}/{path}"):
        if memory := store.memory_at(store.resolver.file(candidate)):
            return memory
    named = [memory for memory in store.live if memory.value("name") == name]
    if len(named) == 1:
        return named[0]
    near = [memory.path for memory in named or filter(None, [store.resolve(name)])]
    raise Refused(f"{name} is not a memory's file." + (f" Did you mean {' or '.join(near)}?" if near else ""))
