"""The account's projects, their own settings, and the memory that none of them loads."""

from memvet.clients.settings import Settings, read_settings
from memvet.engine import fact
from memvet.host.local import Host
from memvet.host.places import Places, find_account
from memvet.memory.document import Document
from memvet.probe.adoption import Account
from memvet.probe.files import read_many

__all__ = ["Account", "ProjectSettings"]

ProjectSettings = list[list[Settings]]


@fact
def account(host: Host, places: Places) -> Account:
    return find_account(places, host)


@fact
def project_settings(host: Host, places: Places, account: Account) -> ProjectSettings:
    """For each project that has any, the files that outrank the user's own, the stronger one last."""
    roots = dict.fromkeys([*(project.root for project in account["projects"]), str(places.dev_dir)])
    paths = [[f"{root}/.claude/{name}" for name in ("settings.json", "settings.local.json")] for root in roots]
    files = host.call(read_many, [path for pair in paths for path in pair])
    files.pop(str(places.claude_dir / "settings.json"), None)
    found = ([read_settings(Document(path, file)) for path in pair if (file := files.get(path))] for pair in paths)
    return [settings for settings in found if settings]
