"""What memories say about code still holds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memvet.engine import Flag, NotVerified, rule
from memvet.engine.repair import Repair, with_replacement
from memvet.engine.results import Finding
from memvet.errors import Refused
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.store import Store
from memvet.references.citations import citations, stale_citations
from memvet.references.dead import dead_references

if TYPE_CHECKING:
    from memvet.edit.plan import Plan


def follow_rename(plan: Plan, findings: Sequence[Finding]) -> None:
    """Write a renamed file's new path, and log the lines as they were. A line that has both paths is left alone."""
    from memvet.edit.lines import split
    from memvet.edit.relinking import words_replaced

    [finding] = findings
    memory, old, new = plan.memory(finding.path), finding.subject, finding.replacement
    lines, replaced = split(memory.raw), []
    for number, line in enumerate(lines[memory.body_line - 1 :], memory.body_line - 1):
        if words_replaced(line, {new: ""}) == line != (rewritten := words_replaced(line, {old: new})):
            lines[number] = rewritten
            replaced.append(f"“{line.strip()}”")
    if not replaced:
        raise Refused(f"`{old}` does not stand where it can be replaced safely.")
    plan.write(memory.path, "".join(lines))
    plan.log(f"updated {memory.path} — {old} is now {new}; it said {', '.join(replaced)}")


@rule("dead-reference", spec="6.5", heavy=True, repair=Repair(follow_rename, "content", with_replacement))
def test_paths_and_symbols_exist(store: Store, host: Host, places: Places, flag: Flag) -> None:
    """Paths and symbols in memories still exist: an agent goes looking for a deleted file, or writes it anew.

    A warning has proof: git shows the thing deleted or renamed, and nothing suggests that the writer knew. With no
    history to ask, a clearly written path (in a code span, with a slash and an extension) is a warning too. What is
    only likely to be dead is a note, and library names and examples are passed over. `memvet fix` writes a new path
    only where the old one was there when the line was written, and git shows one certain rename.

    A memory is checked against the repository that its `repository` key names, or else against its folder's. A shared
    one is checked against the repositories that its text names, or that hold its other references.
    """
    _require_repository(places)
    for dead in dead_references(flag.each(store.live), host, places):
        flag(**dead._asdict())


@rule("stale-citation", marks=["lint"], severity="warning")
def test_cited_files_are_unchanged(store: Store, host: Host, places: Places, flag: Flag) -> None:
    """Cited files exist and have not changed: `cites` names the code that a memory is true of.

    Each entry is a path, a folder or a glob (`*`, `**`, `?`, `{a,b}`). It is stale when it matches nothing, or when a
    file that it matches has changed since the day of `verified_at`, or since the memory was last written if it has no
    such key. Git dates the change where it can, and the mtime does otherwise.
    """
    citing = flag.each([memory for memory in store.live if citations(memory)])
    if citing:
        _require_repository(places)
    for stale in stale_citations(citing, host, places):
        flag(**stale._asdict())


def _require_repository(places: Places) -> None:
    if places.project and places.project.is_left_behind and not places.project.root:
        raise NotVerified(f"the repository of {places.memory_dir} has been moved or deleted")
