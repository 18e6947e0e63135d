"""What was true when it was written is not quoted as true today."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memvet.display import plural
from memvet.engine import CannotCheck, Flag, Spot, rule
from memvet.engine.results import Severity
from memvet.host import Host
from memvet.memory.agreement import open_status
from memvet.memory.blocks import Block, blocks
from memvet.memory.dates import DATE, WEEKDAY, read_date
from memvet.memory.document import Document, Memory
from memvet.memory.own_files import Config
from memvet.memory.store import Store
from memvet.probe.memory_in_git import last_changed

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

_MARKER = re.compile(
    r"\[ \]|[.;:—(|][ *]{0,3}TODO\b|^[\W\d]*(?:(?:Status\W{1,6})?(?:TODO|FIXME|BLOCKED|DEFERRED|OPEN|NEXT|PENDING)\b"
    r"|(?i:(?:to[ -]?do|next(?: steps?)?|open|pending|blocked|deferred|action(?: item)?)\W{0,3}:|waiting (?:on|for)\b"
    r"|(?:follow[- ]up|revisit)(?:\W{0,3}:|(?= by\b))))"
)
_OPEN_HEADING = re.compile(
    r"(?i)#+\W+(?:to[ -]?dos?|next steps|open(?: items| tasks| threads)?|action items|follow[- ]ups)\W*"
)
# "Delete the rows created before DATE" sets no deadline.
_DEADLINE = re.compile(
    r"(?i)\b(?:by|due|(?<!ed )before|until|deadline|(?:moved|pushed|extended|postponed) to)\b(?: on| date| is)?"
    rf"[ :*(]{{1,5}}(?:{WEEKDAY},? )?(\d{{4}}-\d\d-\d\d)"
)
_DUE_LABEL = re.compile(r"(?i)(?:- +)?\**(?:(?:deadline|due(?: date| by| on)?)\**:|(?:the )?deadline is\b)")
_STAMP = re.compile(r"^\W{1,5}(\d{4}-\d\d-\d\d)|\((\d{4}-\d\d-\d\d)\)\W*$")
_CLOSED = re.compile(
    r"\[[xX]\]|~~|✅|\b(?:DONE|RESOLVED|FIXED|CLOSED)\b|[(—–→:-] ?(?i:done|resolved|fixed|closed)(?: on)?(?! ?[a-z-])"
)
_OVER = r"(?:done|resolved|fixed|closed|met|missed|completed?|shipped|delivered|submitted|cancell?ed|dropped)"
_SAYS_OVER = re.compile(rf"(?i)(?<!not )(?<!be )\b{_OVER}\b|\[x\]|~~|✅")
_STATUS_IS_OVER = re.compile(rf"(?i)\W*(?:(?:status|state|outcome)\W+{_OVER}\b|{_OVER}(?: on)?\W+\d{{4}}-)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(rf"(?ai)\b(?:{_DAY} ({_MONTH})|({_MONTH})\.? {_DAY}),? (20\d\d)\b")
_LONE_YEAR = re.compile(r" 20\d\d\b(?!-)")  # a quick test for whether a text may have a date in words


class OpenItem(NamedTuple):
    line: int
    day: date
    is_deadline: bool  # otherwise the day may only say when the item was written


@rule("stale-project", spec="6.5")
def test_project_memories_are_recent(
    store: Store, host: Host, today: date, config: Config, profile: str, flag: Flag
) -> None:
    """Project memories are recent: an agent quotes an old status as confidently as a new one.

    The clock starts at `event_date` (in the harness, at `created` when there is none), and `verified_at` restarts it.
    A `verified_at` in the future does not count. A memory is stale from day 31; `stale_project_days` changes that.

    A memory with no such date is as old as its last change: the client's `modified` key, or else `created`, its last
    commit or its mtime. That is a warning if it calls its work unfinished or lists open items. Otherwise it is a note,
    and when a folder has more than three of those, the oldest stands for them all.
    """
    memories = flag.each(store.live_of_type("project"))
    keys = {one: "event_date" if one.value("event_date") or profile == "native" else "created" for one in memories}
    changed = _last_changes([memory for memory in memories if not memory.value(keys[memory])], store, host)
    for memory in sorted(memories, key=lambda memory: changed.get(memory, date.min)):
        key = keys[memory]
        if not (started := memory.date(key) or changed.get(memory)):
            continue
        verified = memory.date("verified_at") or started
        is_ahead = (verified - today).days > 1  # one day is for time zones
        confirmed = started if is_ahead else max(started, verified)
        if (age := (today - confirmed).days) <= config.stale_project_days:
            continue
        message = f"was last changed {age} days ago" if memory in changed else f"describes an event {age} days old"
        message = f"was last verified {age} days ago" if confirmed > started else message
        message += ", and its `verified_at` is in the future" if is_ahead else ""
        fix = "If it still holds, run `memvet confirm` on it. If not, run `memvet retire`, or supersede it."
        if memory not in changed:
            flag(memory.at(key), message, fix=fix, case="old-event")
        elif words := open_status(memory) or _first_open_marker(memory):
            flag(memory.at(key), f"{message}, and still says “{words}”", fix=fix, case="unfinished")
        else:
            flag(memory.at(key), message, fix=fix, severity="note", case="untouched")
    flag.fold("untouched", when_over=3)


@rule("relative-date", spec="2", severity="note")
def test_project_memories_use_absolute_dates(store: Store, profile: str, flag: Flag) -> None:
    """Project memories give absolute dates: "last week" means another week each time that it is read.

    One of the client's own folders gets a single note.
    """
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
    if profile == "native":
        flag.fold()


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


def open_items(document: Document) -> Iterator[OpenItem]:
    """The open items of a document that have a date."""
    for section in _sections(document) if DATE.search(document.body) or _LONE_YEAR.search(document.body) else ():
        for line, text in _open_in(section):
            deadlines = _DEADLINE.findall(text)
            if day := read_date(max(deadlines or ["".join(stamp) for stamp in _STAMP.findall(text)], default="")):
                yield OpenItem(line, day, bool(deadlines))


def _first_open_marker(memory: Memory) -> str:
    """The words with which a memory lists something as still to be done, if it does."""
    for block in blocks(memory):
        is_heading = block.kind == "heading"
        found = _OPEN_HEADING.fullmatch(block.text) if is_heading else _MARKER.search(block.text)
        if found and not _CLOSED.search(block.text):
            return "[ ]" if found[0] == "[ ]" else re.sub(r"^[\W\d]+|\W+$", "", found[0])
    return ""


def _last_changes(memories: list[Memory], store: Store, host: Host) -> dict[Memory, date]:
    """Copying a folder resets its mtimes, so they come last."""
    stated = {memory: memory.date("modified") or memory.date("created") for memory in memories}
    undated = [memory.path for memory, day in stated.items() if not day]
    try:
        times = host.call(last_changed, str(store.folder), undated) if undated else {}
    except OSError as error:
        raise CannotCheck(f"git cannot date the memories in {store.folder}: {error}") from None
    return {memory: day or date.fromtimestamp(times.get(memory.path, memory.mtime)) for memory, day in stated.items()}


def _sections(document: Document) -> list[list[Block]]:
    sections: list[list[Block]] = []
    for block in blocks(document):
        if block.kind == "heading" or not sections:
            sections.append([])
        sections[-1].append(block._replace(text=_in_digits(block.text)))
    return sections


def _open_in(section: list[Block]) -> Iterator[tuple[int, str]]:
    """The line and text of each open item in a section. "Due: DATE" is open unless its item or section is closed."""
    heading = section[0].text if section[0].kind == "heading" else ""
    lists_open_items = _OPEN_HEADING.fullmatch(heading) is not None
    is_over = bool(_SAYS_OVER.search(heading)) or any(_STATUS_IS_OVER.match(block.text) for block in section)
    closed_indent: int | None = None  # of the closed item that this block is under
    for block in section:
        if closed_indent is not None and block.indent <= closed_indent and block.kind == "item":
            closed_indent = None
        if _CLOSED.search(block.text):
            closed_indent = block.indent if closed_indent is None and block.kind == "item" else closed_indent
        elif not DATE.search(block.text):
            continue
        elif marker := _MARKER.search(block.text):
            yield block.lines.start, block.text[marker.end() :]
        elif _DUE_LABEL.match(block.text):
            if not is_over and closed_indent is None and not _SAYS_OVER.search(block.text):
                yield block.lines.start, block.text
        elif lists_open_items and block.kind == "item" and _DEADLINE.search(block.text):
            yield block.lines.start, block.text


def _in_digits(text: str) -> str:
    """Rewrite dates such as "1 March 2026" and "March 1, 2026" as 2026-03-01."""

    def digits(match: re.Match[str]) -> str:
        month = _MONTHS.index((match[2] or match[3])[:3].lower()) + 1
        return f"{match[5]}-{month:02}-{int(match[1] or match[4]):02}"

    return _IN_WORDS.sub(digits, text) if _LONE_YEAR.search(text) else text
