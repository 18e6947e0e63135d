"""Move memories out of one folder and into another, with their log entries and their acks."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from memvet.display import displayable
from memvet.edit.carrying import Cargo, carry, carry_entries, in_full, list_unlisted, relink_all, relinked
from memvet.edit.items import entries_for, without_items
from memvet.edit.keys import with_key, without_key, without_name
from memvet.edit.lines import BOM, splice, split
from memvet.edit.plan import Plan
from memvet.edit.relinking import Moves, words_replaced
from memvet.engine.results import finding_id
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.memory.log import Logged, log_entries
from memvet.memory.own_files import ACKS
from memvet.memory.store import Store, supersessions
from memvet.probe.adoption import digest
from memvet.probe.memory import ARCHIVE, LOG, is_index


def entries_about(paths: Iterable[str], log: str | None) -> list[Logged]:
    """The log's entries about some files, except moves and adoptions, which are true only of that log's folder."""
    names = {name: "" for path in paths for name in (path, path.removeprefix(f"{ARCHIVE}/"))}
    own = (entry for entry in log_entries(log) if not entry.text.startswith(("moved ", "adopted ")))
    return [entry for entry in own if words_replaced(entry.text, names) != entry.text]


def carry_log(plan: Plan, entries: Iterable[Logged], paths: Mapping[str, str]) -> None:
    """Copy entries from another log. A log only grows, so they go under today's heading and each states its own day."""
    renamed = {old.removeprefix(f"{ARCHIVE}/"): new.removeprefix(f"{ARCHIVE}/") for old, new in paths.items()}
    renamed = {old: new for old, new in (renamed | dict(paths)).items() if old != new}
    present = set(log_entries(plan.read(LOG)))
    for day, text in entries:
        if Logged(day, text := words_replaced(text, renamed)) not in present:
            plan.log(f"{text} (logged {day})")


def carry_acks(plan: Plan, acks: str | None, paths: Mapping[str, str], with_others: bool = False) -> None:
    """Copy the acks of some files. A finding's id depends on its file's name, so each id is worked out anew."""
    text = plan.read(ACKS) or ""
    present = [ack for _, ack, _ in _parsed(text)]
    lines = []
    for line, ack, finding in _parsed(acks):
        if _is_about(finding, paths):
            path, subject = (displayable(paths.get(finding[key], finding[key])) for key in ("path", "subject"))
            moved = {"id": finding_id(finding["rule"], path, subject), "path": path, "subject": subject}
            if (path, subject) != (finding["path"], finding["subject"]):
                ack |= {key: value for key, value in moved.items() if key in ack}
                line = json.dumps(ack, ensure_ascii=False)
        elif not with_others:
            continue
        if ack not in present:
            lines.append(line.strip())
    if lines:
        plan.write(ACKS, splice(text, len(split(text)), len(split(text)), lines))


def drop_acks(plan: Plan, paths: Collection[str]) -> None:
    text = plan.read(ACKS)
    if gone := {line for line, _, finding in _parsed(text) if _is_about(finding, paths)}:
        plan.write(ACKS, "".join(line for line in split((text or "").removeprefix(BOM)) if line not in gone) or None)


def leave(plan: Plan, gone: Mapping[str, str], home: Path) -> None:
    """Remove files that have moved to another folder. `gone` maps each to its new full path."""
    store = plan.store
    for index, entries in entries_for(gone, store.index).items():
        if entries and index not in gone:
            plan.write(index, without_items(plan.existing(index), entries))
    for memory in store.memories:
        if memory.path not in gone and not memory.problem:
            plan.write(memory.path, without_predecessors(memory, store, gone).raw)
    before = plan.store
    for path in gone:
        plan.delete(path)
    paths = dict(gone) | in_full(store.folder, gone, home)
    relink_all(plan, before, Moves(paths, before.resolver, plan.store.resolver), gone)
    list_unlisted(plan, sorted(store.index.listed))  # an index that has gone may have listed a memory that stays
    drop_acks(plan, gone)


