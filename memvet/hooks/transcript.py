"""Quote a session from the client's transcript, which has one JSON object a line."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from memvet.display import displayable

_SHORTEST_QUOTE = 120
_ANSWER_WHEN_CROWDED = 300
# What the client or an editor puts into a message, beside the person's own words.
_CONTEXT_TAG = re.compile(
    r"<(ide_\w+|system-reminder|task-notification|local-command-\w+|bash-std\w+|command-message)(?: [^<>]*)?>"
)
_COMMAND = re.compile(r"<command-name>([^<]*)</command-name>\s*(?:<command-args>(.*)</command-args>)?", re.DOTALL)
_SHELL_INPUT = re.compile(r"<bash-input>(.*)</bash-input>", re.DOTALL)
_REFUSAL = re.compile(r"The user doesn't want to proceed.*?the user said:\n(.*)", re.DOTALL)


class Said(NamedTuple):
    day: date
    speaker: str
    text: str


def excerpt(path: str, offset: int, budget: int) -> str:
    """What was said after `offset`, as dated and quoted lines of at most `budget` characters in all.

    When it does not fit, the answers give way first, then the middle of long messages, and last the oldest messages.
    """
    said: list[Said] = []
    for one in _conversation(path, offset):
        if said and one.speaker == said[-1].speaker == "Assistant":  # only its last words on each prompt
            said.pop()
        said.append(one)
    if len(said) > (room := budget // _SHORTEST_QUOTE):
        said = [one for one in said if one.speaker == "User"][-room:]
    lines = []
    is_crowded = sum(len(one.text) for one in said) > budget
    for before, one in zip([None, *said], said, strict=False):
        if before is None or before.day != one.day:
            lines.append(f"On {one.day:%A}, {one.day}:")
        line = f"> {one.speaker}: {' '.join(displayable(one.text, multiline=True).split())}"
        lines.append(_shortened(line, _ANSWER_WHEN_CROWDED) if is_crowded and one.speaker == "Assistant" else line)
    width = _widest_that_fits([len(line) + 1 for line in lines], budget) - 1
    return "\n".join(_shortened(line, width) for line in lines)


def _conversation(path: str, offset: int) -> Iterator[Said]:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        day = date.fromtimestamp(os.path.getmtime(path))
        file.seek(offset)
        for line in file:
            # The format is the client's own, and its last line may be half written.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                entry = json.loads(line)
                if text := " ".join(filter(None, _words_in(entry))):
                    day = (
                        datetime.fromisoformat(entry["timestamp"]).astimezone().date() if "timestamp" in entry else day
                    )
                    yield Said(day, "Assistant" if entry["type"] == "assistant" else "User", text)


def _words_in(entry: dict[str, Any]) -> Iterator[str]:
    if any(entry.get(key) for key in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")):
        return
    match entry:
        case {"type": "assistant", "message": {"content": content}}:
            yield from (text.strip() for text in _texts(content))
        # A message that was typed while the agent worked.
        case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": content} as queued}:
            yield from map(_own_words, _texts(content) if _is_from_a_person(queued) else ())
        case {"type": "user", "message": {"content": content}} if _is_from_a_person(entry):
            yield from _replies(entry)
            yield from map(_own_words, _texts(content))


def _texts(content: Any) -> list[str]:
    return [content] if isinstance(content, str) else [block.get("text", "") for block in content]


def _is_from_a_person(entry: dict[str, Any]) -> bool:
    """Background tasks and other agents can put a message in the user's place."""
    return bool((entry.get("origin") or {}).get("kind", "human") == "human" and not entry.get("isMeta"))


def _replies(entry: dict[str, Any]) -> Iterator[str]:
    """What the person said in a dialog: answers to the agent's questions, or a reason for refusing a tool or a plan."""
    match entry.get("toolUseResult"):
        case {"questions": _, "answers": dict(answers)}:
            for question, answer in answers.items():
                notes = entry["toolUseResult"].get("annotations", {}).get(question, {}).get("notes", "")
                yield f"(asked: {question}) {answer} {notes}".strip()
        case str(error):
            refusal = _REFUSAL.match(error.removeprefix("Error: "))
            if reason := entry.get("userFeedback") or (refusal and refusal[1]):
                yield f"(refusing a step) {reason}"


def _own_words(text: str) -> str:
    kept, position = [], 0
    while tag := _CONTEXT_TAG.search(text, position):
        if (end := text.find(f"</{tag[1]}>", tag.end())) < 0:
            break
        kept.append(text[position : tag.start()])
        position = end + len(f"</{tag[1]}>")
    text = " ".join([*kept, text[position:]]).strip()
    if command := _COMMAND.match(text):
        return f"{command[1]} {command[2]}" if (command[2] or "").strip() else ""
    if shell := _SHELL_INPUT.match(text):
        return f"!{shell[1]}"
    return "" if text.startswith("[Request interrupted by user") else text


def _shortened(line: str, width: int) -> str:
    """People put their own words before or after a long paste, so the middle goes."""
    return line if len(line) <= width else f"{line[: width // 2]}…{line[len(line) - (width - 1) // 2 :]}"


def _widest_that_fits(lengths: list[int], budget: int) -> int:
    """The greatest width to which lines can be cut so that together they fit the budget."""
    for done, length in enumerate(sorted(lengths)):
        if length > (share := budget // (len(lengths) - done)):
            return share
        budget -= length
    return max(lengths, default=0)
