"""Plan the owner's decision on a note: the change that it proposes, and its move to applied/ or declined/."""

import os
import posixpath

from memvet.display import displayable
from memvet.edit.adding import add, require_no_secret
from memvet.edit.faults import all_faults, anchor_spans, form_faults, may_be_target
from memvet.edit.keys import with_key
from memvet.edit.lines import newline_of
from memvet.edit.naming import identities, unused
from memvet.edit.note import Note, read_note
from memvet.edit.plan import Folder, Plan
from memvet.errors import Refused
from memvet.memory.document import Document
from memvet.memory.load_limit import measure_load
from memvet.memory.memory import Memory
from memvet.memory.store import Store
from memvet.probe.files import MAX_BYTES
from memvet.probe.memory import INBOX, INDEX, TYPES


def plan_change(plan: Plan, document: Document) -> None:
    """What the note proposes, or a refusal that says why it cannot be done as written."""
    store, note = plan.store, read_note(document)
    target = store.resolver.file(note.target) or note.target
    if not any(form_faults(document)):
        _require_inside(store, target)
    if faults := all_faults(document, store):
        raise Refused("\n".join(f"The note {fault.message}. {fault.fix}" for fault in faults))
    require_no_secret(document.text)
    if note.change == "new-file":
        _plan_new_file(plan, Memory.from_text(target, f"{note.proposed}\n"))
    else:
        _plan_edit(plan, store.by_path[target], note)


def plan_move(plan: Plan, document: Document, decision: str, reason: str) -> str:
    """File the note under `decision`, "applied" or "declined", with the reason at its end. Returns its new path."""
    name, reason = posixpath.basename(document.path), displayable(" ".join(reason.split()))
    path = unused(f"{INBOX}/{decision}/{name}", identities(plan.store.by_path))
    plan.move(document.path, path)
    text = plan.existing(path)
    record = f"\n## decision\n\n{decision} on {plan.today}: {reason}\n"
    plan.write(path, text + (record if text.endswith("\n") else f"\n{record}").replace("\n", newline_of(text)))
    plan.log(f"{decision} {displayable(path)} — {reason}")
    return path


def _plan_new_file(plan: Plan, memory: Memory) -> None:
    if memory.front.whole and not _is_labelled(memory):
        raise Refused(f"A new file needs a name, a description and a type ({', '.join(TYPES)}) in its frontmatter.")
    if memory.front.whole and not memory.value("created"):
        memory = with_key(memory, "created", str(plan.today))
    added = add(plan, memory.path, memory.raw)
    if not added.is_new:
        raise Refused(f"{added.path} already says this.")


def _plan_edit(plan: Plan, before: Document, note: Note) -> None:
    target = before.path
    after = Document.from_text(target, _edited(before.raw, note))
    if broken := _frontmatter_faults(after) - _frontmatter_faults(before):
        raise Refused(f"The change would damage {target}: afterwards it {min(broken)}.")
    if _is_labelled(before) and not _is_labelled(after):
        raise Refused(f"The change would leave {target} without a name, a description or a known type.")
    if after.raw == before.raw:
        raise Refused(f"{target} already says this.")
    if len(after.raw.encode("utf-8", "surrogateescape")) > MAX_BYTES:
        raise Refused(f"The change would make {target} larger than the limit of {MAX_BYTES:,} bytes.")
    if target == INDEX and measure_load(after).share > max(1, measure_load(before).share):
        raise Refused(f"The change would push the end of {INDEX} past what the client loads.")
    if len(after.secrets) > len(before.secrets):
        raise Refused(f"The change would put a secret in {target}. Say where it is kept instead.")
    plan.write(target, after.raw)
    plan.log(f"updated {target} — as {displayable(note.contributor)} proposed")


def _require_inside(store: Store, target: str) -> None:
    real = Folder(store.folder).locate(target)
    if not may_be_target(os.path.relpath(real, os.path.realpath(store.folder))):
        raise Refused(f"{target} is a symlink to something that is not a live memory of this folder.")


def _edited(raw: str, note: Note) -> str:
    [(start, end)] = anchor_spans(note.anchor, raw)
    newline = newline_of(raw)
    proposed = note.proposed.replace("\n", newline)
    if note.change == "replace":
        # An anchor is read without the spaces before it, so a text that has its own puts them in their place.
        head = raw[:start].rstrip(" \t") if proposed[0] in " \t" else raw[:start]
        return head + proposed + raw[end:]
    line_end = end + len(raw[end:].partition("\n")[0].removesuffix("\r"))
    return raw[:line_end] + newline + proposed + raw[line_end:]


def _is_labelled(document: Document) -> bool:
    memory = Memory.from_text(document.path, document.raw)
    return bool(memory.value("name") and memory.description and memory.type in TYPES)


def _frontmatter_faults(document: Document) -> set[str]:
    return {fault.message for fault in document.front.faults}
