"""The docs say what the product does: their commands run, their links lead somewhere, their samples are real."""

import os
import re
import sys
from pathlib import Path

import pytest

from memvet.cli import COMMANDS
from memvet.engine.catalogue import load_rules
from memvet.memory.markup import read_markup
from memvet.memory.own_files import load_config
from tests.support import demo, week
from tests.support.folders import TODAY, write
from tests.support.processes import GIT_IDENTITY, ROOT, git, memvet, report, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These reach a package index, a client or other hosts. The integration tests run their like.
NEEDS_MORE = re.compile(r"--hosts|--live|\bpodman |\bpipx |scripts/|benchmarks")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def commands_in(page):
    for block in blocks(page, "sh"):
        if "FOLDER" not in block:  # those need two laptops, which tests/sharing/test_two_machines.py has
            yield from block.replace("\\\n", "").splitlines()
    for block in blocks(page, "console"):
        yield from re.findall(r"(?m)^\$ (.*<<'EOF'\n(?:.*\n)*?EOF|.*)", block)


COMMAND_LINES = [
    pytest.param(command, id=f"{page.stem}-{number}")
    for page in PAGES
    if page.name != "week.md"  # a story, with a test of its own
    for number, command in enumerate(commands_in(page))
    if not NEEDS_MORE.search(command) and not command.startswith("install ")
]


@pytest.mark.parametrize("command", COMMAND_LINES)
def test_a_command_of_the_docs_runs(command, home):
    folder = demo.build(home)
    (home / "installer").symlink_to(ROOT / "installer")
    git("init", cwd=folder)
    if "NOTE" in command:
        note = ("--target=project_database.md", "--anchor=5432", "--text=6543", "--evidence=config/db.toml, line 3")
        assert memvet("inbox", "propose", *note, home=home).returncode == 0
        command = command.replace("NOTE", next((folder / "memory-contributions").glob("*.md")).name)
    path = f"{home}/.local/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"

    env = {"PATH": path, "CLAUDE_CODE_SESSION_ID": "docs", **GIT_IDENTITY}
    done = run("sh", "-c", command, home=home, env=env, cwd=home / "Development/shop" if " move " in command else home)

    assert done.returncode in (0, 1), done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("benchmarks/**/README.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for link in read_markup(page.read_text()).links:
        path, _, anchor = link.target.partition("#")
        if "://" not in path:
            target = page.parent / path if path else page
            assert target.exists(), link
            if anchor:
                titles = (heading.text.lower() for heading in read_markup(target.read_text()).headings)
                assert anchor in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}, link


@pytest.mark.parametrize("path", [path for path in demo.GENERATED if "verify" not in path])
def test_a_generated_page_is_current(path, home):
    """If not, run scripts/samples. The sample of `verify` lists files with their times, so it is never the same."""
    demo.build(home)
    assert (ROOT / path).read_text() == demo.output(demo.GENERATED[path], home)


def test_explain_has_the_whole_text_that_the_list_of_rules_leaves_out(home):
    text = memvet("explain", "--format=md", home=home).stdout
    assert [rule.id for rule in load_rules() if rule.doc not in text] == []


def test_explain_gives_one_rule_its_row_of_the_list(home):
    *_, row = memvet("explain", "orphan", "--format=table", home=home).stdout.splitlines()
    assert row.startswith("| `orphan` | warning, fixable |")
    assert row in (ROOT / "docs/rules.md").read_text()


def test_the_week_goes_as_it_is_told(home):
    page = (ROOT / "docs/week.md").read_text()
    assert week.timeless(week.played(page, home)) == week.timeless(page)


def test_the_readmes_sample_is_from_the_real_report():
    [sample] = blocks(ROOT / "README.md", "text")
    assert week.timeless(sample) in week.timeless((ROOT / "docs/week.md").read_text())


def test_the_config_in_the_docs_is_the_defaults(tmp_path):
    defaults = load_config([tmp_path])
    [text] = blocks(ROOT / "docs/lint.md", "toml")
    write(tmp_path, {"memvet.toml": text})
    assert (load_config([tmp_path]), len(text.splitlines())) == (defaults, len(defaults))


def test_the_rule_in_the_docs_works(home):
    demo.build(home)
    write(home, {".claude/memvet/rules/test_tickets.py": blocks(ROOT / "docs/lint.md", "python")[0]})
    findings = report("lint", "--select=ticket-link", f"--today={TODAY}", home=home)["findings"]
    assert [finding["path"] for finding in findings] == ["project_database.md", "project_invoices.md"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, home):
    done = memvet(command, "--help", home=home)
    assert (done.returncode, done.stdout.split()[:3]) == (0, ["usage:", "memvet", command])
