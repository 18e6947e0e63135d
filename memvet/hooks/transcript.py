"""Read the client's transcript of a session: one JSON object a line."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from memvet.display import displayable

_SPEAKERS = {"user": "User", "assistant": "Assistant"}
_SHORTEST_QUOTE = 150
_TAIL_BYTES = 4 * 1024 * 1024
_CLIENT_MARKUP = ("<command-", "<local-command-", "<bash-", "<system-reminder>", "<task-notification>")


def excerpt(path: str, offset: int, budget: int) -> str:
    """The latest prompts and answers after `offset`, as quoted lines of at most `budget` characters in all."""
    said: deque[tuple[str, str]] = deque(maxlen=budget // _SHORTEST_QUOTE)
    for speaker, text in _messages(path, offset):
        if said and speaker == said[-1][0] == "Assistant":  # only its last words on each prompt
            said.pop()
        said.append((speaker, text))
    lines = [f"> {speaker}: {' '.join(displayable(text, multiline=True).split())}" for speaker, text in said]
    width = _widest_that_fits([len(line) + 1 for line in lines], budget) - 1
    return "\n".join(line if len(line) <= width else f"{line[: width - 1]}…" for line in lines)


def last_permission_mode(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
        modes: list[bytes] = re.findall(rb'"permissionMode": ?"(\w+)"', file.read())
        return modes[-1].decode() if modes else ""
    return ""


def _messages(path: str, offset: int) -> Iterator[tuple[str, str]]:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        file.seek(offset)
        for line in file:
            # The format is the client's own, and its last line may be half written.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                entry = json.loads(line)
                if any(entry.get(key) for key in ("isMeta", "isSidechain", "isCompactSummary")):
                    continue
                speaker, content = _SPEAKERS[entry["type"]], entry["message"]["content"]
                texts = [content] if isinstance(content, str) else [block.get("text", "") for block in content]
                if text := " ".join(text for text in texts if not text.startswith(_CLIENT_MARKUP)).strip():
                    yield speaker, text


def _widest_that_fits(lengths: list[int], budget: int) -> int:
    """The greatest width to which lines can be cut so that together they fit the budget."""
    for done, length in enumerate(sorted(lengths)):
        if length > (share := budget // (len(lengths) - done)):
            return share
        budget -= length
    return max(lengths, default=0)
