"""What rules find, and the record of a run, from which every report is rendered."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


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
    case: str = ""  # the name of its kind, in a rule that has several
    repair: str = ""  # "edit" or "deletion", when `memvet fix` can deal with it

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


Status = Literal["passed", "failed", "not-applicable", "not-verified", "could-not-check", "crashed"]
WORST_FIRST: list[Status] = ["crashed", "could-not-check", "failed", "not-verified", "passed", "not-applicable"]
FAILED_TEST = "failed tests"  # the group of the findings that stand for an assertion, which no ack can silence
TURNED_OFF = "turned off in memvet.toml"
NOTHING_TO_EXAMINE = "there was nothing to examine"
CHANGED_CODE = "changed-code"  # the rule that --changed runs
OWN_FILES = "config-and-acks"  # the rule on the config and the acks, which neither of them can turn off or silence


class CommandOutput(NamedTuple):
    """A command that was really run, and what it printed."""

    title: str
    command: str
    output: str
    status: int


@dataclass
class Result:
    """What one rule made of one host."""

    rule: str
    title: str
    spec: str
    mark: str  # "install" or "lint"
    host: str
    folder: str = ""  # the memory folder; unknown when the host is out of reach
    project: str | None = None  # None for the shared memory
    status: Status = "passed"
    reason: str = ""  # why, when the status is neither passed nor failed
    examined: int = 0
    silenced: int = 0
    findings: list[Finding] = field(default_factory=list)
    evidence: list[CommandOutput] = field(default_factory=list)

    @property
    def target(self) -> tuple[str, str, str | None]:
        """Several projects can have one folder, when the user has chosen that."""
        return self.host, self.folder, self.project

    @property
    def broke(self) -> bool:
        return self.status in ("could-not-check", "crashed")

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Result:
        """Rebuild a result that came from a pytest-xdist worker as lists and dicts."""
        rows: dict[str, Any] = {
            "findings": [Finding(*row) for row in plain["findings"]],
            "evidence": [CommandOutput(*row) for row in plain["evidence"]],
        }
        return cls(**(plain | rows))

    def to_plain(self) -> dict[str, Any]:
        return vars(self) | {"findings": [*map(list, self.findings)], "evidence": [*map(list, self.evidence)]}


@dataclass
class Run:
    date: str
    results: list[Result]
    overviews: list[dict[str, Any]]  # one for each folder on each host: see memvet.engine.evaluate
    agent: str = ""
    model: str = ""
    given: tuple[str, ...] = ()  # the options that chose the folders, for the commands that a report suggests

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]

    @cached_property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(result.host for result in self.results))

    @property
    def exit_status(self) -> int:
        reasons = {result.reason for result in self.results if result.rule != OWN_FILES}
        if reasons == {TURNED_OFF} or not self.results or any(result.broke for result in self.results):
            return 2
        return 1 if any(result.status == "failed" for result in self.results) else 0
