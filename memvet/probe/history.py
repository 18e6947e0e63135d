"""What git says became of some missing paths and symbols, in any number of repositories at once."""

from __future__ import annotations

from functools import partial
from typing import TypedDict

from memvet.probe import git
from memvet.probe.commits import Removal
from memvet.probe.parallel import in_threads
from memvet.probe.removed_paths import removed_paths
from memvet.probe.removed_symbols import removed_symbols

# A symbol's end shows only in patches, which cost far more than lists of names. So they have a budget, in commits.
PATCHES_IN_ALL = 2000
PATCHES_AT_LEAST = 200


class Question(TypedDict):
    paths: list[str]
    symbols: list[str]
    has_deleted: bool  # as the listing found


class History(TypedDict):
    is_whole: bool  # neither shallow nor without commits
    paths: dict[str, Removal]
    symbols: dict[str, Removal]


def histories(questions: dict[str, Question]) -> dict[str, History]:
    """By the root of each repository."""
    patches = max(
        PATCHES_AT_LEAST, PATCHES_IN_ALL // max(1, sum(1 for asked in questions.values() if asked["symbols"]))
    )
    jobs = []
    for root, asked in questions.items():
        jobs += [
            partial(removed_paths, root, asked["paths"], asked["has_deleted"]),
            partial(removed_symbols, root, asked["symbols"], patches),
        ]
    answers = in_threads(lambda job: job(), jobs)
    whole = in_threads(_is_whole, list(questions))
    return {
        root: {"is_whole": is_whole, "paths": paths, "symbols": symbols}
        for root, is_whole, paths, symbols in zip(questions, whole, answers[::2], answers[1::2])
    }


def _is_whole(root: str) -> bool:
    return (git.output(root, "rev-parse", "--is-shallow-repository", "--verify", "HEAD") or "").startswith("false")
