"""What memory-flush-prompt.sh runs.

Stop runs after every turn and PostToolUse after every edit, so their usual path imports `json` and little else: not
even `typing`, `pathlib` or `dataclasses`.
"""

import os
import sys
from contextlib import suppress

from memvet.hooks.event import Event, read_event, reply
from memvet.hooks.harness import Harness

EVENTS = ("precompact", "sessionend", "sessionstart", "stop", "posttooluse")


def main() -> None:
    """Answer one event. The arguments are the home, the client's folder, the memory folder, the state folder, EVENT."""
    home, claude_dir, memory_dir, state_dir, *rest = sys.argv[1:]
    name = " ".join(rest)
    harness = Harness(home, claude_dir, memory_dir, state_dir, name)
    with harness.errors_logged():
        # PreCompact needs no input, and people run it by hand.
        event = Event() if name == "precompact" else read_event()
        if name not in EVENTS and not event.hook_event_name:  # to the client, status 2 would mean "block"
            print(f"usage: memory-flush-prompt.sh {{{'|'.join(EVENTS)}}}", file=sys.stderr)
            raise SystemExit(2)
        if output := _answer(name, harness, event):
            with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                stdout.write(os.fsencode(f"{output}\n"))


def _answer(name: str, harness: Harness, event: Event) -> str:
    match name:
        case "posttooluse":
            from memvet.hooks.written import after_write

            return after_write(harness, event)
        case "stop":
            from memvet.hooks.flush import after_turn

            return reply("Stop", after_turn(harness, event))
        case "sessionstart":
            from memvet.hooks.start import at_start

            return at_start(harness, event)
        case "sessionend":
            from memvet.hooks.flush import at_end

            return at_end(harness, event)
        case "precompact":
            from memvet.hooks.prompts import for_summary

            return for_summary(harness)
    raise ValueError(f"the hook is registered with an argument other than {', '.join(EVENTS)}")
