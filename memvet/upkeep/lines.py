"""Lines that keep their own endings, so that an edit leaves every other byte as it was."""

import re

BOM = "\ufeff"


def split(text: str) -> list[str]:
    """Unlike str.splitlines, this breaks only where Markdown does."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def bare(line: str) -> str:
    return line.rstrip("\r\n")


def newline_of(text: str) -> str:
    first = re.search(r"\r\n?|\n", text)
    return first[0] if first else "\n"


def splice(text: str, start: int, stop: int, new: list[str]) -> str:
    """Put `new` in the place of lines[start:stop]. A BOM stays first, and a missing final newline stays missing."""
    bom = BOM if text.startswith(BOM) else ""
    lines, newline = split(text.removeprefix(bom)), newline_of(text)
    unfinished = bool(lines) and lines[-1] == bare(lines[-1])
    if unfinished:
        lines[-1] += newline
    lines[start:stop] = [line + newline for line in new]
    if unfinished and lines:
        lines[-1] = bare(lines[-1])
    return bom + "".join(lines)
