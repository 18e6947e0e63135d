"""Where the harness is on a host."""

from pathlib import Path
from typing import Any, NamedTuple

from memvet.host.local import LOCAL, Host
from memvet.probe.places import locate


class Where(NamedTuple):
    """What the user said on the command line. Anything left out is worked out on the host."""

    home: str | None = None
    claude_dir: str | None = None
    dev_dir: str | None = None
    memory_dir: str | None = None


class Places(NamedTuple):
    """Absolute paths on the host, which need not be this machine."""

    home: Path
    claude_dir: Path
    dev_dir: Path
    memory_dir: Path
    spec_memory_dir: Path  # where §1 puts it; the user's own autoMemoryDirectory may say otherwise
    unit_dir: Path
    state_dir: Path
    cache_dir: Path
    is_own_home: bool  # false under another --home, whose scheduler is not the caller's
    record: dict[str, Any]  # what the install recorded; empty when there was none


def find_places(where: Where, host: Host = LOCAL) -> Places:
    found = host.call(locate, *where)
    paths: dict[str, Any] = {key: Path(value) for key, value in found.items() if isinstance(value, str)}
    return Places(**(found | paths))
