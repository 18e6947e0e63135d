"""Acks, the config file, and the weekly run."""

import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memvet.edit.reports import outdated
from memvet.engine.evaluate import findings_on_write
from memvet.host.places import Where
from memvet.memory.own_files import load_config, read_acks
from memvet.memory.retired import Retired
from tests.support.folders import TODAY, harness_folder, index, memory, write
from tests.support.linting import TOKEN, findings_in
from tests.support.processes import git, memvet, report

AT = f"--today={TODAY}"
TOML_PIECES = ["[[retired]]", "[retired]", "retired = ", "text = ", "ignore = ", "[5, 'a']", "'a'", "5", "[", "======="]


@pytest.fixture
def folder(home):
    """A folder with two orphans."""
    folder = harness_folder(home)
    write(folder, {"a.md": memory("a"), "b.md": memory("b")})
    return folder


def paths(*arguments, home):
    return [finding["path"] for finding in report("lint", *arguments, home=home)["findings"]]


def test_an_ack_silences_one_finding_until_its_date(home, folder):
    first = report("lint", AT, home=home)["findings"][0]
    assert memvet("ack", first["id"], "--reason=a draft", "--until=2027-03-05", AT, home=home).returncode == 0

    record = report("lint", "--today=2027-03-05", home=home)
    assert [finding["path"] for finding in record["findings"]] == ["b.md"]
    assert "1 silenced" in record["summary"]
    assert paths("--today=2027-03-06", home=home) == ["a.md", "b.md"]
    assert json.loads((folder / "memvet-acks.jsonl").read_text())["reason"] == "a draft"


def test_a_baseline_silences_today_and_not_tomorrow(home, folder):
    assert memvet("ack", "--all", "--reason=baseline", home=home).stdout == "Silenced 2 findings.\n"
    assert memvet("lint", home=home).returncode == 0
    write(folder, {"c.md": memory("c")})
    assert paths(home=home) == ["c.md"]


@pytest.mark.parametrize("arguments", [["0123456789ab"], [], ["--all", "--until=2020-01-01"], ["--all", "--reason= "]])
def test_a_bad_ack_is_refused(home, folder, arguments):
    assert memvet("ack", "--reason=x", *arguments, home=home).returncode == 2
    assert not (folder / "memvet-acks.jsonl").exists()


def test_a_baseline_of_a_folder_that_is_not_there_is_refused(home):
    done = memvet("ack", "--all", "--reason=baseline", home=home)
    assert (done.returncode, done.stdout) == (2, "")
    assert "there is no memory folder" in done.stderr


def test_a_baseline_names_what_could_not_be_checked(home, folder):
    write(folder, {"a.md": memory("a", "See `src/app.py`.")})
    done = memvet("ack", "--all", "--reason=baseline", f"--memory-dir={folder}", "--dev-dir=nowhere", home=home)
    assert done.returncode == 0
    assert "Not in the baseline (dead-reference" in done.stderr


@pytest.mark.parametrize("is_baseline", [True, False])
def test_findings_of_all_projects_are_acked_each_in_its_folder(home, is_baseline):
    (home / "Development").mkdir(exist_ok=True)
    agents = home / ".claude/agent-memory"
    write(agents, {"one/MEMORY.md": "- [A](a.md)", "two/MEMORY.md": "- [B](b.md)", "clean/MEMORY.md": "# Index"})
    ids = [finding["id"] for finding in report("lint", "--all-projects", home=home)["findings"]]
    done = memvet("ack", *(["--all"] if is_baseline else ids), "--all-projects", "--reason=x", home=home)
    assert done.stdout == "Silenced 2 findings.\n"
    assert paths("--all-projects", home=home) == []
    acked = {path.parent.name: json.loads(path.read_text())["subject"] for path in agents.glob("*/*.jsonl")}
    assert acked == {"one": "a.md", "two": "b.md"}


def test_a_run_that_checks_nothing_says_why(home, folder):
    write(folder, {"memvet.toml": 'ignore = ["orphan"]'})
    done = memvet("lint", "--select=orphan", home=home)
    assert (done.returncode, "Nothing was checked: turned off in memvet.toml" in done.stdout) == (2, True)


