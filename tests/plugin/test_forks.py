"""Work that is shared out among processes gives the same results as work that is not."""

import sys

import pytest

from tests.support.processes import run

# A process of its own, since none is copied while it has a second thread, as a worker of xdist has.
SCRIPT = """
import os, signal
from memvet.probe import parallel

parallel.CORES, parent = 2, os.getpid()

def work(number):
    if number == 3 and os.getpid() != parent:
        {mishap}
    return str(number) * 100_000, os.getpid()

result = parallel.in_forks([lambda number=number: work(number) for number in range(7)])
texts, ids = zip(*map(result, reversed(range(7))))
assert texts == tuple(str(number) * 100_000 for number in reversed(range(7)))
print(ids.count(parent))
try:
    print("a copy is left:", os.wait())
except ChildProcessError:
    pass
"""


@pytest.mark.parametrize(
    ("mishap", "redone"), [("pass", 0), ("raise ValueError", 1), ("os.kill(os.getpid(), signal.SIGKILL)", 1)]
)
def test_only_the_work_of_a_copy_that_has_failed_is_done_again(home, mishap, redone):
    done = run(sys.executable, "-c", SCRIPT.format(mishap=mishap), home=home, timeout=60)
    assert (done.stdout, done.stderr) == (f"{redone}\n", "")
