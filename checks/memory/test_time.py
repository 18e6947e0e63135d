"""What was true when it was written is not quoted as true today."""

import re
from datetime import date

from memvet.engine import Flag, Spot, rule
from memvet.model.finding import Severity
from memvet.store.config import Config
from memvet.store.dates import read_date
from memvet.store.store import Store
from memvet.text.display import plural

DATE = re.compile(r"-(?<=\d{4}-)\d\d-\d\d")  # starting at a fixed character makes the search many times faster
DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
RELATIVE_HINTS = ("day", "tomorrow", "tonight", " week", " month", " year", " sprint", " quarter")
RELATIVE = re.compile(
    r"(?<![\w/\"“'-])(?:yesterday|tomorrow|tonight|earlier today"
    rf"|(?<!the )(?:last|next|this) (?:week|month|year|quarter|sprint|{DAY})|(?:by|until) {DAY}"
    r"|(?:\d+|a|a few|two|three|four|five|six) (?:days?|weeks?|months?|years?) ago)(?![\w/\"”-])"
)
OPEN_ITEM = re.compile(
    r"\W*(?:\[ \]|(?:TODO|BLOCKED|DEFERRED|OPEN|NEXT)\b|(?:To ?do|Next(?: steps?)?|Open|Follow[- ]up)\W{0,3}:)"
)
DEADLINE = re.compile(r"(?i)\b(?:by|due|before|until|deadline)\b(?: on| date)?[ :*]{1,4}(\d{4}-\d\d-\d\d)")
STAMP = re.compile(r"\W{1,5}(\d{4}-\d\d-\d\d)")
CLOSED = re.compile(r"\[[xX]\]|~~|✅|\b(?:DONE|RESOLVED|FIXED|CLOSED)\b|\((?:done|resolved|fixed|closed)\b")


@rule("stale-project", spec="6.5")
def test_project_memories_are_recent(store: Store, today: date, config: Config, profile: str, flag: Flag) -> None:
    """Project memories are recent: an agent quotes an old status as confidently as a new one.

    The clock starts at `event_date` (in the harness, at `created` when there is none), and `verified_at` restarts it.
    A memory is stale from day 31; `stale_project_days` changes that.
    """
    for memory in flag.each(store.live_of_type("project")):
        key = "event_date" if memory.value("event_date") or profile == "native" else "created"
        if not (happened := memory.date(key)):
            continue
        confirmed = max(happened, memory.date("verified_at") or happened)
        if (age := (today - confirmed).days) > config.stale_project_days:
            message = (
                f"was last verified {age} days ago" if confirmed > happened else f"describes an event {age} days old"
            )
            flag(memory.at(key), message, fix="Confirm it and set `verified_at`, or supersede it.")


@rule("relative-date", spec="2", severity="note")
def test_project_memories_use_absolute_dates(store: Store, flag: Flag) -> None:
    """Project memories give absolute dates: "last week" means another week each time that it is read."""
    for memory in flag.each(store.live_of_type("project")):
        lowered = memory.text.lower()
        if not any(hint in lowered for hint in RELATIVE_HINTS):
            continue
        for number, line in [(memory.at("description").line, memory.description), *memory.prose_lines()]:
            line = line.lower()
            if (
                any(hint in line for hint in RELATIVE_HINTS)
                and (match := RELATIVE.search(line))
                and not DATE.search(line)
            ):
                fix = "Write the date as YYYY-MM-DD."
                flag(Spot(memory.path, number), f"says “{match[0]}”, with no date", fix=fix, subject=match[0])


@rule("overdue-item")
def test_open_items_are_not_past_their_date(store: Store, today: date, flag: Flag) -> None:
    """Open items are not past their date: one that was settled long ago still opens each session as an alarm.

    An open item is an unticked box, or a line that starts with TODO, BLOCKED, DEFERRED, Next or the like. A date after
    "by", "due", "before", "until" or "deadline" is a deadline. One straight after the marker may only say when the
    item was written, so it makes a note.
    """
    fix = "Close it, or give it a new date."
    for memory in flag.each(store.live):
        for number, line in memory.prose_lines() if DATE.search(memory.body) else ():
            marker = OPEN_ITEM.match(line)
            if not marker or CLOSED.search(line):
                continue
            deadline = DEADLINE.search(line)
            dated = deadline or STAMP.match(line, marker.end())
            if dated and (day := read_date(dated[1])) and day < today:
                when = f"{'that was due on' if deadline else 'dated'} {day}, {plural((today - day).days, 'day')} ago"
                severity: Severity = "warning" if deadline else "note"
                flag(
                    Spot(memory.path, number), f"has an open item {when}", fix=fix, subject=str(day), severity=severity
                )
