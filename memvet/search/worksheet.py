"""Rank a folder's memories by how likely they are to be out of date, each with the evidence for it.

Nothing here is a finding. It only chooses what a reader should look at first.
"""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memvet.display import displayable
from memvet.memory.document import Memory
from memvet.memory.store import load_store
from memvet.probe.memory_in_git import last_changed
from memvet.references.evidence import end_of_day, last_written
from memvet.search.index import consult
from memvet.search.later import Change, History, open_work
from memvet.search.lengths import shortened
from memvet.search.model import model_for
from memvet.search.related import Neighbourhood, Text
from memvet.search.view import View
from memvet.search.warnings import current_warnings

_SHOWN = 3  # lines of each kind of evidence
_QUOTED = 120  # characters
_MANY_COMMITS = 20
_TIMELESS = {"feedback": 0.5, "user": 0.5}  # how a person likes to work seldom changes with the code


class Evidence(NamedTuple):
    kind: str  # "warning", "changed", "finished", "open" or "pair"
    text: str
    other: str = ""  # of a pair, the other memory's file


class Item(NamedTuple):
    path: str
    description: str
    since: date  # when it was last confirmed, or else written
    is_confirmed: bool
    score: float
    evidence: list[Evidence]


Doubt = tuple[float, list[Evidence]]


def worksheet(view: View, folder: str, root: str, checkout: str) -> tuple[list[Item], int]:
    """The memories against which there is evidence, the most doubtful first, and the number that were examined."""
    model = model_for(view)

    def examine(around: Neighbourhood) -> tuple[dict[str, Text], list[tuple[str, str]]]:
        own = {id: path for id, (source, path) in around.live.items() if source == folder}
        return {path: around.text(id) for id, path in own.items()}, list(_pairs(around, own))

    texts, pairs = consult(view.index_file, view.sources, lambda index: examine(Neighbourhood(index, view, model)))
    memories = {one.path: one for one in load_store(Path(folder)).live if one.path in texts and not one.is_readme}
    committed = last_changed(folder, list(memories))
    written = {path: min(last_written(one), committed.get(path, one.mtime)) for path, one in memories.items()}
    since = {path: _confirmed(memory) or written[path] for path, memory in memories.items()}
    history = History(root, folder, min(since.values(), default=0))
    warnings = current_warnings(view, [(folder, path) for path in memories], checkout)
    partners = defaultdict(list)
    for pair in (pair for pair in pairs if memories.keys() >= set(pair)):
        older, newer = sorted(pair, key=lambda path: (written[path], path))
        if not any((end_of_day(memories[a], "verified_at") or 0) >= written[b] for a, b in (pair, pair[::-1])):
            partners[older].append(newer)
    items = []
    for path, memory in memories.items():
        later = [change for change in history.changes if change.time > since[path]]
        doubts = [
            _proven(memory, warnings[folder, path], later, view),
            _changed(history.files_of(memory), later),
            _finished(texts[path], later, history),
            _paired([texts[other] for other in partners[path]]),
        ]
        if evidence := [each for _, own in doubts for each in own]:
            score = sum(weight for weight, _ in doubts) * _TIMELESS.get(memory.type, 1)
            day, description = date.fromtimestamp(since[path]), texts[path].description or texts[path].name
            items.append(Item(path, description, day, bool(_confirmed(memory)), score, evidence))
    return sorted(items, key=lambda item: (-item.score, item.since, item.path)), len(memories)


def _confirmed(memory: Memory) -> float | None:
    """`verified_at` is only a day. A file that was last written on that day tells the time as well."""
    is_that_day = memory.date("verified_at") == date.fromtimestamp(memory.mtime)
    return memory.mtime if is_that_day else end_of_day(memory, "verified_at")


def _pairs(around: Neighbourhood, own: dict[int, str]) -> Iterator[tuple[str, str]]:
    """Each two memories of which both are among the nearest of the other, and near enough to be on one subject."""
    near = {id: around.near(id) for id in own}
    for id, others in near.items():
        for other, score in list(others.items())[:_SHOWN]:
            if id < other and id in near.get(other, ()) and score + near[other][id] >= 2:
                yield own[id], own[other]


def _proven(memory: Memory, messages: list[str], later: list[Change], view: View) -> Doubt:
    """Once a memory is confirmed, a warning counts only if its commit, or the list of retired facts, is newer."""
    if confirmed := _confirmed(memory):
        lists = [f"{folder}/memvet.toml" for folder in view.folders]
        has_new_list = any(os.path.exists(path) and os.path.getmtime(path) > confirmed for path in lists)
        messages = [
            message
            for message in messages
            if any(change.id in message for change in later) or (has_new_list and "retired" in message)
        ]
    return 2 * math.sqrt(len(messages)), _some("warning", [f"It {each.removesuffix('.')}." for each in messages])


def _changed(files: set[str], later: list[Change]) -> Doubt:
    touching = [change for change in later if not files.isdisjoint(change.files)]
    if not touching:
        return 0, []
    counts = {file: count for file in sorted(files) if (count := sum(file in change.files for change in touching))}
    most = sorted(counts, key=lambda file: -counts[file])
    names = ", ".join(f"`{file}`" for file in most[:_SHOWN]) + f" and {len(most) - _SHOWN} more" * (len(most) > _SHOWN)
    commits = "1 later commit has" if len(touching) == 1 else f"{len(touching):,} later commits have"
    text = f"{commits} changed {names}. The last is {_named(touching[0])}."
    return (math.log1p(len(touching)) + math.log1p(len(counts))) / 2, [Evidence("changed", text)]


def _finished(text: Text, later: list[Change], history: History) -> Doubt:
    """Work that has stayed open through many commits is doubtful, even if none of them names it."""
    work = {
        f"{f'Line {number}' if number else 'The description'} has open work, “{_cut(line)}”": line
        for number, line in (open_work(text) if later else ())
    }
    lines = [
        f"{quoted}, which {_named(change)} may have finished."
        for quoted, line in work.items()
        if (change := history.finishing(line, later))
    ]
    is_old = len(later) >= _MANY_COMMITS
    weight = 1.2 * math.sqrt(min(len(lines), 4)) + is_old * math.log1p(len(later)) * math.sqrt(min(len(work), 4)) / 6
    if work and is_old and not lines:
        return weight, [Evidence("open", f"{next(iter(work))}, and there have been {len(later):,} commits since.")]
    return weight, _some("finished", lines)


def _paired(others: list[Text]) -> Doubt:
    evidence = [
        Evidence("pair", f"{path} is on the same subject: {_cut(description or name)}", path)
        for (_, path), name, description, *_ in others[:_SHOWN]
    ]
    return math.sqrt(len(evidence)), evidence


def _some(kind: str, lines: list[str]) -> list[Evidence]:
    rest = f" ({len(lines) - _SHOWN} more of this kind.)" * (len(lines) > _SHOWN)
    return [Evidence(kind, line + rest * (number == _SHOWN)) for number, line in enumerate(lines[:_SHOWN], 1)]


def _named(change: Change) -> str:
    return f"commit {change.id} of {change.day} (“{_cut(change.subject)}”)"


def _cut(text: str) -> str:
    return shortened(displayable(text), _QUOTED)
