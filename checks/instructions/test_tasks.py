"""The commands that a project's instructions tell the model to run."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from itertools import takewhile

from memvet.clients.instructions import Instructions
from memvet.engine import Flag, Spot, rule
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Document
from memvet.probe.instructions import task_names

# A task's name ends the command, or is followed by options or a comment. "make sure that" is prose.
COMMAND = re.compile(
    r"(?:^|&& |; )(?:\$ )?(?:[A-Z_]+=\S* )*((?:p?npm run(?:-script)?|make|just) +([a-z][\w:-]*(?<![:-])))"
    r"(?= *$| +(?:[#&|<>\[\"-]|\w+=)|;)"
)
ELSEWHERE = re.compile(r"(?i)\bcd +(?:\.\./|[/~$<]|build\b)| -[Cf] |--(?:prefix|if-present)\b|\bssh\b")
DOUBTED = re.compile(r"(?i)\b(?:no|not|never|if|removed|old|instead of|e\.g\.|example|or|like)\b|n['’]t\b")
RUNNERS = {"make": "no Makefile", "just": "no justfile"}
LONGEST_LINE = 2000


@rule("dead-task")
def test_instructions_name_real_tasks(host: Host, places: Places, instructions: Instructions, flag: Flag) -> None:
    """Instructions name tasks that exist: told to run a check that is gone, the model skips it or guesses another.

    It reads `npm run`, `pnpm run`, `make` and `just` in code, and looks for the task in every package.json,
    Makefile and justfile of the repository. It is silent where the project does not use that runner, where names are
    made at run time, and on a line that doubts the command or runs it elsewhere. Skills and agents are often copied
    from other projects, so all that they name makes one note.
    """
    project = instructions.project
    named = flag.each([(document, *command) for document in project.documents for command in commands_in(document)])
    defined = host.call(task_names, str(places.dev_dir)) if named else {}
    for document, line, command, task in named:
        runner = command.split()[0] if command.split()[0] in RUNNERS else "npm"
        names = defined.get(runner)
        if names is None or any(fnmatchcase(task.partition("::")[0], name.replace("%", "*")) for name in names):
            continue
        close = get_close_matches(task, names, n=1, cutoff=0.75)
        fix = f"Did you mean `{close[0]}`?" if close else "Correct the command, or take it out."
        message = f"says to run `{command}`, which {RUNNERS.get(runner, 'no package.json')} defines"
        spot = Spot(document.path, line)
        if document in project.claude_mds or document in project.imported:
            flag(spot, message, fix=fix, subject=command, group=f"there is no `{command}`", case="always-loaded")
        else:
            flag(spot, message, fix=fix, subject=command, severity="note", case="on-demand")
    flag.fold("on-demand")


def commands_in(document: Document) -> Iterator[tuple[int, str, str]]:
    """The first line of each command that runs a task, with the command and the task's name."""
    code = [(span.line, span.text) for span in document.markup.code]
    for block in document.markup.code_blocks:
        lines = [(number, document.lines[number - 1].strip()) for number in block if number <= len(document.lines)]
        code += takewhile(lambda pair: not ELSEWHERE.search(pair[1]), lines)
    seen = set()
    for number, text in sorted(code):
        for command, task in COMMAND.findall(text[:LONGEST_LINE]):
            line = document.lines[number - 1][:LONGEST_LINE]
            prose = re.sub("`[^`]*`", "", line) if "`" in line else ""
            if command not in seen and not ELSEWHERE.search(line) and not DOUBTED.search(prose):
                seen.add(command)
                yield number, command, task
