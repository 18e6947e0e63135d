"""The report for a terminal. It fits on one screen, unless the reader asks for the notes or for everything."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memvet.display import plural
from memvet.engine.results import Finding, Run
from memvet.host import LOCAL
from memvet.report.causes import Cause, causes, command
from memvet.report.outline import (
    MAX_IN_GROUP,
    STATUS_WORDS,
    Row,
    Section,
    has_projects,
    host_cell,
    idle_rules,
    ignored_rules,
    is_lint,
    place,
    project_rows,
    rows,
    sections,
    summary,
    title,
    unanswered,
    verdict,
)

SCREEN = 60  # lines
_MAX_FOLDERS = 8
_MAX_GAPS = 5
_MAX_HOST_RULES = 10
_MAX_NAMES = 6
_LINES_OF_A_CAUSE = 4  # its headline, two findings and the remedy
_EXAMPLE_WIDTH = 110  # characters of a message that is shown as one of several
_STYLES = {"error": "1;31", "warning": "33", "note": "36", "strong": "1", "faint": "2", "good": "32"}
_INDENT = " " * 11


class View(NamedTuple):
    colour: bool = False
    notes: bool = False  # list every note
    long: bool = False  # list every error and warning, and every folder


def as_text(run: Run, view: View) -> str:
    head = [_paint(title(run), "strong", view.colour), *_folders(run, view.long)]
    tail = ["", *_counted(run, view), *closing_lines(run, view.colour, is_whole=view.long)]
    # The notes of an install are few, and each says what was changed or could be better.
    gathered = [one for one in run.findings if one.fails or not (is_lint(run) or view.notes)]
    listed = [one for one in run.findings if not one.fails] if view.notes else []
    if view.long:
        gathered, listed = [], gathered + listed
    body = _screenful(run, gathered, SCREEN - len(head) - len(tail) - 1, view.colour)
    lines = [*head, *([""] if body else []), *body, *_by_rule(run, set(listed), view.colour), *tail]
    return "\n".join(lines) + "\n"


def project_table(run: Run, is_whole: bool = True) -> list[str]:
    return list(_aligned(project_rows(run, None if is_whole else _MAX_FOLDERS))) if has_projects(run) else []


def finding_lines(
    findings: list[Finding], run: Run | None = None, colour: bool = False, *, is_whole: bool = False
) -> Iterator[str]:
    shown, left_out = ([Row(finding, []) for finding in findings], 0) if is_whole else rows(findings)
    for position, (first, others) in enumerate(shown):
        yield f"{_severity(first, colour)}{place(first, run)} {first.message} {_label(first, colour)}"
        for other in others[:MAX_IN_GROUP]:
            yield f"{_INDENT}also {place(other, run)} {other.subject} {_label(other, colour)}"
        if others[MAX_IN_GROUP:]:
            yield f"{_INDENT}and {len(others) - MAX_IN_GROUP:,} more in {first.group}"
        if position + 1 == len(shown) or shown[position + 1].first.fix != first.fix:
            yield _paint(f"{_INDENT}→ {first.fix}", "faint", colour)
    if left_out:
        yield f"  … and {left_out:,} more, {len(findings):,} in all. The JSON report has every one."


def closing_lines(run: Run, colour: bool = False, *, is_whole: bool = True) -> Iterator[str]:
    """What nobody should miss, so it comes last: the hosts, what is not known, and the count."""
    if len(run.hosts) > 1:
        yield from _host_table(run, sections(run), is_whole)
        yield ""
    gaps = unanswered(run)
    for gap in gaps if is_whole else gaps[:_MAX_GAPS]:
        words = _paint(STATUS_WORDS[gap.status].upper(), "warning" if gap.status == "not-verified" else "error", colour)
        rules = ", ".join(gap.rules) if len(gap.rules) < 4 else f"{len(gap.rules)} rules"
        reason = gap.reason if is_whole else gap.reason.rpartition("\n")[2]  # a traceback ends with its cause
        yield f"{words} ({rules}{f' on {gap.host}' if len(run.hosts) > 1 else ''}): {reason}"
    if not is_whole and (gaps[_MAX_GAPS:] or any("\n" in gap.reason for gap in gaps)):
        yield f"… --long says the rest about {plural(len(gaps), 'gap')} in this run."
    if ignored := ignored_rules(run):
        yield f"Turned off in memvet.toml: {', '.join(ignored)}"
    if all(result.status == "not-applicable" for result in run.results):
        yield f"Nothing was checked: {'; '.join(dict.fromkeys(result.reason for result in run.results))}"
    if any(result.mark == "install" for result in run.results):
        yield verdict(run)
    yield _paint(summary(run), "strong", colour)


def _folders(run: Run, is_whole: bool) -> Iterator[str]:
    yield from project_table(run, is_whole)
    for seen in [] if has_projects(run) else run.overviews[: None if is_whole else _MAX_FOLDERS]:
        count = "" if seen["memories"] is None else f" ({plural(seen['memories'], 'memory', 'memories')})"
        yield f"{seen['host'] + ' ' if len(run.hosts) > 1 else ''}{seen['folder']}{count}"


def _screenful(run: Run, findings: list[Finding], room: int, colour: bool) -> list[str]:
    """As many causes as there is room for, and then as many findings of each."""
    ranked = causes(run, findings, room // _LINES_OF_A_CAUSE)

    def lines(each: int) -> list[list[str]]:
        return [list(_cause_lines(cause, run, each, colour)) for cause in ranked]

    each = next((each for each in range(MAX_IN_GROUP, 1, -1) if sum(map(len, lines(each))) <= room), 1)
    blocks, left_out = lines(each), 0
    while blocks and sum(map(len, blocks)) + bool(left_out) > room:
        blocks.pop()
        left_out += len(ranked[len(blocks)].findings)
    rest = [f"  … and {plural(left_out, 'less harmful finding')}: --long lists all."] if left_out else []
    return [line for block in blocks for line in block] + rest


def _cause_lines(cause: Cause, run: Run, each: int, colour: bool) -> Iterator[str]:
    first, hidden = cause.findings[0], len(cause.findings[each:])
    rule = _paint(f"({first.rule})", "faint", colour)
    if cause.headline:
        count = sum(finding.new for finding in cause.findings)
        new = f" {count:,} new" if count else ""
        yield f"{_severity(first, colour)}{_paint(cause.headline, 'strong', colour)} {rule}{new}"
        for one in cause.findings[:each]:
            message = one.message if len(one.message) <= _EXAMPLE_WIDTH else f"{one.message[:_EXAMPLE_WIDTH]}…"
            yield f"{_INDENT}{place(one, run)} {message} {_label(one, colour)}"
    else:
        yield f"{_severity(first, colour)}{place(first, run)} {first.message} {rule} {_label(first, colour)}"
    if not cause.remedy:
        step = cause.command
    elif any(finding.fix != first.fix for finding in cause.findings):
        step = f"The first: {cause.remedy} For the remedy of each: {cause.command}"
    elif hidden:
        step = f"{cause.remedy} To list all {len(cause.findings):,}: {cause.command}"
    else:
        step = f"{cause.remedy} To accept as it is: {cause.acceptance}" if cause.acceptance else cause.remedy
    yield _paint(f"{_INDENT}→ {step}", "faint", colour)


def _by_rule(run: Run, wanted: set[Finding], colour: bool) -> Iterator[str]:
    for section in sections(run) if wanted else ():
        if findings := [finding for finding in section.findings if finding in wanted]:
            clause = f" (§{section.spec})" if section.spec else ""
            yield from ("", f"{_paint(section.rule, 'strong', colour)}: {section.title}{clause}")
            yield from finding_lines(findings, run, colour, is_whole=True)


def _counted(run: Run, view: View) -> Iterator[str]:
    """A line each for the notes, for the way to accept findings, and for the rules that found nothing."""
    notes = Counter(finding.rule for finding in run.findings if not finding.fails)
    if notes and is_lint(run) and not view.notes:
        kinds = _some([f"{count:,} {rule}" for rule, count in notes.most_common()], 3)
        yield f"Notes: {kinds}. To list them: {command(run, 'lint', '--notes')}"
    if is_lint(run) and run.hosts == [LOCAL.name] and sum(one.fails for one in run.findings) > MAX_IN_GROUP:
        yield f"To accept many at once: {command(run, 'ack', '--all', '--select=RULE', '--reason=WHY')}"
    passed = [section.rule for section in sections(run) if section.status == "passed" and not section.findings]
    if passed:
        yield _paint(f"Passed: {_some(passed, len(passed) if view.long else _MAX_NAMES)}", "good", view.colour)
    if idle := idle_rules(run):
        yield f"Nothing to examine: {_some(idle, len(idle) if view.long else _MAX_NAMES)}"


def _some(names: list[str], limit: int) -> str:
    return ", ".join(names[:limit]) + (f" and {plural(len(names) - limit, 'more rule')}" if names[limit:] else "")


def _host_table(run: Run, rules: list[Section], is_whole: bool) -> Iterator[str]:
    """In short, only the rules that did not pass everywhere."""
    if not is_whole:
        rules = [section for section in rules if section.status not in ("passed", "not-applicable")][:_MAX_HOST_RULES]
    cells = ([section.rule, *(host_cell(section, host) for host in run.hosts)] for section in rules)
    return _aligned([["", *run.hosts], *cells] if rules else [[]])


def _aligned(table: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in filter(None, table):
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _severity(finding: Finding, colour: bool) -> str:
    return f"  {_paint(f'{finding.severity:<7}', finding.severity, colour)}  "


def _label(finding: Finding, colour: bool) -> str:
    return _paint(f"[{finding.id}]", "faint", colour) + (_paint(" new", "strong", colour) if finding.new else "")


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text
