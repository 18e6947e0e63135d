"""The real client shows the model the shared index, to sub-agents too, and the weekly lint's news."""

import json
from datetime import date

import pytest

from memvet.clients.stand_in import ToolCall
from tests.support.claude import bash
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
    agent = harness.home / ".claude/memvet/memvet-agent"
    [request] = claude.call(bash(f"{agent} new --type=project --name=a --description=a --body=A"))
    assert request.text.count(INDEX_LINE) == 1
    assert "auto-memory" not in request.text.partition(INDEX_LINE)[0][-2000:]
    assert (harness.folder_of(harness.project) / "project_a.md").exists()


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_the_index_loads_once_where_a_project_overrides_the_folder(claude, harness, file):
    write(harness.project, {f".claude/{file}": json.dumps({"autoMemoryDirectory": "~/other"}), "src/a.py": ""})
    for folder in (harness.project, harness.project / "src"):
        assert claude.first_request(cwd=folder).count(INDEX_LINE) == 1, folder


@pytest.mark.parametrize("is_off", [False, True], ids=["auto memory on", "off"])
def test_two_full_indexes_arrive_whole_in_a_session_and_its_sub_agents(claude, harness, is_off):
    harness.change_settings(autoMemoryEnabled=not is_off)
    lines = []
    for word, folder in (("shared", harness.memory), ("own", harness.folder_of(harness.project))):
        lines += [f"- [{word} {n}]({n}.md) — ".ljust(84, "x") + "🙂" * 20 for n in range(200)]
        write(folder, {"MEMORY.md": "\n".join(lines[-200:])})
    agents = iter(["general-purpose", "fork"])

    def model(request):
        agent = None if "The task" in request.news else next(agents, None)
        task = {"description": "task", "prompt": "The task", "subagent_type": agent, "run_in_background": False}
        return ToolCall("Agent", task) if agent else "Done."

    _, requests = claude.ask("Hello", model=model)
    assert sum("The task" in request.news for request in requests) == 2
    assert {request.text.count(line) for request in requests for line in lines} == {1}


def test_the_index_is_there_once_after_a_resume_and_after_a_compaction(claude):
    _, requests = claude.ask("Hello", "/compact", "Go on")
    _, resumed = claude.ask("Again", options=["--continue"])
    assert [request.text.count(INDEX_LINE) for request in (requests[-1], resumed[0])] == [1, 1]


def test_a_renamed_repository_is_told_of_its_memory_and_gets_it_back(claude, harness):
    write(
        harness.folder_of(harness.project),
        {"MEMORY.md": "- [Queue](queue.md) — why RabbitMQ\n", "queue.md": memory("q")},
    )
    assert "why RabbitMQ" in claude.first_request()
    harness.project = harness.project.rename(harness.project.with_name("store"))
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
        assert "why RabbitMQ" not in request.text
        wait_for(lambda: "was left behind" in terminal.screen, "the notice on the screen")
    assert memvet("adopt", "--yes", home=harness.home, cwd=harness.project).returncode == 0
    shown = claude.first_request()
    assert ("why RabbitMQ" in shown, "left behind" in shown) == (True, False)


def test_an_overdue_lint_outlives_its_session_and_is_announced_in_the_next(claude, harness):
    harness.report.rename(harness.report.with_name("2020-01-05.md"))
    write(harness.memory, {"unlisted.md": memory("unlisted", created=date.today())})
    claude.first_request()
    wait_for(lambda: list(harness.state.glob("last-runs/*.json")), "the weekly lint")
    assert "unlisted.md" in harness.report.read_text()
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
        assert f"The weekly memory lint has 1 new finding: {harness.report}" in request.text
        wait_for(lambda: "1 new finding" in terminal.screen, "the notice on the screen")


def test_memvet_adds_little_text_to_a_session(claude, harness):
    editor = {"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"}
    texts = [claude.first_request(env=editor)]
    assert memvet("uninstall", home=harness.home).returncode == 0
    texts.append(claude.first_request(env=editor))
    slug = harness.memory.parent.name
    with_memvet, without = (text.replace(str(harness.home), "/home/me").replace(slug, "-home-me-dev") for text in texts)
    assert 1_500 < len(with_memvet) - len(without) <= 2_600
