"""The hooks deliver each index that the client does not load: whole, once, and only where it is wanted."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.hooks.indexes import _parts
from memvet.search.lengths import units
from tests.support.folders import write
from tests.support.installed import Installed
from tests.support.processes import run

SEED = "(feedback_low_dependency_functional.md)"
OFF = [{"autoMemoryEnabled": False}, {"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}]


def full_index(word):
    lines = [f"- [{word} {number}]({number}.md) — ".ljust(84, "x") + "🙂" * 20 for number in range(200)]
    assert 24_900 < units("\n".join(lines)) <= 25_000
    return lines


def lines_of(parts):
    return [line for part in parts for line in part.split("\n")[1:]]


@pytest.mark.parametrize("event", ["SessionStart", "SubagentStart"])
def test_the_shared_index_arrives_whole_and_the_projects_is_left_to_the_client(harness, event):
    write(harness.memory, {"MEMORY.md": "\n".join(full_index("shared"))})
    write(harness.folder_of(harness.project), {"MEMORY.md": "- Its own."})
    parts = harness.index_parts(event, agent_type="general-purpose")
    assert lines_of(parts) == full_index("shared")
    assert max(map(units, parts)) <= 10_000


def test_what_the_client_would_cut_is_cut_and_said_to_be(harness):
    write(harness.memory, {"MEMORY.md": "\ufeff<!-- private -->\r\n\r\n" + "".join(f"- {n}\r\n" for n in range(300))})
    *lines, last = lines_of(harness.index_parts())
    assert (lines, "read the file" in last) == ([f"- {n}" for n in range(200)], True)


@given(st.lists(st.tuples(st.sampled_from("a🙂é"), st.integers(1, 12_400)), min_size=1, max_size=12))
def test_any_index_within_the_limit_fits_in_three_parts(tmp_path_factory, lines):
    text = ""
    for letter, length in lines:
        text += f"{letter * length}\n" if units(text) + 2 * length < 25_000 else ""
    (path := tmp_path_factory.mktemp("index") / "MEMORY.md").write_text(text)
    parts = _parts("The shared memory's index", str(path))
    assert len(parts) <= 3
    assert all(units(part) <= 10_000 for part in parts)
    assert "".join(lines_of(parts)) == text.replace("\n", "")


@pytest.mark.parametrize("agent", ["Explore", "Plan", "fork"])
def test_agents_that_the_client_gives_no_memory_get_none(harness, agent):
    assert harness.index_parts("SubagentStart", agent_type=agent) == []


@pytest.mark.parametrize("settings", OFF, ids=str)
def test_a_user_who_turns_auto_memory_off_gets_both_indexes(harness, settings):
    harness.change_settings(**settings)
    write(harness.memory, {"MEMORY.md": "\n".join(full_index("shared"))})
    write(harness.folder_of(harness.project), {"MEMORY.md": "\n".join(full_index("own"))})
    assert lines_of(harness.index_parts()) == full_index("shared") + full_index("own")


def test_the_variable_wins_over_the_setting(harness):
    write(harness.folder_of(harness.project), {"MEMORY.md": "- Its own."})
    assert len(harness.index_parts(env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"})) == 2
    harness.change_settings(autoMemoryEnabled=False)
    assert len(harness.index_parts(env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"})) == 1


def test_in_the_home_the_users_own_setting_is_no_opt_out(harness):
    harness.change_settings(autoMemoryEnabled=False)
    assert SEED in harness.index_parts(cwd=harness.home)[0]


def test_an_index_that_the_client_loads_or_imports_is_not_repeated(harness):
    harness.change_settings(autoMemoryDirectory=str(harness.memory))
    assert harness.index_parts() == []
    write(harness.project, {".claude/settings.json": json.dumps({"autoMemoryDirectory": "~/other"})})
    assert SEED in harness.index_parts()[0]
    with (harness.home / ".claude/CLAUDE.md").open("a") as file:
        file.write(f"\n@~/{harness.memory.relative_to(harness.home)}/MEMORY.md\n")
    assert harness.index_parts() == []


def test_codex_gets_both_indexes_unless_the_project_has_opted_out(home):
    harness = Installed(home, "--agent=claude,codex")
    write(harness.folder_of(harness.project), {"MEMORY.md": "- Its own."})
    write(harness.folder_of(harness.repository("blog")), {"MEMORY.md": "- The blog's."})

    def printed():
        return run(home / ".claude/memvet/print-index", home=home, cwd=harness.project).stdout

    assert (SEED in printed(), "- Its own." in printed(), "blog" in printed()) == (True, True, False)
    write(harness.project, {".claude/settings.json": json.dumps(OFF[0])})
    assert printed() == ""
