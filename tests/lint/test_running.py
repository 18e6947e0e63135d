"""`memvet lint` and `pytest checks/`: what they run, where they look, and how they exit."""

import json
import shutil
import sys

import pytest

from memvet.engine.catalogue import SPEC_RULES
from memvet.probe.projects import client_slug
from tests.support.folders import TODAY, contents, harness_folder, index, memory, write
from tests.support.processes import ROOT, git, memvet, report, run

OWN_RULE = '''
from memvet.engine import rule

@rule("no-shouting")
def test_names_are_calm(store, flag):
    """Names are calm: capitals are hard to read."""
    for memory in flag.each(store.live):
        if memory.name.isupper():
            flag(memory.at("name"), "has a name in capitals", fix="Use lower case.")
'''


@pytest.fixture
def folder(home):
    folder = harness_folder(home)
    write(folder, {"a.md": memory("A"), "MEMORY.md": index(reference=["a.md"])})
    return folder


def pytest_checks(*arguments, home):
    return run(sys.executable, "-m", "pytest", "checks/", "-p", "no:cacheprovider", *arguments, home=home, cwd=ROOT)


def statuses(record):
    return {result["rule"]: result["status"] for result in record["results"]}


def test_a_clean_folder_exits_0_and_nothing_is_written(home, folder):
    before = contents(home)
    record = report("lint", home=home)
    assert (record["exit_status"], record["findings"]) == (0, [])
    assert [result["rule"] for result in record["results"][:5]] == list(SPEC_RULES)
    assert {result["rule"]: result["examined"] for result in record["results"]}["orphan"] == 1
    assert contents(home) == before


def test_a_note_exits_0_and_a_warning_exits_1(home, folder):
    write(folder, {"a.md": memory("a", "line\n" * 70)})
    done = memvet("lint", home=home)
    assert (done.returncode, done.stdout.splitlines()[-1][:6]) == (0, "1 note")
    write(folder, {"b.md": memory("b")})
    assert memvet("lint", home=home).returncode == 1


def test_a_missing_folder_is_said_once_and_exits_2(home):
    done = memvet("lint", home=home)
    assert done.returncode == 2
    assert done.stdout.count("there is no memory folder") == 1


def test_pytest_and_the_command_give_the_same_record(home, folder, tmp_path):
    write(folder, {"b.md": memory("b", "[[lost]]", "project", event_date="2027-01-01")})
    reports = (f"--report-json={tmp_path}/out/r.json", f"--report-md={tmp_path}/out/r.md")
    done = pytest_checks("-m", "lint", f"--today={TODAY}", *reports, home=home)
    assert done.returncode == 1
    assert "b.md:6 describes an event 59 days old" in done.stdout
    assert json.loads((tmp_path / "out/r.json").read_text()) == report("lint", f"--today={TODAY}", home=home)
    assert (tmp_path / "out/r.md").read_text().startswith(f"# Memory lint — {TODAY}\n")


def test_pytest_exits_2_when_it_could_not_check_although_nothing_failed(home):
    done = pytest_checks("-m", "lint", home=home)
    assert done.returncode == 2
    assert "COULD NOT CHECK" in done.stdout


def test_other_pytest_settings_do_not_reach_the_command(home, folder):
    write(home, {"conftest.py": "raise SystemExit(7)", "pytest.ini": "[pytest]\naddopts = -k nothing\n"})
    env = {"PYTEST_ADDOPTS": "--collect-only -x", "PYTEST_PLUGINS": "no_such_plugin"}
    assert statuses(report("lint", home=home, env=env))["orphan"] == "passed"


def test_select_runs_only_those_rules_and_refuses_unknown_ones(home, folder):
    assert list(statuses(report("lint", "--select=secret,orphan", home=home))) == ["orphan", "secret"]
    done = memvet("lint", "--select=orphans", home=home)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean `orphan`?" in done.stderr


def test_the_profile_can_be_forced(home, folder):
    write(folder, {"a.md": memory("a", created=None)})
    assert statuses(report("lint", home=home))["frontmatter"] == "failed"
    assert statuses(report("lint", "--profile=native", home=home))["frontmatter"] == "passed"


def test_another_home_is_read_without_the_callers_variables(home, folder, tmp_path):
    env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "elsewhere"), "AILI_DEV_DIR": "/nowhere"}
    [target] = report("lint", f"--home={home}", home=tmp_path, env=env)["targets"]
    assert (target["memories"], target["dev_dir"]) == (1, "~/Development")


