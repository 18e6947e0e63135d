"""A memory that several agents share: the notes in its inbox, and work that was never committed or pushed."""

import shlex
from datetime import date

from memvet.display import plural
from memvet.edit.note import anchor_faults, evidence_faults, form_faults
from memvet.edit.waiting import is_note
from memvet.engine import Flag, rule
from memvet.memory.document import Document
from memvet.memory.store import Store
from memvet.probe.memory import is_memory
from memvet.probe.memory_in_git import Uncommitted

CLAIM_SECONDS = 24 * 60 * 60
UNPUSHED_DAYS = 7


@rule("inbox-note")
def test_notes_are_complete(store: Store, flag: Flag) -> None:
    """Inbox notes are complete: the owner cannot judge a change without its target, its text and its evidence.

    The frontmatter has `target_file` (a live memory or an index, inside the memory folder), `change_type`,
    `contributor` and `verified`. The sections are `anchor_text` (but for a new file), `proposed`, `evidence` and
    `uncertainty`.
    """
    for note in flag.each(waiting_notes(store)):
        for fault in form_faults(note):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)


@rule("inbox-anchor")
def test_anchors_point_to_one_place(store: Store, flag: Flag) -> None:
    """A note's anchor is in its target exactly once: anything else would be a guess at where the change belongs."""
    for note in flag.each(waiting_notes(store)):
        for fault in anchor_faults(note, store):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)


@rule("inbox-evidence")
def test_evidence_is_more_than_memory(store: Store, flag: Flag) -> None:
    """A note's evidence is more than another memory: the memory may be the very thing that is wrong.

    Evidence that names a file of the memory folder needs a source beside it: a path, a URL, a command, a date, or
    words that say who saw or said it.
    """
    for note in flag.each(waiting_notes(store)):
        for fault in evidence_faults(note, store):
            flag(fault.at, fault.message, fix=fault.fix, subject=fault.subject)


@rule("unclaimed-change", severity="note", harness_only=True)
def test_changes_are_claimed(in_git: Uncommitted, flag: Flag) -> None:
    """Uncommitted memories belong to a session: no session's closeout commits a change that nobody claimed."""
    for path in flag.each([path for path in in_git["changes"] if is_memory(path)]):
        if path not in in_git["claims"]:
            fix = "Look it over, then run `memvet closeout --all`."
            flag(path, "has an uncommitted change that no session has claimed", fix=fix)


@rule("stale-claim", severity="note", harness_only=True)
def test_claims_are_closed_out_within_a_day(in_git: Uncommitted, flag: Flag) -> None:
    """Claims are closed out within a day: a session that ended without a closeout leaves its work uncommitted."""
    for path, claim in flag.each(in_git["claims"].items()):
        if path in in_git["changes"] and claim["age"] > CLAIM_SECONDS:
            fix = f"If that session is over, run `memvet closeout --session={shlex.quote(claim['session'])}`."
            flag(path, "was claimed over a day ago and is still not committed", fix=fix)


@rule("unpushed-history", severity="note", harness_only=True)
def test_history_is_pushed(in_git: Uncommitted, today: date, flag: Flag) -> None:
    """Commits are pushed within a week: history on one disk is no backup, and closeout never pushes."""
    commits = flag.each(in_git["unpushed"])
    if commits and (age := (today - date.fromisoformat(min(commits))).days) > UNPUSHED_DAYS:
        fix = "Look it over and push it." if in_git["has_remote"] else "Add a private remote, and push to it."
        flag(".", f"has {plural(len(commits), 'commit')} that no remote has, the oldest {age} days old", fix=fix)


def waiting_notes(store: Store) -> list[Document]:
    return [note for note in store.inbox if is_note(note.path.rpartition("/")[2])]
