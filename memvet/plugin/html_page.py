"""Put memvet's overview and findings into pytest-html's page, which escapes nothing by itself."""

from html import escape
from typing import Any

import pytest

from memvet.plugin.recorder import Recorder
from memvet.report.outline import title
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

    def pytest_html_results_table_row(self, report: pytest.TestReport, cells: list[str]) -> None:
        cells[1] = f'<td class="col-testId">{escape(report.nodeid.rpartition("::")[2])}</td>'

    def pytest_html_results_summary(self, prefix: list[str]) -> None:
        if run := self.recorder.run:
            self.page.title = title(run)
            prefix.append(render_template("overview.html.j2", run))
