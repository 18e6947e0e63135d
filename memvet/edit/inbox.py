"""File a note in the inbox, and plan the owner's decision on it."""

import errno
import os
import posixpath
import sys
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

from memvet.display import displayable
from memvet.edit.adding import add, require_no_secret
from memvet.edit.keys import with_key
from memvet.edit.lines import newline_of
from memvet.edit.naming import identities, slug, unused
from memvet.edit.note import Note, all_faults, anchor_spans, form_faults, may_be_target, read_note
from memvet.edit.plan import Folder, Plan
from memvet.edit.transaction import commit, locked
from memvet.edit.waiting import notes_in, old_outboxes
from memvet.errors import Refused
from memvet.memory.document import Document, Memory
from memvet.memory.index import measure_load
from memvet.memory.store import Store
from memvet.probe.files import MAX_BYTES, names_in
from memvet.probe.memory import INBOX, INDEX, TYPES

_DENIED = (errno.EROFS, errno.EACCES, errno.EPERM)
_GITIGNORE = ".gitignore"


def note_name(target: str, today: date) -> str:
    return f"{today}-{time.strftime('%H%M%S')}-{slug(Path(target).stem)}.md"


def file_note(memory_dir: Path, name: str, text: str, today: date) -> Path:
    """Save a note in the inbox, and return its path."""
    try:
        return _put(Folder(memory_dir, confined=True).locate(INBOX), name, text, today)
    except (OSError, Refused) as error:
        if getattr(error.__cause__ or error, "errno", None) not in _DENIED:
            raise
    remedy = "Use the memvet tool `propose`, which works in a sandbox, or give the proposal to the user."
    raise Refused(f"The proposal was NOT saved: the inbox cannot be written from here. {remedy}")


def empty_outboxes(memory_dir: Path, dev_dir: Path, today: date) -> None:
    """Move the notes that version 0.1 left in working folders into the inbox. One that cannot be moved stays."""
    projects = [str(dev_dir / name) for name in (".", *names_in(str(dev_dir)))]
    for outbox in map(Path, old_outboxes(memory_dir, os.getcwd(), *projects)):
        with locked(source := Folder(outbox)):
            for note in map(Path, notes_in(str(outbox))):
                try:
                    _put(memory_dir / INBOX, note.name, source.read(note.name) or "", today)
                    note.unlink()
                except (Refused, OSError) as error:
                    print(displayable(f"{note} stays where it is: {error}"), file=sys.stderr)
            with suppress(OSError):
                if os.listdir(outbox) == [_GITIGNORE]:
                    (outbox / _GITIGNORE).unlink()
                    outbox.rmdir()


def plan_change(plan: Plan, document: Document) -> None:
    """Plan the change that a note proposes, or refuse and say why it cannot be made as written."""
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


def _put(box: Path, name: str, text: str, today: date) -> Path:
    """Nothing outside the inbox is written, since a sandbox may allow no more."""
    box.mkdir(0o700, parents=True, exist_ok=True)
    with locked(folder := Folder(box)):
        plan = Plan(folder, today)
        plan.create(name := unused(name, identities(os.listdir(box))), text)
        commit(plan)
    return box / name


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
