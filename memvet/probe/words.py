"""Find many symbols in many files, in one pass and in any language.

A symbol is a word, or an owner and a member with a space between them ("Accounts create" for `Accounts.create/2`).
The second kind is found in a file that has both words, which its definition and each of its callers do.
"""

from __future__ import annotations

import os
import string
from collections.abc import Callable, Iterable
from functools import partial

from memvet.probe.parallel import CORES, in_fork

MAX_BYTES = 2 * 1024 * 1024  # of one file; what is larger was not written by a person
DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".adoc")

_FILES_WORTH_A_FORK = 1000
_FEW = 8  # so few words are found sooner by searching for each than by splitting the text
_WORD = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte in _WORD else 32 for byte in range(256))


class Symbols:
    """The symbols that are still to be found."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self._owned: dict[bytes, list[tuple[bytes, str]]] = {}  # by member; b"" stands for no owner
        for symbol in symbols:
            owner, _, member = symbol.encode().rpartition(b" ")
            self._owned.setdefault(member, []).append((owner, symbol))
        self.start_again()

    def __bool__(self) -> bool:
        return bool(self._members)

    def start_again(self) -> None:
        self._members = set(self._owned)
        self.found: set[str] = set()

    def found_in(self, data: bytes, path: str) -> list[str]:
        """The wanted symbols that a file has. Its path can supply the owner, as user_store.ex does for UserStore."""
        if len(self._members) <= _FEW and not any(member in data for member in self._members):
            return []
        words = data.translate(_SPACED).split()
        if not (members := self._members.intersection(words)):
            return []
        owned = [pair for member in members for pair in self._owned[member] if pair[1] not in self.found]
        near = {b"", *words} if any(owner for owner, _ in owned) else {b""}
        squashed_path = os.fsencode(path).translate(None, b"_-").lower()
        return [symbol for owner, symbol in owned if owner in near or owner.lower() in squashed_path]

    def settle(self, symbol: str) -> None:
        """Stop looking for a symbol."""
        self.found.add(symbol)
        member = symbol.encode().rpartition(b" ")[2]
        if all(other in self.found for _, other in self._owned[member]):
            self._members.discard(member)


def start_search(symbols: list[str], groups: list[tuple[str, list[str]]]) -> Callable[[], list[set[str]]]:
    """Search groups of files, each under its root. The function that is returned waits for the symbols of each."""
    shares = CORES if symbols and sum(len(files) for _, files in groups) >= _FILES_WORTH_A_FORK else 1
    parts = [partial(_search, symbols, groups, share, shares) for share in range(shares)]
    waits = [in_fork(part) if shares > 1 else part for part in parts]
    return lambda: [set().union(*found) for found in zip(*(wait() for wait in waits))]


def _search(symbols: list[str], groups: list[tuple[str, list[str]]], share: int, shares: int) -> list[set[str]]:
    wanted, found = Symbols(symbols), []
    for root, files in groups:
        wanted.start_again()
        for path in files[share::shares]:
            if not wanted:
                break
            for symbol in wanted.found_in(_text_of(f"{root}/{path}"), path):
                wanted.settle(symbol)
        found.append(wanted.found)
    return found


def _text_of(path: str) -> bytes:
    """The bytes of a text file, or none. It never blocks: a FIFO reads as empty, and a symlink is not followed."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        try:
            data = os.read(descriptor, 1 << 16)
            if b"\0" in data:
                return b""
            return data + os.read(descriptor, MAX_BYTES) if len(data) == 1 << 16 else data
        finally:
            os.close(descriptor)
    except OSError:
        return b""
