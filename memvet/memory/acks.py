"""Acks: findings that somebody has looked at and accepted. One JSON object a line, so the file merges well in git."""

import json
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memvet.errors import CannotCheck
from memvet.host.local import LOCAL, Host
from memvet.memory.config import read_text

ACKS = "memvet-acks.jsonl"


class Ack(NamedTuple):
    id: str
    reason: str
    until: date | None  # the last day on which it holds


def load_acks(folder: Path, host: Host = LOCAL) -> dict[str, Ack]:
    """By finding id. A later line replaces an earlier one."""
    acks = {}
    for number, line in enumerate(read_text(folder / ACKS, host).split("\n"), 1):
        try:
            if line.strip():
                entry = json.loads(line)
                until = date.fromisoformat(entry["until"]) if entry.get("until") else None
                acks[entry["id"]] = Ack(entry["id"], entry["reason"], until)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            shape = 'a JSON object with "id", "reason" and perhaps "until" (YYYY-MM-DD)'
            raise CannotCheck(f"line {number} of {folder / ACKS} is not {shape}: mend or remove it") from None
    return acks
