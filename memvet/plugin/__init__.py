"""The pytest plugin. Rules are test functions, facts are fixtures, and every item that runs is in one record."""

import pytest

from memvet import options

_MARKERS = {
    "install": "the harness is installed and works",
    "client": "what the real client needs beyond the letter of the spec",
    "live": "runs the real client; collected only under --live",
    "lint": "the memories and instructions are healthy",
}
_TESTINFRA = "pytest11.testinfra"
_TESTINFRAS_OPTIONS = ("--hosts", "--ssh-config", "--ansible-inventory")


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    group = parser.getgroup("memvet", "memory harness checks (write options as --name=value)")
    for name, settings in (options.WHERE | options.CHECKS | options.LINT | options.CHANGED | options.VERIFY).items():
        if name not in _TESTINFRAS_OPTIONS:
            group.addoption(name, **settings)
    group.addoption("--report-md", metavar="FILE", help="write the report as Markdown")
    group.addoption("--report-json", metavar="FILE", help="write the report as JSON")
    if any(name.endswith("conftest.py") for name, _ in pluginmanager.list_name_plugin()):
        _after_installed_plugins(parser, pluginmanager)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    """This is called only under `-p memvet.plugin`, which loads this plugin before the installed ones."""
    _after_installed_plugins(parser, early_config.pluginmanager)


def _after_installed_plugins(parser: pytest.Parser, plugins: pytest.PytestPluginManager) -> None:
    """testinfra's plugin has three of the same options, which then serve both, and a `host` that ours replaces."""
    for name in () if plugins.has_plugin(_TESTINFRA) else _TESTINFRAS_OPTIONS:
        parser.getgroup("memvet").addoption(name, **options.CHECKS[name])
    plugins.import_plugin("memvet.plugin.fixtures")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    from memvet.plugin.recorder import Recorder

    for name, meaning in _MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    for name in ("selection", "outcomes", "head_start"):
        config.pluginmanager.import_plugin(f"memvet.plugin.{name}")
    config.pluginmanager.register(recorder := Recorder(config), "memvet-recorder")
    if config.getoption("htmlpath", None):
        from memvet.plugin.html_page import HtmlPage

        config.pluginmanager.register(HtmlPage(config, recorder), "memvet-html")