@pytest.mark.parametrize("damaged", ['{"findings": 3}', '{"findings": [[1]]}', '{"log": "x"}'])
def test_a_damaged_record_of_the_last_run_counts_as_none(home, folder, damaged):
    write(folder, {"lint-reports/.last-run.json": damaged})
    assert memvet("weekly", home=home).returncode == 1


def test_a_weekly_run_with_no_memory_folder_says_so(home):
    assert "there is no memory folder" in memvet("weekly", home=home).stderr


def test_the_config_selects_rules_even_as_notepad_saves_it(home, folder):
    write(folder, {"memvet.toml": '\ufeffignore = ["orphan"]\r\n'})
    assert paths(home=home) == []
    write(folder, {"memvet.toml": 'select = ["orphan"]', "a.md": "no frontmatter"})
    assert {finding["rule"] for finding in report("lint", home=home)["findings"]} == {"orphan"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("memvet.toml", "stale_days = 5", "Did you mean `stale_project_days`?"),
        ("memvet.toml", 'archive_days = "long"', "wrong value for `archive_days`"),
        ("memvet.toml", 'ignore = ["orphans"]', "Did you mean `orphan`?"),
        ("memvet.toml", "ignore = [", "not valid TOML"),
        ("memvet.toml", 'select = ["orphans"]', "Did you mean `orphan`?"),
        ("memvet.toml", "[[retired]]\nreason = 'no text'", "wrong value for `retired`"),
        ("memvet.toml", "archive_days = 9".encode("utf-16"), "is not UTF-8"),
        ("memvet-acks.jsonl", "\n<<<<<<< HEAD\n", "has merge-conflict markers"),
    ],
)
def test_a_damaged_config_or_acks_file_is_one_error_and_the_rest_runs(home, folder, name, text, cause):
    write(folder, {name: text})
    found = findings_in(home)
    assert sorted((finding.rule, finding.path) for finding in found if finding.fails) == [
        ("config-and-acks", name),
        ("orphan", "a.md"),
        ("orphan", "b.md"),
    ]
    assert any(cause in finding.message and finding.severity == "error" for finding in found)
    assert [one.rule for one in findings_on_write(Where(str(home)), None, ["a.md"]) if one.fails] == ["orphan"]


def test_what_can_be_read_of_a_damaged_config_holds(tmp_path):
    ours = 'ignore = [\n  "orphan",\n]\nx =\n<<<<<<< HEAD\narchive_days = 9\n=======\n>>>>>>> theirs\n'
    write(tmp_path, {"memvet.toml": ours + '[[retired]]\ntext = "a"\n[[retired]]\ntext = 5\n[[retired]]\ntext = "'})
    config = load_config([tmp_path])
    assert (config.ignore, config.archive_days, config.retired) == (["orphan"], 9, [Retired("a")])


@given(st.lists(st.sampled_from([*TOML_PIECES, "\n", "\n", "\n"]), max_size=12))
def test_no_config_raises(tmp_path_factory, pieces):
    folder = tmp_path_factory.getbasetemp()
    write(folder, {"memvet.toml": "".join(pieces)})
    assert all(isinstance(fact.text, str) for fact in load_config([folder]).retired)


def test_the_newer_of_two_acks_holds_in_either_order_and_between_conflict_markers(tmp_path):
    old = '{"id": "a", "reason": "old", "acked": "2027-01-01"}'
    new = '{"id": "a", "reason": "new", "acked": "2027-02-01"}'
    for text in (f"{old}\n{new}", f"{new}\n{old}", f"<<<<<<< HEAD\n{new}\n=======\n{old}\n>>>>>>> theirs"):
        write(tmp_path, {"acks": text})
        assert read_acks(tmp_path / "acks")[0]["a"].reason == "new"


def test_a_baseline_leaves_errors_alone_unless_they_are_named(home, folder):
    write(folder, {"a.md": memory("a", TOKEN), "memvet.toml": "x ="})
    done = memvet("ack", "--all", "--reason=baseline", home=home)
    assert "config-and-acks, secret" in done.stderr
    assert sorted(paths(home=home)) == ["a.md", "memvet.toml"]
    memvet("ack", "--all", "--select=secret,config-and-acks", "--reason=a test token", home=home)
    assert paths(home=home) == ["memvet.toml"]


