"""Gather how every item went, in this process or in xdist's workers, into one Run.

pytest's reports decide. A rule's own result adds its findings, and can make the outcome worse but never better.
"""

from collections.abc import Generator
from datetime import date
from pathlib import Path
from typing import Any

import pytest

from memvet import options
from memvet.display import displayable
from memvet.engine.catalogue import report_order
from memvet.engine.evaluate import blank_result, home_of, overview, shown
from memvet.engine.results import FAILED_TEST, WORST_FIRST, Finding, Result, Run, finding_id
from memvet.engine.target import Target
from memvet.host import LOCAL
from memvet.plugin.outcomes import ANSWER, RESULT, described
from memvet.plugin.targets import target_of
from memvet.report import render
from memvet.report.terminal import closing_lines, project_table

_CHOOSING = (*options.WHERE, "--project", "--select", "--profile", "--hosts", "--ssh-config", "--ansible-inventory")


class Recorder:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        # A session with no rule and no fact, such as a project's own unit tests, is left as pytest has it.
        self.is_wanted = bool(config.option.report_md or config.option.report_json)
        self.results: dict[str, tuple[list[int], Result]] = {}  # by node id, each with its place in reports
        self.overviews: dict[tuple[str, str, str | None], dict[str, Any]] = {}  # by `Result.target`
        self.run: Run | None = None
        self.interruption = ""  # why pytest gave up early, if it did
        self._positions: dict[pytest.Item, int] = {}
        self._load_errors = ""

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._positions[item] = len(self._positions)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.passed and call.when != "call":
            return report
        rule, target = described(item), target_of(item)
        own = item.stash.get(RESULT, None) if call.when != "teardown" else None
        if own and own.broke and report.failed:
            report.when = "setup"  # which is how pytest tells an error from a failure
        result = own or blank_result(rule, target)
        _add_outcome(result, report, item, home_of(target) if target else str(Path.home()))
        is_known = self.overviews.get(result.target, {}).get("memories") is not None
        # Attributes of a report are all that reaches the controller from an xdist worker.
        report.memvet = {  # type: ignore[attr-defined]
            "position": [*report_order(rule), self._positions.get(item, 0)],
            "result": result.to_plain(),
            "overview": _overview_after(item, target) if target and not is_known else None,
            "is_ours": bool(target or item.get_closest_marker("lint") or item.get_closest_marker("install")),
        }
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        sent = getattr(report, "memvet", None)
        if sent is None:
            if report.failed:  # a worker has died, or another plugin has made this report
                self._add(f"{report.nodeid} {report.when}", _unanswered(report.nodeid, _cause(report)))
            return
        self.is_wanted |= sent["is_ours"]
        result = Result.from_plain(sent["result"])
        if earlier := self.results.get(report.nodeid):  # a subtest, or a teardown that went wrong
            result = _combined(earlier[1], result)
        self.results[report.nodeid] = sent["position"], result
        if sent["overview"] and self.overviews.get(result.target, {}).get("memories") is None:
            self.overviews[result.target] = sent["overview"]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._load_errors += f"{report.nodeid} could not be loaded:\n{report.longreprtext}\n"
            self._add(report.nodeid, _unanswered(report.nodeid, f"it could not be loaded: {_cause(report)}"))
        elif report.skipped:
            self._add(report.nodeid, _unanswered(report.nodeid, _cause(report)))
            self.results[report.nodeid][1].status = "not-verified"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if "stopping after" not in str(excinfo.value):  # which is how xdist obeys --maxfail
            self.interruption = self._load_errors or str(excinfo.value) or "interrupted"

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self.config, "workerinput"):
            return
        if self.interruption:
            session.exitstatus = 2  # xdist would make it 1, which means findings
        if not self.is_wanted or not (self.results or self.interruption):
            return
        self.run = self._whole_run()
        if self.interruption or (session.exitstatus and not self.run.exit_status):
            self._add(
                "pytest", _unanswered("pytest", self.interruption or f"it ended with status {session.exitstatus}")
            )
            self.run = self._whole_run()
        session.exitstatus = max(session.exitstatus, self.run.exit_status)
        for format, file in (("md", self.config.option.report_md), ("json", self.config.option.report_json)):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(render(self.run, format), encoding="utf-8")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.run:
            terminalreporter.section("memvet")
            for line in (*project_table(self.run), *closing_lines(self.run)):
                terminalreporter.line(line)

    def _add(self, key: str, result: Result) -> None:
        self.results[key] = [2], result

    def _whole_run(self) -> Run:
        option = self.config.option
        results = [result for _, result in sorted(self.results.values(), key=lambda pair: pair[0])]
        targets = dict.fromkeys(result.target for result in results)
        overviews = [self.overviews[target] for target in targets if target in self.overviews]
        _drop_repeats(results)
        today = max((seen["today"] for seen in overviews), default=str(option.today or date.today()))
        agent, model = displayable(option.agent_name or ""), displayable(option.model or "")
        given = (shown(each, str(Path.home())) for each in options.as_given(option, _CHOOSING))
        return Run(today, results, overviews, agent, model, tuple(given))


