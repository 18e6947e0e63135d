"""Decide what happens to one part: put it in place, or take it out, without losing anything of the user's."""

import os
from pathlib import Path
from typing import NamedTuple

from . import disk, layout, sections, settings
from .choices import Places
from .model import Change, File, Medium, Ownership, Part, Section, Settings

_FORCE = "--force replaces it and keeps a backup."


class Outcome(NamedTuple):
    change: Change
    ownership: Ownership | None = None
    notes: tuple[str, ...] = ()


def place(part: Part, known: Ownership | None, places: Places, force: bool, earlier: Change | None = None) -> Outcome:
    """`earlier` is a change to the same file that the plan makes first."""
    medium = part.medium if isinstance(part, File) else "text"
    before = disk.read(part.path, medium) if isinstance(part, File) else disk.read_to_edit(part.path)
    before = earlier.after if earlier and earlier.path == part.path else before
    found = None if before is None else disk.digest(before)
    original, ours = (known["original"], known["ours"]) if known else (found, [])
    backup = f"The old file is kept as {places.backup(part.path, found or '')}."
    notes: tuple[str, ...] = ()
    owned: Ownership

    match part:
        case Settings():
            after, entries = settings.merge(part, before, ours, force)
            owned = {"kind": "settings", "original": original, "ours": sorted(set(entries))}
            notes = tuple(f"{part.path} gains: {entry}" for entry in entries if entry not in ours)
        case Section():
            owned = {"kind": "section", "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            present = sections.current(part.path, before or "")
            after = before if present == part.text else sections.merge(part.path, before or "", part.text)
            if present is None and sections.written_by_hand(before or ""):
                notes = (f"{part.path}: replaces the section that was installed by hand. {backup}",)
            elif present is not None and disk.digest(present) not in owned["ours"] and not force:
                after, notes = before, (f"{part.path}: memvet's section has your edits, so it stays. {_FORCE}",)
        case File():
            owned = {"kind": medium, "original": original, "ours": sorted({*ours, disk.digest(part.text)})}
            after = part.text
            if found is not None and found not in owned["ours"]:
                if force or (part.in_spec and found == original):
                    notes = (f"{part.path}: replaces a file that memvet did not write. {backup}",)
                elif found == original:
                    return Outcome(Change(part.path, before, before), None, (f"{part.path}: yours stays. {_FORCE}",))
                else:
                    after, notes = before, (f"{part.path}: it has your edits, so it stays. {_FORCE}",)
    return Outcome(Change(part.path, before, after, medium), owned, notes)


def recovered(parts: list[Part], places: Places) -> dict[str, Ownership]:
    """Stand in for a record that was lost, or our own files would pass for the user's and outlast an uninstall."""
    if "# Installed by memvet." not in (disk.read(layout.runner(places)) or ""):
        return {}

    def entries(part: Part) -> list[str]:
        return settings.merge(part, None, [])[1] if isinstance(part, Settings) else []

    return {str(part.path): {"kind": "text", "original": None, "ours": entries(part)} for part in parts}


def retire(path: Path, owned: Ownership, places: Places) -> Outcome:
    """Put back what was there before memvet, as far as the user has not changed it since."""
    kind = owned["kind"]
    medium: Medium = "link" if kind == "link" else "text"
    before = disk.read(path, medium)
    if before is None or disk.digest(before) == owned["original"]:
        return Outcome(Change(path, before, before))
    original = disk.read(places.backup(path, owned["original"])) if owned["original"] else None
    if kind == "settings":
        return Outcome(Change(path, before, settings.remove(path, before, owned["ours"], original)))
    text = sections.current(path, before) if kind == "section" else before
    if text is None:
        return Outcome(Change(path, before, before))
    if disk.digest(text) not in owned["ours"]:
        return Outcome(Change(path, before, before), None, (f"{path}: it has your edits, so it stays.",))
    after = sections.remove(path, before, original) if kind == "section" else original
    return Outcome(Change(path, before, after, medium))


def is_needed(change: Change) -> bool:
    lost_its_mode = change.medium == "script" and not os.access(change.path, os.X_OK)
    return change.before != change.after or lost_its_mode