def test_all_projects_lints_each_folder_against_its_own_repository(home):
    cites = memory("cites", "It is in `src/shop.py`.", created=None)
    for name, source in (("my.shop", "shop.py"), ("blog", "blog.py")):
        write(home / "code" / name, {f"src/{source}": "", "CLAUDE.md": "Be brief."})
        git("init", cwd=home / "code" / name)
        own = home / ".claude/projects" / client_slug(str(home / "code" / name)) / "memory"
        write(own, {"a.md": cites, "MEMORY.md": "- [A](a.md)"})
    write(home / "code/blog/.claude/agent-memory/reviewer", {"b.md": memory("b"), "MEMORY.md": "# Index"})
    write(home / ".claude", {"CLAUDE.md": "line\n" * 201})

    record = report("lint", "--all-projects", home=home)

    assert sorted(target["dev_dir"] for target in record["targets"]) == ["~/code/blog", "~/code/blog", "~/code/my.shop"]
    assert sorted((f["rule"], f["path"]) for f in record["findings"]) == [
        ("claude-md-long", "~/.claude/CLAUDE.md"),
        ("dead-reference", "a.md"),
        ("orphan", "b.md"),
    ]
    text = memvet("lint", "--all-projects", home=home).stdout
    assert "[blog] a.md:7" in text
    assert "[blog:reviewer] b.md" in text


@pytest.mark.parametrize(
    ("path", "slug"),
    [
        ("/home/a.b/my_repo", "-home-a-b-my-repo"),
        ("/x/é😀", "-x----"),
        # From the same steps in JavaScript.
        ("/" + "a" * 200, "-" + "a" * 199 + "-b6ymvl"),
    ],
)
def test_the_clients_slug(path, slug):
    assert client_slug(path) == slug


def test_a_users_own_rule_runs_and_explains_itself(home, folder):
    write(home / ".claude/memvet/rules", {"test_style.py": OWN_RULE})
    assert [(f["rule"], f["path"], f["line"]) for f in report("lint", home=home)["findings"]] == [
        ("no-shouting", "a.md", 2)
    ]
    assert "capitals are hard to read" in memvet("explain", "no-shouting", home=home).stdout


def test_code_in_a_memory_folder_is_never_run(home, folder):
    write(folder, dict.fromkeys(["conftest.py", "test_x.py", "rules/test_x.py"], "raise SystemExit(7)"))
    assert memvet("lint", home=home, cwd=folder).returncode == 0


def test_a_crash_is_not_a_finding(home, folder):
    write(home / "rules", {"test_style.py": OWN_RULE.replace("memory.name", "memory.nickname")})
    record = report("lint", "--rules=rules", home=home)
    assert (record["exit_status"], record["findings"], statuses(record)["no-shouting"]) == (2, [], "crashed")
    assert statuses(record)["orphan"] == "passed"


def test_a_rule_file_that_does_not_load_is_named(home, folder):
    write(home / "rules", {"test_style.py": "def broken(:"})
    done = memvet("lint", "--rules=rules", home=home)
    assert done.returncode == 2
    assert "SyntaxError" in done.stderr


def test_an_id_survives_a_new_line_a_new_day_and_a_new_home(home, folder, tmp_path):
    write(folder, {"a.md": memory("a", type="project", event_date="2027-01-01")})
    [first] = report("lint", "--select=stale-project", f"--today={TODAY}", home=home)["findings"]
    moved = shutil.copytree(folder, tmp_path / "moved")
    write(moved, {"a.md": "\n" + (folder / "a.md").read_text()})
    [second] = report("lint", "--select=stale-project", "--today=2027-04-01", f"--memory-dir={moved}", home=home)[
        "findings"
    ]
    assert (first["line"], first["message"]) != (second["line"], second["message"])
    assert first["id"] == second["id"]


def test_a_sub_agents_way_of_keeping_notes_gets_no_finding(home):
    files = {"MEMORY.md": "- The build needs two runs.\n- [Topic](topic.md)\n", "topic.md": "A line.\n" * 150}
    for name, rules in (("agent-memory", []), ("elsewhere", ["frontmatter", "index-only-fact", "memory-size"])):
        write(home / "Development" / name / "reviewer", files)
        findings = report("lint", f"--memory-dir={home}/Development/{name}/reviewer", home=home)["findings"]
        assert sorted(finding["rule"] for finding in findings) == rules


def test_a_loose_file_beside_the_sub_agents_folders_is_no_folder(home):
    harness_folder(home)
    write(home / ".claude/agent-memory", {"README.md": "About these.", ".gitkeep": "", "tester/a.md": memory("a")})
    results = report("lint", "--select=frontmatter", home=home)["results"]
    assert {(result["project"], result["status"]) for result in results} == {
        (None, "not-applicable"),
        ("tester", "passed"),
    }
