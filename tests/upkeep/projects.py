"""Folders like those that the client keeps for each project."""

from memvet.probe.projects import client_slug
from tests.support.folders import write
from tests.upkeep.driver import prose


def native(name, body=None, type="feedback", **metadata):
    keys = "".join(f"  {key}: {value}\n" for key, value in {"node_type": "memory", "type": type, **metadata}.items())
    return f"---\nname: {name}\ndescription: About {name}\nmetadata:\n{keys}---\n\n{body or prose(name)}\n"


def project(home, name, files):
    repository = home / "Development" / name
    repository.mkdir(exist_ok=True)
    folder = home / ".claude/projects" / client_slug(str(repository.resolve())) / "memory"
    write(folder, files)
    return folder
