"""A sample of the mutation benchmark: verify agrees with the real client."""

import pytest

from benchmarks.verification.__main__ import is_wrong, measure
from benchmarks.verification.mutations import mutations

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("name", list(mutations(seed=1))[:10])
def test_verify_fails_just_when_memory_does(name):
    assert not is_wrong(row := measure(1, {"name": name})), row
