"""What was true when it was written is not quoted as true today."""

import re
from datetime import date

from memvet.display import plural
from memvet.engine import Flag, Spot, rule
from memvet.engine.finding import Severity
from memvet.memory.config import Config
from memvet.memory.dates import DATE, WEEKDAY
from memvet.memory.open_items import open_items
from memvet.memory.store import Store

RELATIVE_HINTS = ("day", "tomorrow", "night", " week", " month", " year", " sprint", " quarter")
SPAN = r"(?:\d+|a|a few|a couple of|one|two|three|four|five|six|seven|eight|nine|ten) (?:day|week|month|year)s?"
RELATIVE = re.compile(
    rf"(?<![\w/\"“'-])(?<!vs )(?:yesterday|tomorrow|tonight|last night|earlier today|{SPAN} (?:ago|from now)"
    rf"|(?<!the )(?:last|next|this) (?:week|weekend|month|year|quarter|sprint|{WEEKDAY})"
    rf"|(?:by|until|due|after|before|since|starts|begins|ends|ships|(?:is|due|starts|begins|ends) on) {WEEKDAY}"
    rf"|(?:due|launch|launches|starts|begins|ends|ships|deadline is|release is) in {SPAN}"
    r"|by (?:the )?end of (?:the )?(?:week|month|quarter)"
    r"|(?:shipped|merged|deployed|released|decided|agreed|due|as of) today)(?![\w/\"”-])"
)


@rule("stale-project", spec="6.5")
def test_project_memories_are_recent(store: Store, today: date, config: Config, profile: str, flag: Flag) -> None:
    """Project memories are recent: an agent quotes an old status as confidently as a new one.

    The clock starts at `event_date` (in the harness, at `created` when there is none), and `verified_at` restarts it.
    A `verified_at` in the future does not count. A memory is stale from day 31; `stale_project_days` changes that.
    """
    for memory in flag.each(store.live_of_type("project")):
        key = "event_date" if memory.value("event_date") or profile == "native" else "created"
        if not (happened := memory.date(key)):
            continue
        verified = memory.date("verified_at") or happened
        is_ahead = (verified - today).days > 1  # one day is for time zones
        confirmed = happened if is_ahead else max(happened, verified)
        if (age := (today - confirmed).days) > config.stale_project_days:
            what = f"was last verified {age} days ago" if confirmed > happened else f"describes an event {age} days old"
            message = f"{what}, and its `verified_at` is in the future" if is_ahead else what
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
            if any(hint in line for hint in RELATIVE_HINTS) and not DATE.search(line):
                for words in dict.fromkeys(RELATIVE.findall(line)):
                    fix = "Write the date as YYYY-MM-DD."
                    flag(Spot(memory.path, number), f"says “{words}”, with no date", fix=fix, subject=words)


@rule("overdue-item")
def test_open_items_are_not_past_their_date(store: Store, today: date, flag: Flag) -> None:
    """Open items are not past their date: one that was settled long ago still opens each session as an alarm.

    An open item is an unticked box, a TODO, a line that starts with BLOCKED, Pending:, Next: or the like, or a list
    item under a heading such as "Next steps", over however many lines. So is a line that starts with Deadline: or
    Due:, unless the item above it, its heading or a Status: line says that the work is over.

    A date after "by", "due", "before", "until" or "deadline" is a deadline, and of several the latest counts. One
    straight after the marker, or in brackets at the end, may only say when the item was written, so it makes a note.
    """
    for memory in flag.each(store.live):
        for line, day, is_deadline in open_items(memory):
            if day < today:
                when = f"{'that was due on' if is_deadline else 'dated'} {day}, {plural((today - day).days, 'day')} ago"
                severity: Severity = "warning" if is_deadline else "note"
                spot, fix = Spot(memory.path, line), "Close it, or give it a new date."
                flag(spot, f"has an open item {when}", fix=fix, subject=str(day), severity=severity)
