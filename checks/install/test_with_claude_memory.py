"""Whether the real client loads the harness's memory, and whether any other memory has gone out of sight."""

import re

from memvet.engine import Flag, NotApplicable, NotVerified, Spot, rule
from memvet.harness.commands import Commands, why_not_run
from memvet.harness.guidance import section_lines
from memvet.harness.layout import REINSTALL, Disk, Layout, require_unmoved
from memvet.harness.projects import OtherFolder
from memvet.harness.settings import AUTO_MEMORY_VARIABLE, Settings, is_on
from memvet.host.places import Places
from memvet.store.document import Document

KEY = "autoMemoryDirectory"
ADOPT = "Preview with `memvet adopt`, then copy with `memvet adopt --yes`."
SPELT_OUT = re.compile(r"/projects/[\w.-]+/memory\b")  # and not with a placeholder for the slug, as in the spec


@rule("index-loads", marks=["install", "client"], severity="error")
def test_index_loads_everywhere(places: Places, settings: Settings, flag: Flag) -> None:
    """The index loads in every session: without `autoMemoryDirectory`, each repository has a folder of its own.

    The client takes an absolute path, or one that starts with `~/`. It silently ignores any other, `$HOME/` included.
    """
    if settings.auto_memory_switch:
        raise NotApplicable("auto memory is off, so the SessionStart hook brings the index")
    value, fix = settings.values.get(KEY), f"Set `{KEY}` to {places.memory_dir}."
    flag.each([KEY])
    if value is None:
        flag(settings.path, f"has no `{KEY}`, so no session in a repository loads the index", subject=KEY, fix=fix)
    elif not value.startswith(("/", "~/")):
        cause = "variables are not expanded" if "$" in value else "it is not absolute"
        flag(settings.at(KEY), f"has an `{KEY}` that the client ignores: {cause}", subject=KEY, fix=fix)


@rule("auto-memory-off", marks=["install", "client"], severity="note")
def test_auto_memory_is_on(places: Places, settings: Settings, commands: Commands, flag: Flag) -> None:
    """Auto memory is on: when the user has turned it off, it stays off, and the report says what follows."""
    flag.each([settings])
    effect = "turns auto memory off: the index comes from the SessionStart hook, and direct writes ask first"
    if keys := settings.auto_memory_switch:
        flag(settings.at(*keys), effect, subject=keys[-1], fix="Remove the key only if you want it on.")
    elif places.is_own_home and is_on(commands["auto memory"]["output"]):
        message = f"is used with {AUTO_MEMORY_VARIABLE} set, which {effect}"
        flag(places.claude_dir, message, subject=AUTO_MEMORY_VARIABLE, fix="Unset it only if you want it on.")


@rule("one-memory-folder", marks=["install", "client"], severity="error")
def test_the_model_is_told_the_memory_folder(
    places: Places, layout: Layout, disk: Disk, commands: Commands, flag: Flag
) -> None:
    """The model is told the folder that the client loads: otherwise memories are saved in one and read from another.

    Both the hook and the section of CLAUDE.md name it. A section written by hand may leave the slug as a placeholder.
    """
    require_unmoved(places)
    names = {str(places.memory_dir)}
    names |= {disk.status(places.memory_dir)["real_path"]} if disk.has(places.memory_dir) else set()
    if not disk.problem(layout.claude_md):
        _check_section_folder(disk.document(layout.claude_md), names, places, flag)
    prompt = commands["hook"]["output"]
    if why_not_run(layout.hook, disk) or "[memory flush" not in prompt:
        raise NotVerified("the hook printed no flush prompt")
    flag.each([layout.hook, layout.claude_md])
    if not _names_folder(prompt, names):
        flag(layout.hook, f"does not send the flush to {places.memory_dir}", fix=REINSTALL)


def _check_section_folder(claude_md: Document, names: set[str], places: Places, flag: Flag) -> None:
    lines = section_lines(claude_md)
    text = "\n".join(claude_md.lines[number - 1] for number in lines)
    text = re.sub(r"(?:~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(places.home), text)
    if lines and (places.record or SPELT_OUT.search(text)) and not _names_folder(text, names):
        message = f"does not name the memory folder, {places.memory_dir}, in its memory section"
        flag(Spot(claude_md.path, lines.start), message, fix=REINSTALL)


def _names_folder(text: str, names: set[str]) -> bool:
    """And not only a folder below it, or one whose name starts alike."""
    return any(re.search(rf"{re.escape(name)}(?![\w-]|\.\w|/[\w.-]+/)", text) for name in names)


@rule("split-memory", marks=["install", "client"])
def test_dev_folder_has_one_memory(other_folders: list[OtherFolder], flag: Flag) -> None:
    """The dev folder has one memory: the spec and the client spell a slug differently when the path has a dot in it.

    The spec replaces only `/`, and the client everything but ASCII letters and digits.
    """
    for folder in flag.each(other_folders):
        if folder.is_twin:
            flag(folder.path, f"is a second memory folder for the dev folder, with {folder.contents}", fix=ADOPT)


@rule("stranded-memory", marks=["install", "client"])
def test_no_memory_is_stranded(other_folders: list[OtherFolder], flag: Flag) -> None:
    """No memory is stranded: the client files it under a repository's path, so after a rename no session sees it."""
    for folder in flag.each(other_folders):
        if folder.is_stranded:
            flag(folder.path, f"holds {folder.contents} of a project that has been moved or deleted", fix=ADOPT)


@rule("unadopted-memory", marks=["install", "client"], severity="note")
def test_earlier_memory_is_adopted(other_folders: list[OtherFolder], flag: Flag) -> None:
    """Earlier memory has been adopted: until it is, a session sees it only in the project where it was written."""
    for folder in flag.each(other_folders):
        if folder.projects and not folder.is_twin:
            flag(folder.path, f"holds {folder.contents} of {' or '.join(folder.projects)}, not yet adopted", fix=ADOPT)
