"""What the reports for people have in common: their title, sections, rows and summary."""

from collections import Counter
from typing import NamedTuple

from memvet.display import plural
from memvet.engine.catalogue import SPEC_RULES
from memvet.engine.results import (
    NOTHING_TO_EXAMINE,
    SEVERITIES,
    TURNED_OFF,
    WORST_FIRST,
    CommandOutput,
    Finding,
    Result,
    Run,
    Status,
)

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "failed": "failed",
    "not-applicable": "not applicable",
    "not-verified": "not verified",
    "could-not-check": "could not check",
    "crashed": "crashed",
}
MAX_ROWS = 25
MAX_IN_GROUP = 8


class Row(NamedTuple):
    """A finding, with the others that have the same cause."""

    first: Finding
    others: list[Finding]


class Section(NamedTuple):
    """One rule, over every folder on every host."""

    rule: str
    title: str
    spec: str
    mark: str
    results: list[Result]
    findings: list[Finding]

    @property
    def examined(self) -> int:
        return sum(result.examined for result in self.results)

    @property
    def silenced(self) -> int:
        return sum(result.silenced for result in self.results)

    @property
    def rank(self) -> int:
        """0 with an error, 1 with a warning, and so on."""
        return SEVERITIES.index(self.findings[0].severity) if self.findings else len(SEVERITIES)

    @property
    def status(self) -> Status:
        return worst(self.results)


class Unanswered(NamedTuple):
    """Rules that gave no answer, for one reason."""

    status: Status
    host: str
    reason: str
    rules: list[str]


def is_lint(run: Run) -> bool:
    return all(result.mark == "lint" for result in run.results)


def title(run: Run) -> str:
    return f"Memory lint — {run.date}" if is_lint(run) else f"Memory harness report — {run.date}"


def sections(run: Run) -> list[Section]:
    """One for each rule. After the install rules and the spec's five, those with the gravest findings come first."""
    by_rule: dict[str, list[Result]] = {}
    for result in run.results:
        by_rule.setdefault(result.rule, []).append(result)
    return sorted(map(_section, by_rule.values()), key=_urgency)


def rows(findings: list[Finding], limit: int = MAX_ROWS) -> tuple[list[Row], int]:
    """The rows to show, and how many findings are left out."""
    grouped: dict[object, list[Finding]] = {}
    for finding in findings:
        cause = (finding.host, finding.folder, finding.severity, finding.group or finding.id)
        grouped.setdefault(cause, []).append(finding)
    groups = list(grouped.values())
    return [Row(first, others) for first, *others in groups[:limit]], sum(map(len, groups[limit:]))


def unanswered(run: Run) -> list[Unanswered]:
    by_reason: dict[tuple[Status, str, str], dict[str, None]] = {}
    for result in run.results:
        if result.broke or result.status == "not-verified":
            by_reason.setdefault((result.status, result.host, result.reason), {})[result.rule] = None
    gaps = [Unanswered(*key, list(rules)) for key, rules in by_reason.items()]
    return sorted(gaps, key=lambda gap: WORST_FIRST.index(gap.status))


def worst(results: list[Result]) -> Status:
    return min((result.status for result in results), key=WORST_FIRST.index, default="not-applicable")


def host_cell(section: Section, host: str) -> str:
    """One cell of the host-by-rule table."""
    results = [result for result in section.results if result.host == host]
    failing = sum(finding.fails for result in results for finding in result.findings)
    return f"failed ({failing})" if worst(results) == "failed" else STATUS_WORDS[worst(results)]


def has_projects(run: Run) -> bool:
    return any(seen["project"] for seen in run.overviews)


def project_name(host: str, project: str | None, run: Run) -> str:
    return " ".join([host] * (len(run.hosts) > 1) + [project or "shared"])


