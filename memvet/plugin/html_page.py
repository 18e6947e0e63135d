"""Put memvet's overview and findings into pytest-html's page, which escapes nothing by itself."""

from html import escape
from typing import Any

import pytest

from memvet.display import displayable
from memvet.engine.results import Result
from memvet.plugin.recorder import Recorder
from memvet.report.outline import STATUS_WORDS, title
from memvet.report.templates import render_template
from memvet.resources import resource


class HtmlPage:
    def __init__(self, config: pytest.Config, recorder: Recorder) -> None:
        self.recorder = recorder
        self.page: Any = None
        config.option.self_contained_html = True
        config.option.css = [*config.option.css, str(resource("reports") / "style.css")]

    def pytest_html_report_title(self, report: Any) -> None:
        self.page = report
        report.set_data("environment", {})  # it would describe the runner, not the target

    def pytest_html_results_table_header(self, cells: list[str]) -> None:
        cells[-1] = "<th>Details</th>"

    def pytest_html_results_table_row(self, report: pytest.TestReport, cells: list[str]) -> None:
        cells[1] = f'<td class="col-testId">{escape(displayable(report.nodeid.rpartition("::")[2]))}</td>'
        if sent := getattr(report, "memvet", None):
            result = Result.from_plain(sent["result"])
            details = (
                f"{STATUS_WORDS[result.status]}: {result.reason}" if report.skipped else f"{result.examined} examined"
            )
            cells[-1] = f"<td>{escape(details)}</td>"

    def pytest_html_results_table_html(self, report: pytest.TestReport, data: list[str]) -> None:
        if not report.failed:
            data.clear()  # the details say it all, and a skip's log names the runner's own files
        data[:] = [displayable(text, multiline=True) for text in data]

    def pytest_html_results_summary(self, prefix: list[str]) -> None:
        if run := self.recorder.run:
            self.page.title = title(run)
            prefix.append(render_template("overview.html.j2", run))
