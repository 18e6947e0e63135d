"""Put memvet's section into a user's Markdown file, and take it out again, leaving the rest as it is.

These functions return the new text, in the style that the file was saved in. None of them writes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .disk import Refused
from .merging import append_lines, split_lines, with_line_ends

BEGIN, END = "<!-- memvet:begin -->", "<!-- memvet:end -->"
_SPEC_TITLE = re.compile(r"##\s+memory system v2\b", re.IGNORECASE)
# These are the headings of the spec's §6.1, and those of §2 to §5, which people paste under them.
_SPEC_HEADING = re.compile(
    r"###+\s+(schema|write timing|read timing|log|type definitions|relationship semantics|archive lifecycle)"
    r"(\s+\(.*\))?\s*$|##+\s+[2-5]\.\s+(memory file schema|write-timing rule|read-timing rule|the log)\b",
    re.IGNORECASE,
)
# The spec's list items open in these ways, and each of its paragraphs has one of these phrases. All else is the user's.
_SPEC_ITEM = re.compile(
    r"[*`]*(user|feedback|project|reference|updates|extends|derives|related|superseded_by)(:[^`]*)?`"
    r"|\*\*(user|feedback|project|reference)\*\*|.*`superseded_by|.*\bA\.md|remove A from"
    r"|(when )?(the user explicitly asks|a correction or strong feedback)",
    re.IGNORECASE,
)
_SPEC_PARAGRAPH = re.compile(
    r"dev-slug|\.claude/projects|\b180\b|\bflush|write inline|memory churn|search (the )?memor|trigger search"
    r"|MEMORY\.md|log\.md|append-only|frontmatter|AGENT_BOOTSTRAP|^\[paste|^---\s*$",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"\s*([-*+•]|\d+[.)])\s+")


@dataclass(frozen=True)
class Section:
    """memvet's marked section in one of the user's Markdown files."""

    path: Path
    text: str


def merge_section(path: Path, text: str, section: str) -> str:
    """Put the section in place of an earlier one, whether marked or written by hand, or else at the end."""
    bom, lines = split_lines(text)
    block = f"{BEGIN}\n{section}{END}\n"
    replaced = _marked_lines(path, lines) or _handwritten_lines(lines)
    if not replaced:
        return append_lines(text, block)
    kept = [line for number, line in enumerate(lines) if number not in replaced]
    return bom + "".join([*kept[: replaced[0]], with_line_ends(block, text), *kept[replaced[0] :]])


def remove_section(path: Path, text: str, original: str | None) -> str | None:
    """Take the section out, and restore any that it replaced. `original` is the file as the first install found it."""
    bom, lines = split_lines(text)
    span = _marked_lines(path, lines)
    if merge_section(path, original or "", marked_section(path, text) or "") == text:
        return original
    above, below = lines[: span.start], lines[span.stop :]
    by_hand = handwritten_section(original or "")
    if not by_hand and above and not above[-1].strip() and not (below and below[0].strip()):
        above.pop()
    return bom + "".join([*above, append_lines(by_hand, "", blank_line=False), *below])


def marked_section(path: Path, text: str) -> str | None:
    """Return the text between memvet's markers, with plain line ends, or None if there are no markers."""
    _, lines = split_lines(text)
    span = _marked_lines(path, lines)
    return "".join(line.rstrip() + "\n" for line in lines[span.start + 1 : span.stop - 1]) if span else None


def handwritten_section(text: str) -> str:
    """Return the section that somebody copied from the spec by hand, or an empty string."""
    _, lines = split_lines(text)
    return "".join(lines[number] for number in _handwritten_lines(lines))


def _marked_lines(path: Path, lines: list[str]) -> range:
    """Return the numbers of the lines of memvet's section, including both markers."""
    markers = [(number, line.strip()) for number, line in enumerate(lines) if line.strip() in (BEGIN, END)]
    if not markers:
        return range(0)
    if [marker for _, marker in markers] != [BEGIN, END]:
        problem = f"memvet's section needs one {BEGIN} line and then one {END} line"
        raise Refused(f"{path}:{markers[-1][0] + 1}: {problem}. Restore the pair, or delete the section.")
    return range(markers[0][0], markers[1][0] + 1)


def _handwritten_lines(lines: list[str]) -> list[int]:
    """Return the numbers of the lines copied from the spec, leaving out the user's own subsections and additions."""
    found: list[int] = []
    starts = list(heading_lines(lines))
    is_inside = False
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        is_from_spec = _SPEC_TITLE.match(lines[start]) or (is_inside and _SPEC_HEADING.match(lines[start]))
        is_inside = bool(is_from_spec) or (is_inside and lines[start].startswith("###"))
        if is_from_spec:
            found += range(start, stop)
    # The spec's text ends with the log and its example. Anything after that was added by the user.
    end = len(found)
    while end and not re.search(r"log\.md|append-only|^#+ ", lines[found[end - 1]], re.IGNORECASE):
        end -= 1
    fences = [position for position, number in enumerate(found) if lines[number].startswith(("```", "~~~"))]
    # If that end falls inside a code block, the rest of the block belongs to the spec's text too.
    for opening, closing in zip(fences[::2], fences[1::2], strict=False):
        if opening < end <= closing:
            end = closing + 1
    fenced = {
        found[each] for pair in zip(fences[::2], fences[1::2], strict=False) for each in range(pair[0], pair[1] + 1)
    }
    blocks = _blocks(lines, found[:end], fenced)
    return [number for block in blocks if _is_spec(lines, block, fenced) for number in block]


def _blocks(lines: list[str], numbers: list[int], fenced: set[int]) -> list[list[int]]:
    """Divide some lines into headings, lines of code, list items and paragraphs, each with the blank lines after it."""
    blocks: list[list[int]] = []
    for number in numbers:
        line, previous = lines[number], lines[number - 1]
        has_ended = not previous.strip() or previous.startswith("#") or number - 1 in fenced
        opens = line.startswith("#") or number in fenced or _LIST_MARK.match(line) or (has_ended and line.strip())
        if opens or not blocks:
            blocks.append([])
        blocks[-1].append(number)
    return blocks


def _is_spec(lines: list[str], block: list[int], fenced: set[int]) -> bool:
    text = "".join(lines[number] for number in block)
    if text.startswith("#") or block[0] in fenced:
        return True
    mark = _LIST_MARK.match(text)
    return bool(_SPEC_ITEM.match(text, mark.end()) if mark else _SPEC_PARAGRAPH.search(text))


def heading_lines(lines: list[str]) -> Iterator[int]:
    """Yield the numbers of the lines that are headings, skipping fenced code."""
    fence = ""
    for number, line in enumerate(lines):
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif opening := re.match(r"\s*(`{3,}(?!.*`)|~{3,})", line):
            fence = opening[1]
        elif re.match(r"#{1,6}\s", line):
            yield number
