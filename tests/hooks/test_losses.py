"""The installed hooks tell of a loss at the first event after it."""

import json
import shutil

import pytest

from tests.edit.projects import native
from tests.support.folders import write
from tests.support.processes import memvet

FILES = {"a.md": native("a"), "b.md": native("b"), "MEMORY.md": "- [a](a.md) — on a\n- [b](b.md) — on b\n"}


@pytest.mark.parametrize("event", ["Stop", "PostToolUse", "SessionStart"])
def test_a_memory_that_is_deleted_with_its_line_is_told_of_and_restored(harness, event):
    own = harness.folder_of(harness.project)
    write(own, FILES)
    harness.hook("SessionStart")
    (own / "b.md").unlink()
    write(own, {"MEMORY.md": "- [a](a.md) — on a\n"})

    answer = json.loads(harness.hook(event, tool_input={"file_path": own / "MEMORY.md"}))
    assert "b.md has vanished" in answer["systemMessage"]
    assert ("b.md has vanished" in str(answer.get("hookSpecificOutput"))) == (event != "Stop")
    assert (harness.shown("Stop"), harness.errors) == ("", [])
    if event == "Stop":
        assert (
            memvet(*answer["systemMessage"].rpartition("/memvet ")[2].split(), "--all", home=harness.home).returncode
            == 0
        )
        assert {name: (own / name).read_text() for name in FILES} == FILES


def test_a_folder_that_is_deleted_whole_is_found_and_restored(harness):
    own = harness.folder_of(harness.project)
    write(own, FILES)
    harness.hook("SessionStart")
    shutil.rmtree(own)
    assert "MEMORY.md has vanished" in harness.shown("SessionStart", "two")
    assert memvet("lint", "--select=lost-memory", home=harness.home).returncode == 1
    assert memvet("fix", "--all", home=harness.home).returncode == 0
    assert {name: (own / name).read_text() for name in FILES} == FILES
