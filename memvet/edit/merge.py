"""Carry an edit of the index over to a version that somebody changed by hand in the meantime."""

from difflib import SequenceMatcher

from memvet.edit.lines import bare, splice, split


def reapplied(before: str, after: str, current: str) -> str:
    """Drop the lines that the edit dropped, and add those that it added. Doing so twice changes nothing more."""
    old, new = _lines(before), _lines(after)
    for tag, old_start, old_stop, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        for gone in old[old_start:old_stop]:
            if gone.strip() and gone not in new and gone in (lines := _lines(current)):
                current = splice(current, lines.index(gone), lines.index(gone) + 1, [])
        lines = _lines(current)
        missing = [line for line in new[start:stop] if not line.strip() or line not in lines]
        if any(map(str.strip, missing)):
            above = next((line for line in reversed(new[:start]) if line.strip() and line in lines), None)
            at = len(lines) if above is None else lines.index(above) + 1
            current = splice(current, at, at, missing)
    return current


def _lines(text: str) -> list[str]:
    return [bare(line) for line in split(text)]
