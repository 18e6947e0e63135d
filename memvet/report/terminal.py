"""The report for a terminal."""

from collections.abc import Iterator
from textwrap import fill

from memvet.display import plural
from memvet.engine.results import Finding, Run
from memvet.report.outline import (
    MAX_IN_GROUP,
    STATUS_WORDS,
    Row,
    Section,
    has_projects,
    host_cell,
    place,
    project_rows,
    rows,
    sections,
    summary,
    title,
    unanswered,
)

_STYLES = {"error": "1;31", "warning": "33", "note": "36", "strong": "1", "faint": "2", "good": "32"}
_INDENT = " " * 11


def as_text(run: Run, colour: bool = False) -> str:
    lines = [_paint(title(run), "strong", colour)]
    lines += project_table(run)
    for seen in [] if has_projects(run) else run.overviews:
        count = "" if seen["memories"] is None else f" ({plural(seen['memories'], 'memory', 'memories')})"
        lines.append(f"{seen['host'] + ' ' if len(run.hosts) > 1 else ''}{seen['folder']}{count}")
    for section in sections(run):
        if section.findings:
            clause = f" (§{section.spec})" if section.spec else ""
            lines += ["", f"{_paint(section.rule, 'strong', colour)}: {section.title}{clause}"]
            lines += finding_lines(section.findings, run, colour)
    if passed := [section.rule for section in sections(run) if section.status == "passed" and not section.findings]:
        listing = fill(f"Passed: {', '.join(passed)}", 100, subsequent_indent=" " * 8, break_on_hyphens=False)
        lines += ["", _paint(listing, "good", colour)]
    return "\n".join([*lines, "", *closing_lines(run, colour)]) + "\n"


def project_table(run: Run) -> list[str]:
    return list(_aligned(project_rows(run))) if has_projects(run) else []


def finding_lines(
    findings: list[Finding], run: Run | None = None, colour: bool = False, *, is_whole: bool = False
) -> Iterator[str]:
    shown, left_out = ([Row(finding, []) for finding in findings], 0) if is_whole else rows(findings)
    for position, (first, others) in enumerate(shown):
        severity = _paint(f"{first.severity:<7}", first.severity, colour)
        yield f"  {severity}  {place(first, run)} {first.message} {_label(first, colour)}"
        for other in others[:MAX_IN_GROUP]:
            yield f"{_INDENT}also {place(other, run)} {other.subject} {_label(other, colour)}"
        if others[MAX_IN_GROUP:]:
            yield f"{_INDENT}and {len(others) - MAX_IN_GROUP:,} more in {first.group}"
        if position + 1 == len(shown) or shown[position + 1].first.fix != first.fix:
            yield _paint(f"{_INDENT}→ {first.fix}", "faint", colour)
    if left_out:
        yield f"  … and {left_out:,} more, {len(findings):,} in all. The JSON report has every one."


def closing_lines(run: Run, colour: bool = False) -> Iterator[str]:
    """What nobody should miss, so it comes last: the hosts, what is not known, and the count."""
    if len(run.hosts) > 1:
        yield from _host_table(run, sections(run))
        yield ""
    for gap in unanswered(run):
        words = _paint(STATUS_WORDS[gap.status].upper(), "warning" if gap.status == "not-verified" else "error", colour)
        rules = ", ".join(gap.rules) if len(gap.rules) < 4 else f"{len(gap.rules)} rules"
        yield f"{words} ({rules}{f' on {gap.host}' if len(run.hosts) > 1 else ''}): {gap.reason}"
    if all(result.status == "not-applicable" for result in run.results):
        yield f"Nothing was checked: {'; '.join(dict.fromkeys(result.reason for result in run.results))}"
    yield _paint(summary(run), "strong", colour)


def _host_table(run: Run, rules: list[Section]) -> Iterator[str]:
    cells = ([section.rule, *(host_cell(section, host) for host in run.hosts)] for section in rules)
    return _aligned([["", *run.hosts], *cells])


def _aligned(table: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _label(finding: Finding, colour: bool) -> str:
    return _paint(f"[{finding.id}]", "faint", colour) + (_paint(" new", "strong", colour) if finding.new else "")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text
