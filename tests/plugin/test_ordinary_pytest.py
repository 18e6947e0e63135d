"""Rules are test functions and facts are fixtures, so pytest's own features work as in any suite."""

import re
import sys

import pytest

from tests.support.folders import memory, write
from tests.support.processes import report, run


def ran(done):
    return re.findall(r"::(\S+) (?:PASSED|FAILED|SKIPPED|ERROR)", done.stdout)


def own(record):
    return [(result["rule"], result["status"]) for result in record["results"] if "own" in result["rule"]]


def test_marks_parameters_and_fixtures_of_every_kind_work_under_both_commands(suite):
    write(suite.folder, {"conftest.py": "import pytest\n@pytest.fixture\ndef word():\n    return 'fact'\n"})
    suite.has("""
        @fact
        def bodies(store):
            return [memory.body for memory in store.live]

        @pytest.mark.parametrize("times", [1, 2])
        @rule("own-rule")
        def counts_words(times, word, bodies, tmp_path, monkeypatch, capsys, today, flag):
            print(word)
            assert capsys.readouterr().out == "fact\\n"
            assert (tmp_path.is_dir(), bodies[0].count(word)) == (True, times)

        def test_own_plain(saved_settings, store, config):
            assert (saved_settings.values, len(store.live), config.archive_days) == ({}, 1, 180)
    """)
    for record in (suite.record(), report("lint", home=suite.home)):
        assert own(record) == [("own-rule", "passed"), ("own-rule", "failed"), ("test_own_plain", "passed")]
        [finding] = record["findings"]
        assert "(True, 1) == (True, 2)" in finding["message"]


@pytest.mark.parametrize("name", ["broken-link", "test_links_between_memories_resolve"])
def test_a_rule_is_selected_by_either_name(suite, name):
    suite.has("def test_other(): pass")
    for arguments in (["-k", name], [f"checks/memory/test_links.py::{name}"]):
        assert ran(suite.pytest("-v", *arguments)) == ["test_links_between_memories_resolve[broken-link]"]


def test_the_last_failures_can_be_run_again(suite):
    suite.has("def test_other(store): pass")
    write(suite.memory, {"a.md": memory("a", "See [[nowhere]].")})
    assert len(ran(suite.pytest("-v"))) == 2
    assert ran(suite.pytest("-v", "--lf")) == ["test_links_between_memories_resolve[broken-link]"]


HOST_TEST = """
    def test_own_host(host):
        import testinfra.host
        from memvet.probe.files import names_in

        assert isinstance(host, testinfra.host.Host)
        assert host.file("/bin/sh").exists and not host.file("/no/such").exists
        assert host.run("printf %s >&2; exit 3", "é").stderr == "é"
        assert "sh" in host.call(names_in, "/bin")
"""


@pytest.mark.parametrize(
    "options", [(), ("-p", "no:pytest11.testinfra"), ("--hosts=local://",), ("-p", "memvet.plugin")]
)
def test_host_is_testinfras_with_or_without_its_plugin(suite, options):
    suite.has(HOST_TEST)
    assert own(suite.record(*options)) == [("test_own_host", "passed")]


def test_the_plugin_works_in_somebody_elses_suite(suite):
    suite.has(HOST_TEST)
    done = run(
        sys.executable, "-m", "pytest", "-p", "memvet.plugin", "--hosts=local://", home=suite.home, cwd=suite.folder
    )
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout


def test_a_session_with_no_rule_and_no_fact_is_left_alone(suite):
    suite.has("def test_a(): assert 0")
    done = run(sys.executable, "-m", "pytest", "-p", "memvet.plugin", home=suite.home, cwd=suite.folder)
    assert (done.returncode, "Checks:" in done.stdout) == (1, False)


def test_a_plain_test_goes_to_verify_by_its_mark(suite):
    suite.has("@pytest.mark.install\ndef test_own_install(host): pass\ndef test_own_lint(): pass")
    assert own(report("verify", home=suite.home)) == [("test_own_install", "passed")]
    assert own(report("lint", "--select=test_own_lint", home=suite.home)) == [("test_own_lint", "passed")]
