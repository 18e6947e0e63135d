"""Why `flush-delivered` refuses a Stop hook that runs in the background."""

import json

import pytest

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("key", ["async", "asyncRewake"])
def test_an_async_stop_hook_does_not_make_the_turn_go_on(claude, harness, key):
    harness.configure(flush_every_turns=2)
    path = harness.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"][0]["hooks"][0][key] = True
    path.write_text(json.dumps(settings))
    with claude.terminal() as terminal:
        turns = [terminal.say(f"Prompt {number}") for number in range(3)]
    assert [len(requests) for requests in turns] == [1, 1, 1]
