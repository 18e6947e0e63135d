"""Decide whether each missing reference is a warning, a note or nothing. The first of `CASES` that fits decides."""

import math
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memvet.engine.results import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.references.evidence import Evidence, end_of_day
from memvet.references.wording import says_it_is_gone, says_it_may_not_exist, speaks_of_removal

DAY = 24 * 60 * 60

_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_NOT_A_SOURCE = re.compile(
    r"^/(?:etc|var|usr|opt|srv|run|proc|sys|dev|tmp)/"  # probably on a server
    r"|\.claude(?:\.json|/settings\.json|/CLAUDE\.md)$"  # the client's optional files
    r"|[a-z_-][NX]\b|[/_-][NX]_|\[|/(?:[XYZ]|FILE|NAME)\.|\d\.x$"  # a placeholder
    r"|^\.\.?/.*\.[cm]?js$"  # TypeScript imports client.ts as ./client.js
)


class Case(NamedTuple):
    name: str
    severity: Severity | None
    fits: Callable[[Evidence, bool], object]  # the second argument: some sentence of the document says that it is gone


def _is_generated(each: Evidence) -> bool:
    if ".local." in each.key:  # a personal file, which each clone may or may not have
        return True
    if each.removal:
        return each.is_ignored or not DEPENDENCIES.isdisjoint(each.removal["path"].split("/"))
    return each.is_ignored or not _OUTPUT.isdisjoint(each.mention.reference.subject.split("/")[:-1])


def _outlived(each: Evidence, seconds: float) -> bool:
    """Whether it was still there so long after the line had been written."""
    return bool(each.removal and each.removal["time"] > each.written + seconds)


def _may_be_a_namesake(each: Evidence) -> bool:
    reference = each.mention.reference
    if not each.removal or not each.is_own:
        return bool(each.removal)
    if not reference.is_path:  # a string that the code has stopped using may be a table or a setting that lives on
        return not each.removal["is_certain"]
    # `svelte/store` is a package and `admin/users` a route, whatever folders of those names there once were.
    is_folder = reference.subject.endswith("/") or not reference.is_whole or each.key.endswith(each.removal["path"])
    return not (reference.is_file or is_folder)


def _was_there(each: Evidence) -> bool:
    """A removal is often committed some hours after the memory that tells of it."""
    if _outlived(each, DAY):
        return True
    is_path = each.mention.reference.is_path  # a symbol that went so soon was often being written about as it went
    return is_path and _outlived(each, 0) and not speaks_of_removal(each.document, each.mention.line)


def _is_unnoticed(each: Evidence) -> bool:
    """A bare name may mean anything, unless the memory is older than the removal and has merely been edited since."""
    if not each.removal or speaks_of_removal(each.document, each.mention.line):
        return False
    is_older = (end_of_day(each.document, "created") or math.inf) < each.removal["time"]
    return (each.mention.reference.is_specific or is_older) and not says_it_may_not_exist(each.document, each.mention)


def _is_clear(each: Evidence) -> bool:
    """A path in a code span, with a slash and an extension, that is not given as a plan or an example."""
    reference = each.mention.reference
    is_foreign = each.key.startswith("/") and (not each.has_folder or os.path.dirname(reference.key) == "~")
    if not (each.mention.in_code and reference.is_specific) or is_foreign or _NOT_A_SOURCE.search(reference.subject):
        return False
    return not says_it_may_not_exist(each.document, each.mention)


def _is_unconfirmed(each: Evidence) -> bool:
    reference = each.mention.reference
    is_named = each.mention.in_code and (reference.is_file or not reference.is_path)
    return not each.has_history and is_named and not each.key.startswith("/")


PROVEN = Case("removed-since-written", "warning", lambda each, _: _was_there(each))
CASES = (
    Case("generated", None, lambda each, _: _is_generated(each)),
    Case("known-gone", None, lambda each, is_told: is_told),
    Case("namesake", "note", lambda each, _: _may_be_a_namesake(each)),
    PROVEN,
    Case("removed-unnoticed", "warning", lambda each, _: _is_unnoticed(each)),
    Case("removed-earlier", "note", lambda each, _: each.removal),
    Case("in-another-project", None, lambda each, _: each.is_elsewhere),
    Case("no-history", "warning", lambda each, _: not each.has_history and _is_clear(each)),
    Case("never-committed", "note", lambda each, _: each.is_likely and _is_clear(each)),
    Case("unconfirmed", "note", lambda each, _: _is_unconfirmed(each)),
    Case("not-a-reference", None, lambda *_: True),
)


def verdicts(missing: list[Evidence]) -> Iterator[tuple[Evidence, Case]]:
    told = {(each.document, each.key) for each in missing if _tells_of_it(each)}
    for each in missing:
        is_told = (each.document, each.key) in told
        yield each, next(case for case in CASES if case.fits(each, is_told))


def _tells_of_it(each: Evidence) -> bool:
    """A sentence that is much older than the removal tells of something else, as "we removed the cache from X" does."""
    may_be_flagged = each.removal or each.is_likely or not each.has_history  # the rest are not worth the reading
    is_older = _outlived(each, DAY) and each.removal and each.removal["commit"]  # only a commit dates a removal
    return bool(may_be_flagged and not is_older and says_it_is_gone(each.document, each.mention))