def without_predecessors(memory: Memory, store: Store, absent: Collection[str]) -> Memory:
    """Remove the `absent` memories from `updates`, where their names could later match some other memory."""
    for name in memory.names("updates") if "updates" in memory.text else ():
        if store.resolver.resolve(name, memory.path) in absent:
            with suppress(Refused):
                memory = without_name(memory, "updates", name)
    return memory


def lineage(store: Store, memory: Memory) -> list[Memory]:
    """The memory, and then every other that a supersession ties to it."""
    pairs, found = supersessions(store), [memory]
    for pair in pairs:
        if pair.old is memory and pair.new is not memory:
            raise Refused(f"{memory.path} is superseded by {pair.new.path}. Move that one, and this one goes with it.")
    for member in found:  # grows as ties are found
        tied = (each for pair in pairs if member in (pair.old, pair.new) for each in (pair.old, pair.new))
        found += [each for each in dict.fromkeys(tied) if each not in found]
        if member.problem:
            raise Refused(f"{member.path} {member.problem}.")
    return found


def require_no_secrets(source: Plan, memories: Iterable[Memory]) -> None:
    """The other folder is read in other sessions, and may be pushed elsewhere. An ack clears a false alarm."""
    cleared = {finding["path"] for _, _, finding in _parsed(source.read(ACKS)) if finding.get("rule") == "secret"}
    for memory in memories:
        if memory.secrets and memory.path not in cleared:
            raise Refused(f"{memory.path} holds what looks like {memory.secrets[0].kind}. Take that out first.")


def scoped(memory: Memory, repository: str | None) -> Memory:
    """The memory with its `repository` key set. "" removes the key, and None leaves it as it is."""
    if repository is None:
        return memory
    return with_key(memory, "repository", repository) if repository else without_key(memory, "repository")


def move(source: Plan, destination: Plan, memories: list[Memory], labels: tuple[str, str], home: Path) -> Cargo:
    """Plan a move in both folders. `labels` are the names that the logs use for the source and the destination."""
    texts = {memory.path: memory.raw for memory in memories}
    trial, tried = Cargo(source.store, home, texts), destination.copy()
    moves = carry(tried, trial)
    # The source is deleted, so a file that is there already stands for it only if even the references are the same.
    is_exact = all(relinked(each, new := trial.paths[each.path], moves) == tried.read(new) for each in memories)
    cargo = Cargo(source.store, home, texts, may_reuse=is_exact)
    moves = carry(destination, cargo)
    carry_entries(destination, cargo, moves, cargo.paths, cargo.source.by_path)
    list_unlisted(destination, cargo.paths.values())
    carry_log(destination, entries_about(cargo.paths, source.read(LOG)), cargo.paths)
    carry_acks(destination, source.read(ACKS), cargo.paths)
    for path in cargo.written:
        destination.log(f"moved {cargo.paths[path]} — from {labels[0]}")
    leave(source, {path: str(destination.folder.root / new) for path, new in cargo.paths.items()}, home)
    for path, new in cargo.paths.items():
        source.copies[str(destination.folder.root / new)] = digest(destination.existing(new))
        source.log(f"moved {path} — to {labels[1]}" + (f", as {new}" if new != path else ""))
    return cargo


def _parsed(acks: str | None) -> Iterator[tuple[str, dict[str, Any], dict[str, str]]]:
    """Each line, its ack, and its finding. A renewed ack has only an id, so earlier lines fill it in."""
    findings: dict[str, dict[str, str]] = {}
    for line in split((acks or "").removeprefix(BOM)):
        with suppress(ValueError, KeyError, TypeError, RecursionError):  # lint reports a damaged line
            ack = json.loads(line)
            finding = findings.setdefault(ack["id"], {})
            if all(isinstance(ack.get(key), str) for key in ("rule", "path")):
                finding |= {"rule": ack["rule"], "path": ack["path"], "subject": str(ack.get("subject", ""))}
            yield line, ack, finding


def _is_about(finding: Mapping[str, str], paths: Collection[str]) -> bool:
    return bool(finding) and (finding["path"] in paths or (is_index(finding["path"]) and finding["subject"] in paths))
