"""Weigh the evidence on one missing reference. docs/dead-references.md has the same rules as a table."""

import os

from memvet.model.finding import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.probe.history import Removal
from memvet.references.evidence import Evidence
from memvet.references.wording import says_it_is_gone, says_it_may_not_exist

_DAY = 24 * 60 * 60
_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_SYSTEM = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/run/", "/proc/", "/sys/", "/dev/")


def severity_of(evidence: Evidence) -> Severity | None:
    """None when nothing is wrong, or when it was probably never meant as a reference."""
    if evidence.removal:
        return _with_history(evidence, evidence.removal)
    reference = evidence.mention.reference
    if evidence.is_elsewhere or evidence.is_ignored or not reference.is_whole:
        return None
    return _without_history(evidence) if reference.is_path else "note"


def _with_history(evidence: Evidence, removal: Removal) -> Severity | None:
    if says_it_is_gone(evidence.document, evidence.mention):
        # A removal is often committed some hours after the memory that tells of it.
        return "note" if removal["time"] > evidence.written + _DAY else None
    if evidence.is_ignored:
        return "note"
    is_specific = evidence.mention.reference.is_file and "/" in evidence.key
    existed_when_written = removal["time"] > evidence.written
    return "warning" if is_specific or (existed_when_written and evidence.is_own_history) else "note"


def _without_history(evidence: Evidence) -> Severity | None:
    document, mention, key = evidence[:3]
    written = mention.reference.subject
    if not _OUTPUT.isdisjoint(written.split("/")[:-1]) or os.path.dirname(key) == "/tmp":
        return None
    if not mention.reference.is_file:  # or a branch, a route, a MIME type, this/that
        is_folder = written.endswith("/") and not written.startswith("/")
        return "note" if is_folder or (evidence.has_folder and key.rfind("/") > 0) else None
    if not mention.in_code:
        return "note" if evidence.has_folder else None
    if "/" not in key or written.startswith(_SYSTEM) or evidence.is_shortened and evidence.has_history:
        return "note"
    if says_it_is_gone(document, mention) or says_it_may_not_exist(document, mention):
        return "note"
    return "warning" if evidence.has_folder or not evidence.has_history else "note"
