"""A repository's changes, newest first, and the record of something that one of them removed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from memvet.probe import git

UNCOMMITTED = ""

_MARK = os.urandom(8).hex()  # between commits. A patch can hold any fixed bytes, as git takes many a PDF for text.


class Commit(NamedTuple):
    id: str  # abbreviated
    time: int
    change: bytes  # in the form that the options ask for, with paths relative to the folder


class Removal(TypedDict):
    path: str  # the path that went, or the file that the symbol went from, relative to the project
    commit: str
    time: int
    renamed_to: str  # its last name, after every later rename
    deleted_in: str | None  # the commit that deleted it under that name; None when it still exists
    gone_folder: str  # the highest folder that went with it
    is_certain: bool  # no other path ended in the same tail; for a symbol, what went was its definition
    is_string: bool  # the symbol went only as a quoted string or an environment variable


def commits(folder: str, options: list[str], git_options: Sequence[str] = ()) -> Iterator[Commit]:
    """`options` name the commits too."""
    for record in git.records(
        folder, ["log", f"--format=tformat:{_MARK}%h %ct", "--relative", *options], _MARK.encode(), git_options
    ):
        header, _, change = record.partition(b"\n")
        id, seconds = header.rstrip(b"\0").decode().split()
        yield Commit(id, int(seconds), change)


def uncommitted(folder: str, options: list[str]) -> Commit:
    """The work tree, as if it were committed now."""
    change = b"".join(git.records(folder, ["diff", "--relative", *options, "HEAD", "--", "."], _MARK.encode()))
    return Commit(UNCOMMITTED, int(time.time()), change)
