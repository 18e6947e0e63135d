"""The memory folders that a search or a hook looks at, and whose each memory in them is."""

import os
from functools import cached_property
from zlib import crc32

from memvet.probe.places import rehearsal_project
from memvet.probe.projects import Project, is_about, is_same, repository_name
from memvet.search.sources import Source, list_sources


class View:
    """One project's memory with the shared one, or, with no project `here`, any folders. Hooks import this."""

    def __init__(self, places: dict[str, object], here: Project | None, *, confined: bool = True) -> None:
        """`places` has the keys of `Places`. If `confined`, no symlink is followed out of the folders."""
        self.home, self.claude_dir, self.dev_dir, self.shared_dir, self.state_dir, self.cache_dir = (
            str(places[key]) for key in ("home", "claude_dir", "dev_dir", "shared_dir", "state_dir", "cache_dir")
        )
        if here and here == rehearsal_project():  # it has no cache, and would index the whole shared memory anew
            self.shared_dir = here.folder
        self.here, self.confined = here, confined
        self.name = here.folder if here else "alone"
        self.projects = [here] if here else []  # those that a `repository` key may mean
        self.files: dict[str, list[str]] = {}  # of a folder that was left behind, only those not yet adopted
        self.folders = self._present(self.projects)
        self._owners: dict[tuple[str, str], Project | None] = {}

    def widen(self, owners: list[Project], projects: list[Project], files: dict[str, list[str]]) -> None:
        """Take in the folders of every project."""
        self.name, self.folders, self.projects, self.files = "all", self._present(owners), projects, files

    def _present(self, owners: list[Project]) -> dict[str, Project | None]:
        """Each folder that exists, with its project. None means that all projects share it."""
        own = [one for one in owners if not is_same(one.folder, self.shared_dir)]
        folders = {one.folder: None if one.is_pooled else one for one in own} | {self.shared_dir: None}
        return {folder: owner for folder, owner in folders.items() if os.path.isdir(folder)}

    @cached_property
    def sources(self) -> dict[int, Source]:
        return list_sources(list(self.folders), self.files, confined=self.confined)

    @property
    def index_file(self) -> str:
        return self.cache_file("search", "sqlite")

    def cache_file(self, kind: str, extension: str) -> str:
        """Each set of folders has caches of its own, so that a word's weight depends on those folders alone."""
        return f"{self.cache_dir}/{kind}-{crc32(os.fsencode(f'{self.shared_dir} {self.name}')):08x}.{extension}"

    def owner_of(self, folder: str, repository: str) -> Project | None:
        """The project of a memory, from its folder and its `repository` key. None means that it is shared."""
        if not repository:
            return self.folders[folder]
        if (folder, repository) not in self._owners:
            fitting = [project for project in self.projects if is_about(repository, project.root, self.home)]
            fitting.sort(key=lambda project: not project.opted_out_by)  # of two namesakes, respect an opt-out
            stranger = self.folders[folder] or Project(repository_name(repository), "", folder)
            self._owners[folder, repository] = next(iter(fitting), stranger)
        return self._owners[folder, repository]

    def is_wanted(self, folder: str, repository: str) -> bool:
        owner, here = self.owner_of(folder, repository), self.here
        is_own_folder = here and not here.is_pooled and folder == here.folder != self.shared_dir
        return not owner or not (owner.opted_out_by or (here and owner != here and not is_own_folder))
