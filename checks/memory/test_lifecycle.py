"""A replaced memory leaves the index, waits in the archive, and can then be deleted."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from memvet.engine import Flag, rule
from memvet.engine.repair import Repair
from memvet.engine.results import Finding
from memvet.memory.document import Memory
from memvet.memory.log import archive_starts
from memvet.memory.own_files import Config
from memvet.memory.store import Store, Supersession, cycles, successors, supersessions

if TYPE_CHECKING:
    from memvet.edit.plan import Plan


def unfinished_only(findings: Sequence[Finding], store: Store) -> Iterable[Finding]:
    """A cycle, or a name that fits no file, is left for a person to settle."""
    pairs = {(pair.old.path, pair.new.path) for pair in supersessions(store)}
    return (finding for finding in findings if (finding.path, finding.subject) in pairs)


def finish_supersession(plan: Plan, findings: Sequence[Finding]) -> None:
    """Take the steps that are missing. An earlier repair may already have archived either of the two files."""
    from memvet.edit.archiving import supersede

    now = plan.moved.get
    supersede(plan, [(now(each.path, each.path), now(each.subject, each.subject)) for each in findings])


@rule(
    "supersession-chain",
    spec="2, 6.5",
    repair=Repair(finish_supersession, "location", unfinished_only, is_batched=True),
)
def test_supersessions_are_complete(store: Store, today: date, config: Config, flag: Flag) -> None:
    """Every supersession is complete: until it is, the old fact and the new one are both recalled.

    The newer memory lists the older under `updates`, the older names it in `superseded_by`, lies in archive/ and is
    out of the index. Chains are fine; cycles are not. An older file may be gone once its time in the archive is up.
    """
    pairs = flag.each(supersessions(store))
    successor = successors(pairs)
    circular = set()
    for cycle in cycles(successor):
        circular.update(cycle)
        trail = " → ".join(f"`{memory.path}`" for memory in [*cycle, cycle[0]])
        fix = "Decide which one is current, and take `superseded_by` off it and its name out of the others' `updates`."
        flag(cycle[0].at("superseded_by"), f"is superseded in a cycle: {trail}", fix=fix, severity="error")

    for pair in pairs:
        if pair.old not in circular and (undone := list(_undone_steps(pair, successor, store))):
            message = f"is superseded by `{pair.new.path}`, but {', and '.join(undone)}"
            flag(pair.old.at("superseded_by"), message, fix="Run `memvet fix` to finish it.", subject=pair.new.path)

    for memory in store.memories:
        created = memory.date("created")
        may_have_expired = created is not None and (today - created).days > config.archive_days
        for key in ("superseded_by",) if may_have_expired else ("superseded_by", "updates"):
            for name in memory.names(key):
                if not store.resolve(name, memory.path):
                    store.require_whole()
                    message = f"has `{key}: {name}`, and there is no such memory, live or archived"
                    flag(memory.at(key), message, fix="Correct the name, or restore the file.", subject=name)


def delete_archives(plan: Plan, findings: Sequence[Finding]) -> None:
    from memvet.edit.expiring import delete_expired

    delete_expired(plan, [finding.path for finding in findings])


@rule("archive-expired", spec="2, 6.5", repair=Repair(delete_archives, "deletion", is_batched=True))
def test_the_archive_holds_nothing_expired(store: Store, today: date, config: Config, flag: Flag) -> None:
    """The archive holds nothing past its time: a superseded memory is kept 180 days from its successor's `created`.

    If it was archived later than that, as its `archived_at` or the log says, the time counts from then. Day 181 is
    expired. Nothing is deleted automatically, and a memory that was archived with no successor stays.
    """
    starts = archive_starts(store) if store.archived else {}
    for memory in flag.each(store.archived):
        if memory in starts and (age := (today - starts[memory]).days) > config.archive_days:
            fix = "Delete it with `memvet fix --delete-expired`, or keep it with `memvet ack`."
            flag(memory.at("superseded_by"), f"was superseded {age} days ago", fix=fix)


def _undone_steps(pair: Supersession, successor: dict[Memory, Memory], store: Store) -> Iterator[str]:
    if successor[pair.old] is not pair.new:
        # In a chain, the newest may list every one before it.
        if successor[pair.old] not in (store.resolve(name, pair.new.path) for name in pair.new.names("updates")):
            yield f"also by `{successor[pair.old].path}`"
        return
    if not pair.old_says_so:
        yield "does not say so in `superseded_by`"
    if not pair.new_says_so:
        yield "that file does not list it under `updates`"
    if not pair.old.is_archived:
        yield "is not in archive/"
    name = pair.old.path.removeprefix("archive/")
    if pair.old.path in store.index.listed or (name in store.index.missing and name != pair.new.path):
        yield "is still in the index"
