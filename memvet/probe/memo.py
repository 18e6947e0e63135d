"""Remember what each commit showed, so that a later run reads only the commits that are new to it.

The probe stores nothing itself. It fills the tables of a `Memos` mapping, and a caller on the same machine may keep
them. A request to another host carries an empty mapping, so there every table starts empty and is thrown away.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Dict, TypeVar

from memvet.probe import git
from memvet.probe.git import Commit
from memvet.probe.once import asked_once

T = TypeVar("T")
Table = Dict[Any, Any]
Memos = Dict[str, Table]

MAX_COMMITS = 50_000
SYMBOLS_KEPT = 20_000  # a table with more than this forgets those that are no longer asked about
_BATCH = 500
_MAX_FAILURES = 60  # a partial clone would fail on nearly every commit


def table(memos: Memos, name: str) -> Table:
    try:
        return memos[name]  # the caller's mapping may load it now
    except KeyError:
        return {}


@asked_once
def recent_commits(folder: str) -> list[Commit]:
    """The commits that lead to HEAD, newest first, without the merges. Their `change` is empty."""
    return list(git.commits(folder, ["--no-merges", f"--max-count={MAX_COMMITS}", "HEAD", "--"]))


def readings(
    folder: str,
    commits: list[Commit],
    options: Sequence[str],
    read: Callable[[bytes], T],
    memo: Table,
    git_options: Sequence[str] = (),
) -> Iterator[tuple[Commit, T | None]]:
    """Each commit with what `read` makes of its change, which `options` describe. Git is asked only for new ones.

    A commit comes with None if git lacks the contents that it would have to compare.
    """
    if len(memo) > 2 * len(commits) + 1000:  # most of it is about commits that have been rebased away
        memo.clear()
    failures = 0
    for start in range(0, len(commits), _BATCH):
        batch = commits[start : start + _BATCH]
        waiting = [[commit for commit in batch if commit[:2] not in memo]]
        while waiting and failures < _MAX_FAILURES and (new := waiting.pop()):
            ids = "".join(f"{commit.id}\n" for commit in new)
            try:
                changed = git.commits(folder, ["--no-walk=unsorted", "--stdin", *options], git_options, ids)
                shown = {commit.id: read(commit.change) for commit in changed}
            except git.LacksContentError:
                failures += 1
                waiting += [new[len(new) // 2 :], new[: len(new) // 2]] if len(new) > 1 else []
            else:  # git leaves out the commits that have nothing to show
                memo.update({commit[:2]: shown[commit.id] if commit.id in shown else read(b"") for commit in new})
        yield from ((commit, memo.get(commit[:2])) for commit in batch)
