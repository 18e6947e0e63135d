"""Let a rule be chosen by its id and its marks, and give the slow ones a head start."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import pytest

from memvet.engine import CannotCheck, Flag
from memvet.engine.catalogue import require_known, rules_in
from memvet.engine.evaluate import require_applicable
from memvet.engine.rule import Rule
from memvet.engine.target import PROVIDERS, Target
from memvet.host import LOCAL, Host
from memvet.options import selected_rules
from memvet.plugin.outcomes import HEAD_START, id_of, rule_in
from memvet.plugin.targets import TARGET, has_hosts, safe_label, target_of
from memvet.probe.parallel import CORES, in_fork
from memvet.resources import resource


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


def pytest_collection_finish(session: pytest.Session) -> None:
    """Run some rules before their turn, so that the session is not spent waiting. Under xdist, its workers do that."""
    option = session.config.option
    if hasattr(session.config, "workerinput") or option.collectonly or session.testsfailed:
        return
    plain = {item: found for item in session.items if (found := _plain_rule(item))}
    if len(hosts := {target.host for _, target in plain.values()}) > 1:
        _give_each_host_a_thread(plain, hosts, session.config)
    elif CORES > 1 and hosts == {LOCAL}:
        _give_heavy_rules_processes(plain, session.items)


def _plain_rule(item: pytest.Item) -> tuple[Rule, Target] | None:
    """A rule with no mark, parameter or fixture but memvet's. Only such a one can run outside its own test."""
    rule, target = rule_in(item), target_of(item)
    if not (rule and target and isinstance(item, pytest.Function)):
        return None
    has_own_marks = any(mark.name not in rule.marks for mark in item.iter_markers())
    ours = {*PROVIDERS, TARGET, "host", "options", "flag", "request"}
    is_built_in = Path(rule.check.__code__.co_filename).is_relative_to(resource("checks"))
    # Another file may replace one of the fixtures, or rely on running in the main thread.
    return (rule, target) if is_built_in and not has_own_marks and ours.issuperset(item.fixturenames) else None


def _rehearsed(rule: Rule, target: Target) -> Flag | None:
    """What the rule flags. If it raises instead, its test runs it again, and pytest sees the exception as usual."""
    try:
        require_applicable(rule, target)
        target.call(rule.check, flag=(flag := Flag()))
    except Exception:
        return None
    return flag


def _give_each_host_a_thread(
    plain: dict[pytest.Item, tuple[Rule, Target]], hosts: set[Host], config: pytest.Config
) -> None:
    from concurrent.futures import ThreadPoolExecutor

    threads = {host: ThreadPoolExecutor(max_workers=1) for host in hosts}
    for item, (rule, target) in plain.items():
        item.stash[HEAD_START] = threads[target.host].submit(_rehearsed, rule, target).result
    for thread in threads.values():
        config.add_cleanup(partial(thread.shutdown, wait=False, cancel_futures=True))


def _give_heavy_rules_processes(plain: dict[pytest.Item, tuple[Rule, Target]], items: list[pytest.Item]) -> None:
    """The targets are dealt out among the cores. The tests of these rules go last, and only fetch what they flagged."""
    heavy = {item: found for item, found in plain.items() if found[0].heavy}
    targets = list(dict.fromkeys(target for _, target in heavy.values()))
    if len(heavy) == len(items) and len(targets) == 1:
        return
    for core in range(min(CORES, len(targets))):
        own = set(targets[core::CORES])
        share = {item: found for item, found in heavy.items() if found[1] in own}
        flags = cache(in_fork(partial(_all_rehearsed, list(share.values()))))
        for position, item in enumerate(share):
            wait: Callable[[], Flag | None] = partial(_flag_at, flags, position)
            item.stash[HEAD_START] = wait
    items.sort(key=heavy.__contains__)


def _all_rehearsed(rules: list[tuple[Rule, Target]]) -> list[Flag | None]:
    return [_rehearsed(*found) for found in rules]


def _flag_at(flags: Callable[[], list[Flag | None]], position: int) -> Flag | None:
    return flags()[position]
