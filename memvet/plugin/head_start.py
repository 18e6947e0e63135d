"""Work out memvet's own rules before their turn, on every core or on every host at once.

The test of such a rule needs no fixture, and only passes or fails by the result. A rule that has crashed is run again
in its test, so that pytest sees the exception as usual.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from operator import attrgetter
from pathlib import Path

import pytest

from memvet.engine import facts
from memvet.engine.evaluate import evaluate, overview
from memvet.engine.rule import Rule
from memvet.engine.target import PROVIDERS, Target, parameters_of
from memvet.host import LOCAL
from memvet.memory.readings import readings_kept
from memvet.plugin.outcomes import HEAD_START, Answer, rule_in
from memvet.plugin.targets import TARGET, target_of
from memvet.probe.once import keeping_answers
from memvet.probe.parallel import in_forks
from memvet.resources import resource

Share = dict[pytest.Item, tuple[Rule, Target]]  # the tests that one process or thread answers in one go
_DOCUMENTS = {"store": attrgetter("documents"), "instructions": attrgetter("project.documents")}  # by fact


def pytest_collection_finish(session: pytest.Session) -> None:
    config = session.config
    if hasattr(config, "workerinput") or config.option.collectonly or session.testsfailed:
        return  # under xdist, its workers share the tests out
    plain = {item: found for item in session.items if (found := _plain_rule(item))}
    answers = partial(_answers, with_census=bool(config.getoption("htmlpath", None)))
    hosts = {target.host for _, target in plain.values()}
    if len(hosts) > 1:
        from concurrent.futures import ThreadPoolExecutor

        shares, threads = _grouped(plain, lambda rule, target: target.host), ThreadPoolExecutor(len(hosts))
        config.add_cleanup(partial(threads.shutdown, wait=False, cancel_futures=True))
        futures = [threads.submit(answers, share) for share in shares]
        _hand_over(shares, lambda position: futures[position].result())
    elif hosts == {LOCAL}:
        # The heavy rules go last, so that pytest reports on the others meanwhile.
        session.items.sort(key=lambda item: item in plain and plain[item][0].heavy)
        lint = {item: plain[item] for item in session.items if item in plain and plain[item][0].half == "lint"}
        shares = _grouped(lint, lambda rule, target: (rule.heavy, _repository_of(target)))
        _hand_over(shares, in_forks([partial(_with_caches, answers, share) for share in shares]))


def _plain_rule(item: pytest.Item) -> tuple[Rule, Target] | None:
    """A rule with no mark, parameter or fixture but memvet's. Only such a one can run outside its own test."""
    rule, target = rule_in(item), target_of(item)
    if not (rule and target and isinstance(item, pytest.Function) and _is_built_in(item.path)):
        return None
    has_own_marks = any(mark.name not in rule.marks for mark in item.iter_markers())
    has_own_fixtures = set(item.fixturenames).difference(PROVIDERS, (TARGET, "host", "options", "flag", "request"))
    return None if has_own_marks or has_own_fixtures else (rule, target)


@cache
def _is_built_in(file: Path) -> bool:
    """Another file may replace one of the fixtures, or rely on running in the main thread."""
    return file.is_relative_to(resource("checks"))


def _repository_of(target: Target) -> str:
    """A repository may have a folder for each of its sub-agents, and they all put the same questions to git."""
    return target.options.project.root if target.options.project else ""


def _grouped(tests: Share, key: Callable[[Rule, Target], object]) -> list[Share]:
    shares: dict[object, Share] = {}
    for item, test in tests.items():
        shares.setdefault(key(*test), {})[item] = test
    return list(shares.values())


def _answers(share: Share, with_census: bool) -> list[Answer]:
    results = [(evaluate(rule, target), target) for rule, target in share.values()]
    overview_of = cache(partial(overview, with_census=with_census))
    return [Answer(result, overview_of(target)) for result, target in results]


def _with_caches(answers: Callable[[Share], list[Answer]], share: Share) -> list[Answer]:
    with keeping_answers(), ExitStack() as caches:
        wanted = ((target, rule.heavy, name) for rule, target in share.values() for name in parameters_of(rule.check))
        for target, is_heavy, name in dict.fromkeys(each for each in wanted if each[2] in _DOCUMENTS):
            with suppress(Exception):  # the rules report what cannot be read
                places, documents = target.get(facts.places), _DOCUMENTS[name](target.named(name))
                title = f"{name} {is_heavy} {places.memory_dir} {places.dev_dir}"
                caches.enter_context(readings_kept(documents, places.cache_dir, title))
        return answers(share)


def _hand_over(shares: list[Share], answers_to: Callable[[int], list[Answer]]) -> None:
    def answer(share: int, position: int) -> Answer:
        return answers_to(share)[position]

    for number, share in enumerate(shares):
        for position, item in enumerate(share):
            wait: Callable[[], Answer] = partial(answer, number, position)
            item.stash[HEAD_START] = wait
