"""Find the dead references of some documents, and word each as a finding."""

import os
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memvet.display import plural
from memvet.engine.results import Severity
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document, Spot
from memvet.probe.history import Removal
from memvet.references.evidence import Evidence, find_missing
from memvet.references.extract import candidates, mentions
from memvet.references.verdicts import PROVEN, verdicts
from memvet.references.wording import may_mean_the_old_name

_MANY = 5


class Dead(NamedTuple):
    """The arguments of `flag`, so that a rule can say `flag(**dead._asdict())`."""

    at: Spot
    message: str
    fix: str
    subject: str
    severity: Severity
    case: str
    group: str = ""
    replacement: str = ""


def dead_references(documents: Iterable[Document], host: Host, places: Places) -> list[Dead]:
    """The paths and symbols that some documents mention, and that the dev folder does not have."""
    missing = find_missing({document: candidates(document) for document in documents}, mentions, host, places)
    judged = list(verdicts(missing.evidence))
    # `fix` replaces a path throughout a document, so one mention that may be meant as it stands rules that out.
    proven = {(each.document, each.mention) for each, case in judged if case is PROVEN}
    kept = {
        (each.document, each.key)
        for each in missing.evidence
        if each.removal
        and ((each.document, each.mention) not in proven or may_mean_the_old_name(each.document, each.mention))
    }
    found = [
        described(each, case.name, case.severity, may_replace=(each.document, each.key) not in kept)
        for each, case in judged
        if case.severity
    ]
    found = list(_without_long_plans(found))
    found += [_unread(root, commits) for root, commits in missing.unread.items()]
    return found + [homeless(document, places) for document in missing.homeless]


def homeless(document: Document, places: Places) -> Dead:
    """The note for a document whose `repository` is not in the dev folder."""
    repository = document.value("repository")
    message = f"is about `{repository}`, which is not in `{places.dev_dir}`, so its references were not checked"
    fix = "Clone it there, or correct `repository`."
    return Dead(document.at("repository"), message, fix, repository, "note", "repository-missing")


def described(
    evidence: Evidence, case: str, severity: Severity, verb: str = "mentions", may_replace: bool = True
) -> Dead:
    subject, removal = evidence.mention.reference.subject, evidence.removal
    replacement = _replacement(evidence, removal) if removal else ""
    group = _group(removal) if removal else ""
    if replacement and not may_replace:
        fix, replacement = f"If the text means the file as it is now, write `{replacement}`.", ""
    elif replacement:
        fix = f"Write the new paths, such as `{replacement}`." if group else f"Write `{replacement}` instead."
    elif len(evidence.namesakes) == 1:
        fix = f"If it means `{evidence.namesakes[0]}`, write that. Otherwise update the text."
    else:
        fix = "Update the text, if it no longer holds."
    message = f"{verb} `{subject}`, {_fate(evidence, removal) if removal else _absence(evidence)}"
    at = Spot(evidence.document.path, evidence.mention.line)
    return Dead(at, message, fix, subject, severity, case, group, replacement)


def _without_long_plans(found: list[Dead]) -> Iterator[Dead]:
    """A text with many paths that git never had is most often a plan, so one note stands for them all."""
    never: dict[str, dict[str, Dead]] = {}
    for each in found:
        if each.case == "never-committed":
            never.setdefault(each.at.path, {}).setdefault(each.subject, each)
        else:
            yield each
    for first, *others in (own.values() for own in never.values()):
        if len(others) < _MANY:
            yield from (first, *others)
        else:
            yield first._replace(message=f"{first.message}; git never had {len(others)} more of its paths either")


def _unread(root: str, commits: list[str]) -> Dead:
    message = f"lacks the contents of {plural(len(commits), 'commit')}, where removed symbols could not be looked for"
    fix = f"That is usual in a partial clone. Otherwise run `git fsck` there: one such commit is {commits[0]}."
    return Dead(Spot(root), message, fix, "history", "note", "history-incomplete")


def _absence(evidence: Evidence) -> str:
    if evidence.key.startswith("/"):
        return "which does not exist" + (", though its folder does" if evidence.has_folder else "")
    return f"which is not in `{evidence.where}`" + (", though its folder is" if evidence.has_folder else "")


def _fate(evidence: Evidence, removal: Removal) -> str:
    reference = evidence.mention.reference
    when = _in_commit(removal["commit"], evidence.where)
    if removal["commit"]:
        when += time.strftime(" on %Y-%m-%d", time.gmtime(removal["time"]))
    if not reference.is_path:
        return f"which was removed from `{removal['path']}` {when}"
    which = "which" if reference.is_whole else "whose folder"
    if not removal["renamed_to"]:
        return f"{which} was deleted {when}"
    later = (
        "" if removal["deleted_in"] is None else f", and deleted {_in_commit(removal['deleted_in'], evidence.where)}"
    )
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
    start = f"{evidence.where}/{removal['path']}".removesuffix(written)
    new = f"{evidence.where}/{removal['renamed_to']}"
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
