"""What memory-flush-prompt.sh runs.

UserPromptSubmit and Stop run on every turn and PostToolUse after every edit, so their usual path imports `json` and
little else: not even `typing`, `pathlib` or `dataclasses`.
"""

import os
import sys
from contextlib import suppress

from memvet.hooks.event import Event, Harness, read_event, reply

EVENTS = ("precompact", "sessionend", "sessionstart", "userpromptsubmit", "stop", "posttooluse")
INDEXES = ("index-1", "index-2", "index-3", "index-4", "index-5", "index-6", "codex")


def main() -> None:
    """Answer one event. The arguments are the home, the client's folder, the shared folder, the state folder, EVENT."""
    home, claude_dir, memory_dir, state_dir, *rest = sys.argv[1:]
    name = " ".join(rest)
    harness = Harness(home, claude_dir, memory_dir, state_dir, name)
    with harness.errors_logged():
        event = read_event(0.1) if name == "precompact" else read_event()  # people run that one by hand
        if name not in EVENTS + INDEXES and not event.hook_event_name:  # to the client, status 2 would mean "block"
            print(f"usage: memory-flush-prompt.sh {{{'|'.join(EVENTS)}}}", file=sys.stderr)
            raise SystemExit(2)
        if output := not harness.serves_another_account and _answer(name, harness, event):
            with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
                stdout.write(os.fsencode(f"{output}\n"))


def _answer(name: str, harness: Harness, event: Event) -> str:
    match name:
        case "posttooluse":
            from memvet.hooks.written import after_write

            return after_write(harness, event)
        case "userpromptsubmit":
            from memvet.hooks.flush import before_turn

            return reply("UserPromptSubmit", before_turn(harness, event))
        case "stop":
            from memvet.hooks.flush import after_turn

            return reply("Stop", after_turn(harness, event), _losses(harness, event))
        case "sessionstart":
            from memvet.hooks.start import at_start

            return at_start(harness, event)
        case "sessionend":
            from memvet.hooks.flush import at_end

            return at_end(harness, event)
        case "precompact":
            from memvet.hooks.flush import before_compaction

            return before_compaction(harness, event)
        case "codex":
            from memvet.hooks.indexes import for_codex

            return for_codex(harness, event)
        case _ if name in INDEXES:
            from memvet.hooks.indexes import index_part

            return reply(event.hook_event_name or "SessionStart", index_part(harness, event, INDEXES.index(name) + 1))
    raise ValueError(f"the hook is registered with an argument other than {', '.join(EVENTS)}")


def _losses(harness: Harness, event: Event) -> str:
    from memvet.hooks import losses

    with harness.errors_logged():
        return "\n".join(losses.after_turn(harness, event))
    return ""
