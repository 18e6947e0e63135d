"""Keep one marked section in a user's Markdown file, in place of any that was written by hand from the spec."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import lines
from .model import Refused

BEGIN, END = "<!-- memvet:begin -->", "<!-- memvet:end -->"
_TITLE = re.compile(r"##\s+memory system v2\b", re.IGNORECASE)
# The headings of §6.1, and those that come along when §2 to §5 are pasted under them.
_SPEC_HEADING = re.compile(
    r"###+\s+(schema|write timing|read timing|log|type definitions|relationship semantics|archive lifecycle)"
    r"(\s+\(.*\))?\s*$|##+\s+[2-5]\.\s+(memory file schema|write-timing rule|read-timing rule|the log)\b",
    re.IGNORECASE,
)


def current(path: Path, text: str) -> str | None:
    """What stands between our markers, with plain line ends."""
    _, rows = lines.split(text)
    span = _marked(path, rows)
    return "".join(row.rstrip() + "\n" for row in rows[span.start + 1 : span.stop - 1]) if span else None


def written_by_hand(text: str) -> str:
    _, rows = lines.split(text)
    return "".join(rows[number] for number in _by_hand(rows))


def merge(path: Path, text: str, section: str) -> str:
    bom, rows = lines.split(text)
    block = f"{BEGIN}\n{section}{END}\n"
    replaced = _marked(path, rows) or _by_hand(rows)
    if not replaced:
        return lines.append(text, block)
    kept = [row for number, row in enumerate(rows) if number not in replaced]
    return bom + "".join([*kept[: replaced[0]], lines.styled(block, text), *kept[replaced[0] :]])


def remove(path: Path, text: str, original: str | None) -> str | None:
    bom, rows = lines.split(text)
    span = _marked(path, rows)
    if merge(path, original or "", current(path, text) or "") == text:
        return original
    above, below = rows[: span.start], rows[span.stop :]
    by_hand = written_by_hand(original or "")
    if not by_hand and above and not above[-1].strip() and not (below and below[0].strip()):
        above.pop()
    return bom + "".join([*above, lines.append(by_hand, "", blank_line=False), *below])


def _marked(path: Path, rows: list[str]) -> range:
    markers = [(number, row.strip()) for number, row in enumerate(rows) if row.strip() in (BEGIN, END)]
    if not markers:
        return range(0)
    if [marker for _, marker in markers] != [BEGIN, END]:
        problem = f"memvet's section needs one {BEGIN} line and then one {END} line"
        raise Refused(f"{path}:{markers[-1][0] + 1}: {problem}. Restore the pair, or delete the section.")
    return range(markers[0][0], markers[1][0] + 1)


def _by_hand(rows: list[str]) -> list[int]:
    """The lines of the spec's section, without the user's own subsections and without what they appended."""
    found: list[int] = []
    starts = list(headings(rows))
    is_inside = False
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
        is_specs = _TITLE.match(rows[start]) or (is_inside and _SPEC_HEADING.match(rows[start]))
        is_inside = bool(is_specs) or (is_inside and rows[start].startswith("###"))
        if is_specs:
            found += range(start, stop)
    # The spec's text ends with the log and its example. Whatever follows under the same heading is somebody else's.
    end = len(found)
    while end and not re.search(r"log\.md|append-only|^#+ ", rows[found[end - 1]], re.IGNORECASE):
        end -= 1
    fences = [place for place, number in enumerate(found) if rows[number].startswith(("```", "~~~"))]
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        if opening < end <= closing:
            return found[: closing + 1]
    return found[:end]


def headings(rows: list[str]) -> Iterator[int]:
    """The numbers of the lines that are headings, outside fenced code."""
    fence = ""
    for number, row in enumerate(rows):
        if fence:
            fence = "" if row.strip().startswith(fence) and not row.strip().strip(fence[0]) else fence
        elif opening := re.match(r"\s*(`{3,}(?!.*`)|~{3,})", row):
            fence = opening[1]
        elif re.match(r"#{1,6}\s", row):
            yield number
