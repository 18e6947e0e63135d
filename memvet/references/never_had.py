"""Weigh what git shows no removal of. Most of it was never meant to be here: plans, examples, other people's files."""

import os
import re
from collections.abc import Iterator

from memvet.engine.finding import Severity
from memvet.probe.checkouts import DEPENDENCIES
from memvet.references.evidence import Evidence
from memvet.references.shapes import EXTENSIONS
from memvet.references.wording import is_listed_as_gone, says_it_is_gone, says_it_may_not_exist, says_plainly_it_is_gone

_OUTPUT = {*DEPENDENCIES, ".git", "dist", "target", "coverage", ".next"}
_PLACEHOLDER = re.compile(r"[a-z_-][NX]\b|[/_-][NX]_|\[|/(?:[XYZ]|FILE|FILENAME|NAME)\.|\d\.x$")
_IMPORT = re.compile(r"\.\.?/.*\.[cm]?js")  # TypeScript imports client.ts as ./client.js
_SYSTEM = ("/etc/", "/var/", "/usr/", "/opt/", "/srv/", "/run/", "/proc/", "/sys/", "/dev/")  # likely a server's
# The client's optional files, which memories name as a kind of file.
_CLIENT = (".claude.json", ".claude/settings.json", ".claude/settings.local.json", ".claude/CLAUDE.md")
_MANY_STRANGERS = 6  # so many paths into folders that are not here make it a text about some other code


def weigh_never_had(absent: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """All are from one document."""
    paths = [each for each in absent if each.mention.reference.is_specific]
    excused = {each.key for each in paths if _is_excused(each)}
    is_about_other_code = len({each.key for each in paths if _is_a_stranger(each)}) >= _MANY_STRANGERS
    for evidence in filter(_is_worth_a_note, absent):
        belongs_here = evidence.has_folder and not (evidence.is_loose or is_about_other_code)
        is_wrong = (belongs_here or not evidence.has_history) and evidence.key not in excused
        yield evidence, "warning" if is_wrong and _is_clearly_written(evidence) else "note"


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
    """Neither it nor its folder is here."""
    is_known = evidence.has_folder or evidence.is_ignored or evidence.is_elsewhere
    return evidence.has_history and not (is_known or evidence.key.startswith("/"))
