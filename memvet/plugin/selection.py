"""Let a rule be chosen by its id and its marks."""

from pathlib import Path

import pytest

from memvet.engine import CannotCheck
from memvet.engine.catalogue import require_known, rules_in
from memvet.options import selected_rules
from memvet.plugin.outcomes import id_of, rule_in
from memvet.plugin.targets import has_hosts, safe_label, target_of


def pytest_configure(config: pytest.Config) -> None:
    """Under xdist, one worker takes all of a host's tests, so that the host is read once."""
    if has_hosts(config.option) and getattr(config.option, "dist", None) == "load":
        config.option.dist = "loadgroup"
    if has_hosts(config.option) and hasattr(config, "workerinput"):
        config.option.loadgroup = True


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    session.config.args[:] = [_by_function_name(argument, session.config) for argument in session.config.args]


def _by_function_name(argument: str, config: pytest.Config) -> str:
    """`file.py::rule-id` means the function that is that rule."""
    file, _, name = argument.partition("::")
    id, bracket, label = name.partition("[")
    path = Path(config.invocation_params.dir, file)
    if id and not id.startswith(("test", "Test")) and path.is_file():
        for rule in rules_in(path):
            if rule.id == id:
                return f"{file}::{rule.check.__name__}" + (f"[{id}-{label}" if bracket else "")
    return argument


def pytest_itemcollected(item: pytest.Item) -> None:
    for mark in rule.marks if (rule := rule_in(item)) else ():
        item.add_marker(mark)
    if (target := target_of(item)) and getattr(item.config.option, "loadgroup", False):
        item.add_marker(pytest.mark.xdist_group(safe_label(target.host.name)))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    selected = selected_rules(config.option)
    try:
        require_known(selected.difference(map(id_of, items)), "--select")
    except CannotCheck as error:
        pytest.exit(str(error), returncode=2)
    if not config.option.live:
        items[:] = [item for item in items if not ((rule := rule_in(item)) and "live" in rule.marks)]
    if left_out := [item for item in items if selected and id_of(item) not in selected]:
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if id_of(item) in selected]
