"""An index also speaks of the repository's files, and those are no lost memories."""

import posixpath

from memvet.host.local import Host
from memvet.host.places import Places
from memvet.memory.index import Entry
from memvet.probe import git
from memvet.probe.files import status_many


def in_repository(entries: list[Entry], places: Places, host: Host) -> set[Entry]:
    """A link has to be right from the repository's root. A name with no link may be that of any tracked file."""
    if not entries:
        return set()
    found = host.call(status_many, [f"{places.dev_dir}/{entry.target}" for entry in entries])
    names = set() if all(entry.is_link for entry in entries) else _tracked_names(places, host)
    return {
        entry
        for entry in entries
        if found[f"{places.dev_dir}/{entry.target}"] or (not entry.is_link and entry.target in names)
    }


def _tracked_names(places: Places, host: Host) -> set[str]:
    """Memory folders are often tracked too, and a sub-agent's holds namesakes of another's memories."""
    paths = (host.call(git.output, str(places.dev_dir), "ls-files", "-z") or "").split("\0")
    ours = f"{places.memory_dir.name}/"
    return {posixpath.basename(path) for path in paths if "memory/" not in path and ours not in path}
