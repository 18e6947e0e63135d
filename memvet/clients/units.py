"""Read systemd units and schedules by their meaning, whichever way they are spelt."""

import codecs
import os
import re
from pathlib import Path
from typing import NamedTuple

from memvet.clients.layout import Disk
from memvet.engine import Spot

_SECONDS = {"": 1, "s": 1, "sec": 1, "second": 1, "seconds": 1, "h": 3600, "hr": 3600, "hour": 3600, "hours": 3600}
_SECONDS |= dict.fromkeys(("m", "min", "minute", "minutes"), 60)
_HARMLESS = {
    *("Description", "Documentation", "After", "Before", "Wants", "OnFailure", "OnSuccess", "Alias"),
    *("AccuracySec", "FixedRandomDelay", "WakeSystem", "OnBootSec", "OnStartupSec", "OnUnitActiveSec"),
    *("IOSchedulingClass", "IOSchedulingPriority", "IOWeight", "CPUSchedulingPolicy", "CPUWeight", "CPUQuota"),
    *("StandardOutput", "StandardError", "SyslogIdentifier", "NoNewPrivileges", "UMask"),
}
_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|[^\s"'\\])+""")
_PIECE = re.compile(r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^"'\\])+)""")


class Directive(NamedTuple):
    value: str
    at: Spot


Unit = dict[str, list[Directive]]  # by "Section.Key", in order


def unit_at(path: Path, disk: Disk) -> Unit:
    """A unit with its drop-ins, which can be for its type, for a prefix of its name, or for itself."""
    folders = (f"{path.suffix[1:]}.d", f"memory-{path.suffix}.d", f"{path.name}.d")
    by_name = {conf.name: conf for folder in folders for conf in disk.inside(path.parent / folder)}
    files = [path, *(by_name[name] for name in sorted(by_name) if not disk.problem(by_name[name]))]
    return read_unit({file: disk.document(file).text for file in files})


def is_harmless(name: str, value: str) -> bool:
    """Whether a directive is known to leave the lint running."""
    key = name.partition(".")[2]
    if key in ("TimeoutStartSec", "TimeoutSec"):
        return value in ("0", "infinity") or seconds(value) >= 300
    if key == "Environment":
        return not re.search(r"\b(MEMVET|CLAUDE|HOME=|LD_|ENV=)", value)
    return key in _HARMLESS or "X-" in (name[:2], key[:2])


def read_unit(files: dict[Path, str]) -> Unit:
    """A unit file followed by its drop-ins. An empty value clears those before it."""
    unit: Unit = {}
    for path, text in files.items():
        section, pending = "", ""
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line.startswith(("#", ";")):
                continue
            if line.endswith("\\"):
                pending += f"{line[:-1]} "
                continue
            line, pending = pending + line, ""
            key, is_assignment, value = map(str.strip, line.partition("="))
            if line.startswith("[") and line.endswith("]"):
                section = line[1:-1]
            elif is_assignment:
                name = f"{section}.{key}"
                unit[name] = [*unit.get(name, []), Directive(value, Spot(str(path), number))] if value else []
    return unit


def command_words(value: str, home: Path) -> list[str]:
    """The words of an ExecStart= line, with quotes, escapes, `%h`, `%%` and `$$` resolved."""
    replacements = {"%h": str(home), "%%": "%", "$$": "$"}

    def resolved(word: str) -> str:
        unquoted = "".join("".join(piece) for piece in _PIECE.findall(word))
        unescaped = os.fsdecode(codecs.decode(os.fsencode(unquoted), "unicode_escape").encode("latin-1"))
        return re.sub(r"%h|%%|\$\$", lambda match: replacements[match[0]], unescaped)

    try:
        return [resolved(word) for word in _WORD.findall(value.lstrip("-:+!"))]
    except UnicodeError:
        return []


def is_true(value: str) -> bool:
    return value.lower() in ("1", "yes", "y", "true", "t", "on")


def seconds(span: str) -> int:
    return sum(int(count) * _SECONDS.get(name, 0) for count, name in re.findall(r"(\d+)\s*([a-z]*)", span))


def is_sunday_at_three(calendar: str) -> bool:
    return re.fullmatch(r"sun(day)?\s+((\*-)?\*-\*\s+)?0?3:0?0(:0?0)?", calendar, re.IGNORECASE) is not None
