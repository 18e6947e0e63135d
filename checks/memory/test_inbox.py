"""Notes from other agents, waiting in memory-contributions/."""

from memvet.edit import faults
from memvet.edit.waiting import is_note
from memvet.engine import Flag, fact, rule
from memvet.memory.document import Document
from memvet.memory.store import Store


@fact
def waiting_notes(store: Store) -> list[Document]:
    return [note for note in store.inbox if is_note(note.path.rpartition("/")[2])]


@rule("inbox-note")
def test_notes_are_complete(waiting_notes: list[Document], flag: Flag) -> None:
    """Inbox notes are complete: the owner cannot judge a change without its target, its text and its evidence.

    The frontmatter has `target_file` (a live memory or an index, inside the memory folder), `change_type`,
    `contributor` and `verified`. The sections are `anchor_text` (but for a new file), `proposed`, `evidence` and
    `uncertainty`.
    """
    for note in flag.each(waiting_notes):
        for fault in faults.form_faults(note):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)


@rule("inbox-anchor")
def test_anchors_point_to_one_place(waiting_notes: list[Document], store: Store, flag: Flag) -> None:
    """A note's anchor is in its target exactly once: anything else would be a guess at where the change belongs."""
    for note in flag.each(waiting_notes):
        for fault in faults.anchor_faults(note, store):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)


@rule("inbox-evidence")
def test_evidence_is_more_than_memory(waiting_notes: list[Document], store: Store, flag: Flag) -> None:
    """A note's evidence is more than another memory: the memory may be the very thing that is wrong.

    Evidence that names a file of the memory folder needs a source beside it: a path, a URL, a command, a date, or
    words that say who saw or said it.
    """
    for note in flag.each(waiting_notes):
        for fault in faults.evidence_faults(note, store):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)
