"""When a text was written, by its own account."""

from datetime import UTC, datetime, time

from memvet.memory.dates import read_date
from memvet.memory.document import Document

DAY = 24 * 60 * 60


def last_written(document: Document) -> float:
    """The client's own stamp outlives a copy or a checkout, which the mtime does not."""
    try:
        return datetime.fromisoformat(document.value("modified")).timestamp()
    except (ValueError, OverflowError):
        return document.mtime


def end_of_day(document: Document, key: str) -> float | None:
    day = read_date(document.value(key))
    return datetime.combine(day, time.max, UTC).timestamp() if day else None
