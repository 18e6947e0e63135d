"""Gather every item's result, from this process or from xdist workers, into one Run."""

from collections.abc import Generator
from datetime import date
from pathlib import Path
from typing import Any

import pytest

from memvet.display import displayable
from memvet.engine.evaluate import overview
from memvet.engine.results import Result, Run
from memvet.plugin.item import RuleItem
from memvet.report import render
from memvet.report.terminal import closing_lines, project_table


class Recorder:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.results: list[tuple[int, Result]] = []
        self.overviews: dict[tuple[str, str], dict[str, Any]] = {}
        self.run: Run | None = None
        self.interruption = ""  # why pytest gave up early, if it did

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, RuleItem) and item.result and call.when == "call":
            known = self.overviews.get((item.result.host, item.result.folder), {}).get("memories") is not None
            wants_census = bool(self.config.getoption("htmlpath", None))
            # Attributes of a report are all that reaches the controller from an xdist worker.
            report.memvet = {  # type: ignore[attr-defined]
                "position": item.position,
                "result": item.result.to_plain(),
                "overview": None if known else overview(item.target, with_census=wants_census),
            }
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if sent := getattr(report, "memvet", None):
            self.results.append((sent["position"], Result.from_plain(sent["result"])))
            if seen := sent["overview"]:
                key = (seen["host"], seen["folder"])
                if self.overviews.get(key, {}).get("memories") is None:
                    self.overviews[key] = seen

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.interruption += f"{report.nodeid} could not be loaded:\n{report.longreprtext}\n"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interruption = self.interruption or str(excinfo.value) or "interrupted"

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.interruption:
            session.exitstatus = 2  # xdist would make it 1, which means findings
        if not self.results or self.interruption or hasattr(self.config, "workerinput"):
            return
        options = self.config.option
        results = [result for _, result in sorted(self.results, key=lambda pair: pair[0])]
        targets = dict.fromkeys((result.host, result.folder) for result in results)
        overviews = [self.overviews[target] for target in targets if target in self.overviews]
        _drop_repeats(results)
        today = max((seen["today"] for seen in overviews), default=str(options.today or date.today()))
        agent, model = (displayable(name or "") for name in (options.agent_name, options.model))
        self.run = Run(today, results, overviews, agent, model)
        session.exitstatus = max(session.exitstatus, self.run.exit_status)
        for format, file in (("md", options.report_md), ("json", options.report_json)):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(render(self.run, format), encoding="utf-8")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.run:
            terminalreporter.section("memvet")
            for line in (*project_table(self.run), *closing_lines(self.run)):
                terminalreporter.line(line)


def _drop_repeats(results: list[Result]) -> None:
    """A file outside the memory folders can be met twice, as when two projects import it."""
    seen: set[tuple[str, str]] = set()
    for result in results:
        result.findings = [finding for finding in result.findings if (finding.host, finding.id) not in seen]
        seen |= {(finding.host, finding.id) for finding in result.findings if finding.path.startswith(("/", "~/"))}
        if result.status == "failed" and not any(finding.fails for finding in result.findings):
            result.status = "passed"
