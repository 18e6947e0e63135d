"""Whether a memory calls its matter open or closed, and whether its line in the index says the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memvet.memory.document import Memory

# In lower case many of these words are everyday ones, so they count only where a status would stand.
_OPEN = re.compile(
    r"(?<!was )\b(?:(?-i:OPEN|TODO|PENDING|BLOCKED|WIP)"
    r"|unresolved|unfixed|unmerged|in[ -](?:progress|review)|still open|not yet"
    r"|not (?:been )?(?:resolved|fixed|done|merged|shipped|started|implemented|deployed|complete)"
    r"|awaiting (?:review|approval|merge|a decision)|(?<=status: )open"
    r"|(?:pending|blocked|ongoing)(?=[ *]{0,4}(?:$|[—–;.()]|(?:on|until|review|approval)\b)))\b(?![-_/]|\.\w)",
    re.IGNORECASE,
)
_CLOSED_WORD = "resolved|fixed|done|merged|shipped|closed|completed?|finished"
_CLOSED = re.compile(
    rf"\b(?:{_CLOSED_WORD.upper()})\b(?![-_/])|(?<=\bnow )(?:{_CLOSED_WORD})\b"
    rf"|(?:^|(?<=[—–:;(\[#])|(?<= -))[ *]{{0,4}}(?i:{_CLOSED_WORD})\b(?=[ *]{{0,4}}(?:$|[—–:;,.()\]]|(?:on|in|by) |\d))"
)
_STATUS_LINE = re.compile(r"(?im)^[ >*#-]{0,9}(?:current )?(?:status|state)\W{0,3}:(.{0,300})")
_TITLE = re.compile(r"\s*((?:#|\*\*|>|[A-Z]{4}).{0,300})")
_VERDICT_LINE = re.compile(r"(?m)^[ >*#✅]{0,9}((?:UN)?RESOLVED\b)")
_NOT_PROSE = re.compile(r"\]\([^)]{0,300}\)|[\w./-]{1,200}\.md\b|\b\d{4}-\d\d(?:-\d\d)?")
_NUMBER = r"\d+(?:\.\d+)*"
_FIGURE = re.compile(rf"\b([^\W\d_]{{3,30}})[ :=`*]{{1,4}}v?({_NUMBER})(?![\w/+–-]|[.,]\d)")
_NO_LABEL = re.compile(
    r"(?i)about|across|added|after|all|and|any|are|before|but|each|every|first|for|from|has|have|into|its|just"
    r"|last|new|next|not|now|only|over|per|plus|since|than|the|then|top|under|was|were|with"
)
_LONGEST_LINE = 1000


class Disagreement(NamedTuple):
    case: str  # "status" or "figure"
    in_line: str
    in_memory: str


def open_status(memory: Memory) -> str:
    """The words with which a memory's description, title or status line calls its matter open, if they do."""
    return next((_phrase(match) for text in _statuses(memory) if (match := _OPEN.search(text))), "")


def disagreement(line: str, memory: Memory) -> Disagreement | None:
    line = _NOT_PROSE.sub("]", line[:_LONGEST_LINE])
    return _in_status(line, memory) or _in_figures(line, memory)


def _statuses(memory: Memory) -> Iterator[str]:
    yield memory.description
    if title := _TITLE.match(memory.body):
        yield title[1]
    if status := _STATUS_LINE.search(memory.body):
        yield f"status: {status[1].lstrip(' *')}"
    yield from _VERDICT_LINE.findall(memory.body)[-1:]


def _phrase(match: re.Match[str]) -> str:
    """The words "not yet" say little without the next one."""
    return " ".join(match.string[match.start() :].split()[:3]).rstrip("*.,;)") if match[0] == "not yet" else match[0]


def _in_status(line: str, memory: Memory) -> Disagreement | None:
    """A side that says both, as "done, review pending" does, disagrees with nothing."""
    is_open = _OPEN.search(line)
    is_closed = _CLOSED.search(_OPEN.sub("", line) if is_open else line)
    if bool(is_open) == bool(is_closed):
        return None
    closed = next((match[0] for text in _statuses(memory) if (match := _CLOSED.search(_OPEN.sub("", text)))), "")
    if is_open and closed and not open_status(memory):
        # A memory that is done in the main may have a part that is pending, but it cannot be unresolved too.
        is_flat = is_open[0].isupper() and closed.isupper() and is_open[0] in ("UNRESOLVED", "OPEN")
        if is_flat or is_open[0].lower() not in memory.body.lower():
            return Disagreement("status", _phrase(is_open), closed.strip(" *"))
    if is_closed and not closed and (words := open_status(memory)):
        word = is_closed[0].strip(" *")
        if not re.search(rf"(?i)\b{word}\b", _OPEN.sub("", memory.text)):
            return Disagreement("status", word, words)
    return None


def _in_figures(line: str, memory: Memory) -> Disagreement | None:
    """The description is asked first, because the body may well tell what the figure used to be."""
    figures = [match for match in _FIGURE.finditer(line) if not _NO_LABEL.fullmatch(match[1])]
    for text in (memory.description, memory.text) if figures else ():
        for ours in (match for match in figures if not _has_number(text, match[2])):
            others = _FIGURE.finditer(_NOT_PROSE.sub("]", text))
            theirs = {match[2]: match[0] for match in others if match[1].lower() == ours[1].lower()}
            is_series = sum(match[1].lower() == ours[1].lower() for match in figures) > 1
            if len(theirs) == 1 and not is_series:  # with several, the word numbers things, as "step" does
                return Disagreement("figure", *(re.sub("[`*]", "", words) for words in (ours[0], *theirs.values())))
    return None


def _has_number(text: str, number: str) -> bool:
    return re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", text.replace(",", "")) is not None
