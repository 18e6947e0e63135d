"""Translate between memvet and pytest, so that the two always agree on how a test went.

An error or a warning fails the test. A rule that could not check is one of pytest's errors. One that is not verified or
not applicable is skipped.
"""

import inspect
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import pytest

from memvet.engine import CannotCheck, Flag, NotApplicable, NotVerified
from memvet.engine.evaluate import result_of
from memvet.engine.results import Result
from memvet.engine.rule import Rule, rule_of
from memvet.plugin.targets import target_of
from memvet.report.outline import STATUS_WORDS
from memvet.report.terminal import finding_lines


class Answer(NamedTuple):
    """What came of a rule that was run before its turn, perhaps in another process."""

    result: Result
    overview: dict[str, Any] | None


FLAG = pytest.StashKey[Flag]()
HEAD_START = pytest.StashKey[Callable[[], Answer]]()  # waits for the answer
ANSWER = pytest.StashKey[Answer]()
RESULT = pytest.StashKey[Result]()


def rule_in(item: pytest.Item) -> Rule | None:
    return rule_of(getattr(item, "obj", None))


def id_of(item: pytest.Item) -> str:
    """A plain test goes by its function's name."""
    return rule.id if (rule := rule_in(item)) else getattr(item, "originalname", item.name)


def described(item: pytest.Item) -> Rule:
    """The item's rule, or one that stands for a plain test."""
    if rule := rule_in(item):
        return rule
    mark = "install" if item.get_closest_marker("install") else "lint"
    function = item.obj if inspect.isroutine(getattr(item, "obj", None)) else lambda: None  # type: ignore[attr-defined]
    return Rule(id_of(item), function, "", (mark,), "warning", False, False, False, None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    if HEAD_START in item.stash and (answer := item.stash[HEAD_START]()).result.status != "crashed":
        assert isinstance(item, pytest.Function)
        item.stash[ANSWER], item.fixturenames = answer, []
    try:
        yield
    except (CannotCheck, NotApplicable, NotVerified) as reason:
        stopped = reason
    else:
        return
    _conclude(item, stopped)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    """A rule that has run before its turn is not run again."""
    return ANSWER in pyfuncitem.stash or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    stopped: BaseException | None = None
    try:
        yield
    except (CannotCheck, NotApplicable, NotVerified) as reason:
        stopped = reason
    except BaseException as error:
        if not _is_crash(error, item):
            _record(item, None)
            raise
        stopped = error
    _conclude(item, stopped)


def _is_crash(error: BaseException, item: pytest.Item) -> bool:
    """In a rule, an exception that is no assertion is a fault of the rule, and says nothing about the target."""
    is_deliberate = not isinstance(error, Exception) or isinstance(error, AssertionError | pytest.exit.Exception)
    return bool(rule_in(item)) and not is_deliberate and not item.get_closest_marker("xfail")


def _record(item: pytest.Item, stopped: Any) -> Result | None:
    if ANSWER in item.stash:
        item.stash[RESULT] = item.stash[ANSWER].result
    elif (target := target_of(item)) and (stopped or rule_in(item) or FLAG in item.stash):
        item.stash[RESULT] = result_of(described(item), target, item.stash.get(FLAG, Flag()), stopped)
    return item.stash.get(RESULT, None)


def _conclude(item: pytest.Item, stopped: Any) -> None:
    """End the test as its result calls for. No traceback is shown, since its arguments could hold a secret."""
    if (result := _record(item, stopped)) is None:
        if stopped:
            raise stopped
        return
    is_for_a_program = bool(item.config.getoption("xmlpath", None))
    listing = "\n".join(finding_lines(result.findings, is_whole=is_for_a_program))
    if result.status == "failed":
        pytest.fail(listing, pytrace=False)
    if listing and is_for_a_program:
        item.add_report_section("call", "stdout", listing)
    if result.status == "crashed":
        pytest.fail(f"The check itself crashed. This is not a finding.\n{result.reason}", pytrace=False)
    if result.status != "passed":
        words = f"{STATUS_WORDS[result.status]}: {result.reason}"
        raise pytest.fail.Exception(words, pytrace=False) if result.broke else pytest.skip.Exception(words)
