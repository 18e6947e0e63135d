"""Find many symbols in many files, in one pass and in any language.

A symbol is a word, or an owner and a member with a space between them ("Accounts create" for `Accounts.create/2`).
The second kind is found in a file that has both words, which its definition and each of its callers do.
"""

from __future__ import annotations

import os
import string
import time
from collections.abc import Callable, Iterable
from functools import partial

from memvet.probe.memo import SYMBOLS_KEPT, Memos, Table, table
from memvet.probe.once import asked_once
from memvet.probe.parallel import CORES, in_forks

MAX_BYTES = 2 * 1024 * 1024  # of one file; what is larger was not written by a person
DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".adoc")

_FILES_WORTH_A_FORK = 1000
_SETTLING_SECONDS = 2  # a file this new could change again within one tick of a coarse clock
_FEW = 8  # so few words are found sooner by searching for each than by splitting the text
_WORD = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte in _WORD else 32 for byte in range(256))


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_SPACED).split()


class Symbols:
    """The symbols that are still to be found."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self._owned: dict[bytes, list[tuple[bytes, str]]] = {}  # by member; b"" stands for no owner
        for symbol in symbols:
            owner, _, member = symbol.encode().rpartition(b" ")
            self._owned.setdefault(member, []).append((owner, symbol))
        self.members = set(self._owned)
        self.found: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.members)

    def found_in(self, data: bytes, path: str) -> list[str]:
        """The wanted symbols that a file has. Its path can supply the owner, as user_store.ex does for UserStore."""
        if len(self.members) <= _FEW and not any(member in data for member in self.members):
            return []
        words = words_in(data)
        if not (members := self.members.intersection(words)):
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
            self.members.discard(member)


def start_search(symbols: list[str], groups: list[tuple[str, list[str]]], memos: Memos) -> Callable[[], list[set[str]]]:
    """Search groups of files, each under its root. The function that is returned waits for the symbols of each.

    A root's memo has each file's state, and for each symbol a file that had it, or "" if none did.
    """
    own = [table(memos, f"words {root}") for root, _ in groups]
    plans = [_Plan(root, files, symbols, memo) for (root, files), memo in zip(groups, own)]
    shares = CORES if sum(len(plan.files) for plan in plans) >= _FILES_WORTH_A_FORK else 1
    found_by = in_forks([partial(_search, plans, share, shares) for share in range(shares)])

    def results() -> list[set[str]]:
        for plan, memo, *found in zip(plans, own, *map(found_by, range(shares))):
            for witnesses in found:
                plan.witnesses.update(witnesses)
            memo.update(states=plan.states, witnesses=plan.witnesses)
        return [{symbol for symbol in symbols if plan.witnesses[symbol]} for plan in plans]

    return results


class _Plan:
    """What is left to search under one root, given what an earlier search found."""

    def __init__(self, root: str, files: list[str], symbols: list[str], memo: Table) -> None:
        self.root, self.states = root, _states(root, tuple(files))
        states, earlier = memo.get("states", {}), memo.get("witnesses", {})
        if len(earlier) > SYMBOLS_KEPT:
            earlier = {symbol: earlier[symbol] for symbol in symbols if symbol in earlier}
        same = {path for path, state in self.states.items() if state and states.get(path) == state}
        known = {symbol: path for symbol, path in earlier.items() if not path or path in same}
        self.witnesses: dict[str, str] = {**dict.fromkeys([*earlier, *sorted(symbols)], ""), **known}
        # A symbol that no file had can only have come with a change, so the other files are read for the rest alone.
        self.absent = {symbol for symbol, path in known.items() if not path}
        self.changed = [path for path in files if path not in same]
        self.files = self.changed + ([path for path in files if path in same] if self.witnesses != known else [])


@asked_once
def _states(root: str, files: tuple[str, ...]) -> dict[str, int]:
    settled = time.time() - _SETTLING_SECONDS
    return {path: _state(f"{root}/{path}", settled) for path in files}


def _state(path: str, settled: float) -> int:
    """A number that changes whenever the file does, or 0 if that cannot be relied on."""
    try:
        info = os.lstat(path)
    except OSError:
        return 0
    return hash((info.st_size, info.st_mtime_ns, info.st_ctime_ns, info.st_ino)) if info.st_ctime < settled else 0


def _search(plans: list[_Plan], share: int, shares: int) -> list[dict[str, str]]:
    """For each plan, a file of this share that has each symbol."""
    found: list[dict[str, str]] = []
    for plan in plans:
        found.append({})
        for files, passed_over in ((plan.changed, set()), (plan.files[len(plan.changed) :], plan.absent)):
            waiting = (symbol for symbol, path in plan.witnesses.items() if not (path or symbol in found[-1]))
            wanted = Symbols(symbol for symbol in waiting if symbol not in passed_over)
            for path in files[share::shares]:
                if not wanted:
                    break
                for symbol in wanted.found_in(_text_of(f"{plan.root}/{path}"), path):
                    wanted.settle(symbol)
                    found[-1][symbol] = path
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
