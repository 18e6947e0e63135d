"""Frontmatter that is not valid YAML is a warning in the client's own folder only if the client cannot read it."""

import pytest

from memvet.probe.projects import client_slug
from tests.support.claude import write_file
from tests.support.folders import memory, write
from tests.support.processes import report

pytestmark = pytest.mark.integration

DESCRIPTIONS = ["Decision: X over Y", "`make` is slow", "@scope/pkg", "[a] b", '"Go": now', '"Go" now', "Use it when:"]


def test_the_client_rewrites_exactly_the_frontmatter_that_is_no_warning(claude, harness):
    """It adds `node_type` to each memory whose frontmatter it has understood."""
    folder = harness.home / ".claude/projects" / client_slug(str(harness.project)) / "memory"
    files = {f"{number}.md": memory("a", description=text) for number, text in enumerate(DESCRIPTIONS)}
    claude.call(*(write_file(folder / name, text) for name, text in files.items()))
    misread = {name for name in files if "node_type" not in (folder / name).read_text()}
    write(folder, files)
    findings = report("lint", "--select=frontmatter", f"--memory-dir={folder}", home=harness.home)["findings"]
    assert {finding["path"] for finding in findings if finding["severity"] != "note"} == misread == {"5.md", "6.md"}
