"""Find what can be repaired in a memory folder, and plan it. Each repair is defined beside its rule, in checks/."""

from collections.abc import Iterator, Sequence
from functools import cache

from memvet.display import show_progress
from memvet.edit.plan import Plan, RefusedInPart
from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate_all
from memvet.engine.repair import STAGES, Repair
from memvet.engine.results import Finding, Result
from memvet.engine.rule import Rule
from memvet.engine.target import Target
from memvet.errors import Refused


def examine(target: Target) -> tuple[list[Result], list[Finding]]:
    """Run the rules that have a repair. Returns their results, and the findings that can be repaired."""
    results = evaluate_all((rule for rule, _ in _repairs().values()), target)
    repairable: list[Finding] = []
    for result, (_, repair) in zip(results, _repairs().values(), strict=True):
        if result.findings:
            repairable += repair.select(result.findings, target.get(facts.store))
    return results, repairable


def is_deletion(finding: Finding) -> bool:
    """Whether the repair of a finding deletes its file."""
    _, repair = _repairs()[finding.rule]
    return repair.stage == "deletion"


def repaired(plan: Plan, findings: Sequence[Finding]) -> tuple[Plan, dict[Finding, str]]:
    """A plan with the repairs added, and the reason for each one that had to be left out."""
    skipped: dict[Finding, str] = {}
    batches = list(_batches(findings))
    while batches:
        show_progress(f"planning repairs: {len(batches):,} to go")
        (repair, batch), trial = batches.pop(0), plan.copy()
        try:
            repair.make(trial, batch)
            plan = trial
        except Refused as reason:
            reasons = reason.reasons if isinstance(reason, RefusedInPart) else {}
            if named := {each: reasons[key] for each in batch if (key := (each.path, each.subject)) in reasons}:
                skipped |= named
                batches[:0] = [(repair, rest)] if (rest := [each for each in batch if each not in named]) else []
            elif len(batch) == 1:
                skipped[batch[0]] = str(reason)
            else:
                half = len(batch) // 2  # a few tries find the finding that stands in the way
                batches[:0] = [(repair, batch[:half]), (repair, batch[half:])]
    show_progress("")
    return plan, skipped


@cache
def _repairs() -> dict[str, tuple[Rule, Repair]]:
    """The rules that have a repair, by id, in the order in which the repairs are made."""
    rules = load_rules("memory")
    return {
        rule.id: (rule, rule.repair) for stage in STAGES for rule in rules if rule.repair and rule.repair.stage == stage
    }


def _batches(findings: Sequence[Finding]) -> Iterator[tuple[Repair, list[Finding]]]:
    for id, (_, repair) in _repairs().items():
        group = [finding for finding in findings if finding.rule == id]
        if group and repair.is_batched:
            yield repair, group
        else:
            yield from ((repair, [finding]) for finding in group)
