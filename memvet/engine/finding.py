"""One thing that a rule found."""

from hashlib import sha256
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Spot(NamedTuple):
    """A place in a file: relative to the memory folder for memories, absolute for everything else."""

    path: str
    line: int | None = None


class Finding(NamedTuple):
    id: str
    rule: str
    severity: Severity
    host: str
    folder: str  # the memory folder that was being checked
    path: str
    line: int | None
    subject: str  # the path, symbol, link or key that it is about
    message: str
    fix: str
    group: str = ""  # findings with one cause, such as a moved folder, share it and are shown together
    replacement: str = ""  # what the subject should become, when that is known
    new: bool = False  # the run that this one is compared with did not have it
    project: str | None = None  # None for the shared memory

    @property
    def key(self) -> str:
        return finding_key(self.id, self.project)

    @property
    def fails(self) -> bool:
        return self.severity != "note"

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def finding_id(rule: str, path: str, subject: str) -> str:
    """Free of line and message, so that an ack outlives an edit of the file and the passing of days."""
    return sha256("\0".join((rule, path, subject)).encode("utf-8", "backslashreplace")).hexdigest()[:12]


def finding_key(id: str, project: str | None) -> str:
    """Two projects can each have a file of one name with the same fault, and those are two findings with one id."""
    return f"{project}/{id}" if project else id
