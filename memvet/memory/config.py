"""memvet.toml, the optional file of thresholds and rule selection that travels with the memory."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from memvet.errors import CannotCheck
from memvet.host.local import LOCAL, Host
from memvet.memory.schemas import schema, validator
from memvet.probe.files import read

CONFIG = "memvet.toml"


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


def load_config(folders: Iterable[Path], host: Host = LOCAL) -> Config:
    """The defaults, overridden key by key by the file of each folder in turn."""
    values = {key: details["default"] for key, details in schema("config")["properties"].items()}
    for folder in folders:
        values |= _chosen(folder / CONFIG, host)
    return Config(**values)


def _chosen(path: Path, host: Host) -> dict[str, Any]:
    if not (text := read_text(path, host)):
        return {}
    try:
        chosen = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"{path} is not valid TOML: {error}") from None
    for key in chosen.keys() - Config._fields:
        raise CannotCheck(f"{path} has the unknown key `{key}`. {did_you_mean(key, Config._fields)}")
    for violation in validator("config").iter_errors(chosen):
        raise CannotCheck(f"{path} has a wrong value for `{violation.path[0]}`: {violation.message}")
    return chosen


def read_text(path: Path, host: Host, limit: int = 16 * 1024 * 1024) -> str:
    """One of memvet's own files in the memory folder; empty when there is none."""
    file = host.call(read, str(path), limit)
    if file and file["problem"]:
        raise CannotCheck(f"{path} {file['problem']}")
    return file["text"].removeprefix("\ufeff") if file else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(sorted(known))}."
