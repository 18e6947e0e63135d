"""Search and write memories. This command runs with no permission prompt, and is the route where MCP is not allowed.

So it takes no option that names a place, follows no symlink out of a memory folder, and writes only to the shared
memory and to that of the project in which it runs.
"""

import argparse
import os
import shlex
import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple, NoReturn

from memvet.commands.scopes import Scopes, scopes_here
from memvet.errors import guarded
from memvet.host.places import Where, find_places


class AgentCommand(NamedTuple):
    """Where a full command keeps the part that is offered here. Only the chosen one is imported."""

    module: str
    add_arguments: str
    run: str
    summary: str

    def load(self, program: str) -> tuple[argparse.ArgumentParser, Callable[[argparse.Namespace, Scopes], int]]:
        module = import_module(f"memvet.commands.{self.module}")
        parser = argparse.ArgumentParser(prog=program, description=self.summary, allow_abbrev=False)
        getattr(module, self.add_arguments)(parser)
        return parser, getattr(module, self.run)


COMMANDS = {
    "search": AgentCommand("search", "add_query_arguments", "answer", "find memories, best match first"),
    "new": AgentCommand("new", "add_memory_arguments", "write", "save one fact, with its index line and log entry"),
    "supersede": AgentCommand("supersede", "add_pair_arguments", "replace", "replace one memory with another"),
    "confirm": AgentCommand("confirm", "add_confirm_arguments", "confirm", "record that memories still hold"),
    "retire": AgentCommand("retire", "add_retire_arguments", "retire", "archive memories that nothing replaces"),
    "move": AgentCommand(
        "move", "add_move_arguments", "rehome", "move a memory between this project and the shared memory"
    ),
    "propose": AgentCommand(
        "inbox", "add_proposal_arguments", "propose", "leave a contribution for the owner to review"
    ),
}
_PROGRAM = "memvet-agent"
_PLACE_VARIABLES = ("XDG_", "AILI_", "CLAUDE_CONFIG_DIR", "SQLITE_", "TMPDIR")  # by prefix
_HOW_TO = """\
Run each command by itself and spelt as here, so that it needs no approval:
{agent} search 'a few keywords'
{agent} new --type=project --name='Short title' --description='One specific line' <<'BODY'
The fact.
BODY
Add --scope=shared for what is true in every project, and --updates=OLD.md to replace a memory.
If the fact has braces in it, give it as --body='The fact.' instead.
If a sandbox refuses the write, save the memory with the Write tool in this project's memory folder."""


def main() -> NoReturn:
    """The launcher puts the home, the client's folder and the shared folder before the caller's arguments."""
    home, claude_dir, memory_dir, *arguments = sys.argv[1:]
    for name in [name for name in os.environ if name.startswith(_PLACE_VARIABLES)]:
        del os.environ[name]
    os.environ["HOME"] = home
    sys.exit(guarded(_PROGRAM, lambda: _run(Where(home, claude_dir, None, memory_dir), arguments)))


def _run(where: Where, arguments: list[str]) -> int:
    job = COMMANDS.get(arguments[0]) if arguments else None
    if job is None:
        return _show_jobs(arguments, shlex.quote(f"{where.claude_dir}/memvet/{_PROGRAM}"))
    parser, run = job.load(f"{_PROGRAM} {arguments[0]}")
    return run(parser.parse_args(arguments[1:]), scopes_here(find_places(where)))


def _show_jobs(arguments: list[str], path: str) -> int:
    parser = argparse.ArgumentParser(
        prog=_PROGRAM,
        description="Search and write memories.",
        epilog=_HOW_TO.format(agent=path),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    jobs = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, job in COMMANDS.items():
        jobs.add_parser(name, help=job.summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2
