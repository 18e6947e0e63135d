"""Record that memories still hold: set their `verified_at` to today, and log it."""

import argparse
from datetime import date

from memvet.commands.scopes import Scopes, add_project_option, scopes_from
from memvet.commands.writing import add_files_arguments, change_each
from memvet.edit.keys import with_key
from memvet.edit.plan import Plan
from memvet.errors import Refused
from memvet.memory.document import Memory
from memvet.options import add_where_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_confirm_arguments(parser)
    add_project_option(parser)
    add_where_options(parser)


def add_confirm_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return confirm(args, scopes_from(args), args.today, confined=False)


def confirm(args: argparse.Namespace, scopes: Scopes, today: date | None = None, *, confined: bool = True) -> int:
    return change_each(args, scopes, today, confined, _confirmed)


def _confirmed(plan: Plan, memories: list[Memory]) -> list[str]:
    for memory in memories:
        if memory.is_archived or memory.names("superseded_by"):
            raise Refused(f"{memory.path} is superseded or archived. If it holds again, save it anew with `new`.")
        if memory.date("verified_at") != plan.today:
            plan.write(memory.path, with_key(plan.memory(memory.path), "verified_at", str(plan.today)).raw)
            plan.log(f"updated {memory.path} — confirmed that it still holds")
    return [f"confirmed {memory.path}" for memory in memories]
