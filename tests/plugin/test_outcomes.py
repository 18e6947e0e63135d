"""Every item that pytest runs is in the Run, and no report or exit status is better than pytest's own."""

import json
from xml.etree import ElementTree

import pytest

from tests.support.linting import TOKEN
from tests.support.processes import memvet

BROKEN_SETUP = "@pytest.fixture\ndef broken():\n    raise OSError('kiwi')\n"
BROKEN_TEARDOWN = "@pytest.fixture\ndef broken():\n    yield\n    raise OSError('kiwi')\n"
FLAGGING = "flag('a.md', 'is a kiwi', fix='Peel it.')"
# What stands above the function, its parameters, its body, and the status that follows as a plain test and as a rule.
OUTCOMES = {
    "pass": ("", "", "pass", "passed", "passed"),
    "assert": ("", "", "assert 'kiwi' == 'lime'", "failed", "failed"),
    "fail": ("", "store", "pytest.fail('kiwi')", "failed", "failed"),
    "flag": ("", "flag", FLAGGING, "failed", "failed"),
    "exception": ("", "store", "raise KeyError('kiwi')", "failed", "crashed"),
    "exit": ("", "", "raise SystemExit('kiwi')", "failed", "failed"),
    "subtest": ("", "subtests", "with subtests.test(n=1):\n        assert 'kiwi' == ''", "failed", "failed"),
    "skip": ("", "", "pytest.skip('kiwi')", "not-verified", "not-verified"),
    "skip_mark": ("@pytest.mark.skip(reason='kiwi')", "store", "assert 0", "not-verified", "not-verified"),
    "xfail": ("@pytest.mark.xfail(reason='kiwi')", "flag", FLAGGING, "not-verified", "not-verified"),
    "xpass": ("@pytest.mark.xfail", "", "pass", "passed", "passed"),
    "strict_xpass": ("@pytest.mark.xfail(strict=True, reason='kiwi')", "", "pass", "failed", "failed"),
    "setup": (BROKEN_SETUP, "broken", "pass", "could-not-check", "could-not-check"),
    "teardown": (BROKEN_TEARDOWN, "broken", "pass", "could-not-check", "could-not-check"),
    "no_fixture": ("", "kiwi", "pass", "could-not-check", "could-not-check"),
    "cannot_check": ("", "store", "raise CannotCheck('kiwi')", "could-not-check", "could-not-check"),
    "not_verified": ("", "store", "raise NotVerified('kiwi')", "not-verified", "not-verified"),
    "not_applicable": ("", "store", "raise NotApplicable('kiwi')", "not-applicable", "not-applicable"),
}
EXIT_STATUS = {"failed": 1, "could-not-check": 2, "crashed": 2}


def write_tests(suite, names):
    """Each outcome as a plain test and as a rule. Returns the status that each should have."""
    expected = {}
    for name in names:
        above, parameters, body, plain, as_rule = OUTCOMES[name]
        function = f"def test_{name}({parameters}):\n    {body}\n"
        suite.has(f"{above}\n{function}", f"test_plain_{name}.py")
        suite.has(f"{above}\n@rule('rule-{name}')\n{function}", f"test_rule_{name}.py")
        expected |= {f"test_{name}": plain, f"rule-{name}": as_rule}
    return expected


def statuses(record, among):
    return {result["rule"]: result["status"] for result in record["results"] if result["rule"] in among}


@pytest.mark.parametrize("way", ["memvet", "pytest", "xdist"])
def test_each_outcome_has_its_status_and_its_cause(suite, way):
    expected = write_tests(suite, OUTCOMES)
    if way == "memvet":
        record = json.loads(memvet("lint", "--format=json", home=suite.home).stdout)
    else:
        record = suite.record(*["-n2"] * (way == "xdist"))
    assert statuses(record, expected) == expected
    for result in (result for result in record["results"] if expected.get(result["rule"], "passed") != "passed"):
        said = [finding["message"] for finding in record["findings"] if finding["rule"] == result["rule"]]
        assert len(said) == (result["status"] == "failed"), result
        assert "kiwi" in "".join([result["reason"], *said]), result


@pytest.mark.parametrize("status", ["failed", "could-not-check", "not-verified"])
def test_every_format_shows_each_outcome_and_exits_as_it_should(suite, status):
    expected = write_tests(
        suite, [name for name, (*_, plain, as_rule) in OUTCOMES.items() if plain == as_rule == status]
    )
    reports = {}
    for format in ("text", "md", "html", "json", "junit", "sarif"):
        done = memvet("lint", f"--format={format}", home=suite.home)
        assert (done.returncode, "kiwi" in done.stdout) == (EXIT_STATUS.get(status, 0), True), (format, done.stderr)
        reports[format] = done.stdout
    for format in ("text", "md", "html"):
        assert f"{len(expected)} {status.replace('-', ' ')}" in reports[format]
    assert statuses(json.loads(reports["json"]), expected) == expected
    [junit] = ElementTree.fromstring(reports["junit"])
    key = {"failed": "failures", "could-not-check": "errors", "not-verified": "skipped"}[status]
    assert int(junit.get(key)) >= len(expected)
    [sarif] = json.loads(reports["sarif"])["runs"]
    assert len(sarif["results"]) == (len(expected) if status == "failed" else 0)
    assert sarif["invocations"][0]["executionSuccessful"] == (status != "could-not-check")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("def test_a():\n    pytest.exit('kiwi', returncode=0)", ()),
        ("def test_a():\n    import os\n    os._exit(0)", ("-n1",)),
        ("def broken(:", ()),
        ("def broken(:", ("--continue-on-collection-errors",)),
    ],
    ids=["exit", "dead worker", "not loaded", "not loaded, and going on"],
)
def test_a_session_that_does_not_run_to_its_end_could_not_check(suite, source, options):
    suite.has(source)
    assert suite.record(*options)["exit_status"] == 2


def test_a_skipped_file_is_not_verified(suite):
    suite.has("pytest.importorskip('kiwi')")
    assert "1 not verified" in suite.record()["summary"]


def test_a_missing_folder_is_an_error_in_pytests_own_junit(suite):
    suite.has("")
    done = suite.pytest("--memory-dir=/missing", f"--junitxml={suite.home}/junit.xml")
    [junit] = ElementTree.parse(suite.home / "junit.xml").getroot()
    assert (done.returncode, junit.get("errors"), junit.get("skipped"), junit.get("failures")) == (2, "1", "0", "0")


def test_a_failed_test_cannot_be_acked_and_shows_no_secret(suite):
    suite.has(f"def test_a(settings_text={TOKEN!r}):\n    assert settings_text == ''")
    for format in ("text", "md", "html", "json", "junit", "sarif"):
        assert TOKEN not in memvet("lint", f"--format={format}", home=suite.home).stdout, format
    memvet("ack", "--all", "--reason=baseline", home=suite.home)
    assert memvet("lint", home=suite.home).returncode == 1
