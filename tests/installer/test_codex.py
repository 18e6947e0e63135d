import json
import shlex

import pytest

from memvet.probe.projects import client_slug
from tests.support import codex
from tests.support.clients import offline_client
from tests.support.folders import TODAY, contents, memory_dir_of, write
from tests.support.installs import files_of, install, uninstall
from tests.support.processes import memvet

SEED = "feedback_low_dependency_functional.md"
THEIRS = {
    "AGENTS.md": "Their usual rules.\n",
    "config.toml": "# Their settings\n",
    "hooks.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}}),
}


def test_codex_gains_our_parts_keeps_its_own_and_is_restored(home):
    write(home / "elsewhere", THEIRS)
    before = files_of(home)
    assert "/hooks" in install(home, "--agent=claude,codex", env={"CODEX_HOME": str(home / "elsewhere")})
    now = {name: (home / "elsewhere" / name).read_text() for name in THEIRS}
    assert now["AGENTS.md"].startswith(f"{THEIRS['AGENTS.md']}\n<!-- memvet:begin -->")
    assert now["config.toml"].startswith(f"{THEIRS['config.toml']}\n[mcp_servers.memvet]\n")
    assert len(json.loads(now["hooks.json"])["hooks"]["SessionStart"]) == 2
    assert not (home / ".codex").exists()
    uninstall(home)
    assert files_of(home) == before


def test_the_section_moves_to_a_new_override_and_goes_with_the_agent(home):
    install(home, "--agent=claude,codex")
    write(home, {".codex/AGENTS.override.md": "For now.\n"})
    install(home)
    assert not (home / ".codex/AGENTS.md").exists()
    assert "## Memory system v2" in (home / ".codex/AGENTS.override.md").read_text()
    install(home, "--agent=claude")
    assert {name: data for name, (_, data) in contents(home / ".codex").items() if data} == {
        "AGENTS.override.md": b"For now.\n"
    }


def test_instructions_and_skills_that_both_agents_share_get_one_text(home):
    write(home, {".claude/CLAUDE.md": "For both.\n", ".claude/skills/other/SKILL.md": "", ".codex/config.toml": ""})
    (home / ".codex/AGENTS.md").symlink_to("../.claude/CLAUDE.md")
    (home / ".codex/skills").symlink_to("../.claude/skills")
    before = files_of(home)
    install(home, "--agent=claude,codex")
    text = (home / ".codex/AGENTS.md").read_text()
    assert [text.count(part) for part in ("## Memory system v2", "### Schema", "### Proposing changes")] == [1, 1, 1]
    assert "Nothing to change" in install(home)
    assert memvet("verify", home=home).returncode == 0
    uninstall(home)
    assert files_of(home) == before


@pytest.fixture
def desk(tmp_path):
    """Where a session runs: an odd home, a project and a temporary folder."""
    for name in ("it's a höme", "project", "tmp"):
        (tmp_path / name).mkdir()
    return {"home": tmp_path / "it's a höme", "cwd": tmp_path / "project", "env": {"TMPDIR": str(tmp_path / "tmp")}}


@pytest.mark.integration
@pytest.mark.parametrize(("override", "loaded"), [("", "Their usual rules."), ("For now.", "For now.")])
def test_real_codex_gets_the_rules_the_skill_and_once_trusted_the_index(desk, override, loaded):
    folder = desk["home"] / "codex"
    desk["env"]["CODEX_HOME"] = str(folder)
    write(folder, THEIRS | {"AGENTS.override.md": override})
    install(desk["home"], "--agent=claude,codex", env=desk["env"])
    lines = [f"- [Fact {n}]({n}.md) — {'a hook ' * 14}".strip() for n in range(200)]
    write(desk["home"] / ".claude/projects" / client_slug(str(desk["cwd"])), {"memory/MEMORY.md": "\n".join(lines)})
    with offline_client("codex") as client:
        shown, _ = codex.session(client, **desk)
        for text in (loaded, "### Proposing changes", "memory-search/SKILL.md"):
            assert text in shown
        assert SEED not in shown, "the installer must not approve its own hook"
        codex.trust_hooks(client, folder / "config.toml", **desk)
        shown, _ = codex.session(client, **desk)
    assert f"[{SEED}]({SEED})" in shown
    assert [line for line in lines if line not in shown] == []


@pytest.mark.integration
def test_real_codex_reads_searches_and_proposes_from_its_sandbox(desk):
    home, folder = desk["home"], memory_dir_of(desk["home"])
    install(home, "--agent=claude,codex")
    proposal = {"target": SEED, "anchor": "Keep data immutable.", "text": "The text as it should read."}
    proposal["evidence"] = f"The user said so on {TODAY}."
    index = shlex.quote(str(folder / "MEMORY.md"))
    steps = (f"echo x >> {index}", ("search", {"query": "may I use lodash?"}), ("propose", proposal), ("new", {}))
    with offline_client("codex") as client:
        _, (written, found, proposed, saved) = codex.session(client, *steps, **desk)
    assert "Read-only file system" in written
    assert SEED in found
    assert "proposed memory-contributions/" in proposed
    assert "unsupported" in saved

    assert "(from Codex)" in memvet("inbox", **desk).stdout
    assert SEED in memvet("inbox", **desk).stdout
    (note,) = (folder / "memory-contributions").glob("*.md")
    assert memvet("inbox", "apply", note.name, home=home).returncode == 0
    assert "The text as it should read." in (folder / SEED).read_text()
