"""The files that every session loads, and their imports."""

from pathlib import Path

from memvet.clients.instructions import MAX_HOPS, Import, Instructions
from memvet.engine import Flag, rule
from memvet.host.places import Places
from memvet.memory.index import loaded_lines
from memvet.memory.own_files import Config


@rule("unreadable-instructions")
def test_instructions_can_be_read(instructions: Instructions, flag: Flag) -> None:
    """Instructions can be read: a dead symlink reaches no model, and text that is not UTF-8 arrives garbled."""
    for document in flag.each(instructions.claude_mds + instructions.skills + instructions.agents):
        if document.problem:
            flag(document.path, document.problem, fix="Make it a readable UTF-8 file, or remove it.")


@rule("claude-md-long", severity="note")
def test_claude_md_is_short(instructions: Instructions, config: Config, flag: Flag) -> None:
    """CLAUDE.md has at most 200 lines: every session pays for all of it, and follows a long one less closely.

    Block comments do not count, because the client strips them. `claude_md_lines` sets the limit.
    """
    for document in flag.each(instructions.claude_mds):
        if (count := len(loaded_lines(document))) > config.claude_md_lines:
            fix = "Move what only some tasks need into skills or memories."
            flag(document.path, f"has {count} lines, more than {config.claude_md_lines}", fix=fix)


@rule("dead-import")
def test_imports_load(places: Places, imports: list[Import], flag: Flag) -> None:
    """Imports load: the client skips an `@path` that leads nowhere, or more than four hops away, without a word.

    Handles, decorators and npm scopes are not imports. Two cases are only notes: a path that is right from the
    project's root, where the model can still open it; and an optional personal file, which a repository imports from
    outside itself or by a name with `.local.` in it.
    """
    for at, written, hop, exists, exists_from_root in flag.each(imports):
        fix = "Correct the path, which is relative to this file. Write a space as `\\ `."
        in_project = Path(at.path).is_relative_to(places.dev_dir)
        if written.startswith("$"):
            flag(at, "has an import with $HOME, which the client does not expand", subject=written, fix="Write ~/.")
        elif not exists and in_project and exists_from_root:
            message = f"does not import `{written}`: that path starts at the project's root, and not at this file"
            flag(at, message, subject=written, severity="note", fix=fix)
        elif not exists:
            is_personal = ".local." in written or (in_project and written.startswith(("~", "/")))
            message = f"imports `{written}`, which does not exist"
            flag(at, message, subject=written, severity="note" if is_personal else "warning", fix=fix)
        elif hop > MAX_HOPS:
            message = f"imports `{written}` at hop {hop}, and the client follows {MAX_HOPS}"
            flag(at, message, subject=written, fix="Import it from a file nearer to CLAUDE.md.")
