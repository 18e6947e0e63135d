"""What the last weekly run saw, kept beside its report."""

from pathlib import Path
from typing import Any
from zlib import crc32

from memvet.host.local import LOCAL, Host
from memvet.probe.files import json_object
from memvet.probe.memory import MAX_LOG_BYTES, REPORTS

LAST_RUN = f"{REPORTS}/.last-run.json"


def load_last_run(folder: Path, host: Host = LOCAL) -> dict[str, Any]:
    """Empty before the first run. It is derived data, so a damaged file counts as none and the next run replaces it."""
    seen: dict[str, Any] = host.call(json_object, str(folder / LAST_RUN), MAX_LOG_BYTES)
    project_logs = seen.get("project_logs", {})
    logs = [seen.get("log", []), *project_logs.values()] if isinstance(project_logs, dict) else [None]
    return seen if _is_list_of(str, seen.get("findings", [])) and all(_is_list_of(int, log) for log in logs) else {}


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {kind}


def fingerprints(log: str) -> dict[int, int]:
    """A checksum for each line of the log that says something, by line number. Blank lines and line ends are free."""
    lines = enumerate(log.removeprefix("\ufeff").split("\n"), 1)
    return {number: crc32(line.rstrip().encode("utf-8", "surrogateescape")) for number, line in lines if line.strip()}
