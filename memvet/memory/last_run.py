"""What the last weekly run saw. It is true of one machine, so it is kept outside the memory folder."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from memvet.host import LOCAL, Host
from memvet.probe.files import json_object
from memvet.probe.memory import MAX_LOG_BYTES, REPORTS

OLD_LAST_RUN = f"{REPORTS}/.last-run.json"  # where version 0.1.0 kept it, in the memory folder


def last_run_file(state_dir: Path, folder: Path) -> Path:
    return state_dir / "last-runs" / f"{sha256(bytes(folder)).hexdigest()[:16]}.json"


def load_last_run(state_dir: Path, folder: Path, host: Host = LOCAL) -> dict[str, Any]:
    """Empty before the first run. It is derived data, so a damaged file counts as none and the next run replaces it."""
    files = (last_run_file(state_dir, folder), folder / OLD_LAST_RUN)
    seen: dict[str, Any] = next(filter(None, (host.call(json_object, str(file), MAX_LOG_BYTES) for file in files)), {})
    project_logs = seen.get("project_logs", {})
    logs = [seen.get("log", []), *project_logs.values()] if isinstance(project_logs, dict) else [None]
    return seen if _is_list_of(str, seen.get("findings", [])) and all(_is_list_of(int, log) for log in logs) else {}


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {kind}
