"""Every report comes from one record, and is valid in its own format."""

import json
import re
import shutil
import sys
from xml.etree import ElementTree

import jsonschema
import pytest
from playwright.sync_api import sync_playwright

from memvet.engine.catalogue import SPEC_RULES
from tests.support.components import missing
from tests.support.folders import TODAY, harness_folder, index, memory, write
from tests.support.processes import ROOT, git, memvet, report

HOSTILE = "<img src=x onerror=\"document.title='ran'\"> | `[x](y)` & *.md"


@pytest.fixture
def lint(home):
    files = {HOSTILE: memory("hostile"), "old.md": memory("old", "line\n" * 70, "project", event_date="2027-01-01")}
    write(harness_folder(home), {**files, "MEMORY.md": index(project=["old.md"])})
    write(home, {".claude/CLAUDE.md": "line\n" * 201})
    return lambda format: memvet("lint", f"--format={format}", "--notes", f"--today={TODAY}", home=home).stdout


@pytest.fixture
def installed(home):
    assert memvet("install", f"--python={sys.executable}", "--scheduler=none", home=home).returncode == 0
    return home


def test_json_follows_its_schema(lint, installed):
    schema = json.loads((ROOT / "schemas/report.schema.json").read_text())
    for record in (json.loads(lint("json")), report("verify", home=installed)):
        jsonschema.validate(record, schema)
        assert record["findings"] or any(result["evidence"] for result in record["results"])


def test_markdown_opens_with_the_specs_five_and_gives_file_line_and_remedy(lint):
    text = lint("md")
    assert text.startswith(f"# Memory lint — {TODAY}\n")
    assert re.findall(r"(?m)^## .*\(`(.*)`\)$", text)[:5] == list(SPEC_RULES)
    assert "- **warning** `old.md:6` describes an event 59 days old. If it still holds, run `memvet confirm`" in text
    assert f"`` {HOSTILE} ``" in text


@pytest.mark.parametrize("format", ["text", "md", "html", "json", "junit", "sarif"])
def test_the_home_is_shown_as_a_tilde(lint, home, format):
    text = lint(format)
    assert "~/.claude/CLAUDE.md" in text
    assert str(home) not in text


def test_markdown_has_other_sections_only_for_findings_and_caps_a_long_list(home):
    write(harness_folder(home), {f"m{n:02}.md": memory(f"m{n}", "[[lost]]" * (n == 0)) for n in range(40)})
    text = memvet("lint", "--format=md", home=home).stdout
    assert (
        {*SPEC_RULES, "broken-link"}
        <= set(re.findall(r"(?m)^## .*\(`(.*)`\)$", text))
        <= {*SPEC_RULES, "broken-link", "unlogged-memory"}
    )
    assert text.count("is not in the index") == 25
    assert "and 15 more, 40 in all" in text
    assert "Not applicable: there was nothing to examine" in text
    assert re.search("Also passed: .*`secret`", text)


def test_sarif_gives_a_file_in_a_repository_from_its_root_and_defines_its_bases(home):
    repository = home / "code/my shop"
    write(
        repository, {".claude/memory/MEMORY.md": "# Index", ".claude/memory/a.md": memory("a"), "CLAUDE.md": "@gone.md"}
    )
    write(home, {".claude/CLAUDE.md": "@gone.md"})
    git("init", cwd=repository)
    options = ("--format=sarif", "--select=orphan,dead-import", f"--memory-dir={repository}/.claude/memory")
    [run] = json.loads(memvet("lint", *options, home=home).stdout)["runs"]
    files = [result["locations"][0]["physicalLocation"]["artifactLocation"] for result in run["results"]]
    assert {(file["uriBaseId"], file["uri"]) for file in files} == {
        ("SRCROOT", ".claude/memory/a.md"),
        ("SRCROOT", "CLAUDE.md"),
        ("HOME", ".claude/CLAUDE.md"),
    }
    assert run["originalUriBaseIds"].keys() == {"HOME", "SRCROOT"}
    assert run["originalUriBaseIds"]["SRCROOT"] == {"uri": "code/my%20shop/", "uriBaseId": "HOME"}


def test_junit_tells_findings_from_rules_that_did_not_run(lint):
    [suite] = ElementTree.fromstring(lint("junit"))
    assert (suite.get("failures"), suite.get("errors")) == ("2", "0")
    assert HOSTILE in suite.find("testcase[@name='orphan']/failure").text
    assert "over 60" in suite.find("testcase[@name='memory-size']/system-out").text
    assert suite.find("testcase[@name='log-append-only']/skipped") is not None


def test_the_install_report_has_the_five_parts_of_section_10_and_every_step_of_section_9(installed):
    done = memvet("verify", "--format=md", "--agent-name=Some agent", "--model=some-model", home=installed)
    assert done.returncode == 0, done.stdout
    assert len(re.findall(r"(?m)^## \d\. ", done.stdout)) == 5
    assert re.findall(r"(?m)^### (\w+)\. ", done.stdout) == ["1", "2", "3", "4", "5", "5b", "6", "7"]
    assert "Some agent, some-model" in done.stdout
    assert "[memory flush" in done.stdout
    assert "Why: " in done.stdout
    assert str(installed) not in done.stdout


def test_the_weekly_lint_makes_no_install_finding_new(installed):
    memvet("weekly", home=installed)
    (installed / ".claude/CLAUDE.md").unlink()
    assert [finding["new"] for finding in report("verify", "--select=files-present", home=installed)["findings"]] == [
        False
    ]


@pytest.mark.integration
def test_sarif_follows_the_published_schema(lint):
    schema = ROOT / ".integration/sarif-schema.json"
    if not schema.exists():
        missing("the SARIF schema is not installed: run scripts/integration")
    sarif = json.loads(lint("sarif"))
    jsonschema.validate(sarif, json.loads(schema.read_bytes()))
    assert [result["level"] for result in sarif["runs"][0]["results"]] == ["warning", "warning", "note", "note"]


@pytest.mark.integration
def test_in_a_browser_the_page_is_whole_and_a_hostile_name_stays_text(lint, tmp_path):
    chromium = shutil.which("chromium") or missing("chromium is not installed: run scripts/integration")
    (tmp_path / "report.html").write_text(lint("html"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "report.html").as_uri())
        page.click("#show_all_details")

        assert page.title() == f"Memory lint — {TODAY}"
        assert HOSTILE in page.inner_text("#findings")
        assert HOSTILE in page.inner_text("#results-table")
        assert page.locator("img[onerror]").count() == 0
        assert page.locator(".card h3").all_inner_texts() == [
            "Index against the load limit",
            "Memories by type",
            "Memories by age",
        ]
        assert "describes an event 59 days old" in page.inner_text("#steps")

        def shown():
            return page.locator("#findings tr[data-rule]:visible").evaluate_all("rows => rows.map(r => r.dataset.rule)")

        assert shown() == ["stale-project", "orphan"]
        page.select_option("#filters [name=severity]", "note")
        assert "memory-size" in shown()
        assert "orphan" not in shown()
        page.select_option("#filters [name=rule]", "claude-md-long")
        assert shown() == ["claude-md-long"]
        page.click("#steps a[data-rule=orphan]")
        assert shown() == ["orphan"]
        assert (requests, errors) == ([(tmp_path / "report.html").as_uri()], [])
