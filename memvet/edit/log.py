"""Append to log.md (§5)."""

from collections.abc import Sequence
from datetime import date

from memvet.edit.lines import newline_of, split
from memvet.memory.dates import read_date

TITLE = "# Memory log\n"


def appended(log: str | None, entries: Sequence[str], day: date) -> str:
    """The log with one more bullet for each entry, under the day's heading. What was there stays a prefix of it."""
    log = log or TITLE
    newline = newline_of(log)
    if not log.endswith("\n"):
        log += newline
    lines = split(log)
    last_heading = next((line for line in reversed(lines) if line.startswith(("# ", "## "))), "")
    # Headings only go forward: a machine in a later time zone may already have opened tomorrow's.
    if (read_date(last_heading[3:].strip()) or date.min) < day:
        log += (newline if lines[-1].strip() else "") + f"## {day}{newline}{newline}"
    return log + "".join(f"- {entry}{newline}" for entry in entries)