def test_nothing_in_the_memory_folder_silences_an_error_of_the_install(home, folder):
    def errors():
        found = report("verify", "--select=files-present", home=home)["findings"]
        return [finding["id"] for finding in found if finding["severity"] == "error"]

    first, *others = errors()
    acks = json.dumps({"id": first, "reason": "by an agent"})
    write(folder, {"memvet.toml": 'ignore = ["files-present"]\nx =', "memvet-acks.jsonl": acks})
    assert errors() == [first, *others]
    assert memvet("ack", first, "--reason=by a person", home=home).returncode == 0
    assert errors() == others
    assert "by a person" in (home / ".claude/memvet/acks.jsonl").read_text()


def test_the_weekly_run_files_a_report_and_later_findings_are_new(home, folder):
    assert memvet("weekly", AT, home=home).returncode == 1
    assert (folder / f"lint-reports/{TODAY}.md").read_text().startswith(f"# Memory lint — {TODAY}\n")
    write(folder, {"c.md": memory("c")})
    assert [f["path"] for f in report("lint", home=home)["findings"] if f["new"]] == ["c.md"]
    memvet("weekly", "--today=2027-03-08", home=home)
    assert (folder / "lint-reports/2027-03-08.md").read_text().count("**new**") == 1


def test_findings_are_new_against_a_given_report(home, folder):
    memvet("lint", "--format=json", "--output=before.json", home=home)
    write(folder, {"c.md": memory("c")})
    assert [f["path"] for f in report("lint", "--since=before.json", home=home)["findings"] if f["new"]] == ["c.md"]


def test_a_weekly_run_that_breaks_leaves_a_report_that_says_so(home, folder):
    write(home / ".claude/memvet/rules", {"test_broken.py": "import no_such_module"})
    assert memvet("weekly", AT, home=home).returncode == 2
    text = (folder / f"lint-reports/{TODAY}.md").read_text()
    assert "The weekly run broke" in text
    assert "no_such_module" in text


def test_an_edited_log_stays_a_finding_from_week_to_week(home, folder):
    def rewritten():
        return [finding["line"] for finding in report("lint", "--select=log-append-only", home=home)["findings"]]

    memvet("weekly", home=home)
    log = (folder / "log.md").read_text()
    write(folder, {"log.md": log + "- added a.md — new\n"})
    assert rewritten() == []
    write(folder, {"log.md": log.replace("initialized", "seeded")})
    memvet("weekly", home=home)
    assert rewritten() == [5]
    write(folder, {"log.md": "# Memory log\n"})
    assert rewritten() == [None]
    (folder / "log.md").unlink()
    assert rewritten() == [None]


def test_a_committed_edit_of_the_log_is_found(home, folder):
    git("init", cwd=folder)
    for entry in ("first", "second"):
        write(folder, {"log.md": f"## 2027-01-01\n- added a.md — {entry}\n"})
        git("add", ".", cwd=folder)
        git("commit", "-m", entry, cwd=folder)
    [finding] = report("lint", "--select=log-append-only", home=home)["findings"]
    assert finding["subject"] == git("rev-parse", "--short", "HEAD", cwd=folder)


def test_weekly_reports_stay_bounded_for_years():
    kept = []
    for week in range(300):
        today = date(2027, 1, 3) + timedelta(weeks=week)
        kept = [day for day in [*kept, today] if day not in outdated([*kept, today], today)]
        assert len(kept) <= 20
    assert kept[-8:] == [today - timedelta(weeks=back) for back in range(7, -1, -1)]
    assert len({(day.year, day.month) for day in kept[:-8]}) == 12


def test_thinning_deletes_only_dated_reports(home, folder):
    old = [f"2026-01-{day:02}.md" for day in range(1, 11)]
    write(folder / "lint-reports", dict.fromkeys([*old, "notes.md", "2026-01-01-review.md"], "text"))
    memvet("weekly", AT, home=home)
    left = {path.name for path in (folder / "lint-reports").glob("*.md")}
    assert left == {*old[2:], f"{TODAY}.md", "notes.md", "2026-01-01-review.md"}


def test_fix_makes_room_in_an_index_that_is_cut_off(home):
    folder, names = harness_folder(home), [f"m{number}.md" for number in range(210)]
    write(folder, {**{name: memory(name, name) for name in names}, "MEMORY.md": index(reference=names)})
    assert memvet("fix", "--all", "--select=index-overflow", home=home).returncode == 0
    assert [finding.message for finding in findings_in(home) if finding.fails] == []
