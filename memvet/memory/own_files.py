"""memvet's own files in a memory folder: the config, the acks, and what the last weekly run saw."""

import json
import tomllib
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from memvet.errors import CannotCheck
from memvet.host import LOCAL, Host
from memvet.memory.retired import Retired
from memvet.memory.schemas import schema, validator
from memvet.probe.files import json_object, read
from memvet.probe.memory import MAX_LOG_BYTES, REPORTS

CONFIG = "memvet.toml"

ACKS = "memvet-acks.jsonl"

LAST_RUN = f"{REPORTS}/.last-run.json"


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


class Ack(NamedTuple):
    id: str
    reason: str
    until: date | None  # the last day on which it holds


def load_config(folders: Iterable[Path], host: Host = LOCAL) -> Config:
    """The defaults, overridden key by key by the file of each folder in turn. Retired facts add up."""
    values = {key: details["default"] for key, details in schema("config")["properties"].items()}
    for folder in folders:
        chosen = _chosen(folder / CONFIG, host)
        values |= chosen | {"retired": values["retired"] + [Retired(**entry) for entry in chosen.get("retired", ())]}
    return Config(**values)


def read_text(path: Path, host: Host, limit: int = 16 * 1024 * 1024) -> str:
    """One of memvet's own files in the memory folder; empty when there is none."""
    file = host.call(read, str(path), limit)
    if file and file["problem"]:
        raise CannotCheck(f"{path} {file['problem']}")
    return file["text"].removeprefix("\ufeff") if file else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"There are: {', '.join(sorted(known))}."


def load_acks(folder: Path, host: Host = LOCAL) -> dict[str, Ack]:
    """The acks by finding id. A later line replaces an earlier one."""
    acks = {}
    for number, line in enumerate(read_text(folder / ACKS, host).split("\n"), 1):
        try:
            if line.strip():
                entry = json.loads(line)
                until = date.fromisoformat(entry["until"]) if entry.get("until") else None
                acks[entry["id"]] = Ack(entry["id"], entry["reason"], until)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            shape = 'a JSON object with "id", "reason" and perhaps "until" (YYYY-MM-DD)'
            raise CannotCheck(f"line {number} of {folder / ACKS} is not {shape}: correct or remove it") from None
    return acks


def load_last_run(folder: Path, host: Host = LOCAL) -> dict[str, Any]:
    """What the last weekly run saw. A missing or damaged file counts as empty, and the next run replaces it."""
    seen: dict[str, Any] = host.call(json_object, str(folder / LAST_RUN), MAX_LOG_BYTES)
    project_logs = seen.get("project_logs", {})
    logs = [seen.get("log", []), *project_logs.values()] if isinstance(project_logs, dict) else [None]
    return seen if _is_list_of(str, seen.get("findings", [])) and all(_is_list_of(int, log) for log in logs) else {}


def fingerprints(log: str) -> dict[int, int]:
    """A checksum for each line of the log, by line number. Blank lines and trailing spaces are ignored."""
    lines = enumerate(log.removeprefix("\ufeff").split("\n"), 1)
    return {number: crc32(line.rstrip().encode("utf-8", "surrogateescape")) for number, line in lines if line.strip()}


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


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {kind}
