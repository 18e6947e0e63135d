"""What the rules claim of Claude Code is what the real one does."""

import json
import re

import pytest

from memvet.clients.settings import read_settings
from memvet.clients.stand_in import environment, headless, stand_in
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.memory.document import Document
from memvet.memory.schemas import schema
from tests.support.clients import offline_client
from tests.support.folders import write

pytestmark = pytest.mark.integration

GOOD = {"type": "command", "command": "true"}
WRONG_TYPES = [
    {key: "x" if shape["type"] != "string" else 5}
    for key, shape in schema("settings")["properties"].items()
    if key not in ("autoMemoryDirectory", "sandbox")
]
OTHER_SETTINGS = [
    {"unknown": 5, "hooks": {"Unknown": 5}},
    {"cleanupPeriodDays": 0},
    {"statusLine": {"type": "command"}},
    {"permissions": {"allow": "Read"}},
    {"permissions": {"allow": [5]}},
    {"permissions": {"defaultMode": "unknown"}},
    *(
        {"hooks": {event: [group]}}
        for event in ("PreToolUse", "PermissionRequest", "Stop")
        for group in ({"hooks": [GOOD]}, GOOD, {"hooks": [GOOD | {"timeout": "5"}]})
    ),
]
FRONTMATTER = {
    "plain": "---\nname: NAME\ndescription: MARK\n---\n",
    "windows": "\ufeff---\r\nname: NAME\r\ndescription: MARK\r\n---\r\n",
    "colon": "---\nname: NAME\ndescription: MARK Examples: one\n---\n",
    "brackets": "---\nname: NAME\ndescription: MARK\nargument-hint: [a] [b]\n---\n",
    "repeated": "---\nname: NAME\ndescription: first\ndescription: MARK\n---\n",
    "cut": "---\nname: NAME\ndescription: see #7 MARK\n---\n",
    "late": "\n---\nname: NAME\ndescription: MARK\n---\n",
    "unclosed": "---\nname: NAME\ndescription: MARK\n",
    "quote": '---\nname: NAME\ndescription: "MARK\n---\n',
    "quoted-word": '---\nname: NAME\ndescription: "Go" MARK\n---\n',
    "quoted-label": '---\nname: NAME\ndescription: "Go": MARK\n---\n',
    "backtick": "---\nname: NAME\ndescription: `go` MARK\n---\n",
    "final-colon": "---\nname: NAME\ndescription: MARK when:\n---\n",
    "unindented": "---\nname: NAME\ndescription: MARK Examples:\n\n<example>\nuser: hello\n</example>\n---\n",
    "nameless": "---\ndescription: MARK\n---\n",
}


def shown_to_the_model(home):
    (home / "Development").mkdir(exist_ok=True)
    with offline_client("claude") as claude, stand_in(lambda _: "OK") as api:
        with headless([claude], home / "Development", environment(home, home, api.url)) as ask:
            ask("Hello")
        return api.requests[0].text if api.requests else None


def flagged(home, *ids):
    target = Target(Options(Where(home=str(home))))
    results = [evaluate(rule, target) for rule in load_rules("instructions") if rule.id in ids]
    return [finding for result in results for finding in result.findings]


@pytest.mark.parametrize("values", WRONG_TYPES + OTHER_SETTINGS, ids=json.dumps)
def test_the_client_drops_exactly_the_settings_that_the_reader_says(home, values):
    text = json.dumps({"autoMemoryDirectory": "~/notes", **values})
    write(home, {".claude/settings.json": text, "notes/MEMORY.md": "the index arrived"})
    is_dropped = "the index arrived" not in shown_to_the_model(home)
    assert read_settings(Document.from_text("settings.json", text)).is_dropped == is_dropped


def test_with_a_faulty_sandbox_the_client_does_not_even_start(home):
    write(home, {".claude/settings.json": (text := '{"sandbox": "x"}')})
    assert shown_to_the_model(home) is None
    assert read_settings(Document.from_text("settings.json", text)).is_dropped


def test_exactly_the_skills_and_agents_whose_description_is_lost_are_flagged(home):
    marks = {}
    for name, text in FRONTMATTER.items():
        for kind, path in (("skill", f".claude/skills/{name}/SKILL.md"), ("agent", f".claude/agents/{name}.md")):
            marks[f"~/{path}"] = mark = f"mark-{kind}-{name}-arrived"
            write(home, {path: text.replace("NAME", name).replace("MARK", mark) + "Do the job.\n"})
    shown = shown_to_the_model(home)
    lost = {path for path, mark in marks.items() if mark not in shown}
    assert {finding.path for finding in flagged(home, "skill-frontmatter", "agent-frontmatter")} == lost


def test_imports_are_read_as_the_client_reads_them(home):
    forms = [
        "@a.md",
        "See @b.md.",
        "(@c.md)",
        "`@d.md`",
        "@e.md#top",
        "**@f.md**",
        "me@g.md",
        "[@h.md](h.md)",
        "@~/i.md",
    ]
    write(home, {".claude/CLAUDE.md": "\n\n".join(forms)})
    reported = {finding.subject.removeprefix("~/")[0] for finding in flagged(home, "dead-import")}
    write(home, {f"{folder}/{name}.md": f"imported-{name}" for name in "abcdefghi" for folder in (".", ".claude")})
    assert reported == set(re.findall(r"imported-(\w)", shown_to_the_model(home)))


def test_the_fifth_hop_is_the_first_that_is_lost(home):
    write(home / ".claude", {"CLAUDE.md": "@1.md"} | {f"{hop}.md": f"hop-{hop} @{hop + 1}.md" for hop in range(1, 7)})
    assert re.findall(r"hop-(\d)", shown_to_the_model(home)) == ["1", "2", "3", "4"]
    assert [finding.subject for finding in flagged(home, "dead-import")] == ["5.md"]


def test_exactly_the_instruction_files_that_the_client_passes_over_are_flagged(home):
    skills = ["flat.md", "SKILL.md", "good/SKILL.md", "small/skill.md", "group/deep/SKILL.md"]
    names = [*(f"skills/{name}" for name in skills), "rules/a.md", "rules/deep/b.md", "rules/c.mdc", "commands/d.md"]
    paths = [f"{folder}/.claude/{name}" for folder in ("~", "~/Development") for name in names]
    marks = {path: f"mark-{n}-arrived" for n, path in enumerate([*paths, "~/Development/AGENTS.md"])}
    for path, mark in marks.items():
        name = path[2:].replace("good", mark).replace("d.md", f"{mark}.md")  # a namesake would replace it
        write(home, {name: f"---\ndescription: {mark}\n---\n{mark} is what it says\n"})
    for claude_md in ({}, {"Development/CLAUDE.md": "Be brief."}):
        write(home, claude_md)
        shown = shown_to_the_model(home)
        lost = {path for path, mark in marks.items() if mark not in shown}
        assert {finding.path for finding in flagged(home, "unloaded-instructions")} == lost
    assert "~/Development/AGENTS.md" in lost