def _overview_after(item: pytest.Item, target: Target) -> dict[str, Any] | None:
    if ANSWER in item.stash:
        return item.stash[ANSWER].overview
    return overview(target, with_census=bool(item.config.getoption("htmlpath", None)))


def _add_outcome(result: Result, report: pytest.TestReport, item: pytest.Item, home: str) -> None:
    """Make a result at least as bad as pytest's report."""
    if hasattr(report, "wasxfail") and report.skipped:
        result.status, result.findings = "not-verified", []
        result.reason = shown(f"it failed, as expected. {report.wasxfail}".strip(), home)
    elif report.skipped and result.status == "passed":
        result.status, result.reason = "not-verified", shown(_cause(report), home)
    elif report.failed and report.when != "call" and not result.broke:
        result.status, result.reason = "could-not-check", shown(_cause(report), home)
    elif report.failed and not result.broke and not _was_failed_for_its_findings(report, result):
        path, line = shown(str(item.path), home), (item.location[1] or 0) + 1
        subtest = getattr(report, "context", None)
        subject = shown(f"{item.name} {subtest.msg or ''} {dict(subtest.kwargs)}" if subtest else item.name, home)
        where = (result.host, result.folder, path, line)
        what = (subject, shown(f"fails: {_cause(report)}", home), "Make the test pass, or change it.", FAILED_TEST)
        id = finding_id(result.rule, path, subject)
        result.findings = [*result.findings, Finding(id, result.rule, "error", *where, *what, project=result.project)]
        result.status = "failed"


def _was_failed_for_its_findings(report: pytest.TestReport, result: Result) -> bool:
    return any(finding.fails and finding.id in report.longreprtext for finding in result.findings)


def _cause(report: pytest.TestReport | pytest.CollectReport) -> str:
    """pytest's own one-line account of a failure or a skip."""
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2]
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
    return " ".join((crash.message if crash else marked[-1] if marked else report.longreprtext).split())[:500]


def _unanswered(name: str, reason: str) -> Result:
    name, reason = (displayable(" ".join(text.split())) for text in (name, reason))
    return Result(name, name, "", "lint", LOCAL.name, status="could-not-check", reason=reason)


def _combined(earlier: Result, later: Result) -> Result:
    """The worse of two accounts of one item, with the findings of both."""
    worse = min(earlier, later, key=lambda result: WORST_FIRST.index(result.status))
    worse.findings = list(dict.fromkeys([*earlier.findings, *later.findings]))
    return worse


def _drop_repeats(results: list[Result]) -> None:
    """A finding can be met twice: by a rule with parameters, or in a file that two projects import."""
    seen: set[tuple[str, str, str]] = set()
    for result in results:
        keys = {
            finding: (finding.host, "" if finding.path.startswith(("/", "~/")) else finding.folder, finding.id)
            for finding in result.findings
        }
        result.findings = [finding for finding, key in keys.items() if key not in seen]
        seen.update(keys.values())
