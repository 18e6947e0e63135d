"""The paths that instructions mention."""

import re

from memvet.clients.instructions import Instructions
from memvet.engine import Flag, Spot, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.dates import DATE
from memvet.probe.files import status_many, without_tilde
from memvet.references.dead import described
from memvet.references.evidence import find_missing
from memvet.references.extract import mentions
from memvet.references.verdicts import verdicts
from memvet.references.wording import says_it_is_gone, says_it_may_not_exist

EXAMPLE = re.compile(r"(?i)\b(?:e\.g\.|for example|such as|usually|typically)")


@rule("dead-project-path", heavy=True)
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
    paths = {
        document: [found.reference for found in mentions(document) if found.reference.is_path]
        for document in flag.each(project.documents)
    }
    for evidence, case in verdicts(find_missing(paths, mentions, host, places).evidence):
        if evidence.removal and case.severity == "warning":
            line = evidence.document.lines[evidence.mention.line - 1]
            is_telling = not _is_history_or_example(line, evidence.mention.reference.subject)
            flag(**described(evidence, case.name, "warning" if is_telling else "note")._asdict())
        elif case.name in ("no-history", "never-committed") and evidence.document in project.claude_mds:
            flag(**described(evidence, case.name, "note")._asdict())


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
