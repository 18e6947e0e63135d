"""memvet's own files in a memory folder: the config and the acks.

A damaged file gives whatever can be read of it, so that one typo does not stop every rule and hook.
"""

import json
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from memvet.host import LOCAL, Host
from memvet.memory.retired import Retired
from memvet.memory.schemas import schema, validator
from memvet.probe.files import read

CONFIG = "memvet.toml"
ACKS = "memvet-acks.jsonl"
INSTALL_ACKS = "memvet/acks.jsonl"  # in the client's folder, since an agent may write to a memory folder unasked
_MAX_BYTES = 16 * 1024 * 1024
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7}|={7}|>{7}|\|{7}).*")


class Config(NamedTuple):
    """Defaults and limits are in schemas/config.schema.json."""

    select: list[str]
    ignore: list[str]
    stale_project_days: int
    archive_days: int
    index_line_characters: int
    long_memory_lines: int
    compaction_lines: int
    claude_md_lines: int
    duplicate_similarity: float
    flush_every_turns: int
    push_memories: bool
    retired: list[Retired]


class Damage(NamedTuple):
    """A part of one of these files that had to be left out."""

    path: Path
    line: int | None
    cause: str  # worded to follow the file's name


class Ack(NamedTuple):
    id: str
    reason: str
    acked: str  # the day on which it was given
    until: date | None  # the last day on which it holds


def load_config(folders: Iterable[Path], host: Host = LOCAL) -> Config:
    """The defaults, overridden key by key by what can be read of each folder's file. Retired facts add up."""
    return combined_config(read_config(folder / CONFIG, host)[0] for folder in folders)


def combined_config(layers: Iterable[dict[str, Any]]) -> Config:
    values = {key: details["default"] for key, details in schema("config")["properties"].items()}
    for chosen in layers:
        values |= chosen | {"retired": values["retired"] + [Retired(**entry) for entry in chosen.get("retired", ())]}
    return Config(**values)


def read_config(path: Path, host: Host) -> tuple[dict[str, Any], list[Damage]]:
    """The settings of one file that are sound, and what is wrong with the others."""
    text, damage = _read_text(path, host)
    try:
        chosen = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        chosen = _salvaged(text)
        damage += _conflict_in(path, text) or [Damage(path, None, f"is not valid TOML: {error}")]
    for key in sorted(chosen.keys() - Config._fields):
        damage.append(Damage(path, None, f"has the unknown key `{key}`. {did_you_mean(key, Config._fields)}"))
        del chosen[key]
    violations = validator("config").iter_errors(chosen) if chosen else ()
    wrong: dict[Any, str] = {tuple(violation.path)[:2]: violation.message for violation in violations}
    for (key, *item), cause in sorted(wrong.items(), reverse=True):  # from the end, so that positions stay right
        damage.append(Damage(path, None, f"has a wrong value for `{key}`: {cause}"))
        holder, place = (chosen[key], item[0]) if item else (chosen, key)
        del holder[place]
    return chosen, damage


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(sorted(known))}."


def read_acks(path: Path, host: Host = LOCAL) -> tuple[dict[str, Ack], list[Damage]]:
    """The acks by finding id, and the lines that are none.

    Of two for one id the newer holds, or else the later line, because a union merge leaves lines in any order.
    """
    text, damage = _read_text(path, host)
    damage += _conflict_in(path, text)
    acks: dict[str, Ack] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or _CONFLICT_MARKER.match(line):
            continue
        try:
            entry = json.loads(line)
            earlier = acks[entry["id"]].acked if entry["id"] in acks else ""
            until = date.fromisoformat(entry["until"]) if entry.get("until") else None
            if (acked := entry.get("acked") or earlier) >= earlier:
                acks[entry["id"]] = Ack(entry["id"], entry["reason"], acked, until)
        except ValueError, KeyError, TypeError, AttributeError, RecursionError:
            shape = 'a JSON object with "id", "reason" and perhaps "until" (YYYY-MM-DD)'
            damage.append(Damage(path, number, f"has a line that is not {shape}"))
    return acks, damage


def _salvaged(text: str) -> dict[str, Any]:
    """What each setting and each table says when it is read alone."""
    top, *tables = re.split(r"(?m)^(?=[ \t]*\[)", _CONFLICT_MARKER.sub("", text))
    chosen: dict[str, Any] = {}
    for piece in (*re.split(r"(?m)^(?=[ \t]*[\w-]+[ \t]*=)", top), *tables):
        for attempt in (piece, piece.partition("\n")[0]):
            with suppress(ValueError, RecursionError, TypeError):
                part = tomllib.loads(attempt)
                chosen |= part | {"retired": [*chosen.get("retired", ()), *part.get("retired", ())]}
                break
    return chosen


def _conflict_in(path: Path, text: str) -> list[Damage]:
    marker = _CONFLICT_MARKER.search(text)
    return [Damage(path, text.count("\n", 0, marker.start()) + 1, "has merge-conflict markers")] if marker else []


def _read_text(path: Path, host: Host) -> tuple[str, list[Damage]]:
    """Empty when there is no such file."""
    file = host.call(read, str(path), _MAX_BYTES)
    if file is None:
        return "", []
    if problem := file["problem"] or ("\0" in file["text"] and "is not UTF-8 text"):
        return "", [Damage(path, None, problem)]
    return file["text"].removeprefix("\ufeff"), []
