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


def test_a_checkpoint_comes_with_the_prompt_after_every_eight_turns(harness):
    assert flushes(harness, 17) == [9, 17]


def test_a_changed_interval_applies_at_once(harness):
    harness.configure(flush_every_turns=2)
    assert flushes(harness, 5) == [3, 5]
    harness.configure(flush_every_turns=3)
    assert flushes(harness, 4) == [3]


def test_a_broken_config_does_not_stop_the_flush(harness):
    harness.configure(flush_every_turns="often")
    assert flushes(harness, 9) == [9]


def test_every_flush_prompt_is_complete_in_itself(tmp_path):
    harness = Installed(tmp_path / "Zoë's $home")
    harness.configure(flush_every_turns=1)
    leave(harness, "earlier", "Hello")
    prompts = [
        harness.context("SessionStart"),
        harness.turn() + harness.turn(),
        harness.context("SessionStart", source="compact"),
        harness.hook("SessionEnd"),
    ]
    agent = f"""'{tmp_path}/Zoë'"'"'s $home/.claude/memvet/memvet-agent'"""
    for prompt in prompts:
        assert prompt.startswith("[memory flush — ")
        assert all(part in prompt for part in (f"{harness.memory}/", "`new`", f"{agent} --help"))


def test_a_checkpoint_is_short(harness):
    harness.configure(flush_every_turns=1)
    checkpoint = harness.turn() + harness.turn()
    for folder in (str(harness.home), str(harness.home).replace("/", "-").replace("_", "-")):
        checkpoint = checkpoint.replace(folder, "/home/somebody")
    assert 0 < len(checkpoint) < 635


def test_an_interrupted_flush_is_asked_for_again_and_its_turns_are_kept(harness):
    harness.configure(flush_every_turns=1)
    harness.turn(prompt="We deploy on Fridays")
    assert harness.context("UserPromptSubmit")  # and then Esc, after which there is no Stop
    assert harness.context("UserPromptSubmit")
    harness.hook("SessionEnd")
    assert "Fridays" in harness.context("SessionStart", "two")
    harness.hook("UserPromptSubmit", "two")
    harness.hook("SessionEnd", "two")
    assert "Fridays" in harness.context("SessionStart", "three")


def test_without_the_prompt_hook_the_checkpoint_gets_a_turn_of_its_own(harness):
    harness.configure(flush_every_turns=2)
    stops = [False, False, True, False, False]
    assert [bool(harness.context("Stop", stop_hook_active=is_active)) for is_active in stops] == [0, 1, 0, 0, 1]


def test_precompact_asks_only_for_text(harness):
    prompt = harness.hook("PreCompact")
    assert prompt.startswith("[memory flush")
    assert f"{harness.memory}/" in prompt
    assert "memvet-agent" not in prompt


def test_plan_mode_puts_the_checkpoint_off(harness):
    harness.configure(flush_every_turns=2)
    assert flushes(harness, 3, permission_mode="plan") == []
    assert flushes(harness, 3, permission_mode="acceptEdits") == [1, 3]


@pytest.mark.parametrize(
    ("entrypoint", "expected"), [("sdk-cli", []), ("cli", []), ("sdk-ts", [2]), ("sdk-py", [2]), ("claude-vscode", [2])]
)
def test_every_front_end_gets_checkpoints_and_a_script_gets_none(harness, entrypoint, expected):
    harness.configure(flush_every_turns=1)
    env = {"CLAUDE_CODE_ENTRYPOINT": entrypoint, "CLAUDE_CODE_SESSION_ATTENDED": "0"}
    assert ("flushes are on" in harness.hook("SessionStart", env=env)) == bool(expected)
    assert flushes(harness, 2, env=env) == expected


def test_a_compaction_brings_one_flush_and_restarts_the_count(harness):
    harness.configure(flush_every_turns=3)
    assert flushes(harness, 2) == []
    assert harness.context("SessionStart", source="compact").startswith("[memory flush — after compaction]")
    assert flushes(harness, 4) == [4]


def test_a_compaction_in_plan_mode_is_flushed_after_it(harness):
    harness.hook("SessionStart", source="compact")
    assert flushes(harness, 1, permission_mode="plan") == []
    assert flushes(harness, 2) == [1]


def test_a_sub_agent_is_not_asked_to_flush(harness):
    assert harness.context("SessionStart", source="compact", agent_id="helper") == ""


def test_unflushed_turns_are_offered_once_and_only_in_their_project(harness):
    harness.configure(flush_every_turns=2)
    harness.turn("one", "Already seen")
    harness.turn("one", "Already seen")
    leave(harness, "one", "We deploy on Fridays", answer="Noted, Fridays")
    assert harness.context("SessionStart", "elsewhere", cwd=harness.repository("blog")) == ""

    git("worktree", "add", "-q", harness.home / "branch", cwd=harness.project)
    offer = harness.context("SessionStart", "two", cwd=harness.home / "branch")
    assert offer.endswith("> User: We deploy on Fridays\n> Assistant: Noted, Fridays")
    assert "Already seen" not in offer
    assert harness.context("SessionStart", "beside-two") == ""

    leave(harness, "two", "Something else")
    assert "Fridays" not in harness.context("SessionStart", "three")


def test_the_person_is_told_of_a_handover_in_one_line(harness):
    leave(harness, "one", "Hello")
    assert harness.shown(session="two") == (
        "memvet handed over 1 unsaved turn of an earlier session, to be saved with your first prompt."
    )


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


def test_an_offer_waits_for_the_end_of_plan_mode(harness):
    leave(harness, "one", "We deploy on Fridays")
    assert "In plan mode, wait" in harness.context("SessionStart", "two")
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
    assert flushes(harness, 2) == [2]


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


def test_the_persons_words_outlast_long_answers_and_pastes(harness):
    for number in range(40):
        harness.record("one", f"Fact {number}. {'pasted ' * 200} Said last {number}.", "long " * 2_000)
    leave(harness, "one", "Bye")
    offer = harness.context("SessionStart", "two")
    assert all(f"Fact {number}." in offer and f"Said last {number}." in offer for number in range(40))
    assert len(offer) < 8_000


def test_each_turn_is_quoted_with_its_own_date(harness):
    entries = [
        {"type": "user", "timestamp": f"2026-12-{day}T12:00:00.000Z", "message": {"content": words}}
        for day, words in ((14, "The freeze starts tomorrow"), (16, "It ended yesterday"))
    ]
    harness.transcript("one").write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    leave(harness, "one", "Bye")
    offer = harness.context("SessionStart", "two", env={"TZ": "UTC"})
    assert "On Monday, 2026-12-14:\n> User: The freeze starts tomorrow\nOn Wednesday, 2026-12-16:\n" in offer
