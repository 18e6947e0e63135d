"""Bring back earlier versions of memories and indexes."""

from collections.abc import Collection, Mapping
from textwrap import dedent

from memvet.edit.items import items_of, without_items
from memvet.edit.joining import join
from memvet.edit.listing import add_lines
from memvet.edit.plan import Plan
from memvet.edit.room import make_room
from memvet.errors import Refused
from memvet.memory.document import Document
from memvet.memory.index import Index
from memvet.memory.links import Resolver
from memvet.probe.memory import INDEX, is_index, is_memory
from memvet.probe.versions import find_losses, list_versions, read_versions
from memvet.secrets import MASK


def restore_losses(plan: Plan, marks: Collection[tuple[str, str]]) -> None:
    """Restore the losses with these paths and marks."""
    _, losses = find_losses(*_where(plan)) or (0, [])
    versions = {loss.version: loss.path for loss in losses if (loss.path, loss.mark) in marks}
    if len(versions) < len(marks):
        raise Refused("The file is no longer as lint found it.")
    restore(plan, versions)


def restore(plan: Plan, versions: Mapping[int, str]) -> None:
    """`versions` has the path for each one's id. A memory is replaced, while an index keeps the lines that are new."""
    texts = zip(versions.values(), read_versions(*_where(plan), list(versions)), strict=True)
    for path, text in sorted(texts, key=lambda pair: (is_index(pair[0]), pair[0] != INDEX)):
        if is_index(path):
            _restore_index(plan, path, text)
        elif is_memory(path):
            plan.replace(path, text)
        else:
            raise Refused(f"{path} only ever grows. See that version with --show, and append what is missing.")
        plan.log(f"restored {path} — from an earlier version" + ", without its secrets" * (MASK in text))
    _list_as_before(plan, set(versions.values()))


def _where(plan: Plan) -> tuple[str, str]:
    if plan.folder.state_dir is None:
        raise Refused(f"memvet keeps no earlier versions of {plan.folder.root}.")
    return str(plan.folder.state_dir), str(plan.folder.root)


def _restore_index(plan: Plan, path: str, text: str) -> None:
    now = plan.store
    newer = items_of(now.by_path[path], now.index) if path in now.by_path else []
    newer_lines = {item.about: item.lines for item in newer}
    plan.replace(path, text)
    old = plan.store
    # An entry stays out if its memory has gone for good, or has been given another line since.
    dead = {each.spot.line for each in old.index.entries if each.spot.path == path and each.is_first and not each.path}
    stale = [
        item
        for item in items_of(old.by_path[path], old.index)
        if (item.about in now.index.listed and item.lines != newer_lines.get(item.about))
        or (item.start in dead and not item.files and old.by_path[path].marker(item.start))
    ]
    plan.replace(path, without_items(text, stale))
    join(plan, path, [item for item in newer if item.lines])
    make_room(plan, already=1.0)


def _list_as_before(plan: Plan, paths: set[str]) -> None:
    """Give each memory that is not in the index the last line that it had there."""
    store = plan.store
    unlisted = {each.path: each for each in store.live if each.path in paths and each.path not in store.index.listed}
    resolver, by_type, found = Resolver(unlisted, list(unlisted.values())), dict[str, list[str]](), set[str]()
    earlier = [each.id for each in list_versions(*_where(plan)) if is_index(each.path) and "/" not in each.path]
    for text in read_versions(*_where(plan), earlier) if unlisted else ():
        document = Document.from_text(INDEX, text)
        index = Index({INDEX: document}, resolver)
        starts = {each.spot.line for each in index.entries if each.is_first and each.path}
        for item in items_of(document, index):
            if item.about and item.start in starts and item.about not in found:
                found.add(item.about)
                by_type.setdefault(unlisted[item.about].type, []).append(dedent("\n".join(item.lines)))
    add_lines(plan, by_type, found)
