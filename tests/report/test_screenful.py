"""The terminal report fits on a screen, puts the worst first, and its commands do what it says."""

import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from memvet.engine.results import SEVERITIES, WORST_FIRST, Finding, Result, Run
from memvet.report import render
from memvet.report.causes import causes
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import memvet, report

RULES = ["secret", "orphan", "dead-reference", *(f"rule-{number}" for number in range(30))]


def result(rule, project="shop", severity="warning", count=1, group="", status="failed", host="local", mark="lint"):
    findings = [
        Finding(f"{rule}{n}{group}{severity}", rule, severity, host, "~/m", f"{n}.md", 1, "", "is bad", "Mend it.")
        for n in range(count)
    ]
    findings = [finding._replace(group=group, project=project) for finding in findings]
    return Result(rule, rule, "", mark, host, "~/m", project, status, f"Why\n{rule}", findings=findings)


def run_of(results):
    targets = dict.fromkeys(one.target for one in results)
    overviews = [{"host": host, "folder": folder, "project": name, "memories": 9} for host, folder, name in targets]
    return Run("2027-03-01", results, overviews)


RESULTS = st.builds(
    result,
    st.sampled_from(RULES),
    st.sampled_from([None, *"abcdefghijklmnop"]),
    st.sampled_from(SEVERITIES),
    st.integers(0, 12),
    st.sampled_from(["", "", "db/ moved", "api/ is gone"]),
    st.sampled_from(WORST_FIRST),
    st.sampled_from(["local", "local", "ssh://a"]),
    st.sampled_from(["lint", "lint", "lint", "install"]),
)


@settings(max_examples=25)
@given(st.lists(RESULTS, min_size=40, max_size=80) | st.lists(RESULTS, min_size=1, max_size=6))
def test_any_run_fits_in_60_lines_with_errors_first_and_no_finding_left_out_of_the_causes(results):
    run = run_of(results)
    lines = render(run, "text").splitlines()
    assert len(lines) <= 60
    severities = [SEVERITIES.index(line.split()[0]) for line in lines if line.startswith(("  error", "  warning"))]
    assert severities == sorted(severities)
    assert (0 in severities) == any(finding.severity == "error" for finding in run.findings)
    assert {finding for cause in causes(run, run.findings, 10) for finding in cause.findings} == set(run.findings)


def test_findings_with_one_cause_are_one_entry_and_notes_are_only_counted():
    moved = result("dead-reference", count=12, group="db/schema/ moved to db/sql/")
    run = run_of([result("orphan", count=90), moved, result("dead-reference"), result("rule-1", severity="note")])
    text = render(run, "text")
    assert text.index("12 memories in shop mention code that is gone: db/schema/ moved to db/sql/") < text.index(
        "(orphan)"
    )
    assert "rule-10note" not in text
    assert "rule-10note" in render(run, "text", notes=True)
    assert render(run, "text", long=True).count("is bad") == 103


def test_a_run_that_could_not_check_does_not_open_with_no_findings():
    broken, passed = result("orphan", count=0, status="could-not-check"), result("secret", count=0, status="passed")
    for results in ([broken], [broken, passed]):
        assert render(run_of(results), "text").splitlines()[-1].startswith("Could not check")


def test_the_suggested_command_repairs_its_cause_and_nothing_else(home):
    folder = harness_folder(home).rename(home / "my notes")
    write(folder, {"a.md": memory("a"), "b.md": memory("b", description="A: b"), "memvet.toml": "ignore = ['secret']"})
    text = memvet("lint", f"--memory-dir={folder}", home=home).stdout
    assert "Turned off in memvet.toml: secret" in text
    assert "Nothing to examine: stale-project" in text
    [command] = [line.partition("→")[2] for line in text.splitlines() if "--select=orphan" in line]
    assert memvet(*shlex.split(command)[1:], home=home).returncode == 0
    left = report("lint", f"--memory-dir={folder}", home=home)["findings"]
    assert [(finding["rule"], finding["repair"]) for finding in left if finding["severity"] != "note"] == [
        ("frontmatter", "edit")
    ]


def test_the_suggested_ack_silences_its_cause(home):
    write(harness_folder(home), {"MEMORY.md": "- [A](a.md)\n- [B](b.md)\n"})
    command = memvet("lint", "--select=orphan", home=home).stdout.partition("To accept as it is: ")[2].splitlines()[0]
    assert memvet(*shlex.split(command)[1:], home=home).stdout == "Silenced 2 findings.\n"


def test_nothing_is_deleted_while_the_config_may_be_misread(home):
    folder = harness_folder(home)
    old, new = memory("old", superseded_by="new.md"), memory("new", created="2020-01-01", updates="old.md")
    write(folder, {"archive/old.md": old, "new.md": new, "memvet.toml": "archive_day = 9999"})
    done = memvet("fix", "--all", "--delete-expired", home=home)
    assert (done.returncode, "is damaged" in done.stderr, (folder / "archive/old.md").exists()) == (2, True, True)


def test_the_remedy_of_one_finding_is_not_given_as_that_of_all():
    many = result("rule-1", count=20)
    many.findings[-1] = many.findings[-1]._replace(fix="Mend it otherwise.")
    assert "→ The first: Mend it. For the remedy of each: memvet lint --long" in render(run_of([many]), "text")
