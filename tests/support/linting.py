"""Lint in this process, for tests that look at many folders."""

from datetime import date

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.memory.document import Document
from tests.support.folders import TODAY

# Put together here, so that no scanner takes this file for a leak.
TOKEN = "gh" + "p_" + "Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zAb7c"


def findings_in(home):
    """What every rule on memory finds in a home. A rule that breaks fails the test."""
    target = Target(Options(Where(home=str(home)), today=date.fromisoformat(TODAY)))
    results = [evaluate(rule, target) for rule in load_rules("memory")]
    assert [(result.rule, result.reason) for result in results if result.broke] == []
    return [finding for result in results for finding in result.findings]


def documents_of(texts):
    return [Document.from_text("a.md", text) for text in texts]
