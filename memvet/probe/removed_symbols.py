"""The commit that removed a symbol, from one pass over the latest patches."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from memvet.probe.commits import Commit, Removal, commits
from memvet.probe.words import DOCUMENTS, Symbols

MAX_BYTES = 128 * 1024 * 1024  # of patches, in one repository

_PATCHES = ["--no-renames", "--diff-filter=DM", "--patch", "--unified=0", "--no-prefix"]
# Git unpacks a picture before it sees that there is no patch to show.
_NOT_CODE = [*DOCUMENTS, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".ttf", ".woff2", ".mp3", ".mp4", ".zip"]
_CODE = ["--full-history", "--sparse", "HEAD", "--", ".", *(f":(exclude)*{ending}" for ending in _NOT_CODE)]
# A file over 2 MiB is data, and its patches would take most of the time.
_GIT_OPTIONS = ["--no-literal-pathspecs", "-c", "core.bigFileThreshold=2m"]
_REMOVED_LINE = re.compile(rb"\n-(.{1,500})")
# A project that stops calling setInterval has not removed it. These are the ways in which languages introduce a name.
_DECLARING = re.compile(
    rb"\b(?:def\w*|fn|func(?: \(.*\))?|fun|function|class|struct|enum|interface|trait|type|module|mod|object|record"
    rb"|const|let|var|val|static|mut|get|signal|(?i:table|exists|column))\s+[\w.*]*\Z"
    rb"|\b(?:const|let|var|val) [\[(][\w, ]*\Z"
    rb"|\b(?:public|private|protected|internal|static|void|int|bool|async|override)\s[^=(]*\Z"
    rb"|(?:\s:|\bas |\bfrom \.+)\Z"
)
_QUOTING = re.compile(rb"(?:[\"']|env\.)\Z")
_USE, _STRING, _DEFINITION = range(3)  # ever better signs that a name was the project's own
_LEADING = re.compile(rb"\s*(?:pub |export |readonly |self\.|this\.|@)?")
_CSS_CLASS = re.compile(rb"\.[\w-]+\s*[{,]\s*")
_DEFINING = re.compile(rb"\??\s*(?::(?!:)|=(?!=)|,?\s*$|\{|\(.*\)[^;]*[{,]\s*(?:#.*|//.*)?$)")


def removed_symbols(root: str, symbols: list[str], patches: int) -> dict[str, Removal]:
    """Where each lost its definition or, failing that, its last use."""
    if not symbols:
        return {}
    found: dict[str, Removal] = {}
    signs: dict[str, int] = {}
    wanted, budget = Symbols(symbols), MAX_BYTES
    for commit in commits(root, [*_PATCHES, "--min-parents=1", f"--max-count={patches}", *_CODE], _GIT_OPTIONS):
        for path, lines in _removed_lines(commit):
            for symbol in wanted.found_in(lines, path):
                sign = max(_signs(lines, symbol.rpartition(" ")[2].encode()), default=_USE)
                if sign > signs.get(symbol, -1):
                    signs[symbol] = sign
                    found[symbol] = {
                        "path": path,
                        "commit": commit.id,
                        "time": commit.time,
                        "renamed_to": "",
                        "deleted_in": commit.id,
                        "gone_folder": "",
                        "is_certain": sign == _DEFINITION,
                        "is_string": sign == _STRING,
                    }
                if sign == _DEFINITION:
                    wanted.settle(symbol)
        budget -= len(commit.change)
        if not wanted or budget < 0:
            break
    return found


def _removed_lines(commit: Commit) -> Iterator[tuple[str, bytes]]:
    for patch in (b"\n" + commit.change).split(b"\ndiff --git ")[1:]:
        name, _, hunks = patch.partition(b"\n--- ")[2].partition(b"\n")
        yield os.fsdecode(name).strip('\t"'), b"\n".join(_REMOVED_LINE.findall(hunks))


def _signs(lines: bytes, name: bytes) -> Iterator[int]:
    is_private = re.match(rb"_[a-zA-Z]", name)  # so not a library's
    for line in (line for line in lines.split(b"\n") if name in line):
        before, _, after = line.partition(name)
        if re.match(rb"\w", after) or re.match(rb"\w", before[-1:]):
            continue
        is_declared = _DECLARING.search(before) or _CSS_CLASS.fullmatch(line)
        if is_private or is_declared or (_LEADING.fullmatch(before) and _DEFINING.match(after)):
            yield _DEFINITION
        elif _QUOTING.search(before):
            yield _STRING
