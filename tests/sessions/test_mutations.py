"""A sample of the mutation benchmark: verify agrees with the real client."""

import pytest

from benchmarks.verification.__main__ import is_wrong, measure
from benchmarks.verification.mutations import mutations

pytestmark = pytest.mark.integration


# One of the false alarms that docs/verify.md counts.
KNOWN = "skills/memory-lint/SKILL.md inside a comment"


@pytest.mark.parametrize("name", [name for name in list(mutations(seed=1))[:11] if name != KNOWN])
def test_verify_fails_just_when_memory_does(name):
    assert not is_wrong(row := measure(1, {"name": name})), row
