"""The real client gives the model what is pushed and what is checked, and shows the person none of it."""

import pytest

from memvet.clients.stand_in import ToolCall
from memvet.hooks.push import OPENING
from tests.support.claude import bash
from tests.support.folders import memory, write
from tests.support.machine import wait_for
from tests.support.processes import git

pytestmark = pytest.mark.integration

TASK = "The checkout invoices have the wrong rounding"
FACT = "Checkout invoices are rounded half up, in `src/round.py`."


@pytest.fixture
def file(harness):
    write(harness.project, {"src/round.py": "HALF = 0.5\n"})
    git("add", "-A", cwd=harness.project)
    git("commit", "-qm", "Add rounding", cwd=harness.project, date="2026-01-01")
    folder = harness.folder_of(harness.project)
    write(folder, {"invoices.md": memory("Invoice rounding", FACT, modified="2026-01-02T00:00:00Z")})
    return folder / "invoices.md"


def test_a_push_reaches_the_model_unseen_and_again_after_a_compaction(claude, file):
    with claude.terminal() as terminal:
        assert FACT in terminal.say(TASK)[0].news
        assert OPENING not in terminal.say(TASK)[0].news
        assert "rounded half up" not in terminal.screen
        terminal.say("/compact")
        assert FACT in terminal.say(TASK)[0].news


@pytest.mark.parametrize("command", ["rm src/round.py", "rm src/round.py src/missing.py"])
def test_a_deletion_is_told_in_the_same_turn(claude, harness, file, command):
    calls = iter([bash(command)])
    _, requests = claude.ask("Go", model=lambda _: next(calls, "Done."), options=["--allowedTools=Bash(rm *)"])
    assert not (harness.project / "src/round.py").exists()
    assert f"{file}:9 mentions `src/round.py`, which is gone" in requests[1].text


def test_a_read_comes_with_the_commit_that_made_it_wrong(claude, harness, file):
    git("mv", "src/round.py", "src/money.py", cwd=harness.project)
    git("commit", "-qm", "Rename", cwd=harness.project)
    commit = git("rev-parse", "--short", "HEAD", cwd=harness.project)

    def model(request):
        wait_for(lambda: any(commit in path.read_text() for path in cache.glob("warnings-*.json")), "the refresh")
        return "Done." if request.results else ToolCall("Read", {"file_path": str(file)})

    cache = harness.home / ".cache/memvet"
    _, requests = claude.ask("Go", model=model)
    [line] = [line for line in requests[1].text.splitlines() if "[memory check] invoices.md" in line]
    assert commit in line
