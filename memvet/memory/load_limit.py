"""How much of MEMORY.md the client really loads."""

from typing import NamedTuple

from memvet.memory.document import Document

MAX_LINES = 200
MAX_UNITS = 25_000  # UTF-16 units, which is what JavaScript calls characters


class Load(NamedTuple):
    lines: int
    units: int
    first_lost_line: int | None  # the model sees nothing from this line of the file on

    @property
    def share(self) -> float:
        """Of the nearer limit; more than 1 when something is lost."""
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)


def loaded_lines(index: Document) -> list[tuple[int, str]]:
    """The numbered lines that count: no frontmatter, no block comments, no blank lines at either end."""
    hidden = {number for block in index.markup.comments for number in block}
    lines = [pair for pair in enumerate(index.body.split("\n"), index.body_line) if pair[0] not in hidden]
    filled = [position for position, (_, line) in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def measure_load(index: Document) -> Load:
    lines = loaded_lines(index)
    units, first_lost_line = -1, None
    for count, (number, line) in enumerate(lines, 1):
        units += len(line.encode("utf-16-le")) // 2 + 1
        if first_lost_line is None and (count > MAX_LINES or units > MAX_UNITS):
            first_lost_line = number
    return Load(len(lines), max(units, 0), first_lost_line)


def loaded_text(index: Document) -> tuple[str, bool]:
    """The text that the client loads, and whether it has cut any off."""
    lines, cut = loaded_lines(index), measure_load(index).first_lost_line
    kept = [line for number, line in lines if cut is None or number < cut]
    if lines and not kept:  # one endless line is cut inside
        kept = [lines[0][1].encode("utf-16-le")[: 2 * MAX_UNITS].decode("utf-16-le", "ignore")]
    return "\n".join(kept), cut is not None
