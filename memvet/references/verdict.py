"""Weigh the evidence on missing references. docs/dead-references.md has the same rules as a table."""

from collections.abc import Iterator
from itertools import groupby

from memvet.engine.finding import Severity
from memvet.references.evidence import Evidence
from memvet.references.never_had import weigh_never_had
from memvet.references.removed import weigh_removed


def verdicts(missing: list[Evidence]) -> Iterator[tuple[Evidence, Severity]]:
    """Leaves out what is not wrong, and what was probably never meant as a reference."""
    for _, group in groupby(missing, lambda each: each.document):
        own = list(group)
        yield from weigh_removed([(each, each.removal) for each in own if each.removal])
        yield from weigh_never_had([each for each in own if not each.removal])
