"""The memory that a command can see from where it runs: the shared memory, and that of one project."""

import argparse
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memvet.edit.claims import current_session
from memvet.errors import Refused
from memvet.host.places import Places, find_account, find_places, named_project
from memvet.options import where_from
from memvet.probe.files import json_object
from memvet.probe.places import rehearsal_project
from memvet.probe.projects import Project, checkout_of, default_folder, folders_with_slug, is_same, project_at

SCOPES = ("project", "shared")


class Scopes(NamedTuple):
    shared: Places
    project: Project | None
    is_alone: bool = False  # --memory-dir has named one folder, and no other counts

    def require_willing(self) -> None:
        if self.project and self.project.opted_out_by:
            switch = f"{self.project.opted_out_by} turns auto memory off"
            raise Refused(f"{switch}, so memvet neither saves nor recalls anything in {self.project.name}.")

    def places(self, scope: str) -> Places:
        """The places for writing in one scope."""
        self.require_willing()
        if scope == "project" and self.project is None and not self.is_alone:
            raise Refused("This folder belongs to no project. Run the command in a repository, or pass --project=NAME.")
        return self.shared.of(self.project if scope == "project" else None)

    def default_scope(self, type: str = "") -> str:
        """The scope of a new memory: shared if it is about the user, and otherwise the current project."""
        return "project" if self.project and type != "user" else "shared"

    def in_view(self) -> list[Places]:
        """The project's folder and then the shared one, each once. With no project, the shared one and all others."""
        self.require_willing()
        if self.project:
            is_one_folder = is_same(self.project.folder, str(self.shared.memory_dir))
            return [self.shared.of(self.project)] + [self.shared] * (not is_one_folder)
        others = [] if self.is_alone else find_account(self.shared)["folders"]
        return [self.shared, *(self.shared.of(project) for project in others if not project.agent)]


def add_project_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", metavar="NAME|DIR", help="act as if run in this project (default: the one here)")


def scopes_from(args: argparse.Namespace) -> Scopes:
    """The scopes for the full `memvet` command, whose options can name other folders and projects."""
    places, name = find_places(where_from(args)), getattr(args, "project", None)
    if args.memory_dir and name:
        raise Refused("--memory-dir names one folder alone: leave out --project.")
    if args.memory_dir:
        return Scopes(places, None, is_alone=True)
    return _scopes(places, named_project(name, places) if name else _project_here(places))


def scopes_here(places: Places) -> Scopes:
    return _scopes(places, _project_here(places))


def _scopes(places: Places, project: Project | None) -> Scopes:
    """In the dev folder, whose own memory is the shared one, there is no project."""
    if project and not project.opted_out_by and is_same(project.folder, str(places.shared_dir)):
        is_dev_folder = is_same(project.root, str(places.dev_dir))
        if is_dev_folder or is_same(project.folder, default_folder(str(places.claude_dir), project.root)):
            return Scopes(places, None)
        project = project._replace(is_pooled=True)
    return Scopes(places, project)


def _project_here(places: Places) -> Project | None:
    """A session stays in the project where it started, wherever its shell has gone since."""
    home, claude_dir = str(places.home), str(places.claude_dir)
    if rehearsed := rehearsal_project():
        return rehearsed
    if of_session := _project_of_session(places):
        return of_session
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        raise Refused("The working folder has been deleted, so its project is not known. Change to another.") from None
    # A memory folder that is kept in git is no project itself. It belongs to the one that it is about.
    real, projects = Path(folder).resolve(), (places.claude_dir / "projects").resolve()
    if real.is_relative_to(places.shared_dir.resolve()):
        return None
    if projects in real.parents:
        root = next(folders_with_slug(real.relative_to(projects).parts[0]), None)
        return project_at(root, home, claude_dir) if root else None
    checkout = checkout_of(folder)
    project = project_at(folder, home, claude_dir)
    if checkout and not project.opted_out_by:
        return project_at(checkout, home, claude_dir)
    # Outside git, a folder is a project once the client keeps a folder for it or its own settings speak of memory.
    usual = default_folder(claude_dir, project.root)
    has_own_folder = project.folder != usual and not project.is_pooled
    return project if project.opted_out_by or has_own_folder or os.path.isdir(os.path.dirname(usual)) else None


def _project_of_session(places: Places) -> Project | None:
    """The current session's project, as the hooks recorded it. A command may not see the client's variables."""
    if session := current_session():
        with suppress(KeyError, TypeError):
            recorded = json_object(str(places.state_dir / "hooks.json"))["sessions"][session]
            if start := str(recorded["start_dir"]):
                parent = Path(recorded.get("folder", "")).parent
                is_given = parent.parent == places.claude_dir / "projects" and not parent.name.startswith("-")
                return project_at(
                    start, str(places.home), str(places.claude_dir), given=parent.name if is_given else None
                )
    return None
