"""The `@rule` decorator, and the `flag` that a rule reports through."""

from collections.abc import Callable, Collection, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from memvet.engine.results import CommandOutput, Severity
from memvet.memory.document import Spot

if TYPE_CHECKING:
    from memvet.engine.repair import Repair


DEFINED: set[str] = set()  # the id of every rule that has been loaded, a user's own included


class Rule(NamedTuple):
    id: str
    check: Callable[..., None]
    spec: str
    marks: tuple[str, ...]
    severity: Severity
    harness_only: bool
    on_write: bool
    heavy: bool
    repair: Repair | None

    @property
    def doc(self) -> str:
        from inspect import getdoc  # slow to import, and the write hook needs only the title

        return getdoc(self.check) or self.id

    @property
    def half(self) -> str:
        """Which half of the checks it is in: "install", which `verify` runs, or "lint"."""
        return "lint" if "lint" in self.marks or {"install", "client", "live"}.isdisjoint(self.marks) else "install"

    @property
    def title(self) -> str:
        return title_of(self.check.__doc__ or self.id)


def rule[Check: Callable[..., None]](
    id: str,
    *,
    spec: str = "",
    marks: Sequence[str] = ("lint",),
    severity: Severity = "warning",
    harness_only: bool = False,
    on_write: bool = False,
    heavy: bool = False,
    repair: Repair | None = None,
) -> Callable[[Check], Check]:
    """Make a test function a rule. It stays the same function, and its docstring is the rule's documentation.

    `spec` is the clause or clauses that it enforces ("6.5", "2, 6.7"). A `harness_only` rule stays silent on the
    client's native folders. An `on_write` rule also runs on a single memory as soon as it has been written.
    The `heavy` ones run beside the others, in a second process. `repair` is what `memvet fix` does about a finding.
    """
    DEFINED.add(id)

    def marked(check: Check) -> Check:
        described = Rule(id, check, spec, tuple(marks), severity, harness_only, on_write, heavy, repair)
        vars(check).update(memvet_rule=described, __test__=True)  # pytest collects it whatever it is called
        return check

    return marked


def rule_of(function: object) -> Rule | None:
    described = getattr(function, "memvet_rule", None)
    return described if isinstance(described, Rule) else None


def title_of(doc: str) -> str:
    """A docstring's opening claim, up to its first colon or full stop."""
    return " ".join(doc.split()).partition(": ")[0].partition(". ")[0].removesuffix(".")


class Flagged(NamedTuple):
    spot: Spot
    message: str
    fix: str
    subject: str
    severity: Severity | None
    group: str
    replacement: str
    case: str


class Flag:
    """Collects everything that a rule finds, so that the first finding does not hide the second."""

    def __init__(self) -> None:
        self.flagged: list[Flagged] = []
        self.evidence: list[CommandOutput] = []
        self.examined: int | None = None  # None for a rule that does not count

    def __call__(
        self,
        at: Spot | PurePath | str,
        message: str,
        *,
        fix: str,
        subject: str = "",
        severity: Severity | None = None,
        group: str = "",
        replacement: str = "",
        case: str = "",
    ) -> None:
        """`message` follows the file's name. `subject` tells two findings of one rule in one file apart.

        `case` names the kind of finding, for a rule that has several.
        """
        spot = at if isinstance(at, Spot) else Spot(str(at))
        self.flagged.append(Flagged(spot, message, fix, subject, severity, group, replacement, case))

    def each[Things: Collection[object]](self, things: Things) -> Things:
        """Count `things` as examined, so that a report can tell a real pass from an empty one."""
        self.examined = (self.examined or 0) + len(things)
        return things

    def fold(self, case: str = "", when_over: int = 1) -> None:
        """Keep only the first finding of a case, and count the others in its message. A habit needs saying once.

        Up to `when_over` findings stay as they are.
        """
        notes = [item for item in self.flagged if item.case == case]
        if notes[when_over:]:
            first, folded = notes[0], set(notes)
            self.flagged = [item for item in self.flagged if item not in folded]
            self.flagged.append(first._replace(message=f"{first.message} ({len(notes) - 1:,} more like it here)"))

    def show(self, title: str, command: str, output: str, status: int) -> None:
        """Put a command that was run, and its real output, in the report."""
        self.evidence.append(CommandOutput(title, command, output, status))
