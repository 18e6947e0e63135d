"""When a flush is asked for, and when it is not."""

import json
import subprocess

import pytest

from tests.support.installed import Installed
from tests.support.processes import git

HEADLESS = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}


def flushes(harness, turns, **options):
    return [turn for turn in range(1, turns + 1) if harness.turn(**options)]


def leave(harness, session, prompt, **options):
    """A short session, which ends with a turn unflushed."""
    harness.turn(session, prompt, **options)
    harness.hook("SessionEnd", session)


def test_a_checkpoint_comes_every_eight_turns(harness):
    assert flushes(harness, 17) == [8, 16]


def test_a_changed_interval_applies_at_once(harness):
    harness.configure(flush_every_turns=2)
    assert flushes(harness, 4) == [2, 4]
    harness.configure(flush_every_turns=3)
    assert flushes(harness, 4) == [3]


def test_a_broken_config_is_logged_once_and_does_not_stop_the_flush(harness):
    harness.configure(flush_every_turns="often")
    assert flushes(harness, 8) == [8]
    [error] = harness.errors
    assert "flush_every_turns" in error


def test_every_flush_prompt_is_complete_in_itself(tmp_path):
    harness = Installed(tmp_path / "Zoë's $home")
    harness.configure(flush_every_turns=2)
    leave(harness, "earlier", "Hello")
    prompts = [
        harness.context("SessionStart"),
        harness.turn() + harness.turn(),
        harness.context("SessionStart", source="compact"),
        harness.hook("SessionEnd"),
    ]
    agent = f"""'{tmp_path}/Zoë'"'"'s $home/.claude/memvet/memvet-agent'"""
    for prompt in prompts:
        assert prompt.startswith("[memory flush")
        assert f"{harness.memory}/" in prompt
        assert all(f"\n{agent} {command} " in prompt for command in ("search", "new", "supersede"))


def test_precompact_asks_only_for_text(harness):
    prompt = harness.hook("PreCompact")
    assert prompt.startswith("[memory flush")
    assert f"{harness.memory}/" in prompt
    assert "memvet-agent" not in prompt


def test_the_end_of_a_flush_is_neither_a_turn_nor_the_start_of_another(harness):
    harness.configure(flush_every_turns=2)
    assert flushes(harness, 3, stop_hook_active=True) == []
    assert flushes(harness, 2) == [2]


def test_plan_mode_puts_the_checkpoint_off(harness):
    harness.configure(flush_every_turns=2)
    assert flushes(harness, 3, permission_mode="plan") == []
    assert flushes(harness, 3, permission_mode="acceptEdits") == [1, 3]


@pytest.mark.parametrize(
    "env", [HEADLESS, {"CLAUDE_CODE_ENTRYPOINT": "sdk-py"}, {"CLAUDE_CODE_SESSION_ATTENDED": "0"}], ids=str
)
def test_a_script_gets_no_checkpoint(harness, env):
    harness.configure(flush_every_turns=1)
    assert flushes(harness, 2, env=env) == []


def test_a_compaction_brings_one_flush_and_restarts_the_count(harness):
    harness.configure(flush_every_turns=3)
    assert flushes(harness, 2) == []
    assert harness.context("SessionStart", source="compact").startswith("[memory flush — after compaction]")
    assert flushes(harness, 3) == [3]


def test_a_compaction_in_plan_mode_is_flushed_after_it(harness):
    harness.transcript("one").write_text('{"permissionMode":"default"}\n{"permissionMode":"plan"}\n')
    assert harness.context("SessionStart", source="compact") == ""
    assert flushes(harness, 1, permission_mode="plan") == []
    assert flushes(harness, 2) == [1]


def test_a_sub_agent_is_not_asked_to_flush(harness):
    assert harness.context("SessionStart", source="compact", agent_id="helper") == ""


