"""The readers of settings, units and permission rules, on forms too many for a case each."""

import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.install.test_with_claude_settings import allows_command
from memvet.clients.settings import read_settings
from memvet.clients.units import command_words, is_sunday_at_three
from memvet.memory.document import Document

KEYS = st.sampled_from(
    ["hooks", "Stop", "PreToolUse", "matcher", "type", "command", "env", "permissions", "allow", "é"]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["command", "", '"]},:']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)
HANDLERS = st.fixed_dictionaries({}, optional={"type": st.just("command") | VALUES, "command": VALUES})
GROUPS = st.fixed_dictionaries({}, optional={"matcher": VALUES, "hooks": st.lists(HANDLERS, max_size=3) | VALUES})
SETTINGS = VALUES | st.fixed_dictionaries({"hooks": st.dictionaries(KEYS, st.lists(GROUPS, max_size=3) | VALUES)})


def read(text):
    return read_settings(Document.from_text("settings.json", text))


@given(SETTINGS, st.sampled_from([None, 1, "\t"]))
def test_any_json_gives_located_faults_and_only_sound_handlers(values, indent):
    settings = read(json.dumps(values, indent=indent))
    assert all(fault.line for fault in settings.faults)
    for _, matcher, handler in settings.handlers():
        assert isinstance(matcher, str)
        assert handler["type"] != "command" or isinstance(handler["command"], str)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": 1,\n}', (2, 3), "it has a trailing comma"),
        ('{"a": [1,\n2,]}', (2,), "it has a trailing comma"),
        ('{\n/* why */ "a": 1}', (2,), "it has a comment"),
        ("{'a': 1}", (1,), "expecting property name enclosed in double quotes at column 2"),
        ('{"a": NaN}', (None,), "it has the value NaN"),
        ("[" * 100_000, (None,), "it is nested too deeply"),
        ("{}".encode("utf-16").decode("utf-8", "surrogateescape"), (1,), "it is not saved as UTF-8"),
        ("[]", (1,), "it must be an object"),
        ("", (1,), "it is empty"),
    ],
    ids=itertools.count(),
)
def test_a_file_that_the_client_drops_has_its_cause_named(text, line, cause):
    (fault,) = read(text).faults
    assert (fault.cause, fault.drops_file) == (cause, True)
    assert fault.line in line


def test_a_fault_never_quotes_the_value():
    (fault,) = read('{"env": ["TOKEN=hunter2"]}').faults
    assert "hunter2" not in repr(fault)


def test_a_repeated_key_is_located_where_it_takes_effect():
    assert read('{"a": {"model": 1},\n"model": "x",\n"model": 5}').faults[0].line == 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%h/run.sh --now", ["/my home/run.sh", "--now"]),
        ('-/bin/sh "/50%%h/$$x/it\'s \\"é\\"\\\\"', ["/bin/sh", '/50%h/$x/it\'s "é"\\']),
        ("/a\\x20b '/c d'", ["/a b", "/c d"]),
        ("/bad\\x2", []),
    ],
)
def test_exec_start_is_read_as_systemd_reads_it(line, words):
    assert command_words(line, Path("/my home")) == words


def test_only_sunday_at_three_is_the_specs_schedule():
    assert all(map(is_sunday_at_three, ["Sun *-*-* 03:00:00", "sunday 3:00", "Sun *-* 03:00"]))
    assert not any(map(is_sunday_at_three, ["weekly", "Sun 13:00", "Mon..Sun 03:00", "03:00", "Sun 03:00:30"]))


@pytest.mark.parametrize(
    ("rule", "allows"),
    [
        ("Bash", True),
        ("Bash('/a \\(b\\)/agent' *)", True),
        ("Bash('/a \\(b\\)/agent' search:*)", True),
        ("Bash('/a \\(b\\)/agent' new *)", False),
        ("Bash('/a \\(b\\)/agent')", False),
        ("Read", False),
    ],
)
def test_bash_rules(rule, allows):
    assert allows_command(rule, Path("/a (b)/agent"), "search x") is allows