def project_rows(run: Run, at_most: int | None = None) -> list[list[str]]:
    """A table of the folders, below its own heading: each one's project, memories, findings and path.

    With more folders than `at_most`, the worst come first and the others share a row.
    """
    counts = Counter((one.host, one.folder, one.project, one.severity) for one in run.findings)
    folders = []
    for seen in run.overviews:
        found = [counts[seen["host"], seen["folder"], seen["project"], severity] for severity in SEVERITIES]
        folders.append((project_name(seen["host"], seen["project"], run), [seen["memories"], *found], seen["folder"]))
    if at_most and len(folders) > at_most:
        folders.sort(key=lambda folder: folder[1][1:], reverse=True)
        others = [figures for _, figures, _ in folders[at_most - 1 :]]
        totals = [sum(filter(None, column)) for column in zip(*others, strict=True)]
        folders[at_most - 1 :] = [(f"{len(others):,} others", totals, "")]
    cells = ([name, *("-" if n is None else f"{n:,}" for n in figures), path] for name, figures, path in folders)
    return [["Project", "Memories", "Errors", "Warnings", "Notes", "Folder"], *cells]


def ignored_rules(run: Run) -> list[str]:
    """The rules that a memvet.toml has turned off, in any folder."""
    return list(dict.fromkeys(result.rule for result in run.results if result.reason == TURNED_OFF))


def idle_rules(run: Run) -> list[str]:
    """The rules that found nothing to examine in any folder."""
    unused = (section for section in sections(run) if section.status == "not-applicable")
    return [section.rule for section in unused if any(one.reason == NOTHING_TO_EXAMINE for one in section.results)]


def place(finding: Finding, run: Run | None) -> str:
    """The file and line, with as much of the host and the project as it takes to tell them from the others."""
    if run is None:
        return finding.location
    needs_project = has_projects(run) and not finding.path.startswith(("/", "~/"))
    location = f"[{finding.project or 'shared'}] {finding.location}" if needs_project else finding.location
    return f"{finding.host} {location}" if len(run.hosts) > 1 else location


def tally(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(plural(counts[severity], severity) for severity in SEVERITIES if counts[severity])


def summary(run: Run) -> str:
    findings = run.findings
    extras = {"new": sum(f.new for f in findings), "silenced": sum(result.silenced for result in run.results)}
    aside = ", ".join(f"{count:,} {word}" for word, count in extras.items() if count)
    statuses = Counter(result.status for result in run.results)
    checks = ", ".join(f"{statuses[status]} {word}" for status, word in STATUS_WORDS.items() if statuses[status])
    found = tally(findings) or "No findings"
    if run.exit_status == 2:
        found = f"Could not check everything: {found} so far" if findings else "Could not check everything"
    return f"{found}{f' ({aside})' if aside else ''}. Checks: {checks}."


def evidence(run: Run, host: str) -> list[CommandOutput]:
    """The commands that were run on a host. The steps of §9 are numbered, so they come first and in order."""
    steps = (step for result in run.results if result.host == host for step in result.evidence)
    return sorted(steps, key=lambda step: step.title)


def unmet_prerequisites(run: Run) -> list[tuple[str, str]]:
    """By host: what the install worked around, and what the checks of §0 find now."""
    worked_around = [
        (seen["host"], f"{unmet['what'].rstrip('.')}. {unmet['handled']}")
        for seen in run.overviews
        for unmet in seen["prerequisites"]
    ]
    found = (finding for result in run.results if result.spec == "0" for finding in result.findings)
    return worked_around + [(finding.host, f"`{finding.path}` {finding.message}. {finding.fix}") for finding in found]


def verdict(run: Run) -> str:
    """The one line of §10."""
    results = [result for result in run.results if result.mark == "install"]
    status = worst(results)
    if status == "failed":
        has_errors = any(finding.severity == "error" for result in results for finding in result.findings)
        return f"The memory harness {'needs repair' if has_errors else 'has no errors, but see the warnings'}."
    if status in ("crashed", "could-not-check"):
        return "The memory harness could not be checked in full."
    unverified = dict.fromkeys(f"`{result.rule}`" for result in run.results if result.status == "not-verified")
    return "The memory harness passed its checks" + (f"; not verified: {', '.join(unverified)}." if unverified else ".")


def _section(results: list[Result]) -> Section:
    first, findings = results[0], [finding for result in results for finding in result.findings]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return Section(first.rule, first.title, first.spec, first.mark, results, findings)


def _urgency(section: Section) -> int:
    return -1 if section.mark == "install" or section.rule in SPEC_RULES else section.rank
