"""What tells the agent how to use the memory: the section of CLAUDE.md, and the two skills."""

from memvet.clients.guidance import CLAUDE_PARTS, check_section, check_skill
from memvet.clients.layout import Disk, Layout
from memvet.engine import Flag, rule


@rule("claude-md-section", spec="3, 4, 6.1", marks=["install"], severity="error")
def test_claude_md_has_the_section(layout: Layout, disk: Disk, flag: Flag) -> None:
    """CLAUDE.md has the memory section: its four parts are all that a session knows of the harness's rules.

    The wording is free, but each part must name the keys, files and actions that it is about.
    """
    check_section(disk.document(layout.claude_md), CLAUDE_PARTS, flag)


@rule("memory-skills", spec="4, 6.4, 6.5", marks=["install"], severity="error")
def test_memory_skills_load(layout: Layout, disk: Disk, flag: Flag) -> None:
    """Both skills load: the client offers a skill by the name and description in its frontmatter."""
    for path in flag.each(disk.readable(layout.search_skill, layout.lint_skill)):
        check_skill(disk.document(path), flag)
