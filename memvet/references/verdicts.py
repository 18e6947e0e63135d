"""Decide whether each missing reference is a warning, a note or nothing. docs/dead-references.md has the table."""

import math
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime, time
from itertools import groupby

from memvet.engine.results import Severity
from memvet.memory.dates import read_date
from memvet.memory.document import Document
from memvet.probe.checkouts import DEPENDENCIES
from memvet.probe.git import Removal
from memvet.references.evidence import Evidence
from memvet.references.extract import EXTENSIONS
from memvet.references.wording import (
    is_listed_as_gone,
    says_it_is_gone,
    says_it_may_not_exist,
    says_plainly_it_is_gone,
    words_of_removal,
)

DAY = 24 * 60 * 60

_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_PLACEHOLDER = re.compile(r"[a-z_-][NX]\b|[/_-][NX]_|\[|/(?:[XYZ]|FILE|FILENAME|NAME)\.|\d\.x$")
_IMPORT = re.compile(r"\.\.?/.*\.[cm]?js")  # TypeScript imports client.ts as ./client.js
_SYSTEM = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/run/", "/proc/", "/sys/", "/dev/")  # probably on a server
# The client's optional files, which memories name as a kind of file.
_CLIENT = (".claude.json", ".claude/settings.json", ".claude/settings.local.json", ".claude/CLAUDE.md")
_MANY_STRANGERS = 6  # a text with this many paths into unknown folders is taken to be about other code


def last_written(document: Document) -> float:
    """When it was last written: the client's `modified` key, which survives a copy or a checkout, or else the mtime."""
    try:
        return datetime.fromisoformat(document.value("modified")).timestamp()
    except (ValueError, OverflowError):
        return document.mtime


def end_of_day(document: Document, key: str) -> float | None:
    day = read_date(document.value(key))
    return datetime.combine(day, time.max, UTC).timestamp() if day else None


def weigh_removed(removed: list[tuple[Evidence, Removal]]) -> Iterator[tuple[Evidence, Severity]]:
    """The severity of each reference of one document that git shows was removed."""
    told = {each.mention: (each, removal) for each, removal in removed if _tells_of_it(each, removal)}
    known_keys = {each.key for each, _ in told.values()}
    known_commits = {removal["commit"] for each, removal in told.values() if removal["time"] < _written_by(each)}
    for evidence, removal in removed:
        if evidence.mention not in told:
            is_known = evidence.key in known_keys or _may_be_known(evidence, removal, known_commits)
            yield evidence, "warning" if _is_the_same_thing(evidence, removal) and not is_known else "note"
        elif removal["time"] >= _written_by(evidence):
            yield evidence, "note"


def weigh_never_had(absent: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """The severity of each missing reference of one document for which git shows no removal."""
    paths = [each for each in absent if each.mention.reference.is_specific]
    excused = {each.key for each in paths if _is_excused(each)}
    is_about_other_code = len({each.key for each in paths if _is_a_stranger(each)}) >= _MANY_STRANGERS
    for evidence in filter(_is_worth_a_note, absent):
        belongs_here = evidence.has_folder and not (evidence.is_loose or is_about_other_code)
        is_wrong = (belongs_here or not evidence.has_history) and evidence.key not in excused
        yield evidence, "warning" if is_wrong and _is_clearly_written(evidence) else "note"


def verdicts(missing: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """Each missing reference with its severity, but for those that are not wrong or were never meant as references."""
    for _, group in groupby(missing, lambda each: each.document):
        own = list(group)
        yield from weigh_removed([(each, each.removal) for each in own if each.removal])
        yield from weigh_never_had([each for each in own if not each.removal])


def _tells_of_it(evidence: Evidence, removal: Removal) -> bool:
    """Whether the text itself describes the removal, which may have been committed up to a day later."""
    return removal["time"] < _written_by(evidence) + DAY and any(
        says(evidence.document, evidence.mention) for says in (says_it_is_gone, is_listed_as_gone)
    )


def _is_the_same_thing(evidence: Evidence, removal: Removal) -> bool:
    """Whether the text means what was removed, and not a library's file, a generated one or another project's."""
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
    """Whether the author probably knew of the removal. A bare name or a recent text needs less evidence of that."""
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
    is_one_word = reference.is_path and not reference.is_file and "/" not in evidence.key  # many projects have a `ui/`
    is_anecdote = document.value("type") == "feedback"  # feedback often describes past events
    return is_one_word or is_anecdote or not mention.in_code or words_of_removal(document, mention.line) > 0


def _written_by(evidence: Evidence) -> float:
    return min(last_written(evidence.document), evidence.committed or math.inf)


def _is_worth_a_note(evidence: Evidence) -> bool:
    reference, key = evidence.mention.reference, evidence.key
    if evidence.is_elsewhere or evidence.is_ignored or not reference.is_whole:
        return False
    excuses = says_plainly_it_is_gone if reference.is_specific else says_it_is_gone
    if excuses(evidence.document, evidence.mention):
        return False
    if not reference.is_path:
        return True
    if not _OUTPUT.isdisjoint(reference.subject.split("/")[:-1]) or os.path.dirname(key) == "/tmp":
        return False
    if reference.is_file:
        return evidence.mention.in_code or evidence.has_folder
    # Anything else may be a branch, a route, a MIME type or this/that.
    return evidence.has_folder or (reference.subject.endswith("/") and key.find("/") > 0)


def _is_clearly_written(evidence: Evidence) -> bool:
    mention, reference = evidence.mention, evidence.mention.reference
    if not (mention.in_code and reference.is_specific) or reference.subject.endswith(_CLIENT):
        return False
    if mention.in_command and evidence.has_history:  # it may run anywhere, and may make the file
        return False
    written = reference.subject
    if len(extension := written.rpartition(".")[2]) > 3 and extension not in EXTENSIONS:  # as in `src/utils.parse`
        return False
    return not (_PLACEHOLDER.search(written) or written.startswith(_SYSTEM) or _IMPORT.fullmatch(written))


def _is_excused(evidence: Evidence) -> bool:
    excuses = (says_it_is_gone, is_listed_as_gone, says_it_may_not_exist)
    return any(says(evidence.document, evidence.mention) for says in excuses)


def _is_a_stranger(evidence: Evidence) -> bool:
    """Whether neither the path nor its folder exists here, which suggests that it belongs to other code."""
    is_known = evidence.has_folder or evidence.is_ignored or evidence.is_elsewhere
    return evidence.has_history and not (is_known or evidence.key.startswith("/"))
