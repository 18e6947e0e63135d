"""Weigh the evidence on missing references. docs/dead-references.md has the same rules as a table."""

import math
import os
import re
from collections.abc import Iterator

from memvet.model.finding import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.probe.commits import Removal
from memvet.references.evidence import Evidence
from memvet.references.times import DAY, end_of_day, last_written
from memvet.references.wording import (
    is_listed_as_gone,
    says_it_is_gone,
    says_it_may_not_exist,
    says_plainly_it_is_gone,
    tells_of_a_change,
)

_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_PLACEHOLDER = re.compile(r"[a-z_-][NX]\b|[/_-][NX]_|\[")
_IMPORT = re.compile(r"\.\.?/.*\.[cm]?js")  # TypeScript imports client.ts as ./client.js
_SYSTEM = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/run/", "/proc/", "/sys/", "/dev/")  # likely a server's


def verdicts(missing: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """Leaves out what is not wrong, and what was probably never meant as a reference."""
    told = {(each.document, each.key) for each in missing if _tells_of_its_removal(each)}
    for evidence in missing:
        if evidence.removal:
            severity = _with_history(evidence, evidence.removal, (evidence.document, evidence.key) in told)
        elif not _is_worth_a_note(evidence):
            severity = None
        elif evidence.has_history and not evidence.has_folder:
            severity = "note"
        else:
            severity = "warning" if _is_clearly_claimed(evidence) else "note"
        if severity:
            yield evidence, severity


def _with_history(evidence: Evidence, removal: Removal, is_told_elsewhere: bool) -> Severity | None:
    document, mention = evidence.document, evidence.mention
    if _tells_of_its_removal(evidence):
        return "note" if removal["time"] >= _written_by(evidence) else None
    if is_told_elsewhere or evidence.is_ignored or not (mention.reference.is_path or removal["is_certain"]):
        return "note"
    if _is_specific(evidence):
        return "warning"
    if mention.reference.is_path and not (mention.reference.is_file or _names_a_folder(evidence, removal)):
        return "note"
    # Only git can date a line. Without it, a text that is older than the removal is taken to have had the line.
    written = min(_written_by(evidence), (not evidence.committed and end_of_day(document, "created")) or math.inf)
    if removal["time"] > written:
        is_unaware = not says_it_is_gone(document, mention)
    else:
        is_unaware = not (_is_one_word(evidence) or tells_of_a_change(document, mention))
    return "warning" if is_unaware and evidence.is_own_history else "note"


def _written_by(evidence: Evidence) -> float:
    return min(last_written(evidence.document), evidence.committed or math.inf)


def _tells_of_its_removal(evidence: Evidence) -> bool:
    """A removal is often committed some hours after the memory that tells of it."""
    is_possible = evidence.removal is not None and evidence.removal["time"] < _written_by(evidence) + DAY
    return is_possible and any(
        says(evidence.document, evidence.mention) for says in (says_it_is_gone, is_listed_as_gone)
    )


def _is_worth_a_note(evidence: Evidence) -> bool:
    reference, key = evidence.mention.reference, evidence.key
    if evidence.is_elsewhere or evidence.is_ignored or not reference.is_whole:
        return False
    excuses = says_plainly_it_is_gone if _is_specific(evidence) else says_it_is_gone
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


def _is_clearly_claimed(evidence: Evidence) -> bool:
    document, mention, written = evidence.document, evidence.mention, evidence.mention.reference.subject
    if not (mention.in_code and _is_specific(evidence)) or _PLACEHOLDER.search(written) or written.startswith(_SYSTEM):
        return False
    if _IMPORT.fullmatch(written):
        return False
    return not any(says(document, mention) for says in (says_it_is_gone, is_listed_as_gone, says_it_may_not_exist))


def _is_specific(evidence: Evidence) -> bool:
    return evidence.mention.reference.is_file and "/" in evidence.mention.reference.subject


def _is_one_word(evidence: Evidence) -> bool:
    """As `ui/` is, which may be any project's."""
    return evidence.mention.reference.is_path and not evidence.mention.reference.is_file and "/" not in evidence.key


def _names_a_folder(evidence: Evidence, removal: Removal) -> bool:
    """`svelte/store` is a package and `admin/users` a route, whatever folders of those names there once were."""
    reference = evidence.mention.reference
    return reference.subject.endswith("/") or not reference.is_whole or evidence.key.endswith(removal["path"])
