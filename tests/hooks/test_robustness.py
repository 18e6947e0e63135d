"""Hooks never get in the way."""

import json
import os
import pty
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memvet.engine.catalogue import load_rules, rules_on_write
from memvet.hooks.state import MAX_SESSIONS
from tests.support.folders import contents, index, memory, write
from tests.support.processes import clean_env, git, run


@pytest.mark.parametrize("event", ["precompact", "sessionend"])
@pytest.mark.parametrize("open_stdin", [pty.openpty, os.pipe], ids=["terminal", "idle pipe"])
def test_by_hand_it_prints_without_waiting_for_input(harness, event, open_stdin):
    ends = open_stdin()
    done = subprocess.run(
        f"{shlex.quote(str(harness.script))} {event} | head -3",
        shell=True,
        stdin=ends[open_stdin is pty.openpty],
        env=clean_env(harness.home),
        capture_output=True,
        text=True,
        timeout=60,
    )
    for end in ends:
        os.close(end)
    assert done.stdout.startswith("[memory flush")
    assert (len(done.stdout.splitlines()), done.stderr, harness.errors) == (3, "", [])


def test_a_wrong_argument_is_refused_to_a_person_and_never_blocks_the_client(harness):
    by_hand = run(harness.script, "nonsense", home=harness.home)
    assert (by_hand.returncode, by_hand.stderr[:6]) == (2, "usage:")
    assert harness.hook("Nonsense") == ""
    assert len(harness.errors) == 1


@pytest.mark.parametrize("stdin", ["{", "[]", "\udcff", '{"session_id": [1], "cwd": 5, "tool_input": 3}'], ids=ascii)
def test_bad_input_is_logged(harness, stdin):
    for event in ("stop", "posttooluse", "sessionend", "sessionstart"):
        assert run(harness.script, event, home=harness.home, stdin=stdin).returncode == 0
        assert f" {event}: " in harness.errors[-1]


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"sessions": {"one": 5}}'])
def test_damaged_state_is_logged_once_and_replaced(harness, damage):
    harness.configure(flush_every_turns=1)
    write(harness.state, {"hooks.json": damage})
    assert [bool(harness.turn()), bool(harness.turn())] == [False, True]
    assert len(harness.errors) == 1


def test_with_nowhere_to_keep_state_the_index_still_arrives(harness):
    shutil.rmtree(harness.state, ignore_errors=True)
    write(harness.state.parent, {"memvet": "a file in the way"})
    assert harness.turn() == ""
    assert "# Memory Index" in harness.index_parts()[0]


def test_parallel_sessions_lose_no_turn(harness):
    harness.configure(flush_every_turns=2)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda session: [bool(harness.turn(session)) for _ in range(5)], "abcdef"))
    assert answers == [[False, False, True, False, True]] * 6
    assert harness.errors == []


def test_sessions_that_start_together_share_one_offer(harness):
    harness.turn("earlier")
    harness.hook("SessionEnd", "earlier")
    with ThreadPoolExecutor(6) as pool:
        offers = list(pool.map(lambda session: harness.context("SessionStart", session), "abcdef"))
    assert sum(map(bool, offers)) == 1


def test_state_and_log_stay_bounded(harness):
    now = time.time()
    sessions = {f"script-{number}": {"turns": 1, "seen": now, "attended": False} for number in range(1000)}
    sessions |= {"person": {"turns": 1, "seen": now - 86_400}, "long-ago": {"turns": 1, "seen": now - 31 * 86_400}}
    write(harness.state, {"hooks.json": json.dumps({"sessions": sessions}), "hook-errors.log": "old\n" * 1000})
    harness.turn()
    harness.hook("Nonsense")
    kept = json.loads((harness.state / "hooks.json").read_text())["sessions"]
    assert (len(kept), "person" in kept, "long-ago" in kept) == (MAX_SESSIONS, True, False)
    assert len(harness.errors) == 100
    assert "nonsense" in harness.errors[-1]


def test_a_rehearsal_answers_but_changes_nothing(harness):
    harness.configure(flush_every_turns=1)
    harness.report.unlink()
    git("init", "-q", cwd=harness.memory)
    write(harness.memory, {"a.md": memory("a")})
    before, env = contents(harness.home), {"MEMVET_CHECK": "1"}
    assert harness.context("Stop", env=env)
    assert harness.context("SessionStart", env=env, source="compact")
    assert harness.context("PostToolUse", env=env, tool_input={"file_path": harness.memory / "a.md"})
    for event in ("SessionStart", "SessionEnd", "Nonsense"):
        harness.hook(event, env=env)
    assert contents(harness.home) == before


def imported_by(harness, event, file="/src/a.py"):
    code = "import sys; old = set(sys.modules); from memvet.hooks import main; main(); print(*set(sys.modules) - old)"
    folders = (harness.home, harness.home / ".claude", harness.memory, harness.state)
    stdin = json.dumps({"session_id": "one", "tool_input": {"file_path": str(file)}})
    return set(run(sys.executable, "-I", "-c", code, *folders, event, home=harness.home, stdin=stdin).stdout.split())


@pytest.mark.parametrize("event", ["userpromptsubmit", "stop", "posttooluse"])
def test_the_frequent_events_import_nothing_slow(harness, event):
    harness.configure(flush_every_turns=5)
    harness.hook("SessionStart")
    imported = imported_by(harness, event)
    assert "memvet.hooks" in imported
    assert not {"typing", "pathlib", "dataclasses", "tomllib", "subprocess", "yaml"} & imported


def test_the_check_of_a_sound_memory_imports_only_its_readers(harness):
    write(harness.memory, {"a.md": memory("a"), "MEMORY.md": index(reference=["a.md"])})
    imported = imported_by(harness, "posttooluse", harness.memory / "a.md")
    assert "yaml" in imported
    assert not {"jsonschema", "subprocess", "memvet.references", "pytest"} & imported


def test_the_write_hook_has_every_rule_that_asks_for_it():
    assert rules_on_write() == [rule for rule in load_rules() if rule.on_write]


def test_a_null_in_one_event_does_not_spoil_the_sessions_after_it(harness):
    harness.hook("Stop", "odd", transcript_path=None)
    harness.hook("SessionEnd", "odd")
    harness.hook("SessionStart", "next")
    assert harness.errors == []
