"""CLAUDE.md files, and the imports and paths that instructions mention."""

import re
from pathlib import Path

from memvet.clients.instructions import MAX_HOPS, Import, Instructions
from memvet.engine import Flag, Spot, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.dates import DATE
from memvet.memory.index import loaded_lines
from memvet.memory.own_files import Config
from memvet.probe.files import status_many, without_tilde
from memvet.references.dead import described
from memvet.references.evidence import find_missing
from memvet.references.extract import mentions
from memvet.references.verdicts import verdicts
from memvet.references.wording import says_it_is_gone, says_it_may_not_exist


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


EXAMPLE = re.compile(r"(?i)\b(?:e\.g\.|for example|such as|usually|typically)")


@rule("dead-project-path")
def test_project_instructions_name_real_paths(
    host: Host, places: Places, instructions: Instructions, flag: Flag
) -> None:
    """A project's instructions name paths that exist: every session takes them on trust.

    The evidence is weighed as in `dead-reference`, but more strictly, because instructions are full of examples and
    of files still to be made. A warning needs git to show the path deleted or renamed, and a line with no date on it,
    since a dated line tells history. A clearly written path that git never had is a note in a CLAUDE.md, and nothing
    in a skill or an agent. A bare name after "e.g." or the like is a note, whatever git once had under that name.
    """
    project = instructions.project
    documents = flag.each(project.claude_mds + project.skills + project.agents)
    paths = {each: [found.reference for found in mentions(each) if found.reference.is_path] for each in documents}
    for evidence, severity in verdicts(find_missing({**paths}, mentions, host, places).evidence):
        if severity == "warning" and (evidence.removal or evidence.document in project.claude_mds):
            line = evidence.document.lines[evidence.mention.line - 1]
            is_telling = evidence.removal and not _is_history_or_example(line, evidence.mention.reference.subject)
            flag(**described(evidence, "warning" if is_telling else "note")._asdict())


def _is_history_or_example(line: str, path: str) -> bool:
    is_example = "/" not in path and EXAMPLE.search(line.partition(path)[0])
    return bool(is_example or DATE.search(line))


@rule("dead-home-path")
def test_user_instructions_name_real_paths(host: Host, places: Places, instructions: Instructions, flag: Flag) -> None:
    """The user's CLAUDE.md names files that exist: it is about no one project, so only `~/` paths can be judged."""
    named = [
        (document, mention, without_tilde(mention.reference.key, str(places.home)))
        for document in flag.each(instructions.user.claude_mds)
        for mention in mentions(document)
        if mention.in_code and mention.reference.key.startswith("~/") and mention.reference.is_file
    ]
    statuses = host.call(status_many, [path for *_, path in named]) if named else {}
    for document, mention, path in named:
        if not (statuses[path] or says_it_is_gone(document, mention) or says_it_may_not_exist(document, mention)):
            at, subject = Spot(document.path, mention.line), mention.reference.subject
            flag(at, f"mentions `{subject}`, which does not exist", subject=subject, fix="Correct or remove the path.")
