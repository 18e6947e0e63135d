"""Whether the shared index reaches the real client, and whether any memory has gone out of sight."""

import re
from collections.abc import Iterator

from memvet.clients.commands import Commands, context_in, why_not_run
from memvet.clients.guidance import section_lines
from memvet.clients.hooks import Hook, why_not_fired
from memvet.clients.layout import REINSTALL, Disk, Layout, require_unmoved
from memvet.clients.settings import Settings
from memvet.display import displayable, plural
from memvet.engine import Flag, NotVerified, Spot, rule
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.memory.imports import imports_in
from memvet.memory.index import loaded_text
from memvet.probe.adoption import Account
from memvet.probe.memory import is_memory
from memvet.probe.settings import SWITCH_VARIABLE, chosen_folder, off_switch

KEY = "autoMemoryDirectory"
SPELT_OUT = re.compile(r"/projects/[\w.-]+/memory\b")  # and not with a placeholder for the slug, as in the spec
INDEX_EVENTS = {"SessionStart": ("startup", "resume", "clear", "compact"), "SubagentStart": ("general-purpose",)}


@rule("index-loads", marks=["install", "client"], severity="error")
def test_index_loads_everywhere(
    places: Places, layout: Layout, disk: Disk, settings: Settings, hooks: list[Hook], commands: Commands, flag: Flag
) -> None:
    """The shared index loads in every session: by itself, the client loads only each project's own.

    The hooks that deliver it are run, and must print every line that the client would load. A home can do without
    them if CLAUDE.md imports the index, or if `autoMemoryDirectory` keeps all projects in the shared folder.
    """
    flag.each([layout.memory_index])
    folder, _ = chosen_folder([settings.layer], str(places.home))
    if KEY in settings.values and not folder:
        cause = "variables are not expanded" if "$" in settings.values[KEY] else "it is not a path from / or ~/"
        message, fix = f"has an `{KEY}` that the client ignores: {cause}", "Correct the key, or remove it."
        flag(settings.at(KEY), message, subject=KEY, severity="warning", fix=fix)
    is_off = off_switch([settings.layer])
    if (folder == str(places.memory_dir) or _is_imported(places, layout, disk)) and not is_off:
        return
    gaps = {
        event: next(
            filter(None, (why_not_fired(hooks, event, *triggers, part=n) for n in range(1, 7 if is_off else 4))), ""
        )
        for event, triggers in INDEX_EVENTS.items()
    }
    if gaps["SessionStart"]:
        flag(
            settings.path, f"{gaps['SessionStart']}, so sessions miss the index", subject="SessionStart", fix=REINSTALL
        )
        return
    if gaps["SubagentStart"]:
        message = f"{gaps['SubagentStart']}, so sub-agents miss the index"
        flag(settings.path, message, subject="SubagentStart", severity="warning", fix=REINSTALL)
    require_unmoved(places)
    if reason := why_not_run(layout.hook, disk):
        raise NotVerified(reason)
    parts = sorted({(hook.part, hook.name) for hook in hooks if hook.part and hook.event == "SessionStart"})
    if not all(name in commands.outcomes for _, name in parts):
        raise NotVerified("a command that delivers the index does more than start the hook, so it was not run")
    delivered = "".join("".join(context_in(commands[name], "SessionStart").split("\n")[1:]) for _, name in parts)
    wanted = displayable(loaded_text(disk.document(layout.memory_index))[0], multiline=True)
    if wanted.replace("\n", "") not in delivered and not _is_imported(places, layout, disk):
        flag(layout.hook, "does not deliver the whole of the shared index", fix=REINSTALL)


def _is_imported(places: Places, layout: Layout, disk: Disk) -> bool:
    imports = () if disk.problem(layout.claude_md) else imports_in(disk.document(layout.claude_md), str(places.home))
    return any(each.path == str(layout.memory_index) for each in imports)


@rule("auto-memory-off", marks=["install", "client"], severity="note")
def test_auto_memory_is_on(places: Places, settings: Settings, commands: Commands, flag: Flag) -> None:
    """Auto memory is on: when the user has turned it off, it stays off, and the report says what follows."""
    flag.each([settings])
    effect = "turns auto memory off: both indexes come from the SessionStart hook, and direct writes ask first"
    switch = off_switch([settings.layer], commands["auto memory"]["output"] if places.is_own_home else "")
    if switch and switch.path:
        flag(settings.at(*switch.keys), effect, subject=switch.keys[-1], fix="Remove the key only if you want it on.")
    elif switch:
        message = f"is used with {SWITCH_VARIABLE} set, which {effect}"
        flag(places.claude_dir, message, subject=SWITCH_VARIABLE, fix="Unset it only if you want it on.")


@rule("one-memory-folder", marks=["install", "client"], severity="error")
def test_the_model_is_told_the_memory_folder(
    places: Places, layout: Layout, disk: Disk, commands: Commands, flag: Flag
) -> None:
    """The model is told where the shared memory is: otherwise memories are saved in one and read from another.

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
    """Whether a text names the folder itself, and not only one below it or one whose name starts alike."""
    return any(re.search(rf"{re.escape(name)}(?![\w-]|\.\w|/[\w.-]+/)", text) for name in names)


@rule("split-memory", marks=["install", "client"])
def test_each_project_has_one_folder(account: Account, flag: Flag) -> None:
    """Each project has one memory folder: the client loads only one, and no session sees what is in another.

    A second one remains when a plain folder becomes part of a repository, or a project gets an `autoMemoryDirectory`.
    """
    for folder, owner, contents in _left_behind(account, "split", flag):
        flag(folder, f"holds {contents} of {owner}, where the client loads another folder", fix=_adopting(owner))


@rule("stranded-memory", marks=["install", "client"])
def test_no_memory_is_stranded(account: Account, flag: Flag) -> None:
    """No memory is stranded: the client files it under a repository's path, so after a rename no session sees it."""
    for folder, owner, contents in _left_behind(account, "moved", flag):
        if owner:
            flag(folder, f"holds {contents} of the repository that is now at {owner}", fix=_adopting(owner))
        else:
            fix = "If the project still exists, run `memvet adopt` there with this folder as its argument."
            flag(folder, f"holds {contents} of a project that has been moved or deleted", fix=fix)


@rule("unadopted-memory", marks=["install", "client"], severity="note")
def test_earlier_memory_is_adopted(account: Account, flag: Flag) -> None:
    """Earlier memory has been adopted: a new clone starts with none, and so does one folder for all projects."""
    for folder, owner, contents in _left_behind(account, "cloned", flag):
        flag(folder, f"holds {contents} that its other clone, {owner}, does not have", fix=_adopting(owner))
    for folder, owner, contents in _left_behind(account, "pooled", flag):
        flag(folder, f"holds {contents} of {owner}, which your `{KEY}` keeps from loading", fix=_adopting(owner))


def _left_behind(account: Account, cause: str, flag: Flag) -> Iterator[tuple[str, str, str]]:
    for each in flag.each(account["left_behind"]):
        if each.cause == cause:
            count = sum(map(is_memory, each.files))
            yield each.folder, each.owner, plural(count, "memory", "memories") if count else "an index"


def _adopting(project: str) -> str:
    return f"Run `memvet adopt` in {project}. It shows what it would copy, and `--yes` copies it."