def test_unflushed_turns_are_offered_once_and_only_in_their_project(harness):
    harness.configure(flush_every_turns=2)
    harness.turn("one", "Already seen")
    assert harness.turn("one", "Already seen")
    leave(harness, "one", "We deploy on Fridays", answer="Noted, Fridays")
    assert harness.context("SessionStart", "elsewhere", cwd=harness.repository("blog")) == ""

    git("worktree", "add", "-q", harness.home / "branch", cwd=harness.project)
    offer = harness.context("SessionStart", "two", cwd=harness.home / "branch")
    assert offer.endswith("> User: We deploy on Fridays\n> Assistant: Noted, Fridays")
    assert "Already seen" not in offer
    assert harness.context("SessionStart", "beside-two") == ""

    leave(harness, "two", "Something else")
    assert "Fridays" not in harness.context("SessionStart", "three")


def test_a_session_that_ends_just_after_a_flush_leaves_nothing(harness):
    harness.configure(flush_every_turns=1)
    leave(harness, "one", "Hello")
    assert harness.context("SessionStart", "two") == ""


def test_an_offer_that_no_model_saw_is_made_again(harness):
    leave(harness, "one", "We deploy on Fridays")
    assert "Fridays" in harness.context("SessionStart", "closed-at-once")
    harness.hook("SessionEnd", "closed-at-once")
    assert "Fridays" in harness.context("SessionStart", "three")


def test_a_session_that_ends_just_after_a_compaction_keeps_its_turns(harness):
    harness.turn("one", "We deploy on Fridays")
    harness.hook("SessionStart", source="compact")
    harness.hook("SessionEnd")
    assert "Fridays" in harness.context("SessionStart", "two")


@pytest.mark.parametrize("known_at_start", [True, False])
def test_an_offer_waits_for_the_end_of_plan_mode(harness, known_at_start):
    leave(harness, "one", "We deploy on Fridays")
    if known_at_start:
        harness.change_settings(permissions={"defaultMode": "plan"})
    assert bool(harness.context("SessionStart", "two")) != known_at_start
    assert harness.turn("two", permission_mode="plan") == ""
    assert "Fridays" in harness.turn("two")
    assert harness.turn("two") == ""


def test_a_running_session_keeps_its_turns_and_a_killed_one_does_not(harness):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        harness.turn("one", "We deploy on Fridays", env={"CLAUDE_PID": str(client.pid)})
        assert harness.context("SessionStart", "two") == ""
    assert "Fridays" in harness.context("SessionStart", "three")


def test_a_resumed_session_goes_on_counting(harness):
    harness.configure(flush_every_turns=2)
    leave(harness, "one", "Hello")
    assert harness.context("SessionStart", source="resume") == ""
    assert flushes(harness, 1) == [1]


def test_scripts_take_no_offer_and_never_crowd_a_person_out(harness):
    leave(harness, "person", "We deploy on Fridays")
    for number in range(4):
        leave(harness, f"script-{number}", f"Job {number}", env=HEADLESS)
    assert harness.context("SessionStart", "script-5", env=HEADLESS) == ""
    offer = harness.context("SessionStart", "two")
    assert [text in offer for text in ("Fridays", "Job 3", "Job 2", "Job 1")] == [True, True, True, False]
    assert harness.context("SessionStart", "three") == ""


def test_an_offer_quotes_only_the_conversation_and_no_secret(harness):
    token = "ghp_" + "a1B2" * 9
    noise = [
        {"type": "user", "isMeta": True, "message": {"content": "NOISE"}},
        {"type": "user", "message": {"content": "<command-name>/NOISE</command-name>"}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "content": "NOISE"}]}},
        {"type": "attachment", "message": {"content": "NOISE"}},
        ["NOISE"],
    ]
    harness.transcript("one").write_text("".join(f"{json.dumps(entry)}\n" for entry in noise) + '{"half": "NOISE\n')
    harness.turn("one", f"Use {token}\n# for CI", answer="long " * 10_000)
    leave(harness, "one", "We deploy on Fridays")
    offer = harness.context("SessionStart", "two")
    assert "> User: Use [redacted] # for CI\n" in offer
    assert "> User: We deploy on Fridays\n" in offer
    assert "NOISE" not in offer
    assert len(offer) < 7_000
