"""What was true when it was written is not quoted as true today."""

import re
from collections.abc import Iterator
from datetime import date

from memvet.engine import Flag, Spot, rule
from memvet.model.finding import Severity
from memvet.store.config import Config
from memvet.store.dates import read_date
from memvet.store.index import BULLET
from memvet.store.memory import Memory
from memvet.store.store import Store
from memvet.text.display import plural

DATE = re.compile(r"-(?<=\d{4}-)\d\d-\d\d")  # starting at a fixed character makes the search many times faster
DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
RELATIVE_HINTS = ("day", "tomorrow", "night", " week", " month", " year", " sprint", " quarter")
SPAN = r"(?:\d+|a|a few|a couple of|one|two|three|four|five|six|seven|eight|nine|ten) (?:day|week|month|year)s?"
RELATIVE = re.compile(
    rf"(?<![\w/\"“'-])(?:yesterday|tomorrow|tonight|last night|earlier today|{SPAN} (?:ago|from now)"
    rf"|(?<!the )(?:last|next|this) (?:week|weekend|month|year|quarter|sprint|{DAY})"
    rf"|(?:by|until|due|after|before|since|starts|begins|ends|ships|(?:is|due|starts|begins|ends) on) {DAY}"
    rf"|(?:due|launch|launches|deadline is|release is) in {SPAN}|by (?:the )?end of (?:the )?(?:week|month|quarter)"
    r"|(?:shipped|merged|deployed|released|decided|agreed|due|as of) today)(?![\w/\"”-])"
)
OPEN_ITEM = re.compile(
    r"\[ \]|[.;:—(|][ *]{0,3}TODO\b|^[\W\d]*(?:(?:Status\W{1,6})?(?:TODO|FIXME|BLOCKED|DEFERRED|OPEN|NEXT|PENDING)\b"
    r"|(?i:(?:to[ -]?do|next(?: steps?)?|open|pending|blocked|deferred|action(?: item)?)\W{0,3}:|waiting (?:on|for)\b"
    r"|(?:follow[- ]up|revisit)(?:\W{0,3}:|(?= by\b))))"
)
OPEN_HEADING = re.compile(r"(?i)#+\W+(?:to[ -]?dos?|next steps|open(?: items| tasks)?|action items|follow[- ]ups)\W*")
# "Delete the rows created before DATE" sets no deadline.
DEADLINE = re.compile(
    rf"(?i)\b(?:by|due|(?<!ed )before|until|deadline)\b(?: on| date| is)?[ :*]{{1,4}}(?:{DAY},? )?(\d{{4}}-\d\d-\d\d)"
)
STAMP = re.compile(r"^\W{1,5}(\d{4}-\d\d-\d\d)|\((\d{4}-\d\d-\d\d)\)\W*$")
CLOSED = re.compile(
    r"\[[xX]\]|~~|✅|\b(?:DONE|RESOLVED|FIXED|CLOSED)\b|[(—–→:-] ?(?i:done|resolved|fixed|closed)(?: on)?(?! ?[a-z-])"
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
            match = RELATIVE.search(line) if any(hint in line for hint in RELATIVE_HINTS) else None
            if match and not DATE.search(line):
                fix = "Write the date as YYYY-MM-DD."
                flag(Spot(memory.path, number), f"says “{match[0]}”, with no date", fix=fix, subject=match[0])


@rule("overdue-item")
def test_open_items_are_not_past_their_date(store: Store, today: date, flag: Flag) -> None:
    """Open items are not past their date: one that was settled long ago still opens each session as an alarm.

    An open item is an unticked box, a TODO, a line that starts with BLOCKED, Pending:, Next: or the like, or a list
    item under a heading such as "Next steps". A date after "by", "due", "before", "until" or "deadline" is a deadline,
    and of several the latest counts. One straight after the marker, or in brackets at the end, may only say when the
    item was written, so it makes a note.
    """
    for memory in flag.each(store.live):
        for number, item in _open_items(memory) if DATE.search(memory.body) else ():
            deadlines = DEADLINE.findall(item)
            day = read_date(max(deadlines or ["".join(stamp) for stamp in STAMP.findall(item)], default=""))
            if day and day < today:
                when = f"{'that was due on' if deadlines else 'dated'} {day}, {plural((today - day).days, 'day')} ago"
                severity: Severity = "warning" if deadlines else "note"
                spot, fix = Spot(memory.path, number), "Close it, or give it a new date."
                flag(spot, f"has an open item {when}", fix=fix, subject=str(day), severity=severity)


def _open_items(memory: Memory) -> Iterator[tuple[int, str]]:
    """Those with a date, each from its marker on."""
    is_open_section = False
    for number, line in memory.prose_lines():
        if line.startswith("#"):
            is_open_section = OPEN_HEADING.fullmatch(line) is not None
        if DATE.search(line):
            marker = OPEN_ITEM.search(line)
            is_listed = is_open_section and BULLET.match(line) and DEADLINE.search(line)
            if (marker or is_listed) and not CLOSED.search(line):
                yield number, line[marker.end() :] if marker else line
