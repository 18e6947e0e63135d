"""The files that every session loads, and their imports."""

from pathlib import Path

from memvet.clients.instructions import MAX_HOPS, Import, Instructions, has_own_instructions
from memvet.display import plural
from memvet.engine import CannotCheck, Flag, NotApplicable, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.index import loaded_lines
from memvet.memory.own_files import Config
from memvet.memory.similarity import word_pairs
from memvet.memory.store import Store
from memvet.probe.instructions import ignored_among
from memvet.probe.memory import CLOSED


@rule("unreadable-instructions")
def test_instructions_can_be_read(instructions: Instructions, flag: Flag) -> None:
    """Instructions can be read: a dead symlink reaches no model, and text that is not UTF-8 arrives garbled."""
    documents = flag.each(instructions.user.documents + instructions.project.documents)
    for document in documents:
        if document.problem and document.problem != CLOSED:
            flag(document.path, document.problem, fix="Make it a readable UTF-8 file, or remove it.")
    for document in documents:
        if document.problem == CLOSED:
            raise CannotCheck(f"{document.path} {CLOSED}")


@rule("unloaded-instructions")
def test_instructions_are_where_the_client_looks(instructions: Instructions, flag: Flag) -> None:
    """Instructions are where the client looks: it passes over any others without a word.

    A skill is `skills/NAME/SKILL.md`, and a rule's name ends in `.md`. A file that other instructions name is taken
    for a page that they send the model to. Claude Code reads AGENTS.md only where there is no CLAUDE.md, so one with
    text of its own that CLAUDE.md does not import is a note.
    """
    for scope in (instructions.user, instructions.project):
        loaded = "\n".join(document.text for document in flag.each(scope.documents))
        for stray in flag.each(scope.strays):
            path = Path(stray.path)
            is_skill_md = path.name.lower() == "skill.md"
            name = f"{path.parent.name}/{path.name}" if is_skill_md else path.name
            if name in loaded or f"{path.parent.name}/*{path.suffix}" in loaded:
                continue
            if path.suffix == ".mdc":
                flag(path, "is never loaded, since a rule's name has to end in `.md`", fix="Rename it.", case="rule")
            elif is_skill_md or stray.value("description") or not (path.stem.isupper() or path.stem[0] in "._"):
                name = (stray.value("name") or path.parent.name) if is_skill_md else path.stem
                fix = f"Move it to `skills/{name}/SKILL.md`."
                flag(path, "is never loaded, since it is not where a skill has to be", fix=fix, case="skill")
    by_path = {Path(document.path): document for document in instructions.project.claude_mds}
    for path, agents_md in by_path.items():
        claude_md = by_path.get(path.with_name("CLAUDE.md")) if path.name == "AGENTS.md" else None
        if claude_md and "AGENTS.md" not in claude_md.text and "CLAUDE.md" not in agents_md.text:
            own = word_pairs(agents_md.text)
            if len(own - word_pairs(claude_md.text)) > len(own) / 2:
                message = "is not loaded by Claude Code, since there is a CLAUDE.md beside it"
                fix = "If it is meant for Claude Code too, add the line `@AGENTS.md` to CLAUDE.md."
                flag(path, message, fix=fix, severity="note", case="shadowed")
    flag.fold("shadowed")


@rule("no-instructions", severity="note")
def test_a_project_with_memory_has_instructions(
    store: Store, places: Places, instructions: Instructions, flag: Flag
) -> None:
    """A project with memory has instructions too: memory stays on one machine, and teammates get none of it."""
    if not (places.project and has_own_instructions(places)):
        raise NotApplicable("this is not a project's own memory")
    if flag.each(store.live) and not instructions.project.claude_mds:
        message = f"has {plural(len(store.live), 'memory', 'memories')}, and no CLAUDE.md, AGENTS.md or .claude/rules/"
        flag(places.dev_dir, message, fix="Put what every session needs in a CLAUDE.md; the client's /init drafts one.")


@rule("claude-md-long", severity="note")
def test_claude_md_is_short(instructions: Instructions, config: Config, flag: Flag) -> None:
    """CLAUDE.md has at most 200 lines: every session pays for all of it, and follows a long one less closely.

    So has AGENTS.md, and each rule that no `paths` key confines. Block comments do not count, because the client
    strips them. `claude_md_lines` sets the limit. Of several such files in a project, the longest gets the note.
    """
    counts = {
        one: len(loaded_lines(one)) for one in flag.each(instructions.claude_mds) if "paths" not in one.front.fields
    }
    for document, count in sorted(counts.items(), key=lambda pair: -pair[1]):
        if count > config.claude_md_lines:
            fix = "Move what only some tasks need into skills or memories."
            case = "user" if document in instructions.user.claude_mds else "project"
            flag(document.path, f"has {count} lines, more than {config.claude_md_lines}", fix=fix, case=case)
    flag.fold("project")


@rule("dead-import")
def test_imports_load(host: Host, places: Places, imports: list[Import], flag: Flag) -> None:
    """Imports load: the client skips an `@path` that leads nowhere, or more than four hops away, without a word.

    Handles, decorators and npm scopes are not imports. Two cases are only notes: a path that is right from the
    project's root, where the model can still open it; and an optional personal file, which a repository imports from
    outside itself, by a name with `.local.` in it, or from a path that git ignores.
    """
    inside = f"{places.dev_dir}/"
    missing = [each.path.removeprefix(inside) for each in imports if not each.exists and each.path.startswith(inside)]
    ignored = host.call(ignored_among, str(places.dev_dir), missing) if missing else []
    for at, written, path, hop, exists, exists_from_root in flag.each(imports):
        fix = "Correct the path, which is relative to this file. Write a space as `\\ `."
        in_project = Path(at.path).is_relative_to(places.dev_dir)
        if written.startswith("$"):
            flag(at, "has an import with $HOME, which the client does not expand", subject=written, fix="Write ~/.")
        elif not exists and in_project and exists_from_root:
            message = f"does not import `{written}`: that path starts at the project's root, and not at this file"
            flag(at, message, subject=written, severity="note", fix=fix)
        elif not exists:
            is_personal = ".local." in written or (in_project and written.startswith(("~", "/")))
            is_personal |= path.removeprefix(inside) in ignored
            message = f"imports `{written}`, which does not exist"
            flag(at, message, subject=written, severity="note" if is_personal else "warning", fix=fix)
        elif hop > MAX_HOPS:
            message = f"imports `{written}` at hop {hop}, and the client follows {MAX_HOPS}"
            flag(at, message, subject=written, fix="Import it from a file nearer to CLAUDE.md.")
