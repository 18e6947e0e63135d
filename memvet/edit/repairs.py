"""The repairs that findings call for. A finding says what to repair; the edit rests on the file as it is now."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from memvet.display import show_progress
from memvet.edit.adding import supersede
from memvet.edit.keys import with_name_replaced, without_name
from memvet.edit.lines import split, with_line
from memvet.edit.listing import add_entries
from memvet.edit.plan import Plan
from memvet.edit.relinking import RELATIONS, meaning, named, reference, retargeted, unlinked, words_replaced
from memvet.engine import facts
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.results import Finding, Result
from memvet.engine.target import Target
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.links import Resolver, linked_path
from memvet.memory.store import Store, successors, supersessions
from memvet.probe.memory import INDEX, is_memory


def delete_expired(plan: Plan, paths: Collection[str]) -> None:
    store = plan.store
    successor = {old.path: new.path for old, new in successors(supersessions(store)).items()}
    for old, new in successor.items():
        if new in paths and old not in paths:
            raise Refused(f"{old} stays in the archive and names {new} as its successor.")
    heirs = {path: _heir(path, successor, paths) for path in paths}
    after = Resolver(store.by_path.keys() - heirs.keys(), [])
    for memory in store.memories:
        if memory.path not in heirs and not memory.problem:
            plan.write(memory.path, _links_handed_on(_keys_handed_on(memory, store, heirs, after), store, heirs, after))
    for path in paths:
        plan.delete(path)
        plan.log(f"deleted {path} ({plan.config.archive_days}-day TTL expired)")


def _heir(path: str, successor: Mapping[str, str], deleted: Collection[str]) -> str:
    """The first successor that stays."""
    heir = path
    for _ in deleted:
        heir = successor.get(heir, heir)
        if heir not in deleted:
            return heir
    raise Refused(f"{path} has no successor that stays.")


def _keys_handed_on(memory: Memory, store: Store, heirs: Mapping[str, str], after: Resolver) -> Memory:
    """A name left in `updates` would one day fit some other memory, and mark that one as superseded."""
    for key in RELATIONS:
        for name in dict.fromkeys(memory.names(key) if key in memory.text else ()):
            if heir := heirs.get(named(key, name, memory.path, store.resolver) or ""):
                heir_name = reference(heir, memory.path, after)
                if key == "updates" or heir == memory.path or heir_name in memory.names(key):
                    memory = without_name(memory, key, name)
                else:
                    memory = with_name_replaced(memory, key, name, heir_name)
    return memory


def _links_handed_on(memory: Memory, store: Store, heirs: Mapping[str, str], after: Resolver) -> str:
    raw = memory.raw
    for link in memory.markup.links if "[" in memory.text else ():
        target = meaning(link, memory.path, store.resolver)
        if target is None and linked_path(link.target, memory.path):  # written before the file was archived by hand
            target = store.resolver.resolve(link.target, memory.path)
        if heir := heirs.get(target or ""):
            raw = unlinked(raw, link) if heir == memory.path else retargeted(raw, link, heir, memory.path, after)
    return raw


# In the order of their repairs: what is in a file first, then where the file is, then what the index says of it.
RULES = ("frontmatter", "dead-reference", "supersession-chain", "orphan", "archive-expired")
DELETION = "archive-expired"


def examine(target: Target) -> tuple[list[Result], list[Finding]]:
    """Each rule's result, and those of the findings that have a repair."""
    rules = {rule.id: rule for rule in load_rules("memory")}
    results = []
    for id in RULES:
        show_progress(f"checking {id}")
        results.append(evaluate(rules[id], target))
    show_progress("")
    findings = [finding for result in results for finding in result.findings]
    pairs = {(pair.old.path, pair.new.path) for pair in supersessions(target.get(facts.store))} if findings else set()
    return results, [finding for finding in findings if _has_repair(finding, pairs)]


def _has_repair(finding: Finding, pairs: set[tuple[str, str]]) -> bool:
    match finding.rule:
        case "frontmatter" | "dead-reference":
            return bool(finding.replacement)
        case "supersession-chain":  # a cycle, or a name that fits no file, is for a person to settle
            return (finding.path, finding.subject) in pairs
        case "orphan":  # a line for a missing file is not repaired: it may be the last trace of a lost memory
            return not finding.subject
    return finding.rule == DELETION


def repaired(plan: Plan, findings: Sequence[Finding]) -> tuple[Plan, dict[Finding, str]]:
    """A plan with the repairs added, and the reason for each one that had to be left out."""
    skipped: dict[Finding, str] = {}
    moved: dict[str, str] = {}
    batches = list(_batches(findings))
    while batches:
        show_progress(f"planning repairs: {len(batches):,} to go")
        batch, trial = batches.pop(0), plan.copy()
        try:
            _repair(trial, batch, moved)
            plan = trial
        except Refused as reason:
            if len(batch) == 1:
                skipped[batch[0]] = str(reason)
            else:
                batches[:0] = [[finding] for finding in batch]
    show_progress("")
    return plan, skipped


def _batches(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    """Listing and deleting each take a pass over the whole folder, so they are done for all their findings at once."""
    for rule in RULES:
        group = [finding for finding in findings if finding.rule == rule]
        if group and rule in ("orphan", DELETION):
            yield group
        else:
            yield from ([finding] for finding in group)


def _repair(plan: Plan, findings: Sequence[Finding], moved: dict[str, str]) -> None:
    first, paths = findings[0], [finding.path for finding in findings]
    match first.rule:
        case "frontmatter":
            _quote(plan, first.path, first.subject)
        case "dead-reference":
            _rename(plan, first.path, first.subject, first.replacement)
        case "supersession-chain":
            old, new = (moved.get(path, path) for path in (first.path, first.subject))
            moved[first.path] = supersede(plan, old, new)
        case "orphan":
            _list(plan, paths)
        case _:
            delete_expired(plan, paths)


def _quote(plan: Plan, path: str, key: str) -> None:
    """The finding's own copy of the line will not do: it has the home written as ~."""
    memory = plan.memory(path)
    fault = next((fault for fault in memory.front.faults if fault.key == key and fault.quoted_line), None)
    if fault is None or memory.problem:
        raise Refused(f"`{key}` is no longer as lint found it.")
    plan.write(path, with_line(memory.raw, fault.line, fault.quoted_line))
    plan.log(f"updated {path} — quoted its {key}")


def _rename(plan: Plan, path: str, old: str, new: str) -> None:
    """A line that names both paths tells of the rename itself, and stays."""
    memory = plan.memory(path)
    lines = split(memory.raw)
    for number in range(memory.body_line - 1, len(lines)):
        if words_replaced(lines[number], {new: ""}) == lines[number]:
            lines[number] = words_replaced(lines[number], {old: new})
    if "".join(lines) == memory.raw:
        raise Refused(f"`{old}` does not stand where it can be replaced safely.")
    plan.write(path, "".join(lines))
    plan.log(f"updated {path} — {old} is now {new}")


def _list(plan: Plan, paths: Sequence[str]) -> None:
    store = plan.store
    if INDEX in paths:  # there is no index at all
        superseded = successors(supersessions(store))
        paths = [memory.path for memory in store.live if memory not in superseded and not memory.problem]
    unlisted = [plan.memory(path) for path in paths if is_memory(path) and path not in store.index.listed]
    add_entries(plan, unlisted)
    for memory in unlisted:
        plan.log(f"updated {INDEX} — listed {memory.path}")
