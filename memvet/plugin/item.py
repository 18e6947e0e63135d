"""One rule on one target, as a pytest item."""

from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from memvet.engine import facts
from memvet.engine.evaluate import evaluate
from memvet.engine.rule import Rule
from memvet.engine.target import Target
from memvet.errors import CannotCheck
from memvet.model.run import Result
from memvet.report.outline import STATUS_WORDS
from memvet.report.terminal import finding_lines


class RuleItem(pytest.Item):
    def __init__(self, *, rule: Rule, target: Target, **node: Any) -> None:
        super().__init__(**node)
        self.rule, self.target = rule, target
        self.ahead: Future[Result] | None = None  # set when a thread is already evaluating it
        self.result: Result | None = None
        for mark in rule.marks:
            self.add_marker(mark)

    def evaluate(self) -> Result:
        with suppress(CannotCheck):  # reports are dated by the target's clock; a dead host is the rule's to report
            self.target.get(facts.today)
        return evaluate(self.rule, self.target)

    def runtest(self) -> None:
        result = self.result = self.ahead.result() if self.ahead else self.evaluate()
        if result.status == "crashed":
            pytest.fail(f"The check itself crashed. This is not a finding.\n{result.reason}")
        if any(finding.fails for finding in result.findings):
            pytest.fail("\n".join(finding_lines(result.findings)))
        if result.status != "passed":
            pytest.skip(f"{STATUS_WORDS[result.status]}: {result.reason}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return str(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.rule.check.__code__.co_firstlineno - 1, f"{self.name}: {self.rule.title}"
