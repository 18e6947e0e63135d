"""Where the harness is on a host."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memvet.errors import Refused
from memvet.host import LOCAL, Host
from memvet.probe.files import status
from memvet.probe.places import locate
from memvet.probe.projects import Project, checkout_of, project_at

if TYPE_CHECKING:
    from memvet.probe.adoption import Account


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
    memory_dir: Path  # the folder that is being worked on: the shared one, or else `project`'s
    shared_dir: Path
    unit_dir: Path
    state_dir: Path  # of this account alone
    cache_dir: Path
    is_own_home: bool  # false under another --home, whose scheduler is not the caller's
    record: dict[str, Any]  # what the install recorded; empty when there was none
    project: Project | None = None

    def of(self, project: Project | None) -> Places:
        """The same places, with a project's memory folder and its repository in place of the shared ones."""
        if project is None:
            return self
        # Sessions that start in the home are about no one repository, and the whole home is too much to search.
        is_specific = project.root and not self.home.is_relative_to(project.root)
        dev_dir = Path(project.root) if is_specific else self.dev_dir
        return self._replace(project=project, memory_dir=Path(project.folder), dev_dir=dev_dir)

    @property
    def config_dirs(self) -> list[Path]:
        """The folders whose memvet.toml applies, the stronger one last."""
        return list(dict.fromkeys((self.shared_dir, self.memory_dir)))


def find_places(where: Where, host: Host = LOCAL) -> Places:
    found = host.call(locate, *where)
    paths: dict[str, Any] = {key: Path(value) for key, value in found.items() if isinstance(value, str)}
    return Places(**(found | paths))


def find_account(places: Places, host: Host = LOCAL, *others: str) -> Account:
    """Every project and memory folder of the account. `others` are folders of further projects."""
    from memvet.probe.adoption import LeftBehind, account  # with git, which most commands do without

    folders = (places.home, places.claude_dir, places.dev_dir, places.state_dir, places.shared_dir)
    found = host.call(account, *map(str, folders), *others)
    return {
        "projects": [Project(*row) for row in found["projects"]],
        "left_behind": [LeftBehind(*row) for row in found["left_behind"]],
        "folders": [Project(*row) for row in found["folders"]],
    }


def named_project(name: str, places: Places, host: Host = LOCAL) -> Project:
    """The project that a name or a folder means. The folder may be any in its repository, or its memory folder."""
    path = os.path.abspath(os.path.expanduser(name))
    is_folder = (found := host.call(status, path)) is not None and found["kind"] == "folder"
    account = find_account(places, host)
    projects = {project.folder: project for project in account["folders"] if not project.is_pooled}
    known = list(dict.fromkeys([*account["projects"], *projects.values()]))
    fitting = [project for project in known if project.name == name]
    fitting = fitting or [one for one in account["projects"] if os.path.basename(one.root) == name]
    if len(fitting) > 1:
        raise Refused(f"{name} could mean {' or '.join(one.root or one.folder for one in fitting)}. Give its folder.")
    if fitting or path in projects:
        return fitting[0] if fitting else projects[path]
    if not is_folder:
        names = ", ".join(project.name for project in projects.values()) or "none"
        raise Refused(f"No project is called {name}, and it is not a folder. The projects with memory are: {names}.")
    project = Project(
        *host.call(project_at, host.call(checkout_of, path) or path, str(places.home), str(places.claude_dir))
    )
    return next((one for one in known if one[1:] == project[1:]), project)
