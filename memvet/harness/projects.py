"""What outranks the user's settings, and the memory that the client has kept elsewhere."""

from pathlib import Path
from typing import NamedTuple

from memvet.engine import fact
from memvet.harness.layout import Disk
from memvet.harness.settings import Settings, read_settings
from memvet.host.local import Host
from memvet.host.places import Places
from memvet.probe.memory import is_memory
from memvet.probe.projects import client_slug
from memvet.probe.system import hidden_memory, project_settings
from memvet.store.document import Document


class Project(NamedTuple):
    files: list[Settings]  # the stronger one last

    def deciding(self, key: str) -> Settings | None:
        return next((file for file in reversed(self.files) if key in file.values), None)


class OtherFolder(NamedTuple):
    path: Path
    contents: str  # such as "3 memories"
    projects: list[str]
    is_twin: bool  # it is the dev folder's too, under another slug

    @property
    def is_stranded(self) -> bool:
        return not self.projects and not self.is_twin


@fact
def projects(host: Host, places: Places) -> list[Project]:
    found = host.call(project_settings, str(places.claude_dir), str(places.dev_dir))
    return [Project([read_settings(Document(*item)) for item in files.items()]) for files in found.values()]


@fact
def other_folders(host: Host, places: Places, disk: Disk) -> list[OtherFolder]:
    """The folders under projects/ whose memories the harness has no copy of."""
    disk.require_folder(places.memory_dir)
    dev_dir = disk.status(places.dev_dir)["real_path"] if disk.has(places.dev_dir) else str(places.dev_dir)
    twins = (places.spec_memory_dir, places.claude_dir / "projects" / client_slug(dev_dir) / "memory")
    return [
        OtherFolder(Path(found["folder"]), _contents(found["files"]), found["projects"], Path(found["folder"]) in twins)
        for found in host.call(hidden_memory, str(places.claude_dir), str(places.memory_dir))
    ]


def _contents(files: list[str]) -> str:
    count = sum(map(is_memory, files))
    return {0: "an index", 1: "1 memory"}.get(count, f"{count} memories")
