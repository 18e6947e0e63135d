"""What memory-flush-prompt.sh runs.

Stop runs after every turn and PostToolUse after every edit and command, so their usual path imports `json` and
little else: not even `typing`, `pathlib` or `dataclasses`.
"""

import gc
import os
import sys
from contextlib import suppress

from memvet.hooks.event import Event, Harness, read_event, reply

EVENTS = ("precompact", "sessionend", "sessionstart", "userpromptsubmit", "stop", "posttooluse")
INDEXES = ("index-1", "index-2", "index-3", "index-4", "index-5", "index-6", "codex")
_SHORT_PROMPT = 100  # characters


def main() -> None:
    """Answer one event. The arguments are the home, the client's folder, the shared folder, the state folder, EVENT."""
    gc.disable()  # a hook is over too soon for collecting to free anything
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
    gc.freeze()  # or the interpreter still collects on its way out


def _push(harness: Harness, event: Event) -> str:
    from memvet.search.words import telling_words

    if len(event.prompt) < _SHORT_PROMPT and not telling_words(event.prompt):  # "yes, go on" needs no search
        return ""
    from memvet.hooks.push import with_prompt

    return with_prompt(harness, event)


def _answer(name: str, harness: Harness, event: Event) -> str:
    match name:
        case "posttooluse" if event.tool_name == "Read":
            from memvet.hooks.reading import after_read

            return reply("PostToolUse", after_read(harness, event))
        case "posttooluse" if event.tool_name == "Bash":
            from memvet.hooks.removals import newly_gone

            return reply(event.hook_event_name, newly_gone(harness, event))  # a failed command has an event of its own
        case "posttooluse":
            from memvet.hooks.written import after_write

            return after_write(harness, event)
        case "userpromptsubmit":
            from memvet.hooks.flush import before_turn
            from memvet.hooks.removals import newly_gone

            parts = []
            for part in (before_turn, newly_gone, _push):
                with harness.errors_logged():
                    parts.append(part(harness, event))
            return reply("UserPromptSubmit", "\n\n".join(filter(None, parts)))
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
