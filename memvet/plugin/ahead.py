"""Start some items before their turn, so that the run is not spent waiting. Under xdist, its workers do that."""

from functools import cache, partial

import pytest

from memvet.engine.results import Result
from memvet.host import LOCAL
from memvet.plugin.item import RuleItem
from memvet.probe.parallel import CORES, in_fork


def pytest_collection_finish(session: pytest.Session) -> None:
    if hasattr(session.config, "workerinput") or session.config.option.collectonly or session.testsfailed:
        return
    items = [item for item in session.items if isinstance(item, RuleItem)]
    if len({item.target.host for item in items}) > 1:
        _give_each_host_a_thread(items, session.config)
    elif CORES > 1:
        _give_heavy_rules_a_process(session.items)


def _give_each_host_a_thread(items: list[RuleItem], config: pytest.Config) -> None:
    from concurrent.futures import ThreadPoolExecutor

    threads = {host: ThreadPoolExecutor(max_workers=1) for host in {item.target.host for item in items}}
    for item in items:
        item.answer = threads[item.target.host].submit(item.evaluate).result
    for thread in threads.values():
        config.add_cleanup(partial(thread.shutdown, wait=False, cancel_futures=True))


def _give_heavy_rules_a_process(items: list[pytest.Item]) -> None:
    """Their items go last, and only fetch the results."""
    heavy = [item for item in items if isinstance(item, RuleItem) and item.rule.heavy and item.target.host is LOCAL]
    if not 0 < len(heavy) < len(items):
        return
    results = cache(in_fork(lambda: {item.name: item.evaluate().to_plain() for item in heavy}))
    for item in heavy:
        item.answer = partial(lambda name: Result.from_plain(results()[name]), item.name)
    items.sort(key=heavy.__contains__)
