"""Archive memories that no longer hold and that nothing replaces. They leave the index, and are never deleted."""

import argparse
from datetime import date

from memvet.commands.scopes import Scopes, add_project_option, scopes_from
from memvet.commands.writing import add_files_arguments, change_each, one_line
from memvet.edit import archiving
from memvet.edit.adding import require_no_secret
from memvet.edit.plan import Plan
from memvet.memory.document import Memory
from memvet.options import add_where_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_retire_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_retire_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_arguments(parser)
    parser.add_argument("--reason", required=True, help="one line on why they no longer hold")


def run(args: argparse.Namespace) -> int:
    return retire(args, scopes_from(args), args.today, confined=False)


def retire(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    require_no_secret(args.reason)
    reason = one_line("--reason", args.reason)

    def retired(plan: Plan, memories: list[Memory]) -> list[str]:
        live = [memory.path for memory in memories if not memory.is_archived]
        archived = archiving.retire(plan, live, reason) if live else {}
        done = [f"retired {path}; it is now {archived[path]}" for path in live]
        return done + [f"{memory.path} is already archived" for memory in memories if memory.is_archived]

    return change_each(args, scopes, today, confined, retired)
