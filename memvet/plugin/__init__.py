"""The pytest plugin: one item for each rule on each target, and one record of the run."""

import pytest

from memvet import options
from memvet.plugin import ahead
from memvet.plugin.collector import Collector
from memvet.plugin.recorder import Recorder

_MARKERS = {
    "install": "the harness is installed and works",
    "client": "what the real client needs beyond the letter of the spec",
    "live": "runs the real client; collected only under --live",
    "lint": "the memories and instructions are healthy",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memvet", "memory harness checks (write options as --name=value)")
    for name, settings in (options.WHERE | options.CHECKS | options.LINT | options.VERIFY).items():
        group.addoption(name, **settings)
    group.addoption("--report-md", metavar="FILE", help="write the report as Markdown")
    group.addoption("--report-json", metavar="FILE", help="write the report as JSON")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    for name, meaning in _MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    recorder = Recorder(config)
    config.pluginmanager.register(Collector(config), "memvet-collector")
    config.pluginmanager.register(ahead, "memvet-ahead")
    config.pluginmanager.register(recorder, "memvet-recorder")
    if config.getoption("htmlpath", None):
        from memvet.plugin.html_page import HtmlPage

        config.pluginmanager.register(HtmlPage(config, recorder), "memvet-html")
