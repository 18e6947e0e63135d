"""Find the dead references of some documents, and word each as a finding."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from memvet.engine.results import Severity
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document, Spot
from memvet.probe.git import Removal
from memvet.references.evidence import Evidence, find_missing
from memvet.references.extract import candidates, mentions
from memvet.references.verdicts import verdicts


class Dead(NamedTuple):
    """The arguments of `flag`, so that a rule can say `flag(**dead._asdict())`."""

    at: Spot
    message: str
    fix: str
    subject: str
    severity: Severity
    group: str = ""
    replacement: str = ""


def dead_references(documents: Iterable[Document], host: Host, places: Places) -> list[Dead]:
    """The paths and symbols that some documents mention, and that the dev folder does not have."""
    missing = find_missing({document: candidates(document.text) for document in documents}, mentions, host, places)
    found = [described(evidence, severity) for evidence, severity in verdicts(missing.evidence)]
    return found + [homeless(document, places) for document in missing.homeless]


def homeless(document: Document, places: Places) -> Dead:
    """The note for a document whose `repository` is not in the dev folder."""
    repository = document.value("repository")
    message = f"is about `{repository}`, which is not in `{places.dev_dir}`, so its references were not checked"
    return Dead(document.at("repository"), message, "Clone it there, or correct `repository`.", repository, "note")


def described(evidence: Evidence, severity: Severity, verb: str = "mentions") -> Dead:
    subject, removal = evidence.mention.reference.subject, evidence.removal
    replacement = _replacement(evidence, removal) if removal else ""
    group = _group(removal) if removal else ""
    if replacement:
        fix = f"Write the new paths, such as `{replacement}`." if group else f"Write `{replacement}` instead."
    elif len(evidence.namesakes) == 1:
        fix = f"If it means `{evidence.namesakes[0]}`, write that. Otherwise update the text."
    else:
        fix = "Update the text, if it no longer holds."
    message = f"{verb} `{subject}`, {_fate(evidence, removal) if removal else _absence(evidence)}"
    at = Spot(evidence.document.path, evidence.mention.line)
    return Dead(at, message, fix, subject, severity, group, replacement)


def _absence(evidence: Evidence) -> str:
    if evidence.key.startswith("/"):
        return "which does not exist" + (", though its folder does" if evidence.has_folder else "")
    return f"which is not in `{evidence.where}`" + (", though its folder is" if evidence.has_folder else "")


def _fate(evidence: Evidence, removal: Removal) -> str:
    reference = evidence.mention.reference
    when = _in_commit(removal["commit"], evidence.root)
    if removal["commit"]:
        when += time.strftime(" on %Y-%m-%d", time.gmtime(removal["time"]))
    if not reference.is_path:
        return f"which was removed from `{removal['path']}` {when}"
    which = "which" if reference.is_whole else "whose folder"
    if not removal["renamed_to"]:
        return f"{which} was deleted {when}"
    later = "" if removal["deleted_in"] is None else f", and deleted {_in_commit(removal['deleted_in'], evidence.root)}"
    return f"{which} was renamed to `{removal['renamed_to']}` {when}{later}"


def _in_commit(commit: str, root: str) -> str:
    project = os.path.basename(root)
    return f"in commit {commit} of `{project}`" if commit else f"in the uncommitted changes of `{project}`"


def _replacement(evidence: Evidence, removal: Removal) -> str:
    """The path to write in place of a renamed one, starting from the same folder if possible, or else ""."""
    reference = evidence.mention.reference
    if removal["deleted_in"] is not None or not removal["is_certain"]:
        return ""
    written = reference.key.removeprefix("~")
    if written not in reference.subject:
        return ""
    start = f"{evidence.root}/{removal['path']}".removesuffix(written)
    new = f"{evidence.root}/{removal['renamed_to']}"
    if new.startswith(start):
        return reference.subject.replace(written, new.removeprefix(start), 1)
    return removal["renamed_to"] + reference.subject.partition(written)[2]


def _group(removal: Removal) -> str:
    if not (old := removal["gone_folder"]):
        return ""
    rest = removal["path"].removeprefix(old)
    if removal["deleted_in"] is None and removal["renamed_to"].endswith(rest):
        return f"{old}/ moved to {removal['renamed_to'].removesuffix(rest)}/"
    return f"{old}/ is gone"
