"""The real client shows the model the index, earlier memory and the weekly lint's news."""

import json
from datetime import date

import pytest

from memvet.live.api import ToolCall
from tests.support.claude import write_file
from tests.support.folders import memory, write
from tests.support.machine import wait_for
from tests.support.processes import git, memvet

pytestmark = pytest.mark.integration

INDEX_LINE = "(feedback_low_dependency_functional.md)"


@pytest.mark.parametrize("name", ["home", "first.last_2", "Zoë's [名] $home"])
def test_the_index_loads_once_from_any_folder(install, name):
    claude = install(name)
    home, project = claude.harness.home, claude.harness.project
    (project / "src").mkdir()
    git("worktree", "add", "-q", home / "branch", cwd=project)
    for folder in (home, home / "Development", project / "src", home / "branch"):
        assert claude.first_request(cwd=folder).count(INDEX_LINE) == 1, folder
    assert claude.harness.errors == []


@pytest.mark.parametrize(
    "settings", [{"autoMemoryEnabled": False}, {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}], ids=str
)
def test_with_auto_memory_off_the_index_still_loads_and_writes_still_work(claude, harness, settings):
    harness.change_settings(**settings)
    [request] = claude.call(write_file(harness.memory / "a.md", memory("a")))
    assert request.text.count(INDEX_LINE) == 1
    assert "auto-memory" not in request.text.partition(INDEX_LINE)[0][-2000:]
    assert (harness.memory / "a.md").exists()


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_the_index_loads_once_where_a_project_overrides_the_folder(claude, harness, file):
    write(harness.project, {f".claude/{file}": json.dumps({"autoMemoryDirectory": "~/other"}), "src/a.py": ""})
    for folder in (harness.project, harness.project / "src"):
        assert claude.first_request(cwd=folder).count(INDEX_LINE) == 1, folder


def test_a_long_index_from_the_hook_is_not_cut_to_a_preview(claude, harness):
    harness.change_settings(autoMemoryEnabled=False)
    write(harness.memory, {"MEMORY.md": "".join(f"- [{n}]({n}.md) — {'🙂' * 40}\n" for n in range(190))})
    assert "The rest does not fit here" in claude.first_request()


def test_earlier_memory_stays_in_sight_until_it_is_adopted(claude, harness):
    claude.first_request()
    [transcript] = (harness.home / ".claude/projects").glob("*/*.jsonl")
    folder = transcript.parent / "memory"  # the client's own idea of this project's folder
    write(folder, {"MEMORY.md": "- [Queue](queue.md) — why RabbitMQ\n", "queue.md": memory("queue", "It is durable.")})
    [request] = claude.call(ToolCall("Read", {"file_path": str(folder / "queue.md")}))
    assert "why RabbitMQ" in request.text
    assert f"{folder}/MEMORY.md" in request.text
    assert "It is durable." in request.results[0].text

    assert memvet("adopt", "--yes", home=harness.home).returncode == 0
    assert f"{folder}/MEMORY.md" not in claude.first_request()


def test_an_overdue_lint_outlives_its_session_and_is_announced_in_the_next(claude, harness):
    harness.report.rename(harness.report.with_name("2020-01-05.md"))
    write(harness.memory, {"unlisted.md": memory("unlisted", created=date.today())})
    claude.first_request()
    wait_for((harness.memory / "lint-reports/.last-run.json").exists, "the weekly lint")
    assert "unlisted.md" in harness.report.read_text()
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
        assert f"The weekly memory lint has 1 new finding: {harness.report}" in request.text
        wait_for(lambda: "1 new finding" in terminal.screen, "the notice on the screen")
