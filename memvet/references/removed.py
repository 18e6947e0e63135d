"""Weigh what git shows removed. That it is gone is certain; the question is whether the text knows."""

import math
import os
from collections.abc import Iterator

from memvet.engine.finding import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.probe.commits import Removal
from memvet.references.evidence import Evidence
from memvet.references.times import DAY, end_of_day, last_written
from memvet.references.wording import is_listed_as_gone, says_it_is_gone, words_of_removal


def weigh_removed(removed: list[tuple[Evidence, Removal]]) -> Iterator[tuple[Evidence, Severity]]:
    """All are from one document."""
    told = {each.mention: (each, removal) for each, removal in removed if _tells_of_it(each, removal)}
    known_keys = {each.key for each, _ in told.values()}
    known_commits = {removal["commit"] for each, removal in told.values() if removal["time"] < _written_by(each)}
    for evidence, removal in removed:
        if evidence.mention not in told:
            is_known = evidence.key in known_keys or _may_be_known(evidence, removal, known_commits)
            yield evidence, "warning" if _is_the_same_thing(evidence, removal) and not is_known else "note"
        elif removal["time"] >= _written_by(evidence):
            yield evidence, "note"


def _tells_of_it(evidence: Evidence, removal: Removal) -> bool:
    """A removal is often committed some hours after the memory that tells of it."""
    return removal["time"] < _written_by(evidence) + DAY and any(
        says(evidence.document, evidence.mention) for says in (says_it_is_gone, is_listed_as_gone)
    )


def _is_the_same_thing(evidence: Evidence, removal: Removal) -> bool:
    """Not a library's, not generated, and not another project's namesake."""
    reference = evidence.mention.reference
    if evidence.is_ignored or not DEPENDENCIES.isdisjoint(removal["path"].split("/")):
        return False
    if reference.is_specific:
        return True
    if not reference.is_path:
        return evidence.is_own_history and (removal["is_certain"] or removal["is_string"])
    # `svelte/store` is a package and `admin/users` a route, whatever folders of those names there once were.
    is_folder = reference.subject.endswith("/") or not reference.is_whole or evidence.key.endswith(removal["path"])
    return evidence.is_own_history and (reference.is_file or is_folder)


def _may_be_known(evidence: Evidence, removal: Removal, known_commits: set[str]) -> bool:
    """A name or a folder is warned of less readily than a full path, and the less the more recent the text is."""
    document, mention, reference = evidence.document, evidence.mention, evidence.mention.reference
    # Only git can date a line. Without it, a text that is older than the removal is taken to have had the line.
    written = min(_written_by(evidence), (not evidence.committed and end_of_day(document, "created")) or math.inf)
    if removal["time"] > written + DAY:
        return False
    if reference.is_specific:
        return removal["time"] <= written and words_of_removal(document, mention.line) > 1
    new_name = os.path.basename(removal["renamed_to"])
    has_new_name = new_name not in ("", os.path.basename(removal["path"])) and new_name in document.text
    # A string that the code has stopped using is often a table or a setting that lives on outside it.
    if has_new_name or removal["commit"] in known_commits or removal["is_string"]:
        return True
    if removal["time"] > written:
        return False
    is_one_word = reference.is_path and not reference.is_file and "/" not in evidence.key  # `ui/` may be anybody's
    is_anecdote = document.value("type") == "feedback"  # its Why tells what once went wrong
    return is_one_word or is_anecdote or not mention.in_code or words_of_removal(document, mention.line) > 0


def _written_by(evidence: Evidence) -> float:
    return min(last_written(evidence.document), evidence.committed or math.inf)
