"""One lint covers the shared memory and every project, each against its own repository."""

import json
import sys
from datetime import date

import pytest

from tests.support.folders import memory, write
from tests.support.processes import ROOT, git, memvet, report, run


@pytest.fixture
def faulty(two):
    """The same unlisted file in both projects. It names a file that only the shop has."""
    write(two.shop, {"src/shop.py": "", "CLAUDE.md": "Be brief."})
    write(two.blog, {"src/blog.py": "", "CLAUDE.md": "@docs/gone.md\n"})
    for repository in (two.shop, two.blog):
        write(
            two.folder_of(repository),
            {"MEMORY.md": "# Index\n", "a.md": memory("a", "See `src/shop.py`.", created=None)},
        )
    with (two.home / ".claude/CLAUDE.md").open("a") as file:
        file.write("\n@gone.md\n")
    return two


EXPECTED = [
    ("blog", "dead-import"),
    ("blog", "dead-reference"),
    ("blog", "orphan"),
    ("shared", "dead-import"),
    ("shop", "orphan"),
]


def found(record):
    return sorted((finding["project"] or "shared", finding["rule"]) for finding in record["findings"])


def test_lint_has_a_row_for_each_project_and_each_finding_once(faulty):
    record = report("lint", home=faulty.home)
    assert [(row["project"], row["memories"]) for row in record["targets"]] == [(None, 0), ("blog", 1), ("shop", 1)]
    assert found(record) == EXPECTED
    assert "| shop | 1 | 0 | 1 | 0 |" in faulty.memvet("lint", "--format=md").stdout


def test_pytest_covers_the_same_and_checks_the_install_once(faulty):
    output = faulty.home / "report.json"
    run(
        sys.executable,
        "-m",
        "pytest",
        "checks/",
        f"--report-json={output}",
        "-p",
        "no:cacheprovider",
        home=faulty.home,
        cwd=ROOT,
    )
    record = json.loads(output.read_text())
    assert found(record) == EXPECTED
    assert sum(result["rule"] == "files-present" for result in record["results"]) == 1


def test_options_narrow_it(faulty):
    for project in ("shop", faulty.shop / "src", faulty.folder_of(faulty.shop)):
        assert found(report("lint", f"--project={project}", home=faulty.home)) == [("shop", "orphan")]
    assert found(report("lint", "--project=shared", home=faulty.home)) == [("shared", "dead-import")]
    assert len(report("lint", f"--memory-dir={faulty.folder_of(faulty.shop)}", home=faulty.home)["targets"]) == 1
    assert "blog, shop" in faulty.memvet("lint", "--project=nowhere").stderr


def test_the_weekly_run_knows_what_is_new_in_each_project(faulty):
    write(faulty.folder_of(faulty.shop), {"MEMORY.md": "- [A](a.md)\n"})
    assert faulty.memvet("weekly").returncode == 1
    assert "| blog |" in (faulty.memory / f"lint-reports/{date.today()}.md").read_text()
    assert not (faulty.folder_of(faulty.blog) / "lint-reports").exists()
    write(faulty.folder_of(faulty.shop), {"MEMORY.md": "# Index\n"})
    assert [(f["project"], f["rule"]) for f in report("lint", home=faulty.home)["findings"] if f["new"]] == [
        ("shop", "orphan"),
        ("shop", "lost-memory"),
    ]


def test_an_id_that_two_projects_have_needs_a_project(faulty):
    [id] = {finding["id"] for finding in report("lint", "--select=orphan", home=faulty.home)["findings"]}
    for command in (("ack", id, "--reason=a draft"), ("fix", id)):
        refused = faulty.memvet(*command)
        assert (refused.returncode, "--project=NAME" in refused.stderr) == (2, True)
    assert faulty.memvet("ack", id, "--reason=a draft", "--project=shop").returncode == 0
    assert ("blog", "orphan") in found(report("lint", home=faulty.home))
    assert faulty.memvet("ack", "--all", "--reason=baseline").returncode == 0
    assert found(report("lint", home=faulty.home)) == []


def test_fix_repairs_every_project_and_their_new_logs_add_no_finding(faulty):
    code = faulty.memvet("fix").stdout.split()[-1]
    assert faulty.memvet("fix", "--all", code).returncode == 0
    assert found(report("lint", home=faulty.home)) == [each for each in EXPECTED if each[1] != "orphan"]
    log = faulty.folder_of(faulty.shop) / "log.md"
    assert report("lint", f"--memory-dir={log.parent}", "--select=frontmatter", home=faulty.home)["findings"] == []
    faulty.memvet("weekly")
    log.write_text(log.read_text().replace("listed", "hid"))
    assert ("shop", "log-append-only") in found(report("lint", home=faulty.home))


def test_the_shared_config_applies_to_all_and_a_projects_own_overrides_it(faulty):
    faulty.configure(ignore=["orphan"])
    write(faulty.folder_of(faulty.shop), {"memvet.toml": "ignore = []"})
    assert found(report("lint", "--select=orphan", home=faulty.home)) == [("shop", "orphan")]


def test_a_project_with_instructions_and_no_memory_is_linted_too(two):
    write(two.blog, {"AGENTS.md": "@docs/gone.md\n"})
    assert found(report("lint", home=two.home)) == [("blog", "dead-import")]
    assert two.memvet("ack", "--all", "--reason=baseline").returncode == 0
    assert found(report("lint", home=two.home)) == []


def test_a_damaged_shared_config_is_one_error_with_any_choice_of_projects(faulty):
    write(faulty.memory, {"memvet.toml": "x ="})
    assert found(report("lint", home=faulty.home)) == sorted([*EXPECTED, ("shared", "config-and-acks")])
    assert found(report("lint", "--project=shop", home=faulty.home)) == [
        ("shop", "config-and-acks"),
        ("shop", "orphan"),
    ]


def test_changed_names_the_memories_of_the_repository_in_which_it_runs(faulty):
    git("add", ".", cwd=faulty.shop)
    git("commit", "-m", "Add the shop", cwd=faulty.shop)
    before = git("rev-parse", "HEAD", cwd=faulty.shop)
    git("worktree", "add", "-q", branch := faulty.home / "branch", cwd=faulty.shop)
    write(branch, {"src/shop.py": "changed"})
    done = memvet("lint", f"--changed={before}", home=faulty.home, cwd=branch / "src")
    assert (done.returncode, "blog" in done.stdout) == (0, False), done.stdout
    assert "[shop] a.md:7 mentions `src/shop.py`, which has changed" in done.stdout
    assert memvet("lint", "--changed=no-such-branch", home=faulty.home, cwd=branch).returncode == 2
