"""One rule on one target, as a pytest item."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from memvet.engine.evaluate import evaluate
from memvet.engine.results import Result
from memvet.engine.rule import Rule
from memvet.engine.target import Target
from memvet.report.outline import STATUS_WORDS
from memvet.report.terminal import finding_lines


class RuleItem(pytest.Item):
    def __init__(self, *, rule: Rule, target: Target, **node: Any) -> None:
        super().__init__(**node)
        self.rule, self.target = rule, target
        self.answer: Callable[[], Result] = self.evaluate  # replaced by a wait when it has been started ahead
        self.position = 0  # in reports
        self.result: Result | None = None
        for mark in rule.marks:
            self.add_marker(mark)

    def evaluate(self) -> Result:
        return evaluate(self.rule, self.target)

    def runtest(self) -> None:
        result = self.result = self.answer()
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
