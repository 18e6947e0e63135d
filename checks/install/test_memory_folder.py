"""What an install puts in the memory folder."""

from memvet.clients.commands import Commands
from memvet.clients.guidance import listed, unmentioned
from memvet.clients.layout import REINSTALL, SEEDS, Disk, Layout
from memvet.engine import Flag, NotApplicable, rule
from memvet.host.places import Places
from memvet.memory.index import cluster_type
from memvet.memory.markup import Heading
from memvet.probe.memory import TYPES

TEMPLATE_KEYS = {
    "project": ("name", "description", "created", "event_date"),
    "feedback": ("name", "description", "created"),
}
TEMPLATE_PARTS = {
    "project": ("## What it is", "## State / decisions", "## Open threads", "## How to apply"),
    "feedback": ("**Why:**", "**How to apply:**", "## Rules", "## Exceptions"),
}
# A word that any wording of each rule would have.
ELIXIR_TOPICS = (
    *("Req", "cond", "Enum.at", "case", "head", "with", "pipeline", "defmacro", "GenServer", "Ecto", "ExUnit"),
    *("phx.server", "Req.Test", "Telemetry"),
)
FUNCTIONAL_TOPICS = (
    *("dependency", "pure", "immutable", "compos", "metaprogramming", "predicate", "abstract", "plain data"),
    *("error", "comment"),
)


@rule("memory-folder", spec="1, 6.7, 9", marks=["install"], severity="error")
def test_memory_folder_is_set_up(places: Places, layout: Layout, disk: Disk, commands: Commands, flag: Flag) -> None:
    """The memory folder is set up: it is writable, and has its index, its log and its three sub-folders."""
    commands.show(flag, "4. Memory folder initialized", "memory")
    disk.require_folder(places.claude_dir)
    if not disk.is_folder(places.memory_dir):
        flag(places.memory_dir, "is not a folder" if disk.has(places.memory_dir) else "is missing", fix=REINSTALL)
        return
    if not disk.status(places.memory_dir)["writable"]:
        flag(places.memory_dir, "is not writable", fix="Give its owner the right to write there: `chmod u+w`.")
    if problem := disk.problem(layout.memory_index):
        flag(layout.memory_index.name, problem, fix=REINSTALL)
    if not disk.has(layout.log) or disk.status(layout.log)["kind"] != "file":  # it may be too large to read here
        flag(layout.log.name, disk.problem(layout.log), fix=REINSTALL)
    for folder in flag.each([layout.archive, layout.templates, layout.reports]):
        if not disk.is_folder(folder):
            flag(folder.name, "is not a folder" if disk.has(folder) else "is missing", fix=REINSTALL)


@rule("cluster-headings", spec="6.7, 9", marks=["install"], severity="error")
def test_index_has_its_clusters(layout: Layout, disk: Disk, commands: Commands, flag: Flag) -> None:
    """The index has a cluster for each type: the agent files a new memory under one, and invents no structure.

    A fresh index has five headings, and they can be renamed freely. One that names no type, as
    `## Active projects (project)` does, is taken to stand for a type that no other heading names.
    """
    commands.show(flag, "5b. MEMORY.md has its cluster headings", "headings")
    index, headings = layout.memory_index.name, disk.document(layout.memory_index).markup.headings
    renamed = [one for one in headings if one.level > 1 and not cluster_type(one) and not is_on_archive(one)]
    for type in [type for type in flag.each(TYPES) if type not in map(cluster_type, headings)][len(renamed) :]:
        flag(index, f"has no cluster for `{type}` memories", subject=type, fix=f"Add a heading ending in ({type}).")
    if not any(map(is_on_archive, headings)) and sum(heading.level > 1 for heading in headings) <= len(TYPES):
        fix = "Add that heading, with a line on how long archived files are kept."
        flag(index, "has no `## Archive lifecycle`", subject="Archive lifecycle", severity="warning", fix=fix)


def is_on_archive(heading: Heading) -> bool:
    return "archiv" in heading.text.lower()


@rule("templates", spec="6.8, 6.9, 9", marks=["install"], severity="error")
def test_templates_have_their_shape(places: Places, layout: Layout, disk: Disk, commands: Commands, flag: Flag) -> None:
    """Both templates have their keys and parts: new memories are copied from them, faults and all."""
    commands.show(flag, "5. Seed memories and templates exist", "seeds")
    disk.require_folder(layout.templates)
    for path in flag.each([layout.project_template, layout.feedback_template]):
        name, type = path.relative_to(places.memory_dir), path.stem
        if problem := disk.problem(path):
            flag(name, problem, fix=REINSTALL)
            continue
        template = disk.document(path)
        absent = [key for key in TEMPLATE_KEYS[type] if key not in template.front.fields]
        absent += [] if template.value("type") == type else [f"type: {type}"]
        absent += unmentioned(TEMPLATE_PARTS[type], template.body)
        if absent:
            flag(name, f"lacks {listed(absent)}", severity="warning", fix="Add what it lacks.")


@rule("seed-memories", spec="7, 8, 9", marks=["install"], severity="error")
def test_seed_memories_are_there(places: Places, layout: Layout, disk: Disk, flag: Flag) -> None:
    """The two seed memories are there: feedback on Elixir and on functional style.

    Once seeded they are the user's own. One that was archived passes. One that was edited, or that was removed along
    with its index line after memvet seeded it, is a note.
    """
    if places.record.get("seed_memories") is False:
        raise NotApplicable("the install left them out")
    index = disk.document(layout.memory_index).prose
    for name, topics in zip(flag.each(SEEDS), (ELIXIR_TOPICS, FUNCTIONAL_TOPICS), strict=True):
        path, is_listed = places.memory_dir / name, name.removesuffix(".md") in index
        if problem := disk.problem(path):
            if not disk.has(layout.archive / name):
                was_removed = places.record and not is_listed
                fix = "Restore it, or take its line out of MEMORY.md if you removed it on purpose."
                flag(name, problem, severity="note" if was_removed else "error", fix=fix)
        elif (seed := disk.document(path)).value("type").lower() != "feedback":
            flag(name, "is not of type `feedback`", subject="type", fix="Set `type: feedback` in its frontmatter.")
        elif absent := unmentioned(topics, seed.body):
            fix = "Put those rules back, unless you took them out on purpose."
            flag(name, f"says nothing of {listed(absent)}", subject="rules", severity="note", fix=fix)
