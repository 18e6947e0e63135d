"""What the model is told after a write."""

import re

import pytest

from tests.support.folders import index, memory, write
from tests.support.processes import git, memvet


def after_writing(harness, path, session="one"):
    return harness.context("PostToolUse", session, tool_name="Write", tool_input={"file_path": path})


@pytest.fixture
def listed(harness):
    """The path of a memory that is in the index, beside another file's fault."""
    write(harness.memory, {"MEMORY.md": index(reference=["a.md"]), "a.md": memory("a"), "other.md": "no frontmatter"})
    return harness.memory / "a.md"


def test_a_good_file_gets_no_answer(harness, listed):
    assert after_writing(harness, listed) == ""
    assert harness.errors == []


def test_a_schema_fault_is_told(harness, listed):
    listed.write_text(memory("a", type="idea"))
    told = after_writing(harness, listed)
    assert "a.md:4 [frontmatter]" in told
    assert "other.md" not in told


def test_a_secret_is_told_and_not_repeated(harness, listed):
    token = "ghp_" + "a1B2" * 9
    listed.write_text(memory("a", f"The token is {token}"))
    told = after_writing(harness, listed)
    assert "[secret]" in told
    assert token not in told


def test_a_missing_index_line_is_told(harness):
    write(harness.memory, {"b.md": memory("b")})
    assert "[orphan]" in after_writing(harness, harness.memory / "b.md")


@pytest.mark.parametrize("name", ["a.md", "MEMORY.md"])
def test_an_index_past_the_load_limit_is_told(harness, listed, name):
    write(harness.memory, {"MEMORY.md": "Filler.\n" * 200 + index(reference=["a.md"])})
    assert "[index-overflow]" in after_writing(harness, harness.memory / name)


def test_files_that_are_no_memories_get_no_answer(harness):
    paths = [
        harness.project / "notes.md",
        harness.memory.with_name("memory-2") / "a.md",
        harness.memory / "../outside.md",
        harness.memory / "_templates/mine.md",
        harness.memory / "log.md",
    ]
    for path in paths:
        write(path.parent, {path.name: "no frontmatter"})
    assert [after_writing(harness, path) for path in paths] == [""] * len(paths)
    assert harness.errors == []


def test_a_memory_is_known_through_a_symlink_to_its_folder(harness, listed):
    (harness.home / "notes").symlink_to(harness.memory)
    listed.write_text("no frontmatter")
    assert "[frontmatter]" in after_writing(harness, harness.home / "notes/a.md")


def test_a_write_is_claimed_for_its_session(harness):
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Start"]):
        git(*arguments, cwd=harness.memory)
    with (harness.memory / "MEMORY.md").open("a") as file:
        file.write("\n- [a](mine.md) — one\n- [b](theirs.md) — two\n")
    for name in ("mine", "theirs"):
        write(harness.memory, {f"{name}.md": memory(name, f"A fact that is {name}.")})
        after_writing(harness, harness.memory / f"{name}.md", session=name)
    preview = memvet("closeout", "--dry-run", home=harness.home, env={"CLAUDE_CODE_SESSION_ID": "mine"})
    assert re.findall(r"(\w+) +(mine|theirs)\.md", preview.stdout) == [("left", "theirs"), ("added", "mine")]
