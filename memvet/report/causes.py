"""Gather findings by their cause, rank the causes by harm, and name the command that deals with each."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memvet.display import plural
from memvet.engine.results import SEVERITIES, Finding, Run
from memvet.host import LOCAL
from memvet.probe.memory import is_memory
from memvet.report.outline import MAX_IN_GROUP, has_projects

# The most harmful first: what leaks or is lost, what never reaches the model, what misleads it, and what is untidy.
# Each has the words that follow "12 memories". A key is a rule, or a rule and one of its cases.
_BY_HARM = {
    "secret": "hold what looks like a secret",
    "lost-memory": "have been lost",
    "config-and-acks": "are damaged",
    "index-overflow": "are too long to load whole",
    "conflict-marker": "have merge-conflict markers",
    "sync-conflict": "are copies that a sync conflict has left",
    "unreadable-file": "cannot be read",
    "retired-fact": "state a retired fact",
    "index-disagrees": "disagree with the memories that they list",
    "dead-import": "have imports that do not load",
    "dead-task": "name tasks that do not exist",
    "dead-project-path": "mention paths that are gone",
    "dead-reference": "mention code that is gone",
    "stale-citation": "cite code that has changed",
    "orphan/unlisted": "are not in the index",
    "orphan/lost": "list files that do not exist",
    "misnamed-memory": "are not read as memories",
    "unloaded-instructions": "are never loaded",
    "supersession-chain": "are not fully superseded",
    "overdue-item": "have open items that are past their date",
    "stale-project": "are due to be confirmed",
    "duplicate": "repeat another",
    "broken-link": "have broken links",
    "frontmatter": "have faulty frontmatter",
    "archive-expired": "have been in the archive for their full time",
}
_OF_HOSTS = ("--hosts", "--ssh-config", "--ansible-inventory")
_NOT_TAKEN = {
    "ack": _OF_HOSTS,
    "fix": (*_OF_HOSTS, "--rules", "--profile"),
    "review": (*_OF_HOSTS, "--rules", "--profile", "--select", "--project"),
}
_RANKS = {kind: rank for rank, kind in enumerate(_BY_HARM)}


class Cause(NamedTuple):
    headline: str  # empty for a single finding, which speaks for itself
    findings: list[Finding]
    remedy: str  # in words; empty when the command says it all
    command: str  # it repairs the findings, or else lists them
    acceptance: str = ""  # the command that silences them, if they are few and no errors


def causes(run: Run, findings: Iterable[Finding], at_most: int) -> list[Cause]:
    """One cause for each kind of finding. While they are fewer than `at_most`, the largest parts get their own.

    A part is the findings of one project that share a `group`, or that have none.
    """
    kinds = _grouped(findings, lambda one: (one.severity, _kind(one), one.repair))
    parts = [(part, rest) for rest in kinds for part in _parts(rest)]
    parts.sort(key=lambda pair: (SEVERITIES.index(pair[0][0].severity), not _is_one_cause(pair[0]), -len(pair[0])))
    for part, rest in parts:
        if len(kinds) < at_most and len(part) < len(rest):
            taken = set(part)
            rest[:] = [finding for finding in rest if finding not in taken]
            kinds.append(part)
    return [_cause(group, run) for group in sorted(kinds, key=_harm)]


def command(run: Run, *words: str) -> str:
    """A command line that is about the same folders as the run."""
    left_out = {word.partition("=")[0] for word in words}.union(_NOT_TAKEN.get(words[0], ()))
    given = [option for option in run.given if option.partition("=")[0] not in left_out]
    return shlex.join(["memvet", *words, *given])


def _kind(finding: Finding) -> str:
    return case if (case := f"{finding.rule}/{finding.case}") in _BY_HARM else finding.rule


def _grouped(findings: Iterable[Finding], key: Callable[[Finding], object]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding)
    return list(groups.values())


def _parts(findings: list[Finding]) -> list[list[Finding]]:
    sizes = Counter((one.host, one.project, one.group) for one in findings)
    return _grouped(
        findings, lambda one: (one.host, one.project, sizes[one.host, one.project, one.group] > 1 and one.group)
    )


def _harm(findings: list[Finding]) -> tuple[int, int, int]:
    first = findings[0]
    return SEVERITIES.index(first.severity), _RANKS.get(_kind(first), len(_RANKS)), -len(findings)


def _cause(findings: list[Finding], run: Run) -> Cause:
    first = findings[0]
    is_install = any(result.rule == first.rule and result.mark == "install" for result in run.results)
    # The user's own instructions are reported with the first folder, whichever project's that is.
    is_narrow = has_projects(run) and all(
        one.project == first.project and not one.path.startswith("~/.claude/") for one in findings
    )
    project = [f"--project={first.project or 'shared'}"] if is_narrow else []
    headline = _headline(findings, run) if findings[1:] else ""
    is_local = run.hosts == [LOCAL.name]
    if first.repair and is_local:
        chosen = ["--all", f"--select={first.rule}"] if findings[1:] else [first.id]
        deleting = ["--delete-expired"] if first.repair == "deletion" else []
        return Cause(headline, findings, "", command(run, "fix", *chosen, *deleting, *project))
    listing = command(run, "verify" if is_install else "lint", "--long", f"--select={first.rule}", *project)
    is_one_folder = is_narrow or not has_projects(run)
    if first.rule == "stale-project" and findings[1:] and is_local and is_one_folder:
        return Cause(
            headline, findings, "", command(run, "review", *(project if first.project else ["--scope=shared"]))
        )
    if first.severity == "error" or findings[MAX_IN_GROUP:] or not is_local:
        return Cause(headline, findings, first.fix, listing)
    ids = dict.fromkeys(finding.id for finding in findings)
    where = project if not is_install else []
    where = where or ["--all-projects"] * (len(ids) < len(findings))
    return Cause(headline, findings, first.fix, listing, command(run, "ack", *ids, "--reason=WHY", *where))


def _headline(findings: list[Finding], run: Run) -> str:
    first = findings[0]
    files = {(one.host, one.project, one.path) for one in findings}
    projects = {one.project or "shared" for one in findings}
    where = f" in {min(projects) if len(projects) == 1 else plural(len(projects), 'folder')}" * has_projects(run)
    if len(files) > 1 and _kind(first) in _BY_HARM:
        are_memories = all(is_memory(path) and not path.startswith(("/", "~/")) for *_, path in files)
        words = f"{len(files):,} {'memories' if are_memories else 'files'}{where} {_BY_HARM[_kind(first)]}"
    else:
        title = next(result.title for result in run.results if result.rule == first.rule)
        words = f"{len(findings):,} findings{where} against “{title}”"
    return f"{words}: {first.group}" if _is_one_cause(findings) else words


def _is_one_cause(findings: list[Finding]) -> bool:
    return len(findings) > 1 and all(one.group and one.group == findings[0].group for one in findings)
