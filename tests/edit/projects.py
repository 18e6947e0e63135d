"""Folders like those that the client keeps for each project."""

from datetime import date

from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.probe.projects import Project, client_slug, folders_with_slug
from tests.edit.driver import prose
from tests.support.folders import TODAY, memory_dir_of, write
from tests.support.processes import git


def native(name, body=None, type="feedback", **metadata):
    keys = "".join(f"  {key}: {value}\n" for key, value in {"node_type": "memory", "type": type, **metadata}.items())
    return f"---\nname: {name}\ndescription: About {name}\nmetadata:\n{keys}---\n\n{body or prose(name)}\n"


def folder_of(home, root):
    return home / ".claude/projects" / client_slug(str(root.resolve())) / "memory"


def project(home, name, files):
    """A repository in the dev folder. Returns its memory folder."""
    repository = home / "Development" / name
    if not repository.exists():
        repository.mkdir(parents=True)
        git("init", "-q", "--template=", cwd=repository)
    write(folder_of(home, repository), files)
    return folder_of(home, repository)


def text_of(path):
    return path.read_bytes().decode("utf-8", "surrogateescape")


def failures(home, folder, today=TODAY):
    """The rule and the path of each error and warning in one folder."""
    root = next(folders_with_slug(folder.parent.name), "")
    own = None if folder == memory_dir_of(home) else Project("project", root, str(folder))
    target = Target(Options(Where(str(home)), date.fromisoformat(today), project=own))
    results = [evaluate(rule, target) for rule in load_rules("memory")]
    assert [result.reason for result in results if result.status in ("crashed", "could-not-check")] == []
    return sorted((finding.rule, finding.path) for result in results for finding in result.findings if finding.fails)
