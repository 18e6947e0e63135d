"""The flush reaches the model in the terminal, and leaves `claude -p` alone."""

import pytest

from tests.support.claude import flushes_in

pytestmark = pytest.mark.integration


def test_a_checkpoint_comes_after_eight_turns_and_does_not_loop(claude, harness):
    with claude.terminal() as terminal:
        turns = [terminal.say(f"Prompt {number}") for number in range(9)]
    assert [len(requests) for requests in turns] == [1] * 7 + [2, 1]
    assert flushes_in(terminal.requests) == ["checkpoint"]
    assert f"{harness.memory}/" in turns[7][1].news
    assert "hook error" not in terminal.screen.lower()
    assert harness.errors == []


def test_a_compaction_keeps_what_matters_and_is_followed_by_one_flush(claude):
    with claude.terminal() as terminal:
        terminal.say("Hello")
        [summarising] = terminal.say("/compact")
        after = terminal.say("Go on") + terminal.say("And on")
    assert "Worth remembering" in summarising.news
    assert len(after) == 2
    assert flushes_in(after) == ["after compaction"]


@pytest.mark.parametrize("is_killed", [False, True], ids=["exit", "kill"])
def test_a_short_session_is_offered_once(claude, is_killed):
    with claude.terminal() as terminal:
        terminal.say("We deploy on Fridays")
        if not is_killed:
            terminal.exit()
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
        terminal.exit()
    assert flushes_in([request]) == ["earlier session"]
    assert "> User: We deploy on Fridays\n> Assistant: The answer." in request.news
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello again")
    assert "Fridays" not in request.text


def test_turns_before_a_clear_are_offered_after_it(claude):
    with claude.terminal() as terminal:
        terminal.say("We deploy on Fridays")
        terminal.clear()
        [request] = terminal.say("Hello")
    assert flushes_in([request]) == ["earlier session"]
    assert request.text.count("Fridays") == 1


def test_nothing_is_asked_in_plan_mode(claude, harness):
    claude.ask("A turn that is left over")
    harness.configure(flush_every_turns=1)
    with claude.terminal("plan") as terminal:
        for prompt in ("Plan it", "/compact", "Plan on"):
            terminal.say(prompt)
    assert len(terminal.requests) == 3
    assert flushes_in(terminal.requests) == []


def test_the_answer_of_a_script_is_never_replaced(claude, harness):
    harness.configure(flush_every_turns=1)
    answers, requests = claude.ask("One", "Two", "/compact", "Three")
    assert answers[:2] + answers[3:] == ["The answer."] * 3
    assert flushes_in(requests) == ["after compaction"]


def test_a_script_started_from_a_terminal_session_is_still_a_script(claude, harness):
    harness.configure(flush_every_turns=1)
    answers, _ = claude.ask("One", env={"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1"})
    assert answers == ["The answer."]
