"""The flush reaches the model in the terminal, and leaves `claude -p` alone."""

from datetime import date

import pytest

from memvet.clients.stand_in import ToolCall
from tests.support.claude import bash, flushes_in
from tests.support.folders import write
from tests.support.machine import wait_for

pytestmark = pytest.mark.integration


def test_a_checkpoint_costs_no_turn_and_is_not_drawn(claude, harness):
    with claude.terminal(model=lambda _: "The answer.") as terminal:
        turns = [terminal.say(f"Prompt {number}") for number in range(10)]
    assert [len(requests) for requests in turns] == [1] * 10
    assert flushes_in(terminal.requests) == flushes_in(turns[8]) == ["checkpoint"]
    assert not any(word in terminal.screen.lower() for word in ("hook error", "flush", "memvet"))
    assert harness.errors == []


def test_an_editor_built_on_the_sdk_gets_checkpoints(claude, harness):
    harness.configure(flush_every_turns=2)
    _, requests = claude.ask("One", "Two", "Three", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"})
    assert (len(requests), flushes_in(requests[2:])) == (3, ["checkpoint"])


def test_every_way_of_speaking_is_handed_over(claude, harness):
    question = {"question": "Which one?", "header": "DB", "multiSelect": False}
    question["options"] = [{"label": name, "description": name} for name in ("Postgres", "Mongo")]
    wait = bash(f"sh {harness.home}/wait")
    calls = {"ASK": ToolCall("AskUserQuestion", {"questions": [question]}), "TOUCH": bash("touch x"), "WAIT": wait}

    def model(request):
        return next((call for word, call in calls.items() if word in request.news and not request.results), "Done.")

    write(
        harness.home,
        {".claude/commands/note.md": "Think about $ARGUMENTS", "wait": "until [ -e ~/go-on ]; do sleep 0.1; done"},
    )
    harness.change_settings(permissions={"allow": ["Bash(sh *)"]})
    harness.configure(flush_every_turns=50)
    with claude.terminal(model=model) as terminal:
        terminal.say("/note the freeze starts tomorrow")
        terminal.say("ASK", then=[("Mongo", "\r")])
        terminal.say("TOUCH", then=[("touch x", "\x1b[A"), ("", "\t"), ("", "never touch that"), ("", "\r")])
        terminal.begin("WAIT")
        terminal.queue("typed while it worked")
        (harness.home / "go-on").touch()
        wait_for(lambda: "typed while it worked" in terminal.requests[-1].news, "the queued message")
        terminal.exit()
    selection = f"<ide_selection>{'a line of code' * 900}</ide_selection>"
    _, [handover] = claude.ask(f"{selection} rename this {selection}", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-ts"})
    spoken = ("/note the freeze starts", "(asked: Which one?) Postgres", "never touch that", "typed while it")
    assert [words for words in spoken if words not in handover.news] == []
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
    assert "> User: rename this\n" in request.news
    assert f"{date.today()}:\n> User: " in request.news
    assert "a line of code" not in request.news
    assert "memvet handed over" in terminal.screen


def test_a_turn_that_was_interrupted_is_handed_over(claude, harness):
    harness.change_settings(permissions={"allow": ["Bash(sleep *)"]})
    with claude.terminal(model=lambda _: bash("sleep 20")) as terminal:
        terminal.begin("We deploy on Fridays")
        terminal.interrupt()
        terminal.exit()
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
    assert "> User: We deploy on Fridays" in request.news
    assert "Request interrupted" not in request.news


def test_a_lost_python_is_one_line_on_screen(claude, harness):
    harness.script.write_text(harness.script.read_text().replace("python=", "python=/gone"))
    with claude.terminal() as terminal:
        [request] = terminal.say("Hello")
    assert "memvet is off, because its Python is gone" in terminal.screen
    assert "hook error" not in terminal.screen.lower()
    assert "Memory flushes are on" not in request.text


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


def test_no_checkpoint_comes_in_plan_mode(claude, harness):
    harness.configure(flush_every_turns=1)
    with claude.terminal("plan") as terminal:
        for prompt in ("Plan it", "Plan on"):
            terminal.say(prompt)
    assert (len(terminal.requests), flushes_in(terminal.requests)) == (2, [])


def test_the_answer_of_a_script_is_never_replaced(claude, harness):
    harness.configure(flush_every_turns=1)
    answers, requests = claude.ask("One", "Two", "/compact", "Three")
    assert answers[:2] + answers[3:] == ["The answer."] * 3
    assert flushes_in(requests) == ["after compaction"]


def test_a_script_started_from_a_terminal_session_is_still_a_script(claude, harness):
    harness.configure(flush_every_turns=1)
    answers, _ = claude.ask("One", env={"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1"})
    assert answers == ["The answer."]
