"""memvet.toml, the optional file of thresholds and rule selection that travels with the memory."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from memvet.errors import CannotCheck
from memvet.host.local import LOCAL, Host
from memvet.probe.files import read
from memvet.store.schemas import schema, validator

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


def load_config(folder: Path, host: Host = LOCAL) -> Config:
    path = folder / CONFIG
    defaults = {key: details["default"] for key, details in schema("config")["properties"].items()}
    text = read_text(path, host)
    if not text:
        return Config(**defaults)
    try:
        chosen = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise CannotCheck(f"{path} is not valid TOML: {error}") from None
    for key in chosen.keys() - defaults.keys():
        raise CannotCheck(f"{path} has the unknown key `{key}`. {did_you_mean(key, defaults)}")
    for violation in validator("config").iter_errors(chosen):
        raise CannotCheck(f"{path} has a wrong value for `{violation.path[0]}`: {violation.message}")
    return Config(**(defaults | chosen))


def read_text(path: Path, host: Host, limit: int = 16 * 1024 * 1024) -> str:
    """One of memvet's own files in the memory folder; empty when there is none."""
    file = host.call(read, str(path), limit)
    if file and file["problem"]:
        raise CannotCheck(f"{path} {file['problem']}")
    return file["text"].removeprefix("\ufeff") if file else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(sorted(known))}."
