"""Weigh the evidence on missing references. docs/dead-references.md has the same rules as a table."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator

from memvet.model.finding import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.probe.commits import Removal
from memvet.references.evidence import Evidence
from memvet.references.times import DAY, end_of_day, last_written
from memvet.references.wording import says_it_is_gone, says_it_may_not_exist

_STRANGERS = 3  # a text with so many paths in folders that are not here is about some other code
_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_PLACEHOLDER = re.compile(r"[a-z_-][NX]\b|[/_-][NX]_|\[")
_SYSTEM = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/run/", "/proc/", "/sys/", "/dev/")  # likely a server's


def verdicts(missing: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """Leaves out what is not wrong, and what was probably never meant as a reference."""
    strangers = Counter(
        document for document, _ in {(each.document, each.key) for each in missing if _is_stranger(each)}
    )
    for evidence in missing:
        if evidence.removal:
            severity = _with_history(evidence, evidence.removal)
        elif not _is_worth_a_note(evidence):
            severity = None
        elif evidence.has_history and (not evidence.has_folder or strangers[evidence.document] >= _STRANGERS):
            severity = "note"
        else:
            severity = "warning" if _is_clearly_claimed(evidence) else "note"
        if severity:
            yield evidence, severity


def _with_history(evidence: Evidence, removal: Removal) -> Severity | None:
    document, mention = evidence.document, evidence.mention
    latest = min(last_written(document), evidence.committed or math.inf)
    # A removal is often committed some hours after the memory that tells of it.
    if removal["time"] < latest + DAY and says_it_is_gone(document, mention):
        return "note" if removal["time"] >= latest else None
    if evidence.is_ignored or not (mention.reference.is_path or removal["is_certain"]):
        return "note"
    if _is_specific(evidence):
        return "warning"
    if mention.reference.is_path and not (mention.reference.is_file or _names_a_folder(evidence, removal)):
        return "note"
    # Only git can date a line. Without it, a text that is older than the removal is taken to have had the line.
    written = latest if evidence.committed else min(latest, end_of_day(document, "created") or math.inf)
    return "warning" if removal["time"] > written and evidence.is_own_history else "note"


def _is_worth_a_note(evidence: Evidence) -> bool:
    reference, key = evidence.mention.reference, evidence.key
    if evidence.is_elsewhere or evidence.is_ignored or not reference.is_whole:
        return False
    if not _is_specific(evidence) and says_it_is_gone(evidence.document, evidence.mention):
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
    if evidence.is_shortened and evidence.has_history:
        return False
    return not (says_it_is_gone(document, mention) or says_it_may_not_exist(document, mention))


def _is_specific(evidence: Evidence) -> bool:
    return evidence.mention.reference.is_file and "/" in evidence.mention.reference.subject


def _names_a_folder(evidence: Evidence, removal: Removal) -> bool:
    """`svelte/store` is a package and `admin/users` a route, whatever folders of those names there once were."""
    reference = evidence.mention.reference
    return reference.subject.endswith("/") or not reference.is_whole or evidence.key.endswith(removal["path"])


def _is_stranger(evidence: Evidence) -> bool:
    is_unknown = not (evidence.removal or evidence.has_folder or evidence.is_shortened or evidence.key[0] == "/")
    return is_unknown and _is_specific(evidence) and _is_worth_a_note(evidence)
