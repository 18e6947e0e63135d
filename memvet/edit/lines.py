"""Lines that keep their own endings, so that an edit leaves every other byte as it was."""

import re
from collections.abc import Mapping

BOM = "\ufeff"


def split(text: str) -> list[str]:
    """Unlike str.splitlines, this breaks only at a line feed, and so counts lines as findings do."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def bare(line: str) -> str:
    return line[:-1].removesuffix("\r") if line.endswith("\n") else line


def newline_of(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def line_at(text: str, number: int) -> str:
    """One line, counted from 1, without its ending."""
    return bare(split(text.removeprefix(BOM))[number - 1])


def lines_of(text: str) -> list[str]:
    """The lines without their endings, and without a BOM."""
    return [bare(line) for line in split(text.removeprefix(BOM))]


def with_line(text: str, number: int, line: str) -> str:
    """Replace one line, counted from 1, and keep the ending that it has."""
    return with_lines(text, {number: line})


def with_lines(text: str, edits: Mapping[int, str | None]) -> str:
    """Replace lines by their numbers, in one pass, or remove those given as None. Each keeps the ending that it has."""
    bom = BOM if text.startswith(BOM) else ""
    lines = split(text.removeprefix(bom))
    for number, line in edits.items():
        lines[number - 1] = "" if line is None else line + lines[number - 1].removeprefix(bare(lines[number - 1]))
    return bom + ("".join(lines) if text.endswith("\n") else bare("".join(lines)))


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
