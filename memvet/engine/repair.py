"""What `memvet fix` does about the findings of a rule. A rule declares it with `@rule(..., repair=Repair(...))`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, get_args

from memvet.engine.results import Finding
from memvet.memory.store import Store

# Repairs are made in this order, because each stage can change what the later ones have to do.
Stage = Literal["content", "location", "index", "deletion"]
STAGES: tuple[Stage, ...] = get_args(Stage)


def every_finding(findings: Sequence[Finding], store: Store) -> Iterable[Finding]:
    return findings


class Repair(NamedTuple):
    """`make(plan, findings)` adds the edits to a `memvet.edit.plan.Plan`, or raises `Refused` with the reason.

    It has to work from the files as the plan reads them, since they may have changed after the lint. It imports the
    writers of `memvet.edit` in its own body, so that a lint does not load them.
    """

    make: Callable[[Any, Sequence[Finding]], None]
    stage: Stage
    select: Callable[[Sequence[Finding], Store], Iterable[Finding]] = every_finding  # those that it can repair
    is_batched: bool = False  # it reads the whole folder, so it is given all the findings at once and not one by one


def with_replacement(findings: Sequence[Finding], store: Store) -> Iterable[Finding]:
    """The findings that give the exact text to write."""
    return (finding for finding in findings if finding.replacement)
